/* A plug-in that uses HDF5, and with -DHOST a program that runs several, each at the same address.
 */
#ifdef HOST
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    void *first = NULL;
    for (int i = 1; i < argc; i++) {
        void *plug_in = dlopen(argv[i], RTLD_NOW);
        int (*work)(void) = plug_in ? dlsym(plug_in, "work") : NULL;
        Dl_info place;
        if (!work || !dladdr(work, &place))
            return 1;
        first = first ? first : place.dli_fbase;
        if (place.dli_fbase != first)
            return fputs("not loaded in the same place\n", stderr), 2;
        if (work() != 0 || dlclose(plug_in) != 0)
            return 1;
    }
    return 0;
}
#else
#include <hdf5.h>

/* Only the copy that made an id knows it. */
int work(void)
{
    hid_t file = H5Fcreate("a.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    return H5Iis_valid(file) <= 0 || H5Fclose(file) < 0;
}
#endif
