/* Adds up time across layers, where MPI-IO's calls contain the POSIX calls that serve them. */
#include "analysis/use.h"

#include <math.h>

double weir_tasks_total(const double seconds[WEIR_TASKS])
{
    double total = 0;
    for (int task = 0; task < WEIR_TASKS; task++)
        total += fmax(seconds[task], 0);
    return total;
}

void weir_stack_add(struct weir_stack *stack, const struct weir_use *use, double weight)
{
    for (int task = 0; task < WEIR_TASKS; task++) {
        double seconds = fmax(use->seconds[task], 0) * weight;
        stack->layers[use->layer][task] += seconds;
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
    }
}

/* POSIX can take the longer: a nonblocking call returns before its work is done. */
static void flatten(const struct weir_stack *stack, double seconds[WEIR_TASKS])
{
    const double *mpiio = stack->layers[WEIR_LAYER_MPIIO];
    bool is_on_top = weir_tasks_total(mpiio) >= weir_tasks_total(stack->beneath);
    for (int task = 0; task < WEIR_TASKS; task++) {
        seconds[task] = stack->layers[WEIR_LAYER_POSIX][task];
        if (is_on_top)
            seconds[task] = seconds[task] - stack->beneath[task] + mpiio[task];
        seconds[task] += stack->layers[WEIR_LAYER_STDIO][task];
        seconds[task] += stack->layers[WEIR_LAYER_META][task];
    }
}

double weir_stack_seconds(const struct weir_stack *stack)
{
    double seconds[WEIR_TASKS];
    flatten(stack, seconds);
    return weir_tasks_total(seconds);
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
