/* The statements behind `weir jobs`. */
#include "archive/store.h"

static const struct group {
    const char *name, *key, *shown;
} groups[] = {
    {"user", "uid", "uid, user_name(uid) AS user"},
    {"program", "program", "program"},
    {"job", "job_id", "job_id"},
    {0},
};

static const struct order {
    const char *name, *column;
} orders[] = {
    {"lost", "lost_rank_hours"}, {"share", "lost_share"}, {"io", "io_share"},
    {"mpi", "mpi_share"},        {"used", "rank_hours"},  {0},
};

const char *weir_ranking_group(size_t index)
{
    return groups[index].name;
}

const char *weir_ranking_order(size_t index)
{
    return orders[index].name;
}

/* Among equals, such as jobs with no finding, more time in I/O and MPI comes first. */
#define RANKED                                                                                     \
    " ORDER BY %s DESC, rank_hours * (ifnull(io_share, 0) + ifnull(mpi_share, 0)) DESC, %s"

/* A group's share is of the rank-hours of those of its jobs that know theirs. */
#define WEIGHED(share)                                                                             \
    "sum(" share " * rank_hours) / sum(rank_hours * (" share " NOT NULL)) AS " share

#define OF_JOBS                                                                                    \
    "SELECT lost_rank_hours, lost_share, lost_seconds, io_share, mpi_share, finding, rank_hours, " \
    "ranks, wall_seconds, start_time, uid, user_name(uid) AS user, job_id, program, log "          \
    "FROM jobs" RANKED

/* A group's finding is the kind that tops the most of its lost rank-hours. */
#define OF_GROUPS                                                                                  \
    "WITH marked AS (SELECT %s AS key, * FROM (SELECT %s, finding, rank_hours, lost_rank_hours, "  \
    "lost_share, io_share, mpi_share FROM jobs)), "                                                \
    "kinds AS (SELECT key, finding, row_number() OVER "                                            \
    "(PARTITION BY key ORDER BY sum(lost_rank_hours) DESC, finding) AS place "                     \
    "FROM marked WHERE finding NOT NULL GROUP BY key, finding), "                                  \
    "totals AS (SELECT key, %s, count(*) AS logs, sum(rank_hours) AS rank_hours, "                 \
    "sum(lost_rank_hours) AS lost_rank_hours, %s FROM marked GROUP BY key) "                       \
    "SELECT lost_rank_hours, lost_share, io_share, mpi_share, finding, rank_hours, logs, %s "      \
    "FROM totals LEFT JOIN kinds ON kinds.key IS totals.key AND place = 1" RANKED

sqlite3_stmt *weir_store_total(struct weir_store *store, struct weir_error *error)
{
    return weir_sql_prepare(store->database, error,
                            "SELECT count(*), total(rank_hours), total(lost_rank_hours), "
                            "(SELECT finding FROM jobs WHERE finding NOT NULL GROUP BY finding "
                            "ORDER BY sum(lost_rank_hours) DESC, finding) FROM jobs");
}

sqlite3_stmt *weir_store_rank(struct weir_store *store, int group, int order,
                              struct weir_error *error)
{
    const char *column = orders[order].column, *key = group < 0 ? "log" : groups[group].key;
    const char *shares = WEIGHED("lost_share") ", " WEIGHED("io_share") ", " WEIGHED("mpi_share");
    char *sql = group < 0 ? sqlite3_mprintf(OF_JOBS, column, key)
                          : sqlite3_mprintf(OF_GROUPS, key, key, key, shares, groups[group].shown,
                                            column, key);
    if (!sql)
        weir_fail_memory(error);
    sqlite3_stmt *statement = sql ? weir_store_prepare(store, sql, error) : NULL;
    sqlite3_free(sql);
    return statement;
}
