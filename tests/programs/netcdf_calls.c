/* Calls serial netCDF in ways whose counts are known. The arguments are a case and a mode. */
#include "cases.h"
#include "check.h"

#include <netcdf.h>
#include <sys/wait.h>
#include <unistd.h>

#define OK(call) CHECK((call) == NC_NOERR)

static int mode, file, data[4096];
static size_t start[8], count[] = {2, 3};

static int define(int group, const char *name, nc_type type, int dimensions, const size_t *lengths)
{
    int ids[8], variable;
    for (int i = 0; i < dimensions; i++) {
        char label[64];
        snprintf(label, sizeof label, "%s%d", name, i);
        OK(nc_def_dim(group, label, lengths[i], &ids[i]));
    }
    OK(nc_def_var(group, name, type, dimensions, ids, &variable));
    return variable;
}

/* These move 24, 1, 6, 6 and 6 elements. */
#define FORMS(verb, suffix)                                                                        \
    OK(nc_##verb##_var##suffix(file, v, (void *)data));                                            \
    OK(nc_##verb##_var1##suffix(file, v, start, (void *)data));                                    \
    OK(nc_##verb##_vara##suffix(file, v, start, count, (void *)data));                             \
    OK(nc_##verb##_vars##suffix(file, v, start, count, stride, (void *)data));                     \
    OK(nc_##verb##_varm##suffix(file, v, start, count, stride, map, (void *)data))

static void forms(void)
{
    ptrdiff_t stride[] = {2, 2}, map[] = {1, 2};
    OK(nc_create("data.nc", mode, &file));
    int v = define(file, "grid", NC_SHORT, 2, (size_t[]){4, 6});
    int records = define(file, "records", NC_INT, 2, (size_t[]){NC_UNLIMITED, 3});
    int deep = define(file, "deep", NC_FLOAT, 7, (size_t[]){2, 2, 2, 3, 4, 5, 6});
    int scalar = define(file, "scalar", NC_BYTE, 0, NULL);
    OK(nc_enddef(file));
    FORMS(put, );
    FORMS(put, _double);
    FORMS(get, );
    FORMS(get, _double);
    OK(nc_put_vara_int(file, records, start, (size_t[]){5, 3}, data));
    OK(nc_get_var_int(file, records, data));
    OK(nc_put_vara_int(file, deep, start, (size_t[]){2, 1, 1, 2, 3, 4, 2}, data));
    CHECK(nc_put_var_int(file, scalar, (int[]){1000}) == NC_ERANGE);
    OK(nc_redef(file) || nc_enddef(file) || nc_sync(file) || nc_close(file));
    OK(nc_open("data.nc", NC_NOWRITE, &file) || nc_inq_varid(file, "grid", &v) || nc_close(file));
}

/* Variables of one id in three groups, with a dimension and a type from the root. */
static void groups(void)
{
    int outer, inner, time, v;
    nc_type blob;
    OK(nc_create("data.nc", NC_NETCDF4, &file) || nc_def_opaque(file, 10, "blob", &blob));
    OK(nc_def_dim(file, "time", NC_UNLIMITED, &time));
    OK(nc_def_grp(file, "outer", &outer) || nc_def_grp(outer, "inner", &inner));
    for (size_t i = 0; i < 3; i++) {
        int group = (int[]){file, outer, inner}[i];
        OK(nc_def_var(group, "v", blob, 1, &time, &v));
        OK(nc_put_vara(group, v, start, (size_t[]){i + 1}, data));
    }
    OK(nc_get_var(inner, v, data));
    OK(nc_def_var(inner, "draft", blob, 1, &time, &v) || nc_rename_var(inner, v, "w"));
    OK(nc_put_var1(inner, v, start, data) || nc_close(file));
}

/* The copy takes the id of a closed file, and a child reads through an id of its parent's. */
static void copies(void)
{
    int source, copy, dimension, status;
    OK(nc_create("source.nc", mode, &file));
    int v = define(file, "v", NC_INT, 2, (size_t[]){4, 6});
    OK(nc_enddef(file) || nc_put_var_int(file, v, data) || nc_close(file));
    OK(nc_create("copy.nc", mode, &copy) || nc_open("source.nc", NC_NOWRITE, &source));
    CHECK(copy == file);
    OK(nc_def_dim(copy, "v0", 4, &dimension) || nc_def_dim(copy, "v1", 6, &dimension));
    OK(nc_copy_var(source, v, copy) || nc_close(copy));
    if (fork() == 0)
        _exit(nc_get_var1_int(source, v, start, data));
    CHECK(wait(&status) > 0 && status == 0);
    OK(nc_close(source));
}

/* Attributes this large lie apart from their variable, and HDF5 does not cache them. */
static void annotate(void)
{
    OK(nc_create("data.nc", NC_NETCDF4, &file));
    int v = define(file, "v", NC_INT, 2, (size_t[]){4, 6});
    for (char name[] = "a"; *name <= 'z'; ++*name)
        OK(nc_put_att_int(file, v, name, NC_INT, 2000, data));
    OK(nc_put_var_int(file, v, data) || nc_close(file));
}

static void peek(void)
{
    OK(nc_open("data.nc", NC_NOWRITE, &file));
    OK(nc_get_vara_int(file, 0, start, count, data) || nc_close(file));
}

static void url(void)
{
    char folder[2048], address[4096];
    CHECK(getcwd(folder, sizeof folder) != NULL);
    snprintf(address, sizeof address,
             "[key=secret]file://%s/data.zarr?token=secret#mode=nczarr,file", folder);
    OK(nc_create(address, NC_NETCDF4, &file));
    int v = define(file, "v", NC_INT, 2, (size_t[]){4, 6});
    OK(nc_put_var_int(file, v, data));
    OK(nc_close(file));
}

static void failures(void)
{
#define SHOW(call) (errno = 0, status = (call), printf("%d %d\n", status, errno))
    int status;
    SHOW(nc_put_var_int(77, 0, data));
    SHOW(nc_open("absent.nc", 0, &file));
    SHOW(nc_open(NULL, 0, &file));
    OK(nc_create("data.nc", mode, &file));
    int v = define(file, "v", NC_INT, 2, (size_t[]){4, 6});
    OK(nc_enddef(file));
    SHOW(nc_put_var_int(file, 9, data));
    SHOW(nc_put_var_int(file, NC_GLOBAL, data));
    SHOW(nc_put_vara_int(file, v, start, (size_t[]){9, 9}, data));
    SHOW(nc_put_var_text(file, v, (char *)data));
    SHOW(nc_inq_varid(file, "absent", &v));
    OK(nc_close(file));
    SHOW(nc_get_var_int(file, 0, data));
    SHOW(nc_close(file));
}

static void no_id(void)
{
    OK(nc_create("data.nc", mode, NULL));
}

int main(int argc, char **argv)
{
    mode = argc > 2 && strcmp(argv[2], "netcdf4") == 0 ? NC_NETCDF4 : 0;
    return RUN_CASE(argv[1], CASE(forms), CASE(groups), CASE(copies), CASE(annotate), CASE(peek),
                    CASE(url), CASE(failures), CASE(no_id));
}
