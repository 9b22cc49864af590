/* Jobs in which it matters who waited for whom, and in which world. */
#include <mpi.h>
#include <string.h>
#include <unistd.h>

static int rank, ranks, numbers[100];

static void hang(void)
{
    if (rank == 0) {
        sleep(3);
        MPI_Abort(MPI_COMM_WORLD, 3);
    }
    MPI_Recv(numbers, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void checkpoint(void)
{
    MPI_File file;
    if (rank == 1)
        sleep(2);
    MPI_File_open(MPI_COMM_WORLD, "checkpoint", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                  &file);
    MPI_File_write_at_all(file, rank, numbers, 1, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

/* Each rank sends the next as many numbers as there are ranks. */
static void ring(void)
{
    MPI_Comm copy;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Sendrecv_replace(numbers, ranks, MPI_INT, (rank + 1) % ranks, 0, MPI_ANY_SOURCE, 0, copy,
                         MPI_STATUS_IGNORE);
    MPI_Comm_free(&copy);
}

static void spawn(char **words)
{
    MPI_Comm family;
    MPI_Comm_get_parent(&family);
    if (family == MPI_COMM_NULL) {
        MPI_Comm_spawn(words[0], words + 1, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &family,
                       MPI_ERRCODES_IGNORE);
        sleep(2);
    } else {
        ring();
    }
    MPI_Barrier(family);
    MPI_Comm_disconnect(&family);
}

static void lend_types(void)
{
    MPI_Datatype target, packed;
    MPI_Win window;
    int *memory, place = 0;
    MPI_Type_vector(3, 1, 2, MPI_INT, &target);
    MPI_Type_contiguous(5, MPI_INT, &packed);
    MPI_Type_commit(&target);
    MPI_Type_commit(&packed);
    MPI_Win_allocate(sizeof numbers, 1, MPI_INFO_NULL, MPI_COMM_WORLD, (void *)&memory, &window);
    MPI_Win_fence(0, window);
    MPI_Put(numbers, 3, MPI_INT, rank, 0, 1, target, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    MPI_Pack(numbers, 2, packed, numbers + 50, 200, &place, MPI_COMM_SELF);
    place = 0;
    MPI_Unpack(numbers + 50, 200, &place, numbers, 1, packed, MPI_COMM_SELF);
    MPI_Type_free(&target);
    MPI_Type_free(&packed);
}

int main(int count, char **words)
{
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (strcmp(words[1], "hang") == 0)
        hang();
    else if (strcmp(words[1], "checkpoint") == 0)
        checkpoint();
    else if (strcmp(words[1], "spawn") == 0)
        spawn(words);
    else if (strcmp(words[1], "types") == 0)
        lend_types();
    else
        ring();
    return MPI_Finalize();
}
