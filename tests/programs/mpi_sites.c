/* Calls MPI from known lines, as a program or as the library that its argument names. It is also
 * C++. */
#include <dlfcn.h>
#include <fcntl.h>
#include <mpi.h>
#include <stddef.h>

#ifdef __cplusplus
namespace solver
{
#endif
static int meet(void)
{
    return MPI_Barrier(MPI_COMM_WORLD) != MPI_SUCCESS; /* the barrier */
}
#ifdef __cplusplus
}
using solver::meet;
#endif

int work(void)
{
    return meet() || open("made", O_CREAT | O_WRONLY, 0600) < 0; /* the open */
}

int main(int argc, char **argv)
{
    MPI_Init(NULL, NULL);
    void *library = argc > 1 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    int status = library ? ((int (*)(void))dlsym(library, "work"))() : work();
    MPI_Finalize();
    return status;
}
