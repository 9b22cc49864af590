/* Makes cells. A name lists the first cell of each module; other threads find theirs in the table.
 */
#include "runtime/cell.h"

#include "calls.h"
#include "runtime/names.h"
#include "runtime/table.h"

static const size_t cell_sizes[WEIR_MODULES] = WEIR_CELL_SIZES;

static struct weir_cell *first_cell(struct weir_name *name, enum weir_module_id module)
{
    struct weir_cell *cell = __atomic_load_n(&name->cells, __ATOMIC_ACQUIRE);
    while (cell && cell->block.module != module)
        cell = cell->next;
    return cell;
}

static enum weir_need need_of(const struct weir_name *name)
{
    if (weir_name_is(name, WEIR_NAME_DETAIL))
        return WEIR_NEED_DIRECTORIES;
    if (!name->parent || name == weir_names.everything)
        return WEIR_NEED_TOTALS;
    return name->entry.block.flags & WEIR_NAME_FOLDED ? WEIR_NEED_DIRECTORIES : WEIR_NEED_FILES;
}

/* MPI_Finalize only clears away the library's files, but may call back into the program. */
static bool serves_mpi(const struct weir_thread *thread, enum weir_module_id module)
{
    if (weir_process.mpi_ending)
        return module == WEIR_META;
    return module != WEIR_MPIIO && (thread->mpi.call || weir_process.mpi_starting);
}

struct weir_cell *weir_cell_make(struct weir_thread *thread, struct weir_name *name,
                                 enum weir_module_id module)
{
    struct weir_cell *cell =
        weir_spool_take_lines(sizeof *cell + cell_sizes[module], need_of(name));
    if (!cell)
        return NULL;
    cell->block.module = (uint8_t)module;
    cell->block.flags =
        serves_mpi(thread, module) || weir_name_is(name, WEIR_NAME_FOR_MPI) ? WEIR_CELL_IN_MPI : 0;
    cell->owner = thread;
    cell->name = name;
    cell->order = &cell->own_order;
    weir_spool_publish(&cell->block, WEIR_BLOCK_CELL);
    return cell;
}

static struct weir_cell *own_cell(struct weir_thread *thread, struct weir_name *name,
                                  enum weir_module_id module)
{
    struct weir_cell *first = first_cell(name, module);
    if (first && first->owner == thread)
        return first;
    uint64_t key = weir_hash_word((uintptr_t)thread + module) ^ (uintptr_t)name;
    struct weir_cell **kept = first ? weir_handle_find(WEIR_HANDLE_CELL, key) : NULL;
    if (kept)
        return *kept;

    struct weir_cell *cell = weir_cell_make(thread, name, module);
    while (cell && !first) {
        cell->next = __atomic_load_n(&name->cells, __ATOMIC_ACQUIRE);
        first = first_cell(name, module);
        if (!first && __sync_bool_compare_and_swap(&name->cells, cell->next, cell))
            return cell;
    }
    if (!cell || !(kept = weir_handle_get(WEIR_HANDLE_CELL, key, sizeof(struct weir_cell *))))
        return cell;
    cell->order = first->order;
    return *kept = cell;
}

struct weir_cell *weir_cell_find(struct weir_thread *thread, struct weir_name *name,
                                 enum weir_module_id module)
{
    struct weir_cell *cell = own_cell(thread, name, module);
    if (cell)
        return cell;
    while (!cell && (name = weir_name_coarser(name)))
        cell = own_cell(thread, name, module);
    if (cell)
        weir_names_note_folding();
    else
        weir_thread_lose_call();
    return cell;
}
