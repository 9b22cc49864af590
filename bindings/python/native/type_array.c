/* weir._native.Array: a table or a column, as a buffer and as Arrow's capsules. */
#include "module.h"

struct array {
    PyObject base;
    struct weir_array *array;
    Py_ssize_t count, width; /* a buffer's shape and stride point here */
};

static struct weir_array *array_of(PyObject *self)
{
    return ((struct array *)self)->array;
}

PyObject *weir_python_wrap(PyObject *type, struct weir_array *array)
{
    struct array *self = (struct array *)PyType_GenericAlloc((PyTypeObject *)type, 0);
    if (!self) {
        weir_array_drop(array);
        return NULL;
    }
    self->array = array;
    self->count = (Py_ssize_t)weir_array_value_count(array);
    self->width = (Py_ssize_t)weir_array_width(array);
    return &self->base;
}

static PyObject *share(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    PyObject *other;
    if (!PyArg_ParseTuple(arguments, "O!", weir_python.array_type, &other))
        return NULL;
    return weir_python_wrap((PyObject *)type, weir_array_hold(array_of(other)));
}

static void destroy(PyObject *self)
{
    weir_array_drop(array_of(self));
    weir_python_free(self);
}

/* Numbers can be written, as users of pandas expect. Codes and offsets lead to other memory. */
static int get_buffer(PyObject *object, Py_buffer *view, int flags)
{
    static char *const formats[WEIR_ARRAY_TABLE + 1] = {"l", "l", "L", "d", "i", "l", "l", "l"};
    _Static_assert(sizeof(long) == sizeof(int64_t), "NumPy's int64 is a long");
    struct array *self = (struct array *)object;
    if (PyBuffer_FillInfo(view, object, self->array->values, self->count * self->width,
                          self->array->kind > WEIR_ARRAY_REAL, flags) != 0)
        return -1;
    if (flags & PyBUF_FORMAT) {
        view->format = formats[self->array->kind];
        view->itemsize = self->width;
        view->shape = view->shape ? &self->count : NULL;
        view->strides = view->strides ? &self->width : NULL;
    }
    return 0;
}

static PyObject *describe(PyObject *self, PyObject *unused)
{
    (void)unused;
    static const char *const kinds[] = {"key",  "integer", "id",   "real",
                                        "text", "labels",  "list", "table"};
    const struct weir_array *array = array_of(self);
    return Py_BuildValue("sssn", kinds[array->kind], array->name, array->description,
                         (Py_ssize_t)array->length);
}

static PyObject *part(const struct weir_array *array, size_t index)
{
    if (array->kind != WEIR_ARRAY_LABELS)
        return weir_python_wrap(weir_python.array_type,
                                weir_array_hold(array->children.items[index]));
    const int64_t *bounds = (int64_t *)array->values + index;
    return PyUnicode_FromStringAndSize(array->bytes.items + bounds[0], bounds[1] - bounds[0]);
}

static PyObject *parts(PyObject *self, PyObject *unused)
{
    (void)unused;
    const struct weir_array *array = array_of(self);
    size_t count = array->kind == WEIR_ARRAY_LABELS ? array->length : array->children.count;
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *item = part(array, i);
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) != 0)
            Py_CLEAR(list);
    }
    return list;
}

/* All three of Arrow's structures, so that one destructor serves their capsules. */
union lent {
    struct ArrowSchema schema;
    struct ArrowArray array;
    struct ArrowArrayStream stream;
};
static const char SCHEMA[] = "arrow_schema", ARRAY[] = "arrow_array",
                  STREAM[] = "arrow_array_stream";

static void release(const char *name, union lent *lent)
{
    if (name == SCHEMA && lent->schema.release)
        lent->schema.release(&lent->schema);
    else if (name == ARRAY && lent->array.release)
        lent->array.release(&lent->array);
    else if (name == STREAM && lent->stream.release)
        lent->stream.release(&lent->stream);
}

static void destroy_capsule(PyObject *capsule)
{
    const char *name = PyCapsule_GetName(capsule);
    union lent *lent = PyCapsule_GetPointer(capsule, name);
    release(name, lent);
    free(lent);
}

static PyObject *new_capsule(const char *name, bool is_made, union lent *made)
{
    union lent *lent = is_made ? malloc(sizeof *lent) : NULL;
    PyObject *capsule = lent ? PyCapsule_New(lent, name, destroy_capsule) : PyErr_NoMemory();
    if (lent && capsule) {
        *lent = *made;
        return capsule;
    }
    release(name, made);
    free(lent);
    return NULL;
}

static PyObject *lend_schema(PyObject *self, PyObject *unused)
{
    (void)unused;
    union lent made;
    return new_capsule(SCHEMA, weir_arrow_schema(array_of(self), &made.schema), &made);
}

static PyObject *lend_array(PyObject *self, PyObject *unused)
{
    (void)unused;
    union lent made;
    PyThreadState *thread = PyEval_SaveThread();
    bool is_made = weir_arrow_array(array_of(self), &made.array);
    PyEval_RestoreThread(thread);
    return new_capsule(ARRAY, is_made, &made);
}

PyObject *weir_python_stream(struct weir_array *table, struct weir_batches *trace)
{
    union lent made;
    return new_capsule(STREAM, weir_arrow_stream(table, trace, &made.stream), &made);
}

static PyObject *lend_stream(PyObject *self, PyObject *unused)
{
    (void)unused;
    return weir_python_stream(weir_array_hold(array_of(self)), NULL);
}

static PyMethodDef methods[] = {
    {"_describe", describe, METH_NOARGS, NULL},
    {"_parts", parts, METH_NOARGS, NULL},
    {"_lend_schema", lend_schema, METH_NOARGS, NULL},
    {"_lend_array", lend_array, METH_NOARGS, NULL},
    {"_lend_stream", lend_stream, METH_NOARGS, NULL},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_new, share},
    {Py_tp_dealloc, destroy},
    {Py_bf_getbuffer, get_buffer},
    {Py_tp_methods, methods},
    {0},
};

PyType_Spec weir_python_array = {"weir._native.Array", sizeof(struct array), 0,
                                 Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
