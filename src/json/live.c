/* A snapshot of running jobs as JSON. */
#include "json/live.h"

#include "collect/sure.h"

static const char *const gauge_names[] = {"bytes_read", "bytes_written", "bytes_sent",
                                          "bytes_received", "mpi_calls"};

static json_t *with_gauges(json_t *object, const struct weir_gauge *gauges, int count)
{
    for (int kind = 0; kind < count; kind++) {
        char name[64];
        snprintf(name, sizeof name, "%s_per_second", gauge_names[kind]);
        object =
            weir_json_with(object, gauge_names[kind], weir_json_count((int64_t)gauges[kind].total));
        object = weir_json_with(object, name, weir_json_real(gauges[kind].rate));
    }
    return object;
}

static json_t *with_notes(json_t *array, const struct weir_live_notes *notes)
{
    weir_each (note, notes) {
        json_t *ranks = json_array();
        weir_each (rank, &note->ranks)
            ranks = weir_json_appended(ranks, json_integer(*rank));
        array = weir_json_appended(array, json_pack("{ss so so}", "kind", note->kind, "text",
                                                    weir_json_text(note->text), "ranks", ranks));
    }
    return array;
}

static json_t *peers_of(const struct weir_awaits *awaits)
{
    json_t *peers = json_array();
    weir_each (awaited, awaits)
        if (awaited->way <= WEIR_FROM)
            peers = weir_json_appended(
                peers,
                json_pack("{ss so sb so}", "way", awaited->way == WEIR_TO ? "to" : "from", "rank",
                          weir_json_count(awaited->world_rank), "any_source",
                          awaited->rank == WEIR_ANY_RANK, "tag", weir_json_count(awaited->tag)));
    return peers;
}

static json_t *call_of(const struct weir_live_call *call)
{
    if (!call->function)
        return json_null();
    char *text = weir_live_call_spell(call);
    json_t *object =
        json_pack("{ss so so so so so so so}", "function", call->function, "seconds",
                  weir_json_real(call->seconds), "text", weir_json_text(text), "file",
                  weir_json_text(call->file), "within", weir_json_text(call->within), "site",
                  weir_json_text(call->site), "communicator", weir_json_text(call->communicator),
                  "peers", peers_of(&call->awaits));
    free(text);
    return object;
}

static json_t *process_of(const struct weir_live_job *job, const struct weir_live_process *process)
{
    const char *role = process->ranks ? "rank" : process->is_launcher ? "launcher" : "other";
    json_t *object = json_pack(
        "{si ss so so so sb so so so}", "pid", process->pid, "role", role, "rank",
        weir_json_count(process->ranks ? process->rank : -1), "world",
        weir_json_count(process->ranks ? (int64_t)process->world : -1), "command",
        weir_json_text(process->command), "running", process->is_running, "call",
        call_of(&process->call), "io_share",
        weir_json_real(weir_live_share(job, &process->gauges[WEIR_GAUGE_IO_TIME])), "mpi_share",
        weir_json_real(weir_live_share(job, &process->gauges[WEIR_GAUGE_MPI_TIME])));
    return with_gauges(object, process->gauges, WEIR_GAUGE_IO_TIME);
}

static json_t *job_of(const struct weir_live_job *job)
{
    const struct weir_ledger *ledger = &job->folder.ledger;
    json_t *processes = json_array(), *files = json_array();
    weir_each (process, &job->processes)
        processes = weir_json_appended(processes, process_of(job, process));
    for (const struct weir_live_file *const *file = job->busiest; *file; file++)
        files = weir_json_appended(
            files, with_gauges(json_pack("{so}", "path", weir_json_text((*file)->path)),
                               (*file)->gauges, WEIR_DIRECTIONS));
    json_t *object =
        json_pack("{sI sI so so sf sb so sI so so}", "job_id", (json_int_t)ledger->job_id, "uid",
                  (json_int_t)job->owner, "command", weir_json_text(ledger->command), "folder",
                  weir_json_text(job->folder.path), "seconds", job->seconds, "finishing",
                  job->is_finishing, "notes", with_notes(json_array(), &job->notes), "file_count",
                  (json_int_t)job->files.count, "files", files, "processes", processes);
    return with_gauges(object, job->gauges, WEIR_GAUGE_IO_TIME);
}

json_t *weir_json_live(const struct weir_live *live)
{
    json_t *jobs = json_array();
    weir_each (job, &live->jobs)
        jobs = weir_json_appended(jobs, job_of(*job));
    return json_pack("{so so}", "jobs", jobs, "notes",
                     with_notes(with_notes(json_array(), &live->endings), &live->notes));
}
