/* Looks a symbol up in one loaded object. */
#pragma once

#include <link.h>

/* The address of the object's own definition, or NULL. With no `version`, the default one. */
void *weir_elf_find(const struct link_map *object, const char *name, const char *version);

/* The name of a symbol's default version, or NULL. */
const char *weir_elf_version(const struct link_map *object, const char *name);
