/* Many logs as SQL tables: open a store, prepare a statement, load the logs, and step it. */
#pragma once

#include "archive/sql.h"

struct weir_store;

/* With no path the store is temporary, and takes only what its statement uses. Otherwise it is a
 * database that is kept, and takes everything. Only one that will be added to may be new. */
struct weir_store *weir_store_open(const char *path, bool will_add, struct weir_error *error);
/* Finalizes its statements too. */
void weir_store_close(struct weir_store *store);

/* Takes one statement, which may only read. */
sqlite3_stmt *weir_store_prepare(struct weir_store *store, const char *sql,
                                 struct weir_error *error);

struct weir_progress {
    int64_t found, done; /* files; `done` is 0 until all are found */
    int64_t logs;        /* of those done: read, or in the database already */
    int64_t others;      /* files in folders that are not logs */
    int64_t problems;
};

struct weir_search {
    char *const *paths; /* of logs and folders, until NULL */
    size_t threads;
    /* Numbers the jobs by path. Otherwise large logs go first, so that none is left running alone.
     */
    bool is_in_order;
    /* Called often, from any thread, but never from two at once. May be NULL. */
    void (*tell)(const struct weir_progress *progress);
    /* Called at the end for each log or folder that could not be read, in order of path. */
    void (*complain)(const struct weir_error *problem);
};

/* Fails only if the store does. Rows and their order do not depend on the threads' timing. */
bool weir_store_load(struct weir_store *store, const struct weir_search *search,
                     struct weir_progress *progress, struct weir_error *error);

/* A statement that lists the tables, or the columns of one. */
sqlite3_stmt *weir_store_describe(struct weir_store *store, bool by_column, const char *table,
                                  struct weir_error *error);

/* What `weir jobs` can group and sort by, from 0 until NULL. */
const char *weir_ranking_group(size_t index);
const char *weir_ranking_order(size_t index);
enum { WEIR_TOTAL_LOGS, WEIR_TOTAL_USED, WEIR_TOTAL_LOST, WEIR_TOTAL_FINDING };
/* A statement whose one row has those totals of what a ranking loaded. */
sqlite3_stmt *weir_store_total(struct weir_store *store, struct weir_error *error);
/* The statement that ranks jobs, or groups of them if `group` is not negative. */
sqlite3_stmt *weir_store_rank(struct weir_store *store, int group, int order,
                              struct weir_error *error);
