/* Asks MPI how a datatype was made, and finds each argument in the answer. */
#include "layers/mpi/type_node.h"

enum {
    NUMBER = WEIR_ARGUMENT_LARGE,
    COUNT = NUMBER | WEIR_ARGUMENT_LENGTH,
    OFFSET = NUMBER | WEIR_ARGUMENT_ADDRESS,
    ARRAY = WEIR_ARGUMENT_ARRAY,
    NUMBERS = NUMBER | ARRAY,
    OFFSETS = OFFSET | ARRAY,
};

/* clang-format off */
#define ROW(name, word, is_derived, ...) {WEIR_MPI_COMBINER_##name, is_derived, word, {__VA_ARGS__}}
static const struct weir_combiner combiners[] = {
    ROW(NAMED, "predefined", false, {0}),
    ROW(F90_REAL, "f90_real", false, {"precision", 0}, {"range", 0}),
    ROW(F90_COMPLEX, "f90_complex", false, {"precision", 0}, {"range", 0}),
    ROW(F90_INTEGER, "f90_integer", false, {"range", 0}),
    ROW(DUP, "dup", true, {0}),
    ROW(RESIZED, "resized", true, {"lb", OFFSET}, {"extent", OFFSET}),
    ROW(CONTIGUOUS, "contiguous", true, {"count", NUMBER}),
    ROW(VECTOR, "vector", true, {"count", NUMBER}, {"blocklength", NUMBER}, {"stride", NUMBER}),
    ROW(HVECTOR, "hvector", true, {"count", NUMBER}, {"blocklength", NUMBER}, {"stride", OFFSET}),
    ROW(INDEXED, "indexed", true,
        {"count", COUNT}, {"blocklengths", NUMBERS}, {"displacements", NUMBERS}),
    ROW(HINDEXED, "hindexed", true,
        {"count", COUNT}, {"blocklengths", NUMBERS}, {"displacements", OFFSETS}),
    ROW(INDEXED_BLOCK, "indexed_block", true,
        {"count", COUNT}, {"blocklength", NUMBER}, {"displacements", NUMBERS}),
    ROW(HINDEXED_BLOCK, "hindexed_block", true,
        {"count", COUNT}, {"blocklength", NUMBER}, {"displacements", OFFSETS}),
    ROW(STRUCT, "struct", true,
        {"count", COUNT}, {"blocklengths", NUMBERS}, {"displacements", OFFSETS}),
    ROW(SUBARRAY, "subarray", true,
        {"ndims", WEIR_ARGUMENT_LENGTH}, {"sizes", NUMBERS}, {"subsizes", NUMBERS},
        {"starts", NUMBERS | WEIR_ARGUMENT_PLACE}, {"order", WEIR_ARGUMENT_ORDER}),
    ROW(DARRAY, "darray", true,
        {"size", 0}, {"rank", WEIR_ARGUMENT_PLACE}, {"ndims", WEIR_ARGUMENT_LENGTH},
        {"gsizes", NUMBERS}, {"distribs", ARRAY | WEIR_ARGUMENT_DISTRIBUTION},
        {"dargs", ARRAY | WEIR_ARGUMENT_BLOCK}, {"psizes", ARRAY}, {"order", WEIR_ARGUMENT_ORDER}),
};
/* clang-format on */

/* It may be of a predefined kind, so it is neither opened nor freed. */
static const struct weir_combiner unknown = {WEIR_MPI_CONSTANTS, false, "unknown", {{0}}};

/* The classic calls fail fatally on a type from a large-count constructor. */
void weir_type_ask_envelope(const struct weir_type_decoder *decoder, struct weir_type_node *node)
{
    struct weir_envelope *envelope = &node->envelope;
    int integers = 0, addresses = 0, types = 0, combiner = -1;
    if (decoder->has_large_counts)
        (void)weir_mpi_ask(Type_get_envelope_c, node->handle, &envelope->integers,
                           &envelope->addresses, &envelope->counts, &envelope->types, &combiner);
    else if (weir_mpi_ask(Type_get_envelope, node->handle, &integers, &addresses, &types,
                          &combiner))
        *envelope = (struct weir_envelope){integers, addresses, 0, types};
    node->combiner = &unknown;
    for (size_t i = 0; i < sizeof combiners / sizeof *combiners; i++)
        if (weir_mpi_number(combiners[i].id) == combiner)
            node->combiner = &combiners[i];
    if (!weir_mpi_ask(Type_size_x, node->handle, &node->size) || node->size < 0)
        node->size = 0;
}

size_t weir_type_contents_size(const struct weir_envelope *envelope)
{
    int64_t words = envelope->addresses + envelope->counts + envelope->types;
    return (size_t)(words + (envelope->integers + 1) / 2) * sizeof(int64_t);
}

int64_t weir_type_argument(const struct weir_type_node *node, int argument, int64_t index)
{
    const void *values = node->arguments[argument].values;
    unsigned flags = node->combiner->arguments[argument].flags;
    index = flags & ARRAY ? index : 0;
    if (node->arguments[argument].is_wide)
        return ((const int64_t *)values)[index];
    int value = ((const int *)values)[index];
    if (flags & WEIR_ARGUMENT_ORDER)
        return value == weir_mpi_number(WEIR_MPI_ORDER_C) ? WEIR_ORDER_C : WEIR_ORDER_FORTRAN;
    if (flags & WEIR_ARGUMENT_BLOCK)
        return value == weir_mpi_number(WEIR_MPI_DISTRIBUTE_DFLT_DARG) ? 0 : value;
    if (!(flags & WEIR_ARGUMENT_DISTRIBUTION))
        return value;
    return value == weir_mpi_number(WEIR_MPI_DISTRIBUTE_BLOCK)    ? WEIR_DISTRIBUTE_BLOCK
           : value == weir_mpi_number(WEIR_MPI_DISTRIBUTE_CYCLIC) ? WEIR_DISTRIBUTE_CYCLIC
                                                                  : WEIR_DISTRIBUTE_NONE;
}

struct source {
    char *next;
    int64_t left;
};

enum { INTEGERS, ADDRESSES, COUNTS, SOURCES };

/* False if the library's arrays are shorter than the standard says. */
static bool find_arguments(struct weir_type_node *node, struct source sources[SOURCES])
{
    for (int i = 0; node->combiner->arguments[i].name; i++) {
        unsigned flags = node->combiner->arguments[i].flags;
        int from = node->envelope.counts && flags & WEIR_ARGUMENT_LARGE ? COUNTS
                   : flags & WEIR_ARGUMENT_ADDRESS                      ? ADDRESSES
                                                                        : INTEGERS;
        int64_t entries = weir_type_entries(node, i);
        if (entries < 0 || entries > sources[from].left)
            return false;
        node->arguments[i].values = sources[from].next;
        node->arguments[i].is_wide = from != INTEGERS;
        sources[from].next += (size_t)entries * (from == INTEGERS ? sizeof(int) : sizeof(int64_t));
        sources[from].left -= entries;
        if (flags & WEIR_ARGUMENT_LENGTH)
            node->length = weir_type_argument(node, i, 0);
    }
    return node->combiner->id != WEIR_MPI_COMBINER_STRUCT || node->length == node->child_count;
}

void weir_type_ask_contents(const struct weir_type_decoder *decoder, struct weir_type_node *node,
                            void *room)
{
    const struct weir_envelope *lengths = &node->envelope;
    int64_t *addresses = room, *counts = addresses + lengths->addresses;
    int64_t *types = counts + lengths->counts, *integers = types + lengths->types;
    if (!(decoder->has_large_counts
              ? weir_mpi_ask(Type_get_contents_c, node->handle, lengths->integers,
                             lengths->addresses, lengths->counts, lengths->types, integers,
                             addresses, counts, types)
              : weir_mpi_ask(Type_get_contents, node->handle, lengths->integers, lengths->addresses,
                             lengths->types, integers, addresses, types)))
        return;
    node->children = types;
    node->child_count = lengths->types;
    struct source sources[SOURCES] = {
        [INTEGERS] = {(char *)integers, lengths->integers},
        [ADDRESSES] = {(char *)addresses, lengths->addresses},
        [COUNTS] = {(char *)counts, lengths->counts},
    };
    node->has_contents = find_arguments(node, sources);
}
