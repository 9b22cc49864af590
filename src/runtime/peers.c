/* Names pairs of ranks. */
#include "runtime/peers.h"

#include "base/digits.h"
#include "runtime/names.h"

static char *put_rank(int rank, char *text)
{
    return rank < 0 ? stpcpy(text, "outside") : weir_digits_write((uint64_t)rank, text);
}

struct weir_name *weir_peer_name(struct weir_thread *thread, int from, int to)
{
    char text[WEIR_DIGITS_LONGEST * 2UL + sizeof "->"];
    put_rank(to, stpcpy(put_rank(from, text), "->"));
    struct weir_name *name = weir_name_label(text, WEIR_NEED_DIRECTORIES);
    struct weir_cell *cell = name ? weir_cell_of(thread, name, WEIR_PEER) : NULL;
    if (!cell) {
        weir_thread_lose_call();
        return NULL;
    }
    cell->slots[CELL_PEER_FROM] = from < 0 ? WEIR_UNKNOWN : from;
    cell->slots[CELL_PEER_TO] = to < 0 ? WEIR_UNKNOWN : to;
    return name;
}
