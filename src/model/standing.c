/* The variables of each launcher. */
#include "model/standing.h"

#include "base/digits.h"
#include "base/hash.h"

#include <stdlib.h>

enum { MOST_NAMES = 5 };

/* One that starts another comes after it, since the inner one's ranks inherit its variables. */
static const struct launcher {
    const char *rank, *ranks, *local_ranks;
    const char *names[MOST_NAMES]; /* what tells one launch from another */
} launchers[] = {
    {"RANK",
     "WORLD_SIZE",
     "LOCAL_WORLD_SIZE",
     {"MASTER_ADDR", "MASTER_PORT", "TORCHELASTIC_RUN_ID", "TORCHELASTIC_RESTART_COUNT",
      "SLURM_JOB_ID"}},
    {"OMPI_COMM_WORLD_RANK",
     "OMPI_COMM_WORLD_SIZE",
     "OMPI_COMM_WORLD_LOCAL_SIZE",
     {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports"}},
    /* Of MPICH's own launcher. */
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS", {"SLURM_JOB_ID", "PBS_JOBID", "I_MPI_HYDRA_UUID"}},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", NULL, {"SLURM_JOB_ID", "SLURM_STEP_ID"}},
    {"PMI_RANK", "PMI_SIZE", "PMI_LOCAL_SIZE", {"PALS_APID", "FLUX_JOB_ID", "PMI_JOBID"}},
};

enum { TORCH, OPEN_MPI, HYDRA, SLURM };

static int64_t number_in(const char *name)
{
    const char *text = name ? secure_getenv(name) : NULL;
    uint64_t number;
    const char *end = text ? weir_digits_read(text, &number) : NULL;
    return end != text && !*end && end - text < 10 ? (int64_t)number : -1;
}

static enum weir_reach reach_of(const struct launcher *launcher, int64_t ranks)
{
    if (launcher == &launchers[SLURM]) {
        int64_t hosts = number_in("SLURM_STEP_NUM_NODES");
        return hosts < 1 ? WEIR_REACH_UNKNOWN : hosts == 1 ? WEIR_ONE_HOST : WEIR_MANY_HOSTS;
    }
    int64_t local = number_in(launcher->local_ranks);
    return local < 1 ? WEIR_REACH_UNKNOWN : local >= ranks ? WEIR_ONE_HOST : WEIR_MANY_HOSTS;
}

static uint64_t mark_of(const struct launcher *launcher, int64_t ranks)
{
    uint64_t mark = (uint64_t)ranks;
    for (int i = 0; i < MOST_NAMES && launcher->names[i]; i++) {
        const char *text = secure_getenv(launcher->names[i]);
        mark = weir_hash_text(mark, text, text ? strlen(text) : 0);
    }
    return mark | 1;
}

/* Unless torchrun set them, RANK and WORLD_SIZE may be left from a script around mpiexec. */
static bool is_torch_overruled(void)
{
    return number_in(launchers[TORCH].local_ranks) < 0 &&
           (number_in(launchers[OPEN_MPI].local_ranks) > 0 ||
            number_in(launchers[HYDRA].local_ranks) > 0);
}

struct weir_standing weir_standing_read(void)
{
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
        const struct launcher *launcher = &launchers[i];
        int64_t rank = number_in(launcher->rank);
        int64_t ranks = rank < 0 ? 0 : number_in(launcher->ranks);
        if (rank < 0 || rank >= ranks || (i == TORCH && is_torch_overruled()) ||
            (i == HYDRA && number_in(launcher->local_ranks) < 0))
            continue;
        /* The shell of `srun --pty` is a task in name only. */
        if (ranks == 1 || (i == SLURM && secure_getenv("SLURM_PTY_PORT")))
            break;
        return (struct weir_standing){(int32_t)rank, (int32_t)ranks, reach_of(launcher, ranks),
                                      mark_of(launcher, ranks), i == HYDRA};
    }
    return (struct weir_standing){0};
}
