/* The extension weir._native, on Python's stable ABI. _native.pyi describes it. */
#include "module.h"

struct weir_python weir_python;

PyObject *weir_python_raise(const struct weir_error *error)
{
    char message[sizeof *error * WEIR_ESCAPE_GROWTH];
    weir_escape(error->message, WEIR_ESCAPE_LINE, message, sizeof message);
    PyErr_SetString(weir_python.error, message);
    return NULL;
}

void weir_python_free(PyObject *self)
{
    PyTypeObject *type = Py_TYPE(self);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

/* Gives a reference that is never released, as the module is never unloaded. */
static PyObject *add_type(PyObject *module, PyType_Spec *spec)
{
    PyObject *type = PyType_FromSpec(spec);
    return type && PyModule_AddType(module, (PyTypeObject *)type) == 0 ? type : NULL;
}

PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "weir._native", .m_size = -1};
    PyObject *module = PyModule_Create(&definition);
    if (module &&
        (weir_python.error = PyErr_NewExceptionWithDoc(
             "weir.LogError", "A log cannot be read. The message says why.", NULL, NULL)) &&
        PyModule_AddObjectRef(module, "LogError", weir_python.error) == 0 &&
        PyModule_AddStringConstant(module, "VERSION", WEIR_VERSION) == 0 &&
        (weir_python.array_type = add_type(module, &weir_python_array)) &&
        (weir_python.batches_type = add_type(module, &weir_python_batches)) &&
        add_type(module, &weir_python_log) && add_type(module, &weir_python_region))
        return module;
    Py_XDECREF(module);
    return NULL;
}
