/* Works out where each constructor puts its children, as repetitions with a stride. */
#include "layers/mpi/type_node.h"

/* Places in the rows of type_contents.c. */
enum { COUNT, BLOCKLENGTH, STRIDE, DISPLACEMENT = STRIDE };
enum { SIZES = 1, SUBSIZES, STARTS, SUBARRAY_ORDER };
enum { RANK = 1, GSIZES = 3, DISTRIBS, DARGS, PSIZES, DARRAY_ORDER };

static uint64_t argument(const struct weir_type_node *node, int which, int64_t index)
{
    return (uint64_t)weir_type_argument(node, which, index);
}

/* Only a pair of a value and an int, such as MPI_SHORT_INT, has a hole. */
void weir_type_lay_out_basic(struct weir_type_node *node)
{
    int64_t start = 0, span = 0;
    if (!weir_mpi_ask(Type_get_true_extent_x, node->handle, &start, &span))
        return;
    uint64_t tail = span > node->size && node->size > (int64_t)sizeof(int) ? sizeof(int) : 0;
    struct weir_pieces index = weir_pieces_one((uint64_t)span - tail, tail);
    node->pieces = weir_pieces_one((uint64_t)start, (uint64_t)node->size - tail);
    weir_pieces_append(&node->pieces, &index, (uint64_t)start, 1, 0);
}

static struct weir_pieces repeated(const struct weir_pieces *item, uint64_t offset, uint64_t times,
                                   uint64_t stride)
{
    struct weir_pieces pieces = {0};
    weir_pieces_append(&pieces, item, offset, times, stride);
    return pieces;
}

/* The grid of processes is in C order, whatever the array's. */
static uint64_t coordinate(const struct weir_type_node *node, int64_t dimension)
{
    uint64_t rank = argument(node, RANK, 0);
    for (int64_t i = node->length - 1; i > dimension && rank; i--)
        rank /= argument(node, PSIZES, i) ?: 1;
    return rank % (argument(node, PSIZES, dimension) ?: 1);
}

/* Every distribution is a cyclic one, with a block that may be large enough to come only once. */
static struct weir_pieces dealt(const struct weir_type_node *node, int64_t dimension,
                                const struct weir_pieces *item, uint64_t stride)
{
    uint64_t size = argument(node, GSIZES, dimension), how = argument(node, DISTRIBS, dimension);
    if (how == WEIR_DISTRIBUTE_NONE)
        return repeated(item, 0, size, stride);
    uint64_t ranks = argument(node, PSIZES, dimension) ?: 1;
    uint64_t block = argument(node, DARGS, dimension)
                         ?: (how == WEIR_DISTRIBUTE_BLOCK ? (size + ranks - 1) / ranks : 1);
    uint64_t start = coordinate(node, dimension) * block, cycle = ranks * block;
    if (start >= size || !cycle)
        return (struct weir_pieces){0};
    uint64_t cycles = (size - start) / cycle, rest = (size - start) % cycle;
    struct weir_pieces whole = repeated(item, 0, block, stride);
    struct weir_pieces pieces = repeated(&whole, start * stride, cycles, cycle * stride);
    weir_pieces_append(&pieces, item, (size - rest) * stride, rest < block ? rest : block, stride);
    return pieces;
}

static void lay_out_array(struct weir_type_node *node, const struct weir_type_node *child)
{
    bool is_dealt = node->combiner->id == WEIR_MPI_COMBINER_DARRAY;
    bool is_c = argument(node, is_dealt ? DARRAY_ORDER : SUBARRAY_ORDER, 0) == WEIR_ORDER_C;
    uint64_t stride = (uint64_t)child->extent;
    node->pieces = child->pieces;
    for (int64_t step = 0; step < node->length; step++) {
        int64_t i = is_c ? node->length - 1 - step : step;
        node->pieces = is_dealt ? dealt(node, i, &node->pieces, stride)
                                : repeated(&node->pieces, argument(node, STARTS, i) * stride,
                                           argument(node, SUBSIZES, i), stride);
        stride *= argument(node, is_dealt ? GSIZES : SIZES, i);
    }
}

/* A stride or a displacement, in bytes. */
static uint64_t distance(const struct weir_type_node *node, const struct weir_type_node *child,
                         int64_t index)
{
    bool is_bytes = node->combiner->arguments[DISPLACEMENT].flags & WEIR_ARGUMENT_ADDRESS;
    return argument(node, DISPLACEMENT, index) * (is_bytes ? 1 : (uint64_t)child->extent);
}

static void add_block(struct weir_type_node *node, const struct weir_type_node *child,
                      int64_t index)
{
    weir_pieces_append(&node->pieces, &child->pieces, distance(node, child, index),
                       argument(node, BLOCKLENGTH, index), (uint64_t)child->extent);
}

void weir_type_lay_out(struct weir_type_node *node, const struct weir_type_node *child)
{
    uint64_t extent = (uint64_t)child->extent;
    switch (node->combiner->id) {
    case WEIR_MPI_COMBINER_DUP:
    case WEIR_MPI_COMBINER_RESIZED:
        node->pieces = child->pieces;
        break;
    case WEIR_MPI_COMBINER_CONTIGUOUS:
        node->pieces = repeated(&child->pieces, 0, argument(node, COUNT, 0), extent);
        break;
    case WEIR_MPI_COMBINER_VECTOR:
    case WEIR_MPI_COMBINER_HVECTOR:
        node->pieces = repeated(&child->pieces, 0, argument(node, BLOCKLENGTH, 0), extent);
        node->pieces =
            repeated(&node->pieces, 0, argument(node, COUNT, 0), distance(node, child, 0));
        break;
    case WEIR_MPI_COMBINER_STRUCT:
        add_block(node, child, node->children_done);
        break;
    case WEIR_MPI_COMBINER_SUBARRAY:
    case WEIR_MPI_COMBINER_DARRAY:
        lay_out_array(node, child);
        break;
    default:
        for (int64_t i = 0; i < node->length; i++)
            add_block(node, child, i);
    }
}
