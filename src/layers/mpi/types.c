/* Keeps what is known of each datatype handle. */
#include "layers/mpi/types.h"

#include "runtime/table.h"

/* Threads that race here store the same values. */
struct weir_type_handle *weir_type_find(struct weir_thread *thread, weir_handle handle)
{
    (void)thread;
    struct weir_type_handle *type = weir_handle_get(WEIR_HANDLE_MPI_TYPE, handle, sizeof *type);
    if (!type) {
        weir_thread_lose_call();
    } else if (__atomic_load_n(&type->handle, __ATOMIC_ACQUIRE) != handle) {
        int64_t size = 0;
        type->size = weir_mpi_ask(Type_size_x, handle, &size) && size > 0 ? size : 0;
        __atomic_store_n(&type->handle, handle, __ATOMIC_RELEASE);
    }
    return type;
}

void weir_type_forget(weir_handle handle)
{
    struct weir_type_handle *type = weir_handle_find(WEIR_HANDLE_MPI_TYPE, handle);
    if (type)
        type->handle = 0;
}

void weir_type_count_use(struct weir_thread *thread, struct weir_payload payload)
{
    (void)thread, (void)payload;
}
