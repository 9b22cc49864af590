/* weir._native.Region: a context manager over libweirtimers, which keeps all the state. */
#include "module.h"

#include "weir/weir.h"

struct region {
    PyObject base;
    char name[WEIR_REGION_LONGEST_NAME + 1]; /* left empty, and so bad, if it does not fit */
};

static PyObject *new_region(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"name", NULL};
    PyObject *name;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "U:region", names, &name))
        return NULL;
    PyObject *bytes = PyUnicode_AsEncodedString(name, "utf-8", "backslashreplace");
    struct region *self = bytes ? (struct region *)PyType_GenericAlloc(type, 0) : NULL;
    if (self) {
        const char *text = PyBytes_AsString(bytes);
        size_t size = (size_t)PyBytes_Size(bytes);
        if (size < sizeof self->name && strlen(text) == size)
            memcpy(self->name, text, size + 1);
    }
    Py_XDECREF(bytes);
    return (PyObject *)self;
}

/* A bad name may be made from data, hours into a job, so it is no exception. */
static PyObject *enter(PyObject *self, PyObject *unused)
{
    (void)unused;
    enum weir_region_status status = weir_region_begin(((struct region *)self)->name);
    if (status == WEIR_REGION_BAD_NAME &&
        PyErr_WarnFormat(PyExc_RuntimeWarning, 1, "a region is not timed: %s",
                         weir_region_status_text(status)) != 0)
        return NULL;
    return Py_NewRef(self);
}

static PyObject *leave(PyObject *self, PyObject *const *arguments, Py_ssize_t count)
{
    (void)arguments;
    (void)count;
    weir_region_end(((struct region *)self)->name);
    Py_RETURN_NONE;
}

static PyObject *reduce(PyObject *self, PyObject *unused)
{
    (void)unused;
    return Py_BuildValue("O(s)", Py_TYPE(self), ((struct region *)self)->name);
}

static PyMethodDef methods[] = {
    {"__reduce__", reduce, METH_NOARGS, NULL},
    {"__enter__", enter, METH_NOARGS, NULL},
    {"__exit__", (PyCFunction)(void (*)(void))leave, METH_FASTCALL, NULL},
    {0},
};
static PyType_Slot slots[] = {
    {Py_tp_new, new_region}, {Py_tp_dealloc, weir_python_free}, {Py_tp_methods, methods}, {0}};
PyType_Spec weir_python_region = {"weir._native.Region", sizeof(struct region), 0,
                                  Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
