/* Rank R writes R + 1 blocks to "shared" and to "own-R", and sends one message round a ring. Each
 * argument R:DEED gives a rank something more to do; "*" stands for every rank. */
#include "mpi_cases.h"

#include <fcntl.h>
#include <unistd.h>

enum { BLOCK = 100 };

static char **deeds;

static bool is_to(const char *deed)
{
    char own[64], all[64];
    sprintf(own, "%d:%s", rank, deed);
    sprintf(all, "*:%s", deed);
    for (char **word = deeds; *word; word++)
        if (strcmp(*word, own) == 0 || strcmp(*word, all) == 0)
            return true;
    return false;
}

static const char *own(const char *stem)
{
    static char name[64];
    sprintf(name, "%s-%d", stem, rank);
    return name;
}

static void write_blocks(const char *name)
{
    int fd = open(name, O_WRONLY | O_CREAT | O_APPEND, 0600);
    for (int i = 0; i <= rank; i++)
        CHECK(write(fd, out, BLOCK) == BLOCK);
    CHECK(close(fd) == 0);
}

/* Tells the test that this rank has come so far, and waits for its word. */
static void hold(void)
{
    CHECK(symlink(".", own("held")) == 0);
    while (access("go", F_OK) != 0)
        usleep(10000);
}

int main(int argc, char **argv)
{
    (void)argc;
    deeds = argv + 1;
    start_mpi(NULL);
    write_blocks("shared");
    write_blocks(own("own"));
    MPI_Sendrecv(out, 1, MPI_INT, (rank + 1) % ranks, 0, in, 1, MPI_INT, (rank + ranks - 1) % ranks,
                 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    if (is_to("listen")) {
        static MPI_Request pending;
        MPI_Irecv(in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &pending);
    }
    if (is_to("hold"))
        hold();
    if (is_to("abort"))
        MPI_Abort(WORLD, 7);
    MPI_Finalize();
    if (is_to("go-on"))
        write_blocks("shared");
    return is_to("fail") ? 3 : 0;
}
