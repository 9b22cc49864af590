/* Serial HDF5 calls whose counts are known. The argument names a case. */
#include "cases.h"
#include "check.h"

#include <hdf5.h>
#include <sys/wait.h>
#include <unistd.h>

#define OK(call) CHECK((call) >= 0)
#define DIMS(...) ((hsize_t[]){__VA_ARGS__})

static int values[4096];

static hid_t new_file(const char *path)
{
    hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    OK(file);
    return file;
}

/* With no name it is anonymous. With chunks, its first dimension can grow. */
static hid_t new_dataset(hid_t place, const char *name, int rank, const hsize_t *lengths,
                         const hsize_t *chunk)
{
    hsize_t most[H5S_MAX_RANK];
    for (int i = 0; i < rank; i++)
        most[i] = chunk && i == 0 ? H5S_UNLIMITED : lengths[i];
    hid_t space = H5Screate_simple(rank, lengths, most), layout = H5Pcreate(H5P_DATASET_CREATE);
    if (chunk)
        OK(H5Pset_chunk(layout, rank, chunk));
    hid_t dataset =
        name ? H5Dcreate2(place, name, H5T_NATIVE_INT, space, H5P_DEFAULT, layout, H5P_DEFAULT)
             : H5Dcreate_anon(place, H5T_NATIVE_INT, space, layout, H5P_DEFAULT);
    CHECK(dataset >= 0 && H5Sclose(space) >= 0 && H5Pclose(layout) >= 0);
    return dataset;
}

static void write_all(hid_t dataset)
{
    OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
}

static void write_and_close(hid_t dataset)
{
    write_all(dataset);
    OK(H5Oclose(dataset));
}

static void read_part(hid_t dataset, hid_t space)
{
    OK(H5Dread(dataset, H5T_NATIVE_INT, space, space, H5P_DEFAULT, values));
}

static void selections(void)
{
    hid_t file = new_file("a.h5"), grid = new_dataset(file, "grid", 2, DIMS(16, 32), DIMS(4, 8));
    hid_t space = H5Dget_space(grid), other = H5Dopen2(file, "grid", H5P_DEFAULT);
    write_all(grid);
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(0, 0), DIMS(4, 3), DIMS(2, 5), DIMS(3, 1)));
    for (int i = 0; i < 3; i++)
        read_part(grid, space);
    OK(H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(15, 31), NULL, DIMS(1, 1), NULL));
    read_part(grid, space);
    OK(H5Sselect_elements(space, H5S_SELECT_SET, 2, DIMS(1, 1, 2, 2)));
    read_part(grid, space);
    OK(H5Sselect_none(space));
    read_part(grid, space);
    OK(H5Dset_extent(other, DIMS(32, 32)));
    write_all(grid);
    CHECK(H5Dclose(other) >= 0 && H5Dclose(grid) >= 0 && H5Sclose(space) >= 0);

    hid_t deep = new_dataset(file, "deep", 7, DIMS(2, 3, 2, 3, 2, 4, 5), DIMS(1, 3, 1, 3, 2, 2, 5));
    space = H5Dget_space(deep);
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(0, 0, 0, 0, 0, 0, 0), NULL,
                           DIMS(2, 2, 1, 3, 2, 4, 5), NULL));
    read_part(deep, space);
    CHECK(H5Dclose(deep) >= 0 && H5Fflush(file, H5F_SCOPE_LOCAL) >= 0 && H5Fclose(file) >= 0);
}

static void names(void)
{
    hid_t far = new_file("far.h5"), file = new_file("a.h5");
    CHECK(H5Dclose(new_dataset(far, "there", 1, DIMS(4), NULL)) >= 0 && H5Fclose(far) >= 0);
    hid_t group = H5Gcreate2(file, "g", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    write_and_close(new_dataset(group, "d", 1, DIMS(4), NULL));
    OK(H5Lcreate_soft("g", file, "to_group", H5P_DEFAULT, H5P_DEFAULT));
    OK(H5Lcreate_soft("/to_group/d", group, "soft", H5P_DEFAULT, H5P_DEFAULT));
    OK(H5Lcreate_hard(group, "d", file, "hard", H5P_DEFAULT, H5P_DEFAULT));
    OK(H5Lcreate_external("far.h5", "there", file, "out", H5P_DEFAULT, H5P_DEFAULT));
    CHECK(H5Gclose(group) >= 0 && H5Fclose(file) >= 0);

    file = H5Fopen("a.h5", H5F_ACC_RDWR, H5P_DEFAULT);
    write_and_close(H5Dopen2(file, "to_group/soft", H5P_DEFAULT));
    write_and_close(H5Oopen(file, "//g/./d", H5P_DEFAULT));
    write_and_close(H5Dopen1(file, "hard"));
    write_and_close(H5Dopen2(file, "out", H5P_DEFAULT));
    CHECK(chdir("/") == 0);
    write_and_close(new_dataset(file, NULL, 1, DIMS(4), NULL));
    hid_t late = new_dataset(file, NULL, 1, DIMS(4), DIMS(4));
    write_all(late);
    OK(H5Olink(late, file, "g/late", H5P_DEFAULT, H5P_DEFAULT));
    write_and_close(late);
    OK(H5Fclose(file));
}

static void attributes(void)
{
    hid_t file = new_file("a.h5"), dataset = new_dataset(file, "d", 1, DIMS(4), NULL);
    hid_t scalar = H5Screate(H5S_SCALAR);
    hid_t unit = H5Acreate2(dataset, "unit", H5T_NATIVE_INT, scalar, H5P_DEFAULT, H5P_DEFAULT);
    OK(H5Awrite(unit, H5T_NATIVE_INT, values));
    OK(H5Aread(unit, H5T_NATIVE_INT, values));
    OK(H5Aread(unit, H5T_NATIVE_INT, values));
    OK(H5Gclose(H5Gcreate2(file, "g", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
    CHECK(H5Aclose(unit) >= 0 && H5Dclose(dataset) >= 0 && H5Fclose(file) >= 0);
}

static herr_t report(void *count)
{
    ++*(int *)count;
    return 0;
}

static void show(int64_t result)
{
    printf("%d %zd\n", result < 0, H5Eget_num(H5E_DEFAULT));
}

static void fail_in_each_way(hid_t file, hid_t dataset)
{
    show(H5Fopen("absent.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    show(H5Fopen(NULL, H5F_ACC_RDONLY, H5P_DEFAULT));
    show(H5Dopen2(file, "absent", H5P_DEFAULT));
    show(H5Dwrite(file, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    show(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, file, H5P_DEFAULT, values));
    show(H5Dread(-1, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    show(H5Dclose(dataset + 1000));
    show(H5Aexists(H5T_NATIVE_INT, "x"));
    show(H5Dclose(H5Dopen2(file, "d", H5P_DEFAULT)));
}

static void failures(void)
{
    hid_t file = new_file("a.h5"), dataset = new_dataset(file, "d", 1, DIMS(4), NULL);
    int reports = 0;
    fail_in_each_way(file, dataset);
    OK(H5Eset_auto1(report, &reports));
    fail_in_each_way(file, dataset);
    hsize_t spaces = 0;
    printf("%d reports, %zd open\n", reports, H5Fget_obj_count(file, H5F_OBJ_ALL));
    printf("%d %d\n", H5Inmembers(H5I_DATASPACE, &spaces), (int)spaces);
}

static void cycle(int opens)
{
    hid_t file = new_file("a.h5");
    OK(H5Dclose(new_dataset(file, "d", 1, DIMS(4), NULL)));
    for (int i = 0; i < opens; i++)
        OK(H5Idec_ref(H5Dopen2(file, "d", H5P_DEFAULT)));
    OK(H5Fclose(file));
}

static void few_opens(void)
{
    cycle(1000);
}

static void many_opens(void)
{
    cycle(20000);
}

/* The child has not seen the open, and after H5close the same ids mean other things. */
static void strangers(void)
{
    hid_t file = new_file("a.h5"), dataset = new_dataset(file, "d", 1, DIMS(4), NULL);
    if (fork() == 0) {
        write_all(dataset);
        _exit(0);
    }
    int status;
    CHECK(wait(&status) > 0 && status == 0 && H5close() >= 0);
    write_all(new_dataset(new_file("b.h5"), "e", 1, DIMS(8), NULL));
}

#if H5_VERSION_GE(1, 14, 0)
static void modern(void)
{
    hid_t events = H5EScreate();
    hid_t file = H5Fcreate_async("a.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT, events);
    OK(H5Dclose(new_dataset(file, "small", 1, DIMS(1024), DIMS(1024))));
    hid_t both[] = {H5Dopen_async(file, "small", H5P_DEFAULT, events),
                    new_dataset(file, "large", 1, DIMS(3072), NULL)};
    hid_t types[] = {H5T_NATIVE_INT, H5T_NATIVE_INT}, all[] = {H5S_ALL, H5S_ALL};
    OK(H5Dwrite_chunk(both[0], H5P_DEFAULT, 0, DIMS(0), 4096, values));
    OK(H5Dwrite_multi(2, both, types, all, all, H5P_DEFAULT, (const void *[]){values, values}));
    OK(H5Dread_multi_async(2, both, types, all, all, H5P_DEFAULT, (void *[]){values, values},
                           events));
    OK(H5Dwrite_async(both[1], H5T_NATIVE_INT, H5S_BLOCK, H5S_ALL, H5P_DEFAULT, values, events));
    CHECK(H5Dclose_async(both[0], events) >= 0 && H5Dclose(both[1]) >= 0);
    CHECK(H5Fclose_async(file, events) >= 0 && H5ESclose(events) >= 0);
}
#else
static void modern(void)
{
    CHECK(!"HDF5 has these calls");
}
#endif

int main(int argc, char **argv)
{
    return RUN_CASE(argv[argc - 1], CASE(selections), CASE(names), CASE(attributes), CASE(failures),
                    CASE(few_opens), CASE(many_opens), CASE(strangers), CASE(modern));
}
