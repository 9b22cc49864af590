/* The comment lines that open a dump: the job, the log's regions and the mounts. */
#include "cli/dump.h"

#include <inttypes.h>

/* darshan-parser prints this size whatever the log's version. */
enum { HEADER_SIZE = 1328 };

static void print_time(struct weir_text *out, const char *label, time_t seconds)
{
    char spelled[32];
    weir_text_print(out, "# %s_time: %" PRId64 "\n# %s_time_asci: %s", label, (int64_t)seconds,
                    label, ctime_r(&seconds, spelled) ? spelled : "unknown\n");
}

static void print_pair(struct weir_dump *dump, const char *label, const char *first,
                       const char *between, const char *second)
{
    void (*put)(struct weir_text *, const char *) =
        *between == '\t' ? weir_text_put_column : weir_text_put_escaped;
    weir_text_put_string(&dump->out, label);
    put(&dump->out, first);
    weir_text_put_string(&dump->out, between);
    put(&dump->out, second);
    weir_text_put_string(&dump->out, "\n");
    weir_dump_spill(dump);
}

static void print_job(struct weir_dump *dump)
{
    const struct weir_log *log = dump->log;
    struct weir_text *out = &dump->out;
    weir_text_put_string(out, "# darshan log version: ");
    weir_text_put_escaped(out, weir_log_version(log));
    weir_text_print(out, "\n# compression method: %s\n# exe: ", weir_log_compression(log));
    weir_text_put_escaped(out, weir_log_command(log));
    weir_text_print(out, "\n# uid: %" PRId64 "\n# jobid: %" PRId64 "\n", weir_log_uid(log),
                    weir_log_job_id(log));
    print_time(out, "start", weir_log_start(log).tv_sec);
    print_time(out, "end", weir_log_end(log).tv_sec);
    weir_text_print(out, "# nprocs: %" PRId64 "\n# run time: %.4f\n", weir_log_ranks(log),
                    weir_log_run_time(log));
    const char *key;
    for (size_t i = 0; (key = weir_log_metadata_key(log, i)); i++)
        print_pair(dump, "# metadata: ", key, " = ", weir_log_metadata_value(log, i));
}

static void print_region(struct weir_text *out, const struct weir_section *section)
{
    weir_text_put_string(out, "# ");
    weir_text_put_escaped(out, weir_section_name(section));
    weir_text_put_string(out, " module");
    if (strcmp(weir_section_name(section), WEIR_UNKNOWN_MODULE) == 0)
        weir_text_print(out, " (id %d)", weir_section_slot(section));
    weir_text_print(out, ": %" PRIu64 " bytes (compressed), ver=%" PRIu32 "\n",
                    weir_section_size(section), weir_section_version(section));
}

void weir_dump_preamble(struct weir_dump *dump)
{
    const struct weir_log *log = dump->log;
    const char *origin = weir_log_find_metadata(log, "weir_origin");
    if (strcmp(origin ? origin : weir_log_version(log), "3.20") == 0)
        weir_text_put_string(&dump->out,
                             "# WARNING: Darshan 3.2.0 wrote junk in the ACCESS and STRIDE "
                             "counters, and perhaps in others\n");
    print_job(dump);
    weir_text_print(&dump->out,
                    "\n# header: %d bytes (uncompressed)\n"
                    "# job data: %" PRIu64 " bytes (compressed)\n"
                    "# record table: %" PRIu64 " bytes (compressed)\n",
                    HEADER_SIZE, weir_log_job_size(log), weir_log_names_size(log));
    const struct weir_section *section;
    for (size_t i = 0; (section = weir_log_section(log, i)); i++)
        if (!weir_section_is_heading(section))
            print_region(&dump->out, section);
    weir_text_put_string(&dump->out, "\n");
    const char *path;
    for (size_t i = 0; (path = weir_log_mount_path(log, i)); i++)
        print_pair(dump, "# mount entry:\t", path, "\t", weir_log_mount_type(log, i));
}
