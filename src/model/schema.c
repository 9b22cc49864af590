/* Look-ups in the counter schema. */
#include "model/schema.h"

#include <string.h>

int weir_module_find(const struct weir_module *module, const char *name)
{
    size_t prefix = strlen(module->prefix);
    for (int i = 0; i < module->counter_count; i++) {
        const char *each = module->counters[i].name + prefix;
        /* A summary looks up hundreds of names, and the first letter saves most of the calls. */
        if (*each == *name && strcmp(each, name) == 0)
            return i;
    }
    return -1;
}
