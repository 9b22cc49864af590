/* Reads lustre.lov. A progressive layout grows as the file does, so it is read again at each close.
 */
#include "runtime/striping.h"

#include "base/syscall.h"
#include "runtime/table.h"

#define ATTRIBUTE "lustre.lov"

void weir_striping_read(struct weir_name *name, int fd)
{
    long size = weir_syscall(SYS_fgetxattr, fd, ATTRIBUTE, 0, 0);
    const struct weir_striping_block **kept =
        size > 0 ? weir_handle_get(WEIR_HANDLE_STRIPING, (uintptr_t)name, sizeof(void *)) : NULL;
    if (!kept || (*kept && (*kept)->length >= size))
        return;
    struct weir_striping_block *layout =
        weir_spool_take(sizeof *layout + (size_t)size, WEIR_NEED_FILES);
    if (!layout || (size = weir_syscall(SYS_fgetxattr, fd, ATTRIBUTE, layout->bytes, size)) <= 0)
        return;
    layout->name = name;
    layout->length = (uint32_t)size;
    weir_spool_publish(&layout->block, WEIR_BLOCK_STRIPING);
    *kept = layout;
    uint32_t magic;
    memcpy(&magic, layout->bytes, sizeof magic);
    if (magic == WEIR_LUSTRE_COMPOSITE)
        __atomic_or_fetch(&name->entry.block.flags, WEIR_NAME_PROGRESSIVE, __ATOMIC_RELAXED);
}
