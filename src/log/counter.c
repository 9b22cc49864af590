/* The public view of the counter schema. */
#include "model/schema.h"
#include "weir/log.h"

#include <math.h>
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

/* An amount or a duration is unknown if it is below 0 at all: some releases added up unknowns. */
bool weir_counter_is_known(const struct weir_module *module, int counter, union weir_value value)
{
    enum weir_type type = module->counters[counter].type;
    enum weir_unit unit = module->counters[counter].unit;
    if (type == WEIR_TYPE_TEXT)
        return value.text && *value.text;
    if (type == WEIR_TYPE_REAL)
        return isfinite(value.real) &&
               (unit == WEIR_UNIT_SECONDS ? value.real >= 0 : value.real != WEIR_UNKNOWN);
    if (unit == WEIR_UNIT_COUNT || unit == WEIR_UNIT_BYTES)
        return value.integer >= 0;
    return value.integer != (unit == WEIR_UNIT_ID ? 0 : WEIR_UNKNOWN);
}
