/* What the Python types of weir._native share. */
#pragma once

#include <Python.h>

#include "arrow.h"

#include <stdlib.h>
#include <string.h>

struct weir_python {
    PyObject *error, *array_type, *batches_type;
};
extern struct weir_python weir_python;

extern PyType_Spec weir_python_array, weir_python_batches, weir_python_log, weir_python_region;

/* Raises weir.LogError, and gives NULL. */
PyObject *weir_python_raise(const struct weir_error *error);
/* The end of every type's destructor. */
void weir_python_free(PyObject *self);

/* Both take over what they are given. The second makes a capsule as weir_arrow_stream does. */
PyObject *weir_python_wrap(PyObject *type, struct weir_array *array);
PyObject *weir_python_stream(struct weir_array *table, struct weir_batches *trace);
