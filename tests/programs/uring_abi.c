/* Compiles only if Weir's copy of the io_uring ABI agrees with the installed headers. */
#include <liburing.h>

#include "../../src/layers/async/uring_abi.h"

#define SAME(ours, theirs) _Static_assert((long)(ours) == (long)(theirs), #ours)
#define FIELD(a, x, b, y)                                                                          \
    SAME(offsetof(struct a, x), offsetof(struct b, y));                                            \
    SAME(sizeof(__typeof__(((struct a *)0)->x)), sizeof(__typeof__(((struct b *)0)->y)))
#define SUBMISSION(ours, theirs) FIELD(weir_uring_submission, ours, io_uring_sqe, theirs)
#define COMPLETION(ours, theirs) FIELD(weir_uring_completion, ours, io_uring_cqe, theirs)
#define RING(ours, theirs) FIELD(weir_uring, ours, io_uring, theirs)
#define OPERATION(name) SAME(WEIR_URING_##name, IORING_OP_##name)

SAME(sizeof(struct weir_uring_submission), sizeof(struct io_uring_sqe));
SAME(sizeof(struct weir_uring_completion), sizeof(struct io_uring_cqe));
SUBMISSION(operation, opcode);
SUBMISSION(flags, flags);
SUBMISSION(fd, fd);
SUBMISSION(offset, off);
SUBMISSION(address, addr);
SUBMISSION(address, splice_off_in);
SUBMISSION(length, len);
SUBMISSION(operation_flags, rw_flags);
SUBMISSION(operation_flags, fsync_flags);
SUBMISSION(operation_flags, splice_flags);
SUBMISSION(tag, user_data);
SUBMISSION(other_file, splice_fd_in);
SUBMISSION(other_file, file_index);

COMPLETION(tag, user_data);
COMPLETION(result, res);
COMPLETION(flags, flags);

RING(submissions.mask, sq.kring_mask);
RING(submissions.entries, sq.sqes);
RING(submissions.flushed, sq.sqe_head);
RING(submissions.prepared, sq.sqe_tail);
RING(completions.tail, cq.ktail);
RING(completions.mask, cq.kring_mask);
RING(completions.entries, cq.cqes);
RING(flags, flags);

OPERATION(READV);
OPERATION(WRITEV);
OPERATION(FSYNC);
OPERATION(READ_FIXED);
OPERATION(WRITE_FIXED);
OPERATION(SYNC_FILE_RANGE);
OPERATION(OPENAT);
OPERATION(CLOSE);
OPERATION(FILES_UPDATE);
OPERATION(READ);
OPERATION(WRITE);
OPERATION(OPENAT2);
OPERATION(SPLICE);

SAME(WEIR_URING_WIDE_SUBMISSIONS, IORING_SETUP_SQE128);
SAME(WEIR_URING_WIDE_COMPLETIONS, IORING_SETUP_CQE32);
SAME(WEIR_URING_FIXED_FILE, IOSQE_FIXED_FILE);
SAME(WEIR_URING_LINK, IOSQE_IO_LINK);
SAME(WEIR_URING_HARD_LINK, IOSQE_IO_HARDLINK);
SAME(WEIR_URING_SILENT_SUCCESS, IOSQE_CQE_SKIP_SUCCESS);
SAME(WEIR_URING_MORE_TO_COME, IORING_CQE_F_MORE);
SAME(WEIR_URING_DATA_ONLY, IORING_FSYNC_DATASYNC);
SAME(WEIR_URING_FILE_KEPT, IORING_REGISTER_FILES_SKIP);
SAME(WEIR_URING_FIXED_SOURCE, SPLICE_F_FD_IN_FIXED);
SAME(WEIR_URING_ANY_SLOT, IORING_FILE_INDEX_ALLOC);
SAME(WEIR_URING_SUBMISSIONS_OFFSET, IORING_OFF_SQES);

int main(void)
{
    return 0;
}
