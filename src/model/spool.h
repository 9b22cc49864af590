/* The layout of a spool: the file that one process image counts into, and the collector reads.
 *
 * A spool is a run of chunks, each mapped separately and filled with blocks. A block's size is
 * written first and its kind last, so a kill at any moment leaves zeros, or a block of no kind.
 * Pointers are the process's own; each chunk says where it was mapped. Times are clock ticks. */
#pragma once

#include "model/heatmap.h"
#include "model/schema.h"
#include "model/ticket.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* While a file of this name is in the job's folder, spools grow only to keep totals. */
#define WEIR_SPOOLS_FULL "full"
#define WEIR_SPOOL_MAGIC "weirspl1"

enum { WEIR_BLOCK_ALIGNMENT = 16, WEIR_CACHE_LINE = 64, WEIR_SPOOL_GRAIN = 64 << 10 };

enum weir_block_kind {
    WEIR_BLOCK_UNFINISHED,
    WEIR_BLOCK_CHUNK,
    WEIR_BLOCK_IMAGE,
    WEIR_BLOCK_COMMAND,
    WEIR_BLOCK_THREAD,
    WEIR_BLOCK_NAME,
    WEIR_BLOCK_CELL,
    WEIR_BLOCK_TALLY,
    WEIR_BLOCK_LAUNCH,
    WEIR_BLOCK_DEATH,
    WEIR_BLOCK_TRACK, /* see model/track.h */
    WEIR_BLOCK_STRIPING,
    WEIR_BLOCK_SLAB,
    WEIR_BLOCK_SEAT,
    WEIR_BLOCK_WATCHES,
    WEIR_BLOCK_HANDLE,
    /* The collector passes over the rest. */
    WEIR_BLOCK_WORKSPACE,
    WEIR_BLOCK_ALIAS,
};

struct weir_block {
    uint32_t size;
    uint8_t kind;
    uint8_t module; /* of a cell */
    uint16_t flags;
};

struct weir_chunk {
    struct weir_block block;
    char magic[8];
    uint64_t layout; /* WEIR_LAYOUT_ID of the build that wrote it */
    char *address;
    size_t size, used;
};

struct weir_usage {
    uint8_t known;
    int64_t user_us, system_us, peak_bytes;
};

/* The kernel's totals for a process and the children it has waited for. */
struct weir_kernel_io {
    uint8_t known;
    int64_t passed[WEIR_DIRECTIONS]; /* through read and write calls of any kind */
    int64_t stored[WEIR_DIRECTIONS]; /* to and from storage */
};

enum weir_ending { WEIR_STILL_RUNNING, WEIR_EXITED, WEIR_REPLACED };

/* Ways around the wrappers that the process was seen to take. */
enum {
    WEIR_BYPASS_URING = 1,
    WEIR_BYPASS_UNKNOWN_MPI = 2,
    WEIR_BYPASS_SANDBOX = 4,
    WEIR_BYPASS_CHILD = 8, /* a child that it forked could make no spool */
    WEIR_BYPASS_LATE = 16, /* it began to count at MPI_Init */
};

enum { WEIR_IN_IO, WEIR_IN_ANY_CALL, WEIR_OVERLAPS };

/* Sampled instants at which some thread was busy, and the same added up over threads. */
struct weir_overlap {
    uint64_t busy, threads;
};

/* One program in one process: exec starts another image, with a spool of its own. */
struct weir_image {
    struct weir_block block;
    int32_t pid, parent_pid;
    uint32_t space;                      /* its PID namespace, or 0 */
    int32_t rank, ranks;                 /* ranks is 0 outside MPI */
    int32_t claimed_rank, claimed_ranks; /* by its launcher's variables */
    int32_t ending, status;
    uint32_t bypasses;
    uint32_t threads;
    uint8_t aborted, paused;
    int32_t trace_error; /* why tracing stopped at `trace_stopped`, if that is not 0 */
    uint64_t start, end, trace_stopped;
    int64_t folded_calls, lost_calls;
    int64_t memory_alignment;
    struct weir_overlap overlaps[WEIR_OVERLAPS];
    struct weir_usage usage;
    struct weir_kernel_io kernel;
    /* What it takes to read an address. */
    struct weir_seat *seats;
    uintptr_t handle_mask;
    int32_t null_rank; /* MPI_PROC_NULL; any other negative source is MPI_ANY_SOURCE */
};

struct weir_command_block {
    struct weir_block block;
    char text[];
};

enum { WEIR_LAUNCH_FAILED = 1 };

/* What a new program's environment makes of it. */
enum weir_heir {
    WEIR_HEIR_IN_JOB,
    WEIR_HEIR_UNPROFILED,
    WEIR_HEIR_IN_OTHER_JOB,
    WEIR_HEIR_SHUT_OUT
};

/* A new process, or a new program in a process. The program is empty after a plain fork. */
struct weir_launch {
    struct weir_block block;
    int32_t pid, heir;
    uint64_t time;
    char program[];
};

/* What a parent learned by waiting. */
struct weir_death {
    struct weir_block block;
    int32_t pid, wait_status;
    uint64_t time;
    struct weir_usage usage;
};

/* A block that the runtime finds by a hash of its key. */
struct weir_entry {
    struct weir_block block;
    uint64_t hash;
    struct weir_entry *children[4];
};

enum {
    WEIR_NAME_SYSTEM = 1,        /* its files fold by default */
    WEIR_NAME_OPAQUE = 2,        /* so do its directories: /proc and /sys */
    WEIR_NAME_FOLDED = 4,        /* stands for many files of its parent */
    WEIR_NAME_PIPES = 8,         /* stands for all pipes and sockets */
    WEIR_NAME_DEVICES = 16,      /* stands for all terminals and other character devices */
    WEIR_NAME_STANDARD = 32,     /* a standard stream that leads to one of those */
    WEIR_NAME_TRAVERSED = 64,    /* some path has led through it */
    WEIR_NAME_FOR_MPI = 128,     /* stands for what the MPI library did in a system folder */
    WEIR_NAME_DETAIL = 256,      /* a label whose cells give way when memory is short */
    WEIR_NAME_PROGRESSIVE = 512, /* its layout on Lustre may grow */
    WEIR_NAME_TRACED = 8192,     /* it was found to be among the paths to trace, or not */
    WEIR_NAME_UNTRACED = 16384,
    WEIR_NAME_NOT_A_FILE = WEIR_NAME_PIPES | WEIR_NAME_DEVICES,
};

#define WEIR_FOR_MPI_SUFFIX " (MPI)"

/* One component of a path. The root, and names that are not paths, have no parent. */
struct weir_name {
    struct weir_entry entry;
    struct weir_name *parent;
    struct weir_cell *cells; /* the first cell of each module */
    const void *mover;       /* the shared descriptor that last moved its position */
    uint32_t block_size;     /* of its file system; 0 until it is known to be a file */
    char leaf[];
};

enum { WEIR_LUSTRE_COMPOSITE = 0x0BD60BD0 };

/* A file's attribute lustre.lov. */
struct weir_striping_block {
    struct weir_block block;
    struct weir_name *name;
    uint32_t length;
    uint8_t bytes[];
};

enum weir_timer { WEIR_TIMER_READ, WEIR_TIMER_WRITE, WEIR_TIMER_META, WEIR_TIMERS };

/* What the order of calls on a file means for the next one. A process's threads share the first
 * cell's without a lock: calls that race have no order to get wrong. */
struct weir_order {
    uint64_t latest[WEIR_TIMERS];
    union {
        int64_t last_byte[WEIR_DIRECTIONS];
        int64_t mapped[WEIR_DIRECTIONS]; /* STDIO, per cell: bytes already in the heat map */
    };
    int32_t last_direction; /* plus one */
};

enum { WEIR_TALLY_INLINE = 2, WEIR_TALLY_LIMIT = 32 };

struct weir_occurrence {
    int64_t value, count;
};

struct weir_tally_block {
    struct weir_block block;
    uint32_t used, capacity;
    struct weir_occurrence seen[];
};

/* How often each of the first values occurred: inline until there are too many. */
struct weir_tally {
    struct weir_tally_block *many;
    union {
        struct weir_occurrence few[WEIR_TALLY_INLINE];
        /* A byte of each value's hash, never 0, so that a value which is not there costs no trip to
         * the block. */
        uint8_t tags[WEIR_TALLY_LIMIT];
    };
};

enum { WEIR_SLAB_DIMENSIONS = 5 };

/* An access to a part of an array, as the counters of slabs.rows list it. */
struct weir_slab {
    int64_t size;
    int64_t lengths[WEIR_SLAB_DIMENSIONS], strides[WEIR_SLAB_DIMENSIONS];
};

/* The values in a tally of slabs are the addresses of these. */
struct weir_slab_block {
    struct weir_entry entry;
    struct weir_slab slab;
};

/* A process's place in a communicator. It outlasts the handle, since requests may. */
struct weir_seat {
    struct weir_block block;
    struct weir_seat *next;
    uintptr_t handle; /* 0 once it is freed */
    struct weir_name *name;
    struct weir_name *original; /* the communicator that it is a duplicate of, or NULL */
    int32_t rank, peers;        /* `peers` is the size of the remote group, or else its own */
    uint8_t side, peers_side;   /* these differ in an intercommunicator */
};

/* A rank and a tag. The rank's top bit is flipped, so that zeros mean none. */
struct weir_party {
    int32_t flipped_rank, tag;
};

static inline struct weir_party weir_party(int32_t rank, int32_t tag)
{
    return (struct weir_party){rank ^ INT32_MIN, tag};
}

/* Whom a call or a request is for, as the program put it: translating is left to the reader. With a
 * communicator and neither rank, it is a collective. All zeros mean that nothing is known. */
struct weir_address {
    union {
        uintptr_t handle;       /* a call's communicator */
        struct weir_name *name; /* a request's communicator or file */
    };
    struct weir_party to, from;
    union {
        int32_t requests; /* how many of its thread's watches a call waits for */
        int32_t is_file;  /* of a request */
    };
};

/* The block of a request's handle begins with this. */
struct weir_request_block {
    struct weir_entry entry;
    struct weir_address address;
};

/* The requests of a call. Each item begins with a pointer to the address in its request's block. */
struct weir_watches {
    struct weir_block block;
    int32_t capacity;
    uint32_t item_size;
};

enum { WEIR_CELL_IN_MPI = 1 /* made while the MPI library was at work */ };

/* One thread's counters for one name and module. After its slots come a tally for each group of
 * common values, in the schema's order. */
struct weir_cell {
    struct weir_block block;
    struct weir_thread *owner;
    struct weir_name *name;
    struct weir_order *order;
    struct weir_cell *next;
    union {
        struct weir_order own_order;
        struct weir_address address; /* of a site's latest call, if its function may block */
    };
    int64_t slots[];
};

/* A column of heat for each layer and direction. */
enum weir_heat_column {
    WEIR_HEAT_POSIX = 0,
    WEIR_HEAT_MPIIO = 2,
    WEIR_HEAT_STDIO = 4,
    WEIR_HEAT_COLUMNS = 6,
};

struct weir_heat {
    int64_t bins[WEIR_HEAT_BINS][WEIR_HEAT_COLUMNS];
    uint32_t doublings;
};

static inline uint64_t weir_heat_first_width(uint64_t ticks_per_second)
{
    return (uint64_t)((double)ticks_per_second * WEIR_HEAT_FIRST_WIDTH);
}

static inline void weir_heat_widen(struct weir_heat *heat)
{
    for (size_t bin = 0; bin < WEIR_HEAT_BINS / 2; bin++)
        for (int column = 0; column < WEIR_HEAT_COLUMNS; column++)
            heat->bins[bin][column] = (int64_t)((uint64_t)heat->bins[2 * bin][column] +
                                                (uint64_t)heat->bins[2 * bin + 1][column]);
    memset(heat->bins[WEIR_HEAT_BINS / 2], 0, sizeof heat->bins / 2);
    heat->doublings++;
}

/* The call a thread is in, if `call` is not 0. */
struct weir_activity {
    uint32_t call;
    struct weir_name *file; /* or NULL */
    uint64_t since;
};

/* What was seen beneath a traced MPI-IO call that uses the shared pointer of `file`; or -1. */
struct weir_shared_access {
    const struct weir_name *file;
    int64_t position, next_position; /* in the view, before and after the call */
    int64_t first_byte;
};

/* The layers that can enclose another's calls, uppermost first. */
enum weir_level { WEIR_LEVEL_NETCDF, WEIR_LEVEL_LIBRARY, WEIR_LEVEL_MPIIO, WEIR_LEVELS };

enum weir_work { WEIR_WORK_DATA, WEIR_WORK_META, WEIR_WORK_MESSAGES, WEIR_WORKS };

enum { WEIR_DESCRIPTORS_PER_PAGE = 32, WEIR_DIRECT_PAGES = 64, WEIR_RECENT_SITES = 128 };

/* A thread's state. A new thread takes over that of a dead one, cells and all. */
struct weir_thread {
    struct weir_block block;
    uintptr_t busy; /* a stack address of the code that is updating this state, or 0 */
    struct weir_descriptor_page **pages;
    int64_t *bin; /* the row of heat for bin_start to bin_end */
    uint64_t bin_start, bin_end;
    uint64_t now; /* the end of its latest timed call */
    uint64_t work_time[WEIR_WORKS];
    struct weir_activity system, mpi;
    union {
        uint16_t library_calls[WEIR_LEVEL_MPIIO]; /* that it is in, or 0 */
        uint32_t in_library;
    };
    /* The cells that take what happens beneath the calls that it is in. */
    struct weir_cell *links[WEIR_LEVELS], *recent_links[WEIR_LEVELS];
    uintptr_t library_frames[WEIR_LEVEL_MPIIO];
    uintptr_t mpi_frame;
    const struct weir_cell *mpi_site; /* of the call that `mpi` tells of */
    int32_t tid;                      /* 0 for a stand-in */
    bool borrowed;                    /* it serves a vfork child, whose descriptors are not ours */
    struct weir_thread *next;
    struct weir_thread *stand_in; /* serves signal handlers that interrupt an update */
    struct weir_thread *borrower;
    struct weir_workspace *workspace;
    /* While a callback of the program's calls MPI: the call that it came from, and when it last
     * did. */
    struct weir_activity outer;
    uintptr_t outer_frame;
    const struct weir_cell *outer_site;
    uint64_t called_back;
    /* For the program's calls, and for those of its callbacks. */
    struct weir_watch_list *requests[2];
    int64_t statuses[2][4];
    struct weir_deliveries *deliveries;
    struct weir_site *sites[WEIR_RECENT_SITES];
    /* What the kernel's totals hold beyond the cells' bytes: read-ahead by streams, less the
     * transfers that it does not count. */
    int64_t kernel_excess[WEIR_DIRECTIONS];
    int64_t pipe_bytes[WEIR_DIRECTIONS], device_bytes[WEIR_DIRECTIONS], pipe_time;
    int64_t
        open_requests; /* asynchronous ones on files: those it submitted, less those it saw end */
    uint64_t charged_until; /* the end of the latest call that submitted or waited for them */
    struct weir_track *track;
    struct weir_shared_access shared;
    struct weir_heat heat;
};
