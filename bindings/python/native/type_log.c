/* weir._native.Log, and the Batches of its trace. Each read lets go of the GIL. */
#include "module.h"

struct log {
    PyObject base;
    struct weir_shared_log *shared; /* NULL once closed */
};

struct batches {
    PyObject base;
    struct weir_batches *batches;
};

static PyObject *open_log(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    const char *path;
    int is_salvaging;
    if (!PyArg_ParseTuple(arguments, "yp", &path, &is_salvaging))
        return NULL;
    struct log *self = (struct log *)PyType_GenericAlloc(type, 0);
    if (!self)
        return NULL;
    struct weir_error error;
    PyThreadState *thread = PyEval_SaveThread();
    self->shared = weir_shared_log_open(path, is_salvaging, &error);
    PyEval_RestoreThread(thread);
    if (self->shared)
        return &self->base;
    Py_DECREF(&self->base);
    return weir_python_raise(&error);
}

static PyObject *close_log(PyObject *self, PyObject *unused)
{
    (void)unused;
    weir_shared_log_drop(((struct log *)self)->shared);
    ((struct log *)self)->shared = NULL;
    Py_RETURN_NONE;
}

static void destroy_log(PyObject *self)
{
    weir_shared_log_drop(((struct log *)self)->shared);
    weir_python_free(self);
}

/* Between its beginning and its end, a reading holds the log and not the GIL. */
struct reading {
    struct weir_shared_log *shared;
    PyThreadState *thread;
    struct weir_error error;
};

static bool begin_reading(PyObject *self, struct reading *reading)
{
    reading->shared = ((struct log *)self)->shared;
    if (!reading->shared) {
        PyErr_SetString(PyExc_ValueError, "the log is closed");
        return false;
    }
    reading->shared->holders++;
    reading->thread = PyEval_SaveThread();
    return true;
}

static bool end_reading(struct reading *reading, bool is_read)
{
    weir_shared_log_drop(reading->shared);
    PyEval_RestoreThread(reading->thread);
    if (!is_read)
        weir_python_raise(&reading->error);
    return is_read;
}

static PyObject *describe(PyObject *self, PyObject *arguments)
{
    const char *subject;
    struct reading reading;
    if (!PyArg_ParseTuple(arguments, "s", &subject) || !begin_reading(self, &reading))
        return NULL;
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    bool is_read = out && weir_shared_log_describe(reading.shared, subject, out, &reading.error);
    if (!out || (ferror(out) | fclose(out)))
        is_read = weir_fail_memory(&reading.error);
    PyObject *json =
        end_reading(&reading, is_read) ? PyUnicode_FromStringAndSize(text, (Py_ssize_t)size) : NULL;
    free(text);
    return json;
}

static PyObject *records(PyObject *self, PyObject *arguments)
{
    const char *module;
    int is_detail;
    struct reading reading;
    if (!PyArg_ParseTuple(arguments, "sp", &module, &is_detail) || !begin_reading(self, &reading))
        return NULL;
    struct weir_array *table = weir_read_records(
        reading.shared->log, module, is_detail ? WEIR_DETAIL : WEIR_RECORDS, &reading.error);
    return end_reading(&reading, table) ? weir_python_wrap(weir_python.array_type, table) : NULL;
}

static struct weir_batches *open_batches(PyObject *self, PyObject *arguments)
{
    double start, end;
    long long rank;
    const char *layer;
    Py_ssize_t size;
    struct reading reading;
    if (!PyArg_ParseTuple(arguments, "ddLzn", &start, &end, &rank, &layer, &size) ||
        !begin_reading(self, &reading))
        return NULL;
    struct weir_trace_filter filter = {weir_trace_time(start), weir_trace_time(end), rank, layer};
    struct weir_batches *batches =
        weir_batches_open(reading.shared, &filter, (size_t)size, &reading.error);
    end_reading(&reading, batches);
    return batches;
}

static PyObject *trace_batches(PyObject *self, PyObject *arguments)
{
    PyObject *result = PyType_GenericAlloc((PyTypeObject *)weir_python.batches_type, 0);
    if (result && !(((struct batches *)result)->batches = open_batches(self, arguments)))
        Py_CLEAR(result);
    return result;
}

static PyObject *trace_stream(PyObject *self, PyObject *arguments)
{
    struct weir_array *shape = weir_batches_shape();
    if (!shape)
        return PyErr_NoMemory();
    struct weir_batches *batches = open_batches(self, arguments);
    if (batches)
        return weir_python_stream(shape, batches);
    weir_array_drop(shape);
    return NULL;
}

static PyObject *read_batch(PyObject *self, PyObject *unused)
{
    (void)unused;
    struct weir_error error;
    PyThreadState *thread = PyEval_SaveThread();
    struct weir_array *table = weir_batches_next(((struct batches *)self)->batches, &error);
    PyEval_RestoreThread(thread);
    return table ? weir_python_wrap(weir_python.array_type, table) : weir_python_raise(&error);
}

static void destroy_batches(PyObject *self)
{
    weir_batches_close(((struct batches *)self)->batches);
    weir_python_free(self);
}

static PyMethodDef log_methods[] = {
    {"close", close_log, METH_NOARGS, NULL},      {"describe", describe, METH_VARARGS, NULL},
    {"records", records, METH_VARARGS, NULL},     {"batches", trace_batches, METH_VARARGS, NULL},
    {"stream", trace_stream, METH_VARARGS, NULL}, {0},
};
static PyType_Slot log_slots[] = {
    {Py_tp_new, open_log}, {Py_tp_dealloc, destroy_log}, {Py_tp_methods, log_methods}, {0}};
PyType_Spec weir_python_log = {"weir._native.Log", sizeof(struct log), 0, Py_TPFLAGS_DEFAULT,
                               log_slots};

static PyMethodDef batches_methods[] = {{"read", read_batch, METH_NOARGS, NULL}, {0}};
static PyType_Slot batches_slots[] = {
    {Py_tp_dealloc, destroy_batches}, {Py_tp_methods, batches_methods}, {0}};
PyType_Spec weir_python_batches = {"weir._native.Batches", sizeof(struct batches), 0,
                                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
                                   batches_slots};
