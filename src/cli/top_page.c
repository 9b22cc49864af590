/* Lays a snapshot out as lines: for each job its rates, who waits for whom, files and processes. */
#include "cli/top.h"

#include "base/terminal.h"
#include "collect/program.h"
#include "collect/sure.h"
#include "weir/format.h"

#include <stdarg.h>

enum { WIDE = 110, NARROW = 70, NAME_WIDTH = 10, INDENT = 2 };

/* Every line comes through here, and is escaped whole. */
__attribute__((format(printf, 3, 4))) static void
put(struct weir_top_page *page, enum weir_top_style style, const char *format, ...)
{
    char text[WEIR_TEXT_ROOM], shown[WEIR_ESCAPE_GROWTH * sizeof text];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof text)
        memcpy(text + sizeof text - sizeof "...", "...", sizeof "...");
    weir_escape(text, WEIR_ESCAPE_LINE, shown, sizeof shown);
    *weir_append(page) = (struct weir_top_line){weir_sure(strdup(shown)), style};
}

static void put_wrapped(struct weir_top_page *page, enum weir_top_style style, int indent,
                        const char *raw)
{
    char escaped[WEIR_TEXT_ROOM], *text = escaped;
    weir_escape(raw, WEIR_ESCAPE_LINE, escaped, sizeof escaped);
    size_t room = (size_t)(page->width > indent ? page->width - indent : 1);
    while (*text) {
        const char *space =
            strlen(text) > room ? memrchr(text, ' ', room + 1) : text + strlen(text);
        size_t length = space ? (size_t)(space - text) : strcspn(text, " ");
        put(page, style, "%*s%.*s", indent, "", (int)length, text);
        text += length + (text[length] == ' ');
    }
}

static void put_notes(struct weir_top_page *page, const struct weir_live_notes *notes,
                      enum weir_top_style style, int indent)
{
    weir_each (note, notes)
        put_wrapped(page, style, indent, note->text);
}

static void put_gap(struct weir_top_page *page)
{
    if (page->count)
        put(page, WEIR_TOP_PLAIN, "%s", "");
}

/* A dash for nothing, so that what moves stands out. */
static struct weir_quantity shown(struct weir_quantity (*format)(double), double value)
{
    return value > 0 ? format(value) : (struct weir_quantity){"-"};
}

static struct weir_quantity rate_of(const struct weir_gauge *gauge)
{
    return shown(weir_format_rate, gauge->rate);
}

static struct weir_quantity total_of(const struct weir_gauge *gauge)
{
    return shown(weir_format_bytes, (double)gauge->total);
}

static void put_totals(struct weir_top_page *page, const struct weir_live_job *job)
{
    static const char *const verbs[] = {"Read", "written", "sent"};
    char text[256], *end = text;
    for (int kind = 0; kind <= WEIR_GAUGE_SENT; kind++) {
        const struct weir_gauge *gauge = &job->gauges[kind];
        if (kind == WEIR_GAUGE_SENT && !job->worlds && !gauge->total)
            continue;
        end += sprintf(end, "%s%s %s", kind ? ", " : "", verbs[kind],
                       weir_format_bytes((double)gauge->total).text);
        if (gauge->rate > 0)
            end += sprintf(end, " (%s)", rate_of(gauge).text);
    }
    put_wrapped(page, WEIR_TOP_PLAIN, INDENT, text);
}

static void put_file_row(struct weir_top_page *page, enum weir_top_style style,
                         const char *const cells[5])
{
    if (page->width < NARROW)
        put(page, style, "  %11s %11s  %s", cells[0], cells[1], cells[4]);
    else
        put(page, style, "  %11s %11s %9s %9s  %s", cells[0], cells[1], cells[2], cells[3],
            cells[4]);
}

/* A path that is too long keeps its end, which tells files apart. */
static void put_files(struct weir_top_page *page, const struct weir_live_job *job, int most)
{
    enum { FIGURES = 47, FEWER_FIGURES = 27, LEAST_ROOM = 12 };
    if (!job->files.count)
        return;
    int room = page->width - (page->width < NARROW ? FEWER_FIGURES : FIGURES);
    room = room > LEAST_ROOM ? room : LEAST_ROOM;
    char text[WEIR_TEXT_ROOM] = "FILE";
    if (job->files.count > (size_t)most)
        sprintf(text, "FILE (%d of %s)", most, weir_format_count((int64_t)job->files.count).text);
    put_gap(page);
    put_file_row(page, WEIR_TOP_HEADING,
                 (const char *[]){"READING", "WRITING", "READ", "WRITTEN", text});
    for (int i = 0; i < most && job->busiest[i]; i++) {
        const struct weir_gauge *gauges = job->busiest[i]->gauges;
        static char path[WEIR_ESCAPE_GROWTH * WEIR_LONGEST_NAME];
        weir_escape(job->busiest[i]->path, WEIR_ESCAPE_LINE, path, sizeof path);
        const char *end = path;
        if (strlen(path) > (size_t)room)
            for (end += strlen(path) - (size_t)room + strlen("..."); (*end & 0xc0) == 0x80;)
                end++;
        snprintf(text, sizeof text, "%s%.4000s", end > path ? "..." : "", end);
        put_file_row(page, WEIR_TOP_PLAIN,
                     (const char *[]){rate_of(gauges).text, rate_of(gauges + 1).text,
                                      total_of(gauges).text, total_of(gauges + 1).text, text});
    }
}

enum { NAME, PID, READING, WRITING, SENDING, IO, MPI, FOR, CALL, CELLS };

static void put_process_row(struct weir_top_page *page, enum weir_top_style style,
                            const char *const cells[CELLS])
{
    if (page->width < NARROW)
        put(page, style, "  %-10s %11s  %s", cells[NAME], cells[FOR], cells[CALL]);
    else if (page->width < WIDE)
        put(page, style, "  %-10s %10s %10s %11s  %s", cells[NAME], cells[READING], cells[WRITING],
            cells[FOR], cells[CALL]);
    else
        put(page, style, "  %-10s %7s %10s %10s %10s %5s %5s %11s  %s", cells[NAME], cells[PID],
            cells[READING], cells[WRITING], cells[SENDING], cells[IO], cells[MPI], cells[FOR],
            cells[CALL]);
}

static void put_process(struct weir_top_page *page, const struct weir_live_job *job,
                        const struct weir_live_process *process)
{
    const struct weir_gauge *gauges = process->gauges;
    char name[64], pid[16], call[WEIR_TEXT_ROOM], *spelled = weir_live_call_spell(&process->call);
    if (!process->ranks) {
        int length;
        const char *program = weir_program_of(process->command ? process->command : "?", &length);
        char whole[sizeof name];
        snprintf(whole, sizeof whole, "%.*s", length, program);
        weir_escape(whole, WEIR_ESCAPE_LINE, name, NAME_WIDTH + 1);
    } else if (job->worlds > 1) {
        sprintf(name, "rank %zu:%d", process->world, process->rank);
    } else {
        sprintf(name, "rank %d", process->rank);
    }
    sprintf(pid, "%d", process->pid);
    const char *site = process->call.site;
    snprintf(call, sizeof call, "%s%s%s",
             !process->is_running ? "ended"
             : *spelled           ? spelled
                                  : "-",
             site ? ", " : "", site ? site : "");
    put_process_row(
        page, WEIR_TOP_PLAIN,
        (const char *[]){
            name, pid, rate_of(&gauges[WEIR_READ]).text, rate_of(&gauges[WEIR_WRITE]).text,
            rate_of(&gauges[WEIR_GAUGE_SENT]).text,
            shown(weir_format_share, weir_live_share(job, &gauges[WEIR_GAUGE_IO_TIME])).text,
            shown(weir_format_share, weir_live_share(job, &gauges[WEIR_GAUGE_MPI_TIME])).text,
            shown(weir_format_duration, process->call.seconds).text, call});
    free(spelled);
}

static void put_job(struct weir_top_page *page, const struct weir_live_job *job, int files)
{
    const struct weir_ledger *ledger = &job->folder.ledger;
    put_gap(page);
    put(page, WEIR_TOP_TITLE, "Job %lld, %s %s: %s", (long long)ledger->job_id,
        job->is_finishing ? "finishing after" : "running for",
        weir_format_duration(job->seconds).text, ledger->command);
    put_totals(page, job);
    put_notes(page, &job->notes, WEIR_TOP_ALARM, INDENT);
    put_files(page, job, files);
    bool has_heading = false;
    weir_each (process, &job->processes) {
        if (process->is_launcher)
            continue;
        if (!has_heading) {
            put_gap(page);
            put_process_row(page, WEIR_TOP_HEADING,
                            (const char *[]){"PROCESS", "PID", "READING", "WRITING", "SENDING",
                                             "I/O", "MPI", "FOR", "CALL"});
        }
        has_heading = true;
        put_process(page, job, process);
    }
}

struct weir_top_page weir_top_page(const struct weir_live *live, int width, int files)
{
    struct weir_top_page page = {.width = width};
    if (!live->jobs.count)
        put_wrapped(&page, WEIR_TOP_PLAIN, 0,
                    *live->place ? "No job is running with this spool."
                                 : "No job is running here under 'weir run'.");
    weir_each (job, &live->jobs)
        put_job(&page, *job, files);
    if (live->endings.count || live->notes.count)
        put_gap(&page);
    put_notes(&page, &live->endings, WEIR_TOP_PLAIN, 0);
    put_notes(&page, &live->notes, WEIR_TOP_PLAIN, 0);
    return page;
}

void weir_top_page_free(struct weir_top_page *page)
{
    weir_each (line, page)
        free(line->text);
    free(page->items);
}
