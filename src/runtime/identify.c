/* Asks the kernel about a descriptor, once for each file and with no trip to a file server. */
#include "runtime/identify.h"

#include "base/syscall.h"
#include "runtime/paths.h"
#include "runtime/striping.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/sysmacros.h>

enum { LUSTRE_MAGIC = 0x0BD00BD0, LUSTRE_STRIPE = 1 << 20, USUAL_BLOCK = 4096, DEVICES = 64 };

struct kind {
    mode_t mode;
    uint64_t device;
};

static struct kind kind_of(int fd)
{
    struct statx brief = {0};
    if (weir_syscall(SYS_statx, fd, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_TYPE, &brief) ==
        0)
        return (struct kind){brief.stx_mode, makedev(brief.stx_dev_major, brief.stx_dev_minor)};
    struct stat full = {0};
    weir_syscall(SYS_fstat, fd, &full);
    return (struct kind){full.st_mode, full.st_dev};
}

#define IS_LUSTRE (1U << 31)

/* Darshan's FILE_ALIGNMENT, and whether it is Lustre. Each entry holds a device above those. */
static uint32_t traits_of(int fd, uint64_t device)
{
    static uint64_t known[DEVICES];
    uint64_t *entry = &known[device % DEVICES], held = __atomic_load_n(entry, __ATOMIC_RELAXED);
    if (held && held >> 32 == device)
        return (uint32_t)held;
    struct statfs system = {0};
    weir_syscall(SYS_fstatfs, fd, &system);
    uint32_t size = system.f_type == LUSTRE_MAGIC ? LUSTRE_STRIPE | IS_LUSTRE
                                                  : (uint32_t)system.f_bsize & ~IS_LUSTRE;
    size = size ? size : USUAL_BLOCK;
    __atomic_store_n(entry, device << 32 | size, __ATOMIC_RELAXED);
    return size;
}

struct weir_name *weir_identify(struct weir_thread *thread, int fd, struct weir_name *opened)
{
    bool folded = opened && weir_name_is(opened, WEIR_NAME_FOLDED);
    if (opened && opened->block_size && !folded)
        return opened;
    struct kind kind = kind_of(fd);
    if (S_ISCHR(kind.mode))
        return weir_names.devices;
    if (!S_ISREG(kind.mode) && !S_ISBLK(kind.mode) && !S_ISDIR(kind.mode))
        return weir_names.pipes;

    /* /dev/stdout and /proc/self/fd/3 lead to files that have names of their own. */
    bool indirect =
        folded && opened->parent->parent == weir_names.root &&
        (strcmp(opened->parent->leaf, "dev") == 0 || strcmp(opened->parent->leaf, "proc") == 0);
    struct weir_name *name =
        opened && !indirect ? opened : weir_path_of_descriptor(thread, fd, false);
    if (!name && !opened && weir_syscall(SYS_lseek, fd, 0, SEEK_CUR) < 0)
        return weir_names.pipes;
    name = name ? name : opened ? opened : weir_names.everything;
    uint32_t traits = traits_of(fd, kind.device);
    name->block_size = traits & ~IS_LUSTRE;
    if (traits & IS_LUSTRE && S_ISREG(kind.mode) && !weir_name_is(name, WEIR_NAME_FOLDED))
        weir_striping_read(name, fd);
    return name;
}
