/* One datatype while it is being decoded, and the steps of that work. */
#pragma once

#include "layers/mpi/type_pieces.h"
#include "layers/mpi/types.h"

#pragma GCC visibility push(hidden)

enum { WEIR_TYPE_MOST_ARGUMENTS = 8, WEIR_TYPE_KEPT_ENTRIES = 32 };

enum {
    WEIR_ARGUMENT_ADDRESS = 1, /* the classic constructor takes an MPI_Aint */
    WEIR_ARGUMENT_LARGE = 2,   /* the large-count one takes an MPI_Count */
    WEIR_ARGUMENT_ARRAY = 4,
    WEIR_ARGUMENT_LENGTH = 8, /* of the arrays */
    WEIR_ARGUMENT_PLACE = 16, /* it tells one rank's part from another's */
    /* These hold constants, which differ between ABIs. */
    WEIR_ARGUMENT_ORDER = 32,
    WEIR_ARGUMENT_DISTRIBUTION = 64,
    WEIR_ARGUMENT_BLOCK = 128,
};

/* What stands for those constants in every ABI. A default block is 0. */
enum { WEIR_ORDER_C, WEIR_ORDER_FORTRAN };
enum { WEIR_DISTRIBUTE_BLOCK, WEIR_DISTRIBUTE_CYCLIC, WEIR_DISTRIBUTE_NONE };

struct weir_combiner {
    enum weir_mpi_constant id;
    bool is_derived; /* only such a handle may be freed */
    const char *word;
    struct weir_argument {
        const char *name;
        unsigned flags;
    } arguments[WEIR_TYPE_MOST_ARGUMENTS + 1];
};

/* The lengths of the arrays that hold a type's contents. */
struct weir_envelope {
    int64_t integers, addresses, counts, types;
};

struct weir_type_node {
    weir_handle handle;
    const struct weir_combiner *combiner;
    struct weir_envelope envelope;
    int64_t size, lower_bound, extent;
    bool has_contents, is_kept;
    struct {
        const void *values;
        bool is_wide;
    } arguments[WEIR_TYPE_MOST_ARGUMENTS];
    int64_t length; /* of its arrays */
    const void *children;
    int64_t child_count, children_done;
    uint64_t key, family, child_keys[WEIR_TYPE_KEPT_ENTRIES];
    struct weir_pieces pieces; /* fewer bytes than `size` mean that they are not known */
    struct weir_type_node *parent;
    const char *scratch; /* the block that it lies in, or NULL */
};

/* What each thread decodes with. There is no lock, which a callback from MPI could deadlock on. */
struct weir_type_decoder {
    bool is_ready, has_large_counts;
    char *scratch;
    size_t scratch_size, scratch_used;
    struct weir_type_handle spare; /* for a handle that there is no room to remember */
    char text[4096];               /* longer than any counter's */
};

/* type_contents.c */
void weir_type_ask_envelope(const struct weir_type_decoder *decoder, struct weir_type_node *node);
size_t weir_type_contents_size(const struct weir_envelope *envelope);
void weir_type_ask_contents(const struct weir_type_decoder *decoder, struct weir_type_node *node,
                            void *room);
int64_t weir_type_argument(const struct weir_type_node *node, int argument, int64_t index);

static inline int64_t weir_type_entries(const struct weir_type_node *node, int argument)
{
    return node->combiner->arguments[argument].flags & WEIR_ARGUMENT_ARRAY ? node->length : 1;
}

/* type_layout.c: the pieces of a predefined type, and those that a child gives its parent. */
void weir_type_lay_out_basic(struct weir_type_node *node);
void weir_type_lay_out(struct weir_type_node *node, const struct weir_type_node *child);

/* type_decode.c: the name of the record of a node that has its envelope. */
struct weir_name *weir_type_decode(struct weir_thread *thread, struct weir_type_decoder *decoder,
                                   struct weir_type_node *leaf);

/* type_record.c. Each use of memory has a share of the budget, so that files keep the rest. */
enum weir_type_share { WEIR_SHARE_RECORDS, WEIR_SHARE_HANDLES, WEIR_SHARE_SCRATCH, WEIR_SHARES };
bool weir_type_afford(enum weir_type_share share, size_t bytes);
struct weir_name *weir_type_other(struct weir_thread *thread);
/* NULL if there is no room. */
struct weir_name *weir_type_record(struct weir_thread *thread, struct weir_type_decoder *decoder,
                                   const struct weir_type_node *node, const char *word);

#pragma GCC visibility pop
