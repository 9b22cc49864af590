/* The public view of the counter schema. */
#include "model/schema.h"
#include "weir/log.h"

#include <string.h>

int weir_counter_count(const struct weir_module *module)
{
    return module->counter_count;
}

const char *weir_counter_prefix(const struct weir_module *module)
{
    return module->prefix;
}

const char *weir_list_name(const struct weir_module *module, int list)
{
    return list < WEIR_MOST_LISTS ? module->lists[list] : NULL;
}

int weir_counter_find(const struct weir_module *module, const char *name)
{
    size_t prefix = strlen(module->prefix);
    return strncmp(name, module->prefix, prefix) == 0 ? weir_module_find(module, name + prefix)
                                                      : -1;
}

const char *weir_counter_name(const struct weir_module *module, int counter)
{
    return module->counters[counter].name;
}

const char *weir_counter_description(const struct weir_module *module, int counter)
{
    return module->counters[counter].description;
}

enum weir_type weir_counter_type(const struct weir_module *module, int counter)
{
    return module->counters[counter].type;
}

enum weir_unit weir_counter_unit(const struct weir_module *module, int counter)
{
    return module->counters[counter].unit;
}

enum weir_rule weir_counter_rule(const struct weir_module *module, int counter)
{
    return module->counters[counter].rule;
}

int weir_counter_partner(const struct weir_module *module, int counter)
{
    return module->counters[counter].partner;
}
