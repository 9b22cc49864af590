/* Look-ups in the counter schema. */
#include "model/schema.h"

#include <string.h>

int weir_module_find(const struct weir_module *module, const char *name)
{
    size_t prefix = strlen(module->prefix);
    for (int i = 0; i < module->counter_count; i++)
        if (strcmp(module->counters[i].name + prefix, name) == 0)
            return i;
    return -1;
}
