/* libweirlog: reads Weir's logs and Darshan's.
 *
 * Logs are untrusted. A function that can fail returns false or NULL and words the file and the
 * cause in its weir_error; nothing here exits or prints. There is no global state. An open log
 * never changes, so threads may share it, each with its own cursors. Text and sections belong to
 * their log and last until it is closed. Text may hold any bytes but NUL: see weir_escape. */
#pragma once

#include "types.h"

#include <time.h>

struct weir_log;
struct weir_section; /* what one log holds of one module */
struct weir_module;  /* the counters of POSIX, say, the same for every log */
struct weir_cursor;

/* Reads the job and the names. Records are read by cursors, on demand. */
WEIR_API struct weir_log *weir_log_open(const char *path, struct weir_error *error);
WEIR_API void weir_log_close(struct weir_log *log);

/* Checks the parts of the trailer that cursors would check only on reading them. It fails also if
 * the trailer is lost or a module's records are of a newer version, though the rest of such a log
 * can be read. */
WEIR_API bool weir_log_verify(const struct weir_log *log, struct weir_error *error);

enum weir_trailer_state {
    WEIR_TRAILER_NONE, /* a plain Darshan log */
    WEIR_TRAILER_PRESENT,
    WEIR_TRAILER_LOST, /* announced, but the file ends where the Darshan part does */
};
WEIR_API enum weir_trailer_state weir_log_trailer(const struct weir_log *log);

/* The container. Sizes are of bytes as stored. */
WEIR_API const char *weir_log_version(const struct weir_log *log);
WEIR_API const char *weir_log_compression(const struct weir_log *log);
WEIR_API uint64_t weir_log_job_size(const struct weir_log *log);
WEIR_API uint64_t weir_log_names_size(const struct weir_log *log);

/* The job. */
WEIR_API const char *weir_log_command(const struct weir_log *log);
WEIR_API int64_t weir_log_uid(const struct weir_log *log);
WEIR_API int64_t weir_log_job_id(const struct weir_log *log);
WEIR_API int64_t weir_log_ranks(const struct weir_log *log);
WEIR_API struct timespec weir_log_start(const struct weir_log *log);
WEIR_API struct timespec weir_log_end(const struct weir_log *log);
/* Unknown in the leftover log of a killed process, which has no end. */
WEIR_API double weir_log_run_time(const struct weir_log *log);

/* Lists are read by counting from 0 until the result is NULL. Mounts come longest path first. */
WEIR_API const char *weir_log_metadata_key(const struct weir_log *log, size_t index);
WEIR_API const char *weir_log_metadata_value(const struct weir_log *log, size_t index);
WEIR_API const char *weir_log_mount_path(const struct weir_log *log, size_t index);
WEIR_API const char *weir_log_mount_type(const struct weir_log *log, size_t index);
WEIR_API const struct weir_section *weir_log_section(const struct weir_log *log, size_t index);

/* Look-ups give NULL if there is no match. */
WEIR_API const char *weir_log_find_metadata(const struct weir_log *log, const char *key);
WEIR_API const char *weir_log_find_name(const struct weir_log *log, uint64_t id);
WEIR_API const struct weir_section *weir_log_find_section(const struct weir_log *log,
                                                          const char *module_name);
/* The mount of a record, or else an index past the last. */
WEIR_API size_t weir_log_find_mount(const struct weir_log *log, uint64_t id);

/* The name of a section in a slot that no Darshan module is known to use. */
#define WEIR_UNKNOWN_MODULE "<UNKNOWN>"

WEIR_API const char *weir_section_name(const struct weir_section *section);
/* NULL if this release cannot read the section. */
WEIR_API const struct weir_module *weir_section_module(const struct weir_section *section);
/* Its place in Darshan's header, or -1 for a section of the trailer. */
WEIR_API int weir_section_slot(const struct weir_section *section);
WEIR_API uint32_t weir_section_version(const struct weir_section *section);
WEIR_API uint64_t weir_section_size(const struct weir_section *section);
/* Whether the profiler ran out of memory and dropped records. */
WEIR_API bool weir_section_is_partial(const struct weir_section *section);

/* Whether it is one record that heads the next section, and shares that one's region and size. */
WEIR_API bool weir_section_is_heading(const struct weir_section *section);
/* Whether its rows have events. */
WEIR_API bool weir_section_is_trace(const struct weir_section *section);

/* Counters are numbered from 0 to the count. Names have their prefix: "POSIX_READS". */
WEIR_API int weir_counter_count(const struct weir_module *module);
WEIR_API const char *weir_counter_prefix(const struct weir_module *module);
WEIR_API int weir_counter_find(const struct weir_module *module, const char *name); /* or -1 */
WEIR_API const char *weir_counter_name(const struct weir_module *module, int counter);
WEIR_API const char *weir_counter_description(const struct weir_module *module, int counter);
WEIR_API enum weir_type weir_counter_type(const struct weir_module *module, int counter);
WEIR_API enum weir_unit weir_counter_unit(const struct weir_module *module, int counter);
WEIR_API enum weir_rule weir_counter_rule(const struct weir_module *module, int counter);
WEIR_API int weir_counter_partner(const struct weir_module *module, int counter); /* or -1 */
/* Whether a value of the counter tells anything. */
WEIR_API bool weir_counter_is_known(const struct weir_module *module, int counter,
                                    union weir_value value);

/* Finds whether AutoPerf was built not to time synchronisation. Such a log holds zeros in counters
 * that were never measured, and the second function is false for their names. */
WEIR_API bool weir_log_check_sync_times(const struct weir_log *log, bool *are_lacking,
                                        struct weir_error *error);
WEIR_API bool weir_counter_is_measured(bool lacks_sync_times, const char *name);

/* Some rows also have lists of integers. This names them from 0, until it gives NULL. */
WEIR_API const char *weir_list_name(const struct weir_module *module, int list);

enum weir_rows {
    WEIR_RECORDS,
    WEIR_DETAIL, /* each process's share of the records that several contributed to */
};

enum weir_step { WEIR_STEP_FAILED = -1, WEIR_STEP_END, WEIR_STEP_ROW };

/* Streams rows in stored order, in constant memory. Close cursors before their log. Damage may come
 * to light only after some rows, so trust them once the end is reached. */
WEIR_API struct weir_cursor *weir_cursor_open(const struct weir_section *section,
                                              enum weir_rows rows, struct weir_error *error);
WEIR_API enum weir_step weir_cursor_next(struct weir_cursor *cursor, struct weir_error *error);
WEIR_API void weir_cursor_close(struct weir_cursor *cursor);

/* Calls `visit` on each row, and fails as soon as it does. A NULL section has no rows. */
typedef bool weir_visitor(const struct weir_cursor *row, void *context, struct weir_error *error);
WEIR_API bool weir_section_visit(const struct weir_section *section, enum weir_rows rows,
                                 weir_visitor *visit, void *context, struct weir_error *error);

/* The current row. Pointers last until the next step. */
WEIR_API uint64_t weir_cursor_id(const struct weir_cursor *cursor);
WEIR_API int64_t weir_cursor_rank(const struct weir_cursor *cursor); /* or WEIR_ALL_RANKS */
/* The PROCESS_NUMBER of a row of detail, otherwise WEIR_UNKNOWN. */
WEIR_API int64_t weir_cursor_process(const struct weir_cursor *cursor);
/* One for each counter. What the log does not know is -1, empty text, or 0 for an id. */
WEIR_API const union weir_value *weir_cursor_values(const struct weir_cursor *cursor);
/* One of the row's lists, as weir_list_name numbers them. A heat map's are those of the directions.
 */
WEIR_API const int64_t *weir_cursor_list(const struct weir_cursor *cursor, int list,
                                         size_t *length);

/* A read or write in a trace. Times are seconds since the job began. */
struct weir_trace_event {
    int64_t offset, length;
    double start, end;
    int64_t thread;
    enum weir_direction direction;
};

/* Streams the events of a trace's row: its writes, then its reads. `count` goes in as the room in
 * `events` and comes back as how many were read, which is 0 only at their end. */
WEIR_API bool weir_cursor_events(struct weir_cursor *cursor, struct weir_trace_event *events,
                                 size_t *count, struct weir_error *error);
