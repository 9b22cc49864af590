/* Joins and repeats summaries of pieces, in constant time. */
#include "layers/mpi/type_pieces.h"

#include <stdbool.h>

struct weir_pieces weir_pieces_one(uint64_t start, uint64_t length)
{
    return (struct weir_pieces){length > 0, length, start, start + length, length, length, 0, 0};
}

static void note_length(struct weir_pieces *pieces, uint64_t length)
{
    if (length && (!pieces->shortest || length < pieces->shortest))
        pieces->shortest = length;
    if (length > pieces->longest)
        pieces->longest = length;
}

static void join(struct weir_pieces *pieces, const struct weir_pieces *next, uint64_t offset)
{
    if (!pieces->count) {
        *pieces = *next;
        pieces->start += offset;
        pieces->end += offset;
        return;
    }
    bool touches = pieces->end == next->start + offset;
    bool has_head = pieces->count > 1, has_tail = next->count > 1;
    uint64_t left = pieces->last + (touches ? next->first : 0);
    uint64_t right = touches ? left : next->first;
    if (!has_head)
        pieces->first = left;
    else if (has_tail || !touches)
        note_length(pieces, left);
    if (has_tail && !touches)
        note_length(pieces, right);
    note_length(pieces, next->shortest);
    note_length(pieces, next->longest);
    pieces->last = has_tail ? next->last : right;
    pieces->end = next->end + offset;
    pieces->count += next->count - touches;
    pieces->bytes += next->bytes;
}

void weir_pieces_append(struct weir_pieces *pieces, const struct weir_pieces *item, uint64_t offset,
                        uint64_t times, uint64_t stride)
{
    if (!item->count || !times)
        return;
    bool touches = item->end == item->start + stride;
    struct weir_pieces run = *item;
    if (touches && item->count == 1) {
        run = weir_pieces_one(item->start, item->bytes * times);
    } else {
        /* Three copies show every length that more would. */
        for (uint64_t i = 1; i < times && i < 3; i++)
            join(&run, item, i * stride);
        run.count = times * (item->count - touches) + touches;
        run.bytes = times * item->bytes;
        run.end = item->end + (times - 1) * stride;
    }
    join(pieces, &run, offset);
}

void weir_pieces_close(struct weir_pieces *pieces)
{
    note_length(pieces, pieces->first);
    note_length(pieces, pieces->last);
}
