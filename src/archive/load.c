/* Reads logs into a store, in parallel. A log is there whole or not at all. */
#include "archive/rows.h"
#include "archive/store.h"
#include "archive/suspect.h"
#include "archive/walk.h"

#include <stdlib.h>
#include <string.h>

enum { LOGS_IN_COMMIT = 1000 };

struct load {
    struct weir_store *store;
    struct weir_walk walk; /* its lock guards all of this */
    int64_t last_job;
    int64_t uncommitted, half_inserted; /* logs */
    sqlite3_stmt *find_stamp, *find_other, *move;
};

struct reading {
    struct weir_rows_out out; /* first, so that each leads to the other */
    struct load *load;
    bool has_spilled, has_store_failed;
};

/* After some errors SQLite rolls back by itself, and what another thread then wrote would last. */
static bool is_in_transaction(const struct load *load, struct weir_error *error)
{
    sqlite3 *database = load->store->database;
    return !sqlite3_get_autocommit(database) || weir_sql_fail(database, error);
}

static bool remove_job(struct load *load, int64_t job, struct weir_error *error)
{
    const struct weir_tables *catalog = &load->store->catalog;
    for (size_t i = 0; i < catalog->tables.count; i++) {
        sqlite3_stmt *remove = catalog->tables.items[i].remove;
        if (remove && (sqlite3_bind_int64(remove, 1, job), !weir_sql_finish(remove, error)))
            return false;
    }
    return true;
}

/* Gives 0 if the statement finds none. */
static bool find_job(sqlite3_stmt *find, int64_t *job, struct weir_error *error)
{
    enum weir_step step = weir_sql_step(find, error);
    *job = step == WEIR_STEP_ROW ? sqlite3_column_int64(find, 0) : 0;
    sqlite3_reset(find);
    return step != WEIR_STEP_FAILED;
}

/* Removes what was read from the path before it held this job. */
static bool replace(struct load *load, const char *path, int64_t job, struct weir_error *error)
{
    int64_t other;
    weir_sql_bind_text(load->find_other, 1, path);
    sqlite3_bind_int64(load->find_other, 2, job);
    return find_job(load->find_other, &other, error) && (!other || remove_job(load, other, error));
}

static bool spill(struct weir_rows_out *out, struct weir_error *error)
{
    struct reading *reading = (struct reading *)out;
    struct load *load = reading->load;
    pthread_mutex_lock(&load->walk.crew.lock);
    load->half_inserted += !reading->has_spilled;
    reading->has_spilled = true;
    reading->has_store_failed = !is_in_transaction(load, error) || !weir_rows_insert(out, error);
    pthread_mutex_unlock(&load->walk.crew.lock);
    return !reading->has_store_failed;
}

/* Called without the lock. */
static bool gather(struct reading *reading, const struct weir_found *found, bool *is_other,
                   struct weir_error *error)
{
    struct weir_rows_out *out = &reading->out;
    const struct weir_tables *catalog = &reading->load->store->catalog;
    struct weir_log *log = weir_log_open(found->path, error);
    *is_other = !log && !found->is_argument && !weir_may_be_log(found->path);
    out->log = log;
    bool is_read = log;
    for (size_t i = 0; is_read && i < catalog->tables.count; i++) {
        out->table = &catalog->tables.items[i];
        is_read = !out->table->is_wanted || out->table->fill(out, error);
    }
    weir_summary_free(out->summary);
    weir_log_close(log);
    return is_read;
}

static bool keep(struct load *load, struct weir_rows_out *out, struct weir_error *error)
{
    load->walk.progress->logs++;
    load->uncommitted++;
    return weir_rows_insert(out, error) &&
           (!load->store->is_kept || replace(load, out->path, out->job, error));
}

static bool note(struct load *load, const char *path, const struct weir_error *problem,
                 struct weir_error *error)
{
    struct weir_error named = *problem;
    if (strncmp(problem->message, path, strlen(path)) != 0)
        weir_fail(&named, "%s: %s", path, problem->message);
    return weir_walk_note(&load->walk, &named, error);
}

static bool read_log(struct load *load, const struct weir_found *found, const char *path,
                     struct weir_error *error)
{
    struct reading reading = {
        {.path = path, .stamp = found->stamp, .job = ++load->last_job, .spill = spill},
        .load = load};
    struct weir_error problem;
    bool is_other;
    pthread_mutex_unlock(&load->walk.crew.lock);
    bool is_read = gather(&reading, found, &is_other, &problem);
    pthread_mutex_lock(&load->walk.crew.lock);
    load->walk.progress->others += is_other;
    bool is_done = !reading.has_store_failed && is_in_transaction(load, error);
    if (reading.has_store_failed)
        *error = problem;
    else if (is_done && is_read)
        is_done = keep(load, &reading.out, error);
    else if (is_done && !is_other)
        is_done = (!reading.has_spilled || remove_job(load, reading.out.job, error)) &&
                  note(load, found->path, &problem, error);
    /* A log that the store failed on stays half inserted, so that nothing more is committed. */
    load->half_inserted += !is_done - reading.has_spilled;
    free(reading.out.gathered.items);
    return is_done;
}

/* A log that is there already may have moved. */
static bool keep_log(struct load *load, const struct weir_found *found, struct weir_error *error)
{
    char resolved[PATH_MAX];
    const char *path = realpath(found->path, resolved) ? resolved : found->path;
    int64_t job;
    weir_sql_bind_text(load->find_stamp, 1, found->stamp);
    if (!find_job(load->find_stamp, &job, error))
        return false;
    if (!job)
        return read_log(load, found, path, error);
    load->walk.progress->logs++;
    weir_sql_bind_text(load->move, 1, path);
    sqlite3_bind_int64(load->move, 2, job);
    return replace(load, path, job, error) && weir_sql_finish(load->move, error);
}

static bool commit_now_and_then(struct load *load, struct weir_error *error)
{
    if (load->uncommitted < LOGS_IN_COMMIT || load->half_inserted)
        return true;
    load->uncommitted = 0;
    return weir_sql_run(load->store->database, error, "COMMIT; BEGIN IMMEDIATE");
}

static enum weir_step load_next(void *context, struct weir_error *error)
{
    struct load *load = context;
    struct weir_found found;
    enum weir_step step = weir_walk_next(&load->walk, &found, error);
    if (step != WEIR_STEP_ROW)
        return step;
    bool is_done = load->store->is_kept
                       ? keep_log(load, &found, error) && commit_now_and_then(load, error)
                       : read_log(load, &found, found.path, error);
    load->walk.progress->done++;
    if (load->walk.search->tell)
        load->walk.search->tell(load->walk.progress);
    return is_done ? WEIR_STEP_ROW : WEIR_STEP_FAILED;
}

/* The file stays locked between commits, so that no other run takes the same numbers for jobs. */
static bool begin(struct load *load, struct weir_error *error)
{
    sqlite3 *database = load->store->database;
    return weir_sql_run(database, error, "BEGIN IMMEDIATE; PRAGMA locking_mode = EXCLUSIVE") &&
           weir_store_prepare_tables(load->store, error) &&
           weir_sql_number(database, "SELECT max(job) FROM jobs", &load->last_job, error) &&
           (load->find_stamp =
                weir_sql_prepare(database, error, "SELECT job FROM jobs WHERE stamp = ?")) &&
           (load->find_other = weir_sql_prepare(
                database, error, "SELECT job FROM jobs WHERE log = ? AND job != ?")) &&
           (load->move = weir_sql_prepare(database, error,
                                          "UPDATE jobs SET log = ?1 WHERE job = ?2 AND log != ?1"));
}

bool weir_store_load(struct weir_store *store, const struct weir_search *search,
                     struct weir_progress *progress, struct weir_error *error)
{
    /* To open and close the database's file as a log would drop SQLite's locks on it. */
    struct load load = {store,
                        .walk = {search, progress, store->is_kept ? &store->file : NULL,
                                 .crew = {PTHREAD_MUTEX_INITIALIZER, .size = search->threads}}};
    bool is_loaded = weir_walk_run(&load.walk, error) && begin(&load, error) &&
                     weir_crew_run(&load.walk.crew, load_next, &load, error) &&
                     weir_sql_run(store->database, error, "PRAGMA locking_mode = NORMAL; COMMIT") &&
                     weir_walk_complain(&load.walk, error);
    weir_sql_close(load.walk.lists);
    return is_loaded;
}
