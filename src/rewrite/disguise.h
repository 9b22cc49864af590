/* Stand-ins for private text and numbers, from keyed BLAKE2b. */
#pragma once

#include "base/error.h"
#include "log/wire.h"

struct weir_disguise;

/* With no file, the key is random. */
struct weir_disguise *weir_disguise_new(const char *key_file, struct weir_error *error);
void weir_disguise_free(struct weir_disguise *disguise);

/* An id of 0 stands for none, and is kept. So is a label that is unknown. */
uint64_t weir_disguise_id(const struct weir_disguise *disguise, uint64_t id);
int64_t weir_disguise_label(const struct weir_disguise *disguise, int64_t label);

/* Whether a name is the same in every job, so that as a path it stands for itself. */
bool weir_disguise_keeps(const char *name);

/* These append a stand-in and its NUL. Empty text stays empty, and a UUID stays a UUID. */
void weir_disguise_text(const struct weir_disguise *disguise, const char *text,
                        struct weir_bytes *out);
/* A path keeps its structure, and still begins with the stand-in for its first `mount` bytes. */
void weir_disguise_path(const struct weir_disguise *disguise, const char *path, size_t mount,
                        struct weir_bytes *out);
