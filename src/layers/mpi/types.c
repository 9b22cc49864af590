/* Keeps what is known of each datatype handle. */
#include "layers/mpi/type_node.h"

#include "runtime/table.h"

enum { HANDLE_COST = sizeof(struct weir_entry) + 2 * WEIR_BLOCK_ALIGNMENT };

static struct weir_type_decoder *decoder_of(struct weir_thread *thread)
{
    struct weir_type_decoder *decoder =
        weir_handle_get(WEIR_HANDLE_MPI_TYPE_STATE, (uintptr_t)thread, sizeof *decoder);
    if (decoder && !decoder->is_ready) {
        decoder->has_large_counts =
            weir_real(CALL_PMPI_Type_get_envelope_c) != (void *)weir_real_missing;
        decoder->is_ready = true;
    }
    return decoder;
}

/* Threads that race here store the same values. */
__attribute__((noinline)) static struct weir_type_handle *
look_into(struct weir_thread *thread, weir_handle handle, struct weir_type_handle *type)
{
    struct weir_type_decoder *decoder = decoder_of(thread);
    if (!decoder) {
        weir_thread_lose_call();
        return NULL;
    }
    struct weir_type_node node = {.handle = handle};
    weir_type_ask_envelope(decoder, &node);
    bool is_named = node.combiner->id == WEIR_MPI_COMBINER_NAMED;
    if (!type && (is_named || weir_type_afford(WEIR_SHARE_HANDLES, HANDLE_COST)))
        type = weir_handle_get(WEIR_HANDLE_MPI_TYPE, handle, sizeof *type);
    if (!type) {
        /* It would be decoded anew at every use. The spare matches no handle. */
        decoder->spare.size = node.size;
        decoder->spare.name = is_named ? NULL : weir_type_other(thread);
        return &decoder->spare;
    }
    type->size = node.size;
    type->name = is_named ? NULL : weir_type_decode(thread, decoder, &node);
    __atomic_store_n(&type->handle, handle, __ATOMIC_RELEASE);
    return type;
}

struct weir_type_handle *weir_type_find(struct weir_thread *thread, weir_handle handle)
{
    struct weir_type_handle *type = weir_handle_find(WEIR_HANDLE_MPI_TYPE, handle);
    if (type && __atomic_load_n(&type->handle, __ATOMIC_ACQUIRE) == handle)
        return type;
    return look_into(thread, handle, type);
}

void weir_type_forget(weir_handle handle)
{
    struct weir_type_handle *type = weir_handle_find(WEIR_HANDLE_MPI_TYPE, handle);
    if (type)
        type->handle = 0;
}
