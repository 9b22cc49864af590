/* Escapes and shortens names, metadata, the command line and mounts for the Darshan part.
 * darshan-parser splits these at white space, and PyDarshan refuses text that is not UTF-8. */
#include "log/fit.h"

#include "log/trailer.h"
#include "weir/format.h"

#include <stdio.h>
#include <string.h>

#define CUT_MARK "<TRUNCATED>"

/* Mounts may take all the room but this much, if the command wants it. */
enum { COMMAND_RESERVE = 1500 };

static bool fit_line(const char *text, char *out, size_t size)
{
    size_t length = weir_escape(text, WEIR_ESCAPE_LINE, out, size);
    if (length < size)
        return length == strlen(text);
    weir_escape(text, WEIR_ESCAPE_LINE, out, size - strlen(CUT_MARK));
    memcpy(out + strlen(out), CUT_MARK, sizeof CUT_MARK);
    return false;
}

bool weir_fit_name(const char *name, char fitted[WEIR_DARSHAN_LONGEST_NAME + 1])
{
    return fit_line(name, fitted, WEIR_DARSHAN_LONGEST_NAME + 1);
}

/* Keeps the key=value lines that fit whole, after the one that announces the trailer. */
static bool fit_metadata(const char *lines, bool has_trailer, char *out, size_t size)
{
    bool exact = true;
    size_t used = has_trailer
                      ? (size_t)snprintf(out, size, WEIR_TRAILER_KEY "=%d\n", WEIR_TRAILER_VERSION)
                      : 0;
    for (size_t length; *lines; lines += length + (lines[length] == '\n')) {
        length = strcspn(lines, "\n");
        if (!memchr(lines, '=', length) ||
            strncmp(lines, WEIR_TRAILER_KEY "=", sizeof WEIR_TRAILER_KEY) == 0)
            continue;
        char *line = out + used;
        bool fits = length + 1 < size - used;
        if (fits) {
            snprintf(line, size - used, "%.*s", (int)length, lines);
            fits = weir_escape(line, WEIR_ESCAPE_LINE, NULL, 0) == length;
            line[length] = '\n';
        }
        used += fits ? length + 1 : 0;
        exact &= fits;
    }
    memset(out + used, 0, size - used);
    return exact;
}

/* Returns the length of the entry, or 0 if it cannot be written within `size`. */
static size_t fit_mount(const struct weir_mount *mount, char *out, size_t size)
{
    size_t type = weir_escape(mount->type, WEIR_ESCAPE_WORD, NULL, 0);
    size_t path = weir_escape(mount->path, WEIR_ESCAPE_WORD, NULL, 0);
    if (type == 0 || path == 0 || type + path + 2 >= size)
        return 0;
    out[0] = '\n';
    weir_escape(mount->type, WEIR_ESCAPE_WORD, out + 1, type + 1);
    out[type + 1] = '\t';
    weir_escape(mount->path, WEIR_ESCAPE_WORD, out + type + 2, path + 1);
    return type + path + 2;
}

static bool fit_mounts(const struct weir_job *job, char *out, size_t size)
{
    bool exact = true;
    size_t used = 0;
    for (size_t i = 0; i < job->mount_count; i++) {
        const struct weir_mount *mount = &job->mounts[i];
        size_t length = fit_mount(mount, out + used, size - used);
        exact &= length == strlen(mount->type) + strlen(mount->path) + 2;
        used += length;
    }
    /* With no mount at all, stock tools show an empty command line. */
    if (used == 0)
        fit_mount(&(struct weir_mount){.path = "/", .type = "UNKNOWN"}, out, size);
    return exact && used > 0;
}

bool weir_fit_job(const struct weir_job *job, bool has_trailer, struct weir_darshan_job *fitted)
{
    *fitted = (struct weir_darshan_job){
        .uid = job->uid,
        .start_seconds = job->start.tv_sec,
        .start_nanoseconds = job->start.tv_nsec,
        .end_seconds = job->end.tv_sec,
        .end_nanoseconds = job->end.tv_nsec,
        .ranks = job->ranks,
        .job_id = job->job_id,
    };
    const char *command = job->command ? job->command : "";
    size_t reserve = weir_escape(command, WEIR_ESCAPE_LINE, NULL, 0);
    reserve = reserve < COMMAND_RESERVE ? reserve : COMMAND_RESERVE;
    char mounts[sizeof fitted->text];
    bool exact = fit_mounts(job, mounts, sizeof mounts - reserve);
    exact &= fit_line(command, fitted->text, sizeof fitted->text - strlen(mounts));
    memcpy(fitted->text + strlen(fitted->text), mounts, strlen(mounts) + 1);
    exact &= fit_metadata(job->metadata ? job->metadata : "", has_trailer, fitted->metadata,
                          sizeof fitted->metadata);
    return exact;
}
