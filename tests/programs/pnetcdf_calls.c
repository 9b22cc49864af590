/* Calls PnetCDF in ways whose counts are known. The argument names the case. */
#include "mpi_cases.h"

#include <pnetcdf.h>

#define OK(call) CHECK((call) == NC_NOERR)

static int file;
static MPI_Offset start[8], count[] = {2, 3}, stride[] = {2, 2}, map[] = {3, 1};
static MPI_Offset *starts[] = {start, (MPI_Offset[]){2, 0}}, *counts[] = {count, count};
static MPI_Offset *strides[] = {stride, stride}, *maps[] = {map, map};
static long long data[4096];

static void create(const char *path)
{
    OK(ncmpi_create(WORLD, path, NC_64BIT_DATA, MPI_INFO_NULL, &file));
}

static int define(const char *name, nc_type type, int dimensions, const MPI_Offset *lengths)
{
    int ids[8], variable;
    for (int i = 0; i < dimensions; i++) {
        char label[64];
        snprintf(label, sizeof label, "%s%d", name, i);
        OK(ncmpi_def_dim(file, label, lengths[i], &ids[i]));
    }
    OK(ncmpi_def_var(file, name, type, dimensions, ids, &variable));
    return variable;
}

static int grid(const char *name, nc_type type)
{
    return define(name, type, 2, (MPI_Offset[]){4, 6});
}

/* These move 24, 1, 6, 6, 6 and 12 elements. The rest of the arguments follow the buffer. */
#define FORMS(verb, suffix, then, ...)                                                             \
    OK(ncmpi_##verb##_var##suffix(file, v, (void *)data __VA_ARGS__) || then);                     \
    OK(ncmpi_##verb##_var1##suffix(file, v, start, (void *)data __VA_ARGS__) || then);             \
    OK(ncmpi_##verb##_vara##suffix(file, v, start, count, (void *)data __VA_ARGS__) || then);      \
    OK(ncmpi_##verb##_vars##suffix(file, v, start, count, stride, (void *)data __VA_ARGS__) ||     \
       then);                                                                                      \
    OK(ncmpi_##verb##_varm##suffix(file, v, start, count, stride, map,                             \
                                   (void *)data __VA_ARGS__) ||                                    \
       then);                                                                                      \
    OK(ncmpi_##verb##_varn##suffix(file, v, 2, starts, counts, (void *)data __VA_ARGS__) || then)

/* These move 24, 1, 6, 6 and 6. */
#define MANY(verb, suffix, ...)                                                                    \
    OK(ncmpi_##verb##_var##suffix(file, 1, &v, buffers __VA_ARGS__));                              \
    OK(ncmpi_##verb##_var1##suffix(file, 1, &v, starts, buffers __VA_ARGS__));                     \
    OK(ncmpi_##verb##_vara##suffix(file, 1, &v, starts, counts, buffers __VA_ARGS__));             \
    OK(ncmpi_##verb##_vars##suffix(file, 1, &v, starts, counts, strides, buffers __VA_ARGS__));    \
    OK(ncmpi_##verb##_varm##suffix(file, 1, &v, starts, counts, strides, maps, buffers __VA_ARGS__))

#define WAIT ncmpi_wait_all(file, 1, &request, NULL)
#define EVERY_CALL(name, type, many, ...)                                                          \
    static void every_call##name(int v)                                                            \
    {                                                                                              \
        int request;                                                                               \
        void *buffers = (void *[]){data};                                                          \
        FORMS(put, type##_all, 0, __VA_ARGS__);                                                    \
        FORMS(get, type##_all, 0, __VA_ARGS__);                                                    \
        FORMS(iput, type, WAIT, __VA_ARGS__, &request);                                            \
        FORMS(bput, type, WAIT, __VA_ARGS__, &request);                                            \
        FORMS(iget, type, WAIT, __VA_ARGS__, &request);                                            \
        MANY(mput, type##_all, many());                                                            \
        MANY(mget, type##_all, many());                                                            \
        OK(ncmpi_begin_indep_data(file));                                                          \
        FORMS(put, type, 0, __VA_ARGS__);                                                          \
        FORMS(get, type, 0, __VA_ARGS__);                                                          \
        MANY(mput, type, many());                                                                  \
        MANY(mget, type, many());                                                                  \
        OK(ncmpi_end_indep_data(file));                                                            \
    }

#define NOTHING()
#define DESCRIBED()                                                                                \
    , (MPI_Offset[]){0}, (MPI_Datatype[])                                                          \
    {                                                                                              \
        MPI_DATATYPE_NULL                                                                          \
    }
EVERY_CALL(_typed, _double, NOTHING, )
EVERY_CALL(_flexible, , DESCRIBED, , 0, MPI_DATATYPE_NULL)

static void forms(void)
{
    create("data.nc");
    int typed = grid("typed", NC_SHORT), flexible = grid("flexible", NC_SHORT);
    OK(ncmpi_enddef(file));
    OK(ncmpi_buffer_attach(file, sizeof data));
    every_call_typed(typed);
    every_call_flexible(flexible);
    OK(ncmpi_buffer_detach(file));
    OK(ncmpi_close(file));
}

static void shapes(void)
{
    create("ufs:data.nc");
    int records = define("records", NC_INT, 2, (MPI_Offset[]){NC_UNLIMITED, 3});
    int deep = define("deep", NC_FLOAT, 7, (MPI_Offset[]){2, 2, 2, 3, 4, 5, 6});
    int scalar = define("scalar", NC_DOUBLE, 0, NULL), typed = grid("typed", NC_INT);
    int clipped = grid("clipped", NC_BYTE), listed = grid("listed", NC_INT);
    OK(ncmpi_enddef(file));
    OK(ncmpi_put_vara_int_all(file, records, start, (MPI_Offset[]){5, 3}, out));
    OK(ncmpi_get_var_int_all(file, records, in));
    OK(ncmpi_put_vars_int_all(file, deep, start, (MPI_Offset[]){2, 1, 1, 2, 3, 4, 2},
                              (MPI_Offset[]){1, 1, 1, 1, 1, 1, 3}, out));
    OK(ncmpi_get_var_int_all(file, deep, in));
    OK(ncmpi_put_vara_int_all(file, scalar, NULL, NULL, out));
    OK(ncmpi_put_varn_int_all(file, listed, 2, starts, NULL, out));
    MPI_Datatype five;
    MPI_Type_contiguous(5, MPI_INT, &five);
    MPI_Type_commit(&five);
    OK(ncmpi_put_vard_all(file, typed, five, out, 5, MPI_INT));
    OK(ncmpi_get_vard_all(file, typed, five, in, 5, MPI_INT));
    OK(ncmpi_put_vard_all(file, typed, MPI_DATATYPE_NULL, NULL, 0, MPI_INT));
    CHECK(ncmpi_put_var1_int_all(file, clipped, start, (int[]){1000}) == NC_ERANGE);
    OK(ncmpi_redef(file));
    OK(ncmpi_enddef(file));
    OK(ncmpi_sync(file));
    OK(ncmpi_close(file));
}

/* The first two variables are awaited alone, and the last two together. */
static void waits(void)
{
    create("data.nc");
    int v[] = {grid("a", NC_INT), grid("b", NC_DOUBLE), grid("c", NC_INT), grid("d", NC_INT)};
    int requests[4];
    OK(ncmpi_enddef(file));
    for (int i = 0; i < 4; i++)
        OK(ncmpi_iput_var_int(file, v[i], out, &requests[i]));
    OK(ncmpi_wait_all(file, 1, &requests[1], NULL));
    OK(ncmpi_wait_all(file, 1, &requests[0], NULL));
    OK(ncmpi_wait_all(file, NC_REQ_ALL, NULL, NULL));
    OK(ncmpi_mget_var_int_all(file, 2, v + 2, (int *[]){in, in + 24}));
    OK(ncmpi_iget_var_int(file, v[0], in, NULL));
    CHECK(ncmpi_wait(file, NC_REQ_ALL, NULL, NULL) == NC_ENOTINDEP);
    OK(ncmpi_begin_indep_data(file));
    OK(ncmpi_wait(file, NC_REQ_ALL, NULL, NULL));
    OK(ncmpi_close(file));
}

/* The third file takes the id of the first, while the second is open. */
static void ids(void)
{
    int files[3];
    for (int i = 0; i < 3; i++) {
        if (i == 2)
            OK(ncmpi_close(files[0]));
        create((const char *[]){"0.nc", "1.nc", "2.nc"}[i]);
        define("v", NC_INT, 1, (MPI_Offset[]){i + 1});
        OK(ncmpi_enddef(file));
        OK(ncmpi_put_var_int_all(files[i] = file, 0, out));
    }
    CHECK(files[2] == files[0]);
    OK(ncmpi_get_var_int_all(files[1], 0, in));
    OK(ncmpi_close(files[1]) || ncmpi_close(files[2]));
}

static void failures(void)
{
    int request;
    printf("%d\n", ncmpi_put_var_int_all(77, 0, out));
    printf("%d\n", ncmpi_open(WORLD, "absent.nc", 0, MPI_INFO_NULL, &file));
    printf("%d\n", ncmpi_create(WORLD, NULL, 0, MPI_INFO_NULL, &file));
    create("data.nc");
    int v = grid("v", NC_INT);
    printf("%d\n", ncmpi_put_var_int_all(file, v, out));
    OK(ncmpi_enddef(file));
    printf("%d\n", ncmpi_put_var_int_all(file, 9, out));
    printf("%d\n", ncmpi_put_var_int_all(file, NC_GLOBAL, out));
    printf("%d\n", ncmpi_put_vara_int_all(file, v, start, NULL, out));
    printf("%d\n", ncmpi_iput_vara_int(file, v, start, (MPI_Offset[]){9, 9}, out, &request));
    printf("%d\n", ncmpi_mput_var_int_all(file, 1, (int[]){9}, (int *[]){out}));
    printf("%d\n", ncmpi_inq_varid(file, "absent", &v));
    OK(ncmpi_close(file));
    printf("%d\n", ncmpi_close(file));
}

int main(int argc, char **argv)
{
    start_mpi(NULL);
    int status = RUN_CASE(argc > 1 ? argv[1] : NULL, CASE(forms), CASE(shapes), CASE(waits),
                          CASE(ids), CASE(failures));
    MPI_Finalize();
    return status;
}
