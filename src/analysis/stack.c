/* Adds up time and bytes across layers, where the calls of one contain those that serve them. */
#include "analysis/use.h"

#include <math.h>

double weir_tasks_total(const double seconds[WEIR_TASKS])
{
    double total = 0;
    for (int task = 0; task < WEIR_TASKS; task++)
        total += fmax(seconds[task], 0);
    return total;
}

static double *place_in_tiers(struct weir_stack *stack, const struct weir_use *use)
{
    enum weir_tier top = use->marks & WEIR_MARK_NETCDF    ? WEIR_TIER_NETCDF
                         : use->marks & WEIR_MARK_LIBRARY ? WEIR_TIER_LIBRARY
                         : use->marks & WEIR_MARK_MPIIO   ? WEIR_TIER_MPIIO
                                                          : WEIR_TIER_SYSTEM;
    bool has_library = top >= WEIR_TIER_LIBRARY;
    switch (use->layer) {
    case WEIR_LAYER_NETCDF:
        return stack->tiers[top][WEIR_TIER_NETCDF];
    case WEIR_LAYER_HDF5:
    case WEIR_LAYER_PNETCDF:
        return stack->tiers[top][WEIR_TIER_LIBRARY];
    case WEIR_LAYER_MPIIO:
        return stack->tiers[top][WEIR_TIER_MPIIO];
    case WEIR_LAYER_POSIX:
        return stack->tiers[top][WEIR_TIER_SYSTEM];
    case WEIR_LAYER_STDIO: /* HDF5 has a driver that uses it; MPI-IO has none */
        return stack->tiers[has_library ? top : WEIR_TIER_SYSTEM][WEIR_TIER_SYSTEM];
    case WEIR_LAYER_META:
        return stack->tiers[WEIR_TIER_SYSTEM][WEIR_TIER_SYSTEM];
    default:
        return NULL;
    }
}

void weir_stack_add(struct weir_stack *stack, const struct weir_use *use, double weight)
{
    double *tier = place_in_tiers(stack, use);
    for (int task = 0; task < WEIR_TASKS; task++) {
        double seconds = fmax(use->seconds[task], 0) * weight;
        stack->layers[use->layer][task] += seconds;
        if (tier)
            tier[task] += seconds;
        if (use->layer == WEIR_LAYER_POSIX && use->marks & WEIR_MARK_MPIIO)
            stack->beneath[task] += seconds;
    }
}

void weir_stack_merge(struct weir_stack *into, const struct weir_stack *from)
{
    for (int task = 0; task < WEIR_TASKS; task++) {
        into->beneath[task] += from->beneath[task];
        for (int layer = 0; layer < WEIR_LAYERS; layer++)
            into->layers[layer][task] += from->layers[layer][task];
        for (int top = 0; top < WEIR_TIERS; top++)
            for (int tier = 0; tier <= top; tier++)
                into->tiers[top][tier][task] += from->tiers[top][tier][task];
    }
}

static const double *longer(const double *upper, const double *lower)
{
    return weir_tasks_total(upper) >= weir_tasks_total(lower) ? upper : lower;
}

/* A lower layer can take the longer: a nonblocking call returns before its work is done. DAOS's
 * names have no link to the paths above them, so it may lie beneath any of the rest. */
static void flatten(const struct weir_stack *stack, double seconds[WEIR_TASKS])
{
    double by_path[WEIR_TASKS] = {0};
    for (int top = 0; top < WEIR_TIERS; top++) {
        const double *most = stack->tiers[top][top];
        for (int tier = top - 1; tier >= 0; tier--)
            most = longer(most, stack->tiers[top][tier]);
        for (int task = 0; task < WEIR_TASKS; task++)
            by_path[task] += most[task];
    }
    const double *most =
        longer(by_path, longer(stack->layers[WEIR_LAYER_DFS], stack->layers[WEIR_LAYER_DAOS]));
    for (int task = 0; task < WEIR_TASKS; task++)
        seconds[task] = most[task];
}

double weir_stack_seconds(const struct weir_stack *stack)
{
    double seconds[WEIR_TASKS];
    flatten(stack, seconds);
    return weir_tasks_total(seconds);
}

double weir_stack_share(const struct weir_stack *stack, enum weir_task task)
{
    double seconds[WEIR_TASKS];
    flatten(stack, seconds);
    return seconds[task] > 0 ? seconds[task] / weir_tasks_total(seconds) : 0;
}

enum weir_task weir_stack_task(const struct weir_stack *stack)
{
    double seconds[WEIR_TASKS];
    flatten(stack, seconds);
    enum weir_task most = WEIR_TASK_METADATA;
    for (enum weir_task task = 0; task < WEIR_TASKS; task++)
        if (seconds[task] > seconds[most])
            most = task;
    return most;
}

void weir_file_start(struct weir_file *file, uint64_t id)
{
    *file = (struct weir_file){.id = id};
    for (int layer = 0; layer < WEIR_LAYERS; layer++)
        file->bytes[layer][WEIR_READ] = file->bytes[layer][WEIR_WRITE] = WEIR_UNKNOWN;
}

void weir_file_add(struct weir_file *file, const struct weir_use *use)
{
    weir_stack_add(&file->stack, use, 1);
    for (int direction = 0; direction < WEIR_DIRECTIONS; direction++)
        weir_add_count(&file->bytes[use->layer][direction], use->bytes[direction]);
    for (int task = 0; task < WEIR_TASKS; task++)
        file->is_timed |= use->seconds[task] >= 0;
    file->has_data_layer |= use->layer != WEIR_LAYER_META;
}

int64_t weir_file_bytes(const struct weir_file *file, enum weir_direction direction)
{
    int64_t bytes = file->has_data_layer ? WEIR_UNKNOWN : 0;
    for (enum weir_layer layer = 0; layer < WEIR_LAYER_META; layer++) {
        if (bytes <= 0 || layer == WEIR_LAYER_STDIO)
            weir_add_count(&bytes, file->bytes[layer][direction]);
        if (bytes > 0 && layer < WEIR_LAYER_MPIIO)
            break;
    }
    return bytes;
}

void weir_file_weigh(struct weir_file *file)
{
    file->seconds = weir_stack_seconds(&file->stack);
    file->volume =
        (double)weir_file_bytes(file, WEIR_READ) + (double)weir_file_bytes(file, WEIR_WRITE);
}
