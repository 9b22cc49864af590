/* Uses datatypes whose trees are known. The argument names the case. */
#include "check.h"
#include "mpi_files.h"

#include <pthread.h>

enum { MILLION = 1000000 };
static char from[4 * MILLION], to[4 * MILLION];
static int rank;
static unsigned checksum;

/* Sends one item to this process, adds what arrives to the checksum, and frees the type. */
static void use(MPI_Datatype type)
{
    int size;
    MPI_Type_commit(&type);
    MPI_Type_size(type, &size);
    MPI_Sendrecv(from + 64, 1, type, 0, 0, to, size, MPI_PACKED, 0, 0, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
    for (int i = 0; i < size; i++)
        checksum = checksum * 31 + (unsigned char)to[i];
    MPI_Type_free(&type);
}

#define USE(constructor, ...) (MPI_Type_##constructor(__VA_ARGS__, &type), use(type))
#define INTS(...) ((int[]){__VA_ARGS__})
#define BYTES(...) ((MPI_Aint[]){__VA_ARGS__})

static void every(void)
{
    MPI_Datatype type, inner, kinds[3];
    USE(contiguous, 3, MPI_SHORT_INT);
    USE(vector, 3, 2, 4, MPI_INT);
    USE(create_hvector, 3, 2, -16, MPI_INT);
    USE(indexed, 3, INTS(1, 2, 1), INTS(0, 1, 5), MPI_INT);
    USE(create_hindexed, 2, INTS(1, 2), BYTES(8, 0), MPI_INT);
    USE(create_indexed_block, 2, 3, INTS(0, 4), MPI_INT);
    USE(create_hindexed_block, 2, 3, BYTES(0, 12), MPI_INT);
    USE(create_subarray, 2, INTS(4, 6), INTS(2, 3), INTS(rank, 1), MPI_ORDER_C, MPI_INT);
    USE(create_darray, 2, rank, 2, INTS(3, 5), INTS(MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_CYCLIC),
        INTS(MPI_DISTRIBUTE_DFLT_DARG, 2), INTS(1, 2), MPI_ORDER_FORTRAN, MPI_INT);
    USE(create_resized, MPI_INT, -1, 12);
    MPI_Type_contiguous(2, MPI_DOUBLE, &inner);
    USE(dup, inner);
    MPI_Type_create_f90_real(6, 30, &kinds[0]);
    MPI_Type_create_f90_complex(6, 30, &kinds[1]);
    MPI_Type_create_f90_integer(9, &kinds[2]);
    for (int i = 0; i < 2; i++)
        USE(create_struct, 4, INTS(1, 1, 1, 1), BYTES(0, 4, 16, 24),
            ((MPI_Datatype[]){kinds[0], kinds[1], kinds[2], inner}));
    MPI_Type_free(&inner);
}

#if MPI_VERSION >= 4
#define COUNTS(...) ((MPI_Count[]){__VA_ARGS__})
static void large(void)
{
    MPI_Datatype type;
    USE(vector, 3, 2, 4, MPI_INT);
    USE(vector_c, 3, 2, 4, MPI_INT);
    USE(create_subarray_c, 2, COUNTS(4, 6), COUNTS(2, 3), COUNTS(1, 1), MPI_ORDER_C, MPI_INT);
    USE(create_struct_c, 2, COUNTS(1, 2), COUNTS(0, 8), ((MPI_Datatype[]){MPI_INT, MPI_CHAR}));
}
#endif

static void uses(void)
{
    MPI_Datatype cell, tile;
    MPI_Win window;
    MPI_Request request;
    MPI_Type_contiguous(2, MPI_INT, &cell);
    MPI_Type_create_subarray(2, INTS(4, 6), INTS(4, 3), INTS(0, 3 * rank), MPI_ORDER_C, cell,
                             &tile);
    MPI_Type_commit(&cell);
    MPI_Type_commit(&tile);
    MPI_File file = create_on(MPI_COMM_WORLD, "gr\"id");
    MPI_File_set_view(file, 0, cell, tile, "native", MPI_INFO_NULL);
    MPI_Type_free(&tile);
    MPI_File_write_all(file, from, 12, cell, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_Bcast(to, 5, cell, 0, MPI_COMM_WORLD);
    void *base;
    MPI_Win_allocate(64, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
    MPI_Win_fence(0, window);
    MPI_Put(from, 3, cell, 1 - rank, 0, 6, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    MPI_Irecv(to, 9, cell, 0, 0, MPI_COMM_SELF, &request);
    MPI_Type_free(&cell);
    MPI_Send(from, 2, MPI_INT, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void huge(void)
{
    static int lengths[MILLION], places[MILLION];
    MPI_Datatype type, inner;
    for (int i = 0; i < MILLION; i++)
        lengths[i] = 1 + i % 2, places[i] = 3 * i;
    USE(indexed, MILLION, lengths, places, MPI_CHAR);
    MPI_Type_contiguous(5, MPI_CHAR, &type);
    for (int i = 0; i < 3000; i++) {
        MPI_Type_contiguous(1, inner = type, &type);
        MPI_Type_free(&inner);
    }
    use(type);
    MPI_Type_contiguous(1, MPI_CHAR, &type);
    for (int i = 0; i < 18; i++) {
        inner = type;
        MPI_Type_create_struct(2, INTS(1, 1), BYTES(0, 1 << i), ((MPI_Datatype[]){inner, inner}),
                               &type);
        MPI_Type_free(&inner);
    }
    use(type);
}

static void many(void)
{
    static MPI_Datatype alive[20000];
    MPI_Datatype type;
    for (int i = 0; i < 20000; i++)
        USE(create_resized, MPI_INT, 0, 4 + i);
    for (int i = 0; i < 20000; i++) {
        MPI_Type_create_resized(MPI_INT, 0, 4 + i, &alive[i]);
        MPI_Type_commit(&alive[i]);
        MPI_Bcast(to, 1, alive[i], 0, MPI_COMM_SELF);
    }
    for (int i = 0; i < 20000; i++)
        MPI_Type_free(&alive[i]);
    for (int i = 0; i < 500; i++) {
        snprintf(to, 32, "file%d", i);
        CHECK(fclose(fopen(to, "w")) == 0);
    }
}

static MPI_Datatype shifted;

static void *in_thread(void *comm)
{
    MPI_Datatype type;
    char buffer[256] = "";
    for (int i = 0; i < 500; i++) {
        MPI_Type_vector(2 + i % 5, 1, 2, shifted, &type);
        MPI_Type_commit(&type);
        MPI_Bcast(buffer, 1, type, 0, *(MPI_Comm *)comm);
        MPI_Bcast(buffer, 1, shifted, 0, *(MPI_Comm *)comm);
        MPI_Type_free(&type);
    }
    return NULL;
}

static void threads(void)
{
    pthread_t each[4];
    MPI_Comm comms[4];
    MPI_Type_create_resized(MPI_INT, -1, 8, &shifted);
    MPI_Type_commit(&shifted);
    for (int i = 0; i < 4; i++)
        MPI_Comm_dup(MPI_COMM_SELF, &comms[i]);
    for (int i = 0; i < 4; i++)
        CHECK(pthread_create(&each[i], NULL, in_thread, &comms[i]) == 0);
    for (int i = 0; i < 4; i++)
        CHECK(pthread_join(each[i], NULL) == 0);
    MPI_Type_free(&shifted);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    for (size_t i = 0; i < sizeof from; i++)
        from[i] = (char)(i % 251);
    int level;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        {"every", every},
        {"uses", uses},
        {"huge", huge},
        {"many", many},
        {"threads", threads},
#if MPI_VERSION >= 4
        {"large", large},
#endif
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (strcmp(argv[1], cases[i].name) == 0)
            cases[i].run();
    if (rank == 0)
        printf("%u\n", checksum);
    MPI_Finalize();
    return 0;
}
