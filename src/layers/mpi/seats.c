/* Keeps the image's list of seats, which only grows. */
#include "layers/mpi/seats.h"

#include "layers/mpi/requests.h"
#include "runtime/names.h"
#include "runtime/process.h"
#include "runtime/spool.h"

struct weir_seat *weir_seat_take(struct weir_seat *seat, struct weir_seat place)
{
    if (seat) {
        place.block = seat->block;
        place.next = seat->next;
        *seat = place;
    } else if ((seat = weir_spool_take(sizeof *seat, WEIR_NEED_FILES))) {
        place.block = seat->block;
        *seat = place;
        weir_spool_publish(&seat->block, WEIR_BLOCK_SEAT);
        do
            seat->next = __atomic_load_n(&weir_process.image->seats, __ATOMIC_RELAXED);
        while (!__sync_bool_compare_and_swap(&weir_process.image->seats, seat->next, seat));
    }
    return seat;
}

static void take_given(enum weir_mpi_constant comm, const char *name, int rank, int size)
{
    weir_seat_take(NULL, (struct weir_seat){.handle = weir_mpi.constants[comm],
                                            .name = weir_name_label(name, WEIR_NEED_TOTALS),
                                            .rank = rank,
                                            .peers = size});
}

/* These two are described only when a call on them returns, which the first may never do. */
void weir_seats_start(void)
{
    struct weir_image *image = weir_process.image;
    if (image->handle_mask)
        return;
    image->handle_mask = weir_mpi.mask;
    image->null_rank = weir_mpi_number(WEIR_MPI_PROC_NULL);
    struct weir_request *null = weir_request_find(weir_mpi.constants[WEIR_MPI_REQUEST_NULL]);
    if (null)
        null->address.to = weir_party(image->null_rank, 0);
    take_given(WEIR_MPI_COMM_SELF, "MPI_COMM_SELF", 0, 1);
    take_given(WEIR_MPI_COMM_WORLD, "MPI_COMM_WORLD", image->rank, image->ranks);
}
