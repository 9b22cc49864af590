! Calls many MPI functions on two ranks, through the binding that HEADER, MODULE or F08 selects.
! Each call first notes its line in a file of the process's own. The `if` also makes gfortran 12
! give the line to the debugger, which it forgets for some calls with explicit interfaces.
#define CALL if (note(__LINE__)) call
#define WORLD MPI_COMM_WORLD
#define INT MPI_INTEGER
#ifdef F08
#define HANDLE(kind) type(kind)
#else
#define HANDLE(kind) integer
#endif

module noted
  use iso_c_binding
#ifdef F08
  use mpi_f08
#elif defined(MODULE)
  use mpi
#endif
  implicit none
#ifdef HEADER
  include 'mpif.h'
#endif
contains
  logical function note(line)
    integer :: line
    character(32) :: name
    write (name, '(a, i0)') 'lines.', getpid()
    open (10, file=name, position='append')
    write (10, *) line
    close (10)
    note = .true.
  end function

  ! What these callbacks call is the program's too.
  subroutine on_delete(comm, key, value, extra, e)
    HANDLE(MPI_Comm) :: comm
    HANDLE(MPI_Comm) :: inner
    integer(MPI_ADDRESS_KIND) :: value, extra
    integer :: key, e
    CALL MPI_Comm_dup(MPI_COMM_SELF, inner, e)
    CALL MPI_Comm_free(inner, e)
  end subroutine

  subroutine on_error(comm, code)
    HANDLE(MPI_Comm) :: comm
    integer :: code, class, e
    CALL MPI_Error_class(code, class, e)
  end subroutine

  subroutine on_window_error(window, code)
    HANDLE(MPI_Win) :: window
    integer :: code
  end subroutine

  subroutine on_file_error(file, code)
    HANDLE(MPI_File) :: file
    integer :: code
  end subroutine

  subroutine combine(from, to, count, datatype)
    type(c_ptr), value :: from, to
    HANDLE(MPI_Datatype) :: datatype
    integer :: count, size, e
    CALL MPI_Type_size(INT, size, e)
  end subroutine
end module

program breadth
  use noted
  implicit none
#ifdef F08
  type(MPI_Status) :: status, statuses(2)
#else
  integer :: status(MPI_STATUS_SIZE), statuses(MPI_STATUS_SIZE, 2)
#endif
  HANDLE(MPI_Request) :: requests(2)
  HANDLE(MPI_Datatype) :: types(2) = INT
  integer :: a(8) = 1, b(8) = 0, ones(2) = 1, places(2) = [0, 1], offsets(2) = [0, 4]
  integer :: rank, other, n, m, e
  logical :: flag

  CALL MPI_Initialized(flag, e)
  CALL MPI_Init_thread(MPI_THREAD_SINGLE, n, e)
  CALL MPI_Comm_rank(WORLD, rank, e)
  CALL MPI_Comm_size(WORLD, n, e)
  other = 1 - rank
  call environment(); call attributes(); call handlers(); call infos(); call groups()
  call topologies(); call datatypes(); call messages(); call collectives(); call windows()
  call files()
  CALL MPI_Finalize(e)
  CALL MPI_Finalized(flag, e)
contains
  subroutine environment()
    character(MPI_MAX_LIBRARY_VERSION_STRING) :: text
    integer :: class, code
    CALL MPI_Query_thread(n, e)
    CALL MPI_Is_thread_main(flag, e)
    CALL MPI_Get_version(n, m, e)
    CALL MPI_Get_library_version(text, n, e)
    CALL MPI_Get_processor_name(text(:MPI_MAX_PROCESSOR_NAME), n, e)
    CALL MPI_Add_error_class(class, e)
    CALL MPI_Add_error_code(class, code, e)
    CALL MPI_Add_error_string(code, 'ours', e)
    CALL MPI_Error_class(code, n, e)
    CALL MPI_Error_string(code, text(:MPI_MAX_ERROR_STRING), n, e)
    if (text(:n) /= 'ours') error stop 'error string'
  end subroutine

  subroutine attributes()
    integer(MPI_ADDRESS_KIND) :: value, none = 0
    integer :: key
    HANDLE(MPI_Comm) :: comm
    CALL MPI_Comm_dup(WORLD, comm, e)
    CALL MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, key, none, e)
    CALL MPI_Comm_set_attr(comm, key, none + 7, e)
    CALL MPI_Comm_get_attr(comm, key, value, flag, e)
    if (.not. flag .or. value /= 7) error stop 'attribute'
    CALL MPI_Comm_delete_attr(comm, key, e)
    CALL MPI_Comm_set_attr(comm, key, none, e)
    CALL MPI_Comm_free(comm, e)
    CALL MPI_Comm_free_keyval(key, e)
    CALL MPI_Comm_get_attr(WORLD, MPI_TAG_UB, value, flag, e)
    CALL MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, key, none, e)
    CALL MPI_Type_set_attr(INT, key, none, e)
    CALL MPI_Type_get_attr(INT, key, value, flag, e)
    CALL MPI_Type_delete_attr(INT, key, e)
    CALL MPI_Type_free_keyval(key, e)
#ifndef F08
    CALL MPI_Keyval_create(MPI_NULL_COPY_FN, MPI_NULL_DELETE_FN, key, 0, e)
    CALL MPI_Attr_put(WORLD, key, 9, e)
    CALL MPI_Attr_get(WORLD, key, n, flag, e)
    if (.not. flag .or. n /= 9) error stop 'old attribute'
    CALL MPI_Attr_delete(WORLD, key, e)
    CALL MPI_Keyval_free(key, e)
#endif
  end subroutine

  subroutine handlers()
    HANDLE(MPI_Errhandler) :: handler
    HANDLE(MPI_Op) :: op
    CALL MPI_Comm_create_errhandler(on_error, handler, e)
    CALL MPI_Comm_set_errhandler(MPI_COMM_SELF, handler, e)
    CALL MPI_Errhandler_free(handler, e)
    CALL MPI_Comm_get_errhandler(MPI_COMM_SELF, handler, e)
    CALL MPI_Comm_call_errhandler(MPI_COMM_SELF, MPI_ERR_OTHER, e)
    CALL MPI_Errhandler_free(handler, e)
    CALL MPI_Win_create_errhandler(on_window_error, handler, e)
    CALL MPI_Errhandler_free(handler, e)
    CALL MPI_File_create_errhandler(on_file_error, handler, e)
    CALL MPI_Errhandler_free(handler, e)
    CALL MPI_Op_create(combine, .true., op, e)
    CALL MPI_Op_commutative(op, flag, e)
    CALL MPI_Reduce_local(a, b, 1, INT, op, e)
    CALL MPI_Op_free(op, e)
#ifdef HEADER
    CALL MPI_Errhandler_create(on_error, handler, e)
    CALL MPI_Errhandler_set(MPI_COMM_SELF, handler, e)
    CALL MPI_Errhandler_free(handler, e)
    CALL MPI_Errhandler_get(MPI_COMM_SELF, handler, e)
#endif
  end subroutine

  subroutine infos()
    HANDLE(MPI_Info) :: info, copy
    character(MPI_MAX_INFO_KEY) :: text
    CALL MPI_Info_create(info, e)
    CALL MPI_Info_set(info, 'key', 'value', e)
    CALL MPI_Info_dup(info, copy, e)
    CALL MPI_Info_get_nkeys(copy, n, e)
    CALL MPI_Info_get_nthkey(copy, 0, text, e)
    if (text /= 'key') error stop 'key'
    CALL MPI_Info_get_valuelen(copy, 'key', n, flag, e)
    CALL MPI_Info_get(copy, 'key', 8, text, flag, e)
    if (text /= 'value') error stop 'value'
#ifdef MPI_4
    n = 8
    CALL MPI_Info_get_string(copy, 'key', n, text, flag, e)
#endif
    CALL MPI_Info_delete(copy, 'key', e)
    CALL MPI_Info_free(copy, e)
    CALL MPI_Comm_set_info(WORLD, info, e)
    CALL MPI_Comm_get_info(WORLD, copy, e)
  end subroutine

  subroutine groups()
    HANDLE(MPI_Group) :: all, one, rest, both
    HANDLE(MPI_Comm) :: comm, inter, merged
    character(MPI_MAX_OBJECT_NAME) :: name
    CALL MPI_Comm_group(WORLD, all, e)
    CALL MPI_Group_rank(all, n, e)
    CALL MPI_Group_size(all, n, e)
    CALL MPI_Group_incl(all, 1, [0], one, e)
    CALL MPI_Group_excl(all, 1, [0], rest, e)
    CALL MPI_Group_range_incl(all, 1, reshape([0, 1, 1], [3, 1]), both, e)
    CALL MPI_Group_intersection(all, one, both, e)
    CALL MPI_Group_difference(all, one, both, e)
    CALL MPI_Group_union(one, rest, both, e)
    CALL MPI_Group_compare(all, both, n, e)
    CALL MPI_Group_translate_ranks(rest, 1, [0], all, b, e)
    CALL MPI_Comm_create(WORLD, both, comm, e)
    CALL MPI_Comm_create_group(WORLD, both, 0, comm, e)
    CALL MPI_Group_free(both, e)
    CALL MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, comm, e)
    CALL MPI_Comm_compare(WORLD, comm, n, e)
    CALL MPI_Comm_split(WORLD, rank, 0, comm, e)
    CALL MPI_Comm_set_name(comm, 'half', e)
    CALL MPI_Comm_get_name(comm, name, n, e)
    CALL MPI_Intercomm_create(comm, 0, WORLD, other, 1, inter, e)
    CALL MPI_Comm_test_inter(inter, flag, e)
    CALL MPI_Comm_remote_size(inter, n, e)
    CALL MPI_Comm_remote_group(inter, both, e)
    CALL MPI_Intercomm_merge(inter, rank == 1, merged, e)
    CALL MPI_Comm_idup(WORLD, comm, requests(1), e)
    CALL MPI_Wait(requests(1), status, e)
  end subroutine

  subroutine topologies()
    HANDLE(MPI_Comm) :: ring, line, graph
    integer :: sizes(1)
    integer(MPI_ADDRESS_KIND) :: at(2) = [0, 4]
    logical :: periods(1)
    sizes = 0
    CALL MPI_Dims_create(2, 1, sizes, e)
    CALL MPI_Cart_create(WORLD, 1, sizes, [.true.], .false., ring, e)
    CALL MPI_Topo_test(ring, n, e)
    CALL MPI_Cartdim_get(ring, n, e)
    CALL MPI_Cart_get(ring, 1, sizes, periods, b, e)
    CALL MPI_Cart_rank(ring, [0], n, e)
    CALL MPI_Cart_coords(ring, 0, 1, b, e)
    CALL MPI_Cart_shift(ring, 0, 1, n, m, e)
    CALL MPI_Cart_map(WORLD, 1, sizes, periods, n, e)
    CALL MPI_Cart_sub(ring, [.true.], line, e)
    CALL MPI_Neighbor_allgather(a, 1, INT, b, 1, INT, ring, e)
    CALL MPI_Neighbor_allgatherv(a, 1, INT, b, ones, places, INT, ring, e)
    CALL MPI_Graph_create(WORLD, 2, [1, 2], [1, 0], .false., graph, e)
    CALL MPI_Graphdims_get(graph, n, m, e)
    CALL MPI_Graph_get(graph, 2, 2, b(1:2), b(3:4), e)
    CALL MPI_Graph_neighbors_count(graph, 0, n, e)
    CALL MPI_Graph_neighbors(graph, 0, 1, b, e)
    CALL MPI_Dist_graph_create_adjacent(WORLD, 1, [other], ones, 1, [other], ones, MPI_INFO_NULL, .false., graph, e)
    CALL MPI_Dist_graph_neighbors_count(graph, n, m, flag, e)
    CALL MPI_Dist_graph_neighbors(graph, 1, b(1:1), b(2:2), 1, b(3:3), b(4:4), e)
    CALL MPI_Neighbor_alltoall(a, 1, INT, b, 1, INT, graph, e)
    CALL MPI_Neighbor_alltoallv(a, ones, places, INT, b, ones, places, INT, graph, e)
    CALL MPI_Neighbor_alltoallw(a, ones, at, types, b, ones, at, types, graph, e)
  end subroutine

  subroutine datatypes()
    HANDLE(MPI_Datatype) :: made, parts(1)
    integer(MPI_ADDRESS_KIND) :: at(2) = [0, 8], low, extent
    integer(MPI_COUNT_KIND) :: size
    character(MPI_MAX_OBJECT_NAME) :: name
    CALL MPI_Get_address(a, low, e)
    CALL MPI_Type_contiguous(2, INT, made, e)
    CALL MPI_Type_create_hvector(2, 1, at(2), INT, made, e)
    CALL MPI_Type_indexed(2, ones, places, INT, made, e)
    CALL MPI_Type_create_hindexed(2, ones, at, INT, made, e)
    CALL MPI_Type_create_indexed_block(2, 1, places, INT, made, e)
    CALL MPI_Type_create_struct(2, ones, at, types, made, e)
    CALL MPI_Type_create_subarray(1, [4], [2], [1], MPI_ORDER_FORTRAN, INT, made, e)
    CALL MPI_Type_create_resized(INT, at(1), at(2), made, e)
    CALL MPI_Type_create_f90_real(6, 30, made, e)
    CALL MPI_Type_match_size(MPI_TYPECLASS_INTEGER, 4, made, e)
    CALL MPI_Type_dup(INT, made, e)
    CALL MPI_Type_vector(2, 1, 2, INT, made, e)
    CALL MPI_Type_commit(made, e)
    CALL MPI_Type_size(made, n, e)
    CALL MPI_Type_size_x(made, size, e)
    CALL MPI_Type_get_extent(made, low, extent, e)
    CALL MPI_Type_get_true_extent(made, low, extent, e)
    CALL MPI_Type_get_envelope(made, b(1), b(2), b(3), b(4), e)
    CALL MPI_Type_get_contents(made, 3, 0, 1, b, at, parts, e)
    CALL MPI_Type_set_name(made, 'pair', e)
    CALL MPI_Type_get_name(made, name, n, e)
    CALL MPI_Pack_size(1, made, WORLD, n, e)
    n = 0; m = 0
    CALL MPI_Pack(a, 1, made, b, 32, n, WORLD, e)
    CALL MPI_Unpack(b, 32, m, a, 1, made, WORLD, e)
    CALL MPI_Type_free(made, e)
#ifdef HEADER
    CALL MPI_Address(a, n, e)
    CALL MPI_Type_hvector(2, 1, 8, INT, made, e)
    CALL MPI_Type_hindexed(2, ones, places, INT, made, e)
    CALL MPI_Type_struct(2, ones, 4 * places, types, made, e)
    CALL MPI_Type_extent(made, low, e)
    CALL MPI_Type_lb(made, low, e)
    CALL MPI_Type_ub(made, low, e)
#endif
  end subroutine

  subroutine messages()
    HANDLE(MPI_Message) :: message
    CALL MPI_Irecv(b, 1, INT, other, 0, WORLD, requests(1), e)
    CALL MPI_Send(a, 1, INT, other, 0, WORLD, e)
    CALL MPI_Wait(requests(1), status, e)
    CALL MPI_Get_count(status, INT, n, e)
    CALL MPI_Get_elements(status, INT, n, e)
    CALL MPI_Test_cancelled(status, flag, e)
    CALL MPI_Irecv(b, 1, INT, other, 0, WORLD, requests(1), e)
    CALL MPI_Issend(a, 1, INT, other, 0, WORLD, requests(2), e)
    CALL MPI_Waitall(2, requests, statuses, e)
    CALL MPI_Testall(2, requests, flag, MPI_STATUSES_IGNORE, e)
    CALL MPI_Waitany(2, requests, n, status, e)
    CALL MPI_Testany(2, requests, n, flag, status, e)
    CALL MPI_Waitsome(2, requests, n, b, statuses, e)
    CALL MPI_Testsome(2, requests, n, b, statuses, e)
    CALL MPI_Test(requests(1), flag, MPI_STATUS_IGNORE, e)
    CALL MPI_Isend(a, 1, INT, other, 0, WORLD, requests(1), e)
    CALL MPI_Probe(other, 0, WORLD, status, e)
    CALL MPI_Iprobe(other, 0, WORLD, flag, status, e)
    CALL MPI_Mprobe(other, 0, WORLD, message, status, e)
    CALL MPI_Mrecv(b, 1, INT, message, status, e)
    CALL MPI_Request_get_status(requests(1), flag, status, e)
    CALL MPI_Waitall(1, requests, MPI_STATUSES_IGNORE, e)
    CALL MPI_Send_init(a, 1, INT, other, 0, WORLD, requests(1), e)
    CALL MPI_Recv_init(b, 1, INT, other, 0, WORLD, requests(2), e)
    CALL MPI_Startall(2, requests, e)
    CALL MPI_Waitall(2, requests, statuses, e)
    CALL MPI_Start(requests(1), e)
    CALL MPI_Recv(b(1:8:2), 4, INT, other, 0, WORLD, status, e)
    CALL MPI_Wait(requests(1), status, e)
    CALL MPI_Request_free(requests(1), e)
    CALL MPI_Sendrecv(a(1:8:2), 4, INT, other, 0, b(2:8:2), 4, INT, other, 0, WORLD, status, e)
    CALL MPI_Sendrecv_replace(b, 1, INT, other, 0, other, 0, WORLD, status, e)
  end subroutine

  subroutine collectives()
    CALL MPI_Barrier(WORLD, e)
    CALL MPI_Bcast(a(1:8:2), 4, INT, 0, WORLD, e)
    CALL MPI_Reduce(a, b, 1, INT, MPI_SUM, 0, WORLD, e)
    CALL MPI_Allreduce(MPI_IN_PLACE, b, 4, INT, MPI_MAX, WORLD, e)
    CALL MPI_Scan(a, b, 1, INT, MPI_SUM, WORLD, e)
    CALL MPI_Exscan(a, b, 1, INT, MPI_SUM, WORLD, e)
    CALL MPI_Reduce_scatter(a, b, ones, INT, MPI_SUM, WORLD, e)
    CALL MPI_Reduce_scatter_block(a, b, 1, INT, MPI_SUM, WORLD, e)
    CALL MPI_Gather(a, 1, INT, b, 1, INT, 0, WORLD, e)
    CALL MPI_Gatherv(a, 1, INT, b, ones, places, INT, 0, WORLD, e)
    CALL MPI_Scatter(a, 1, INT, b, 1, INT, 0, WORLD, e)
    CALL MPI_Scatterv(a, ones, places, INT, b, 1, INT, 0, WORLD, e)
    CALL MPI_Allgather(a, 1, INT, b, 1, INT, WORLD, e)
    CALL MPI_Allgatherv(a, 1, INT, b, ones, places, INT, WORLD, e)
    CALL MPI_Alltoall(a, 1, INT, b, 1, INT, WORLD, e)
    CALL MPI_Alltoallv(a, ones, places, INT, b, ones, places, INT, WORLD, e)
    CALL MPI_Alltoallw(a, ones, offsets, types, b, ones, offsets, types, WORLD, e)
    CALL MPI_Ibarrier(WORLD, requests(1), e)
    CALL MPI_Ialltoallw(a, ones, offsets, types, b, ones, offsets, types, WORLD, requests(2), e)
    CALL MPI_Waitall(2, requests, statuses, e)
  end subroutine

  subroutine windows()
    HANDLE(MPI_Win) :: window
    integer(MPI_ADDRESS_KIND) :: value, none = 0
    type(c_ptr) :: base
    integer :: key
#ifdef HEADER
    CALL MPI_Win_allocate(none + 32, 4, MPI_INFO_NULL, WORLD, value, window, e)
#else
    CALL MPI_Win_allocate(none + 32, 4, MPI_INFO_NULL, WORLD, base, window, e)
#endif
    CALL MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, MPI_WIN_NULL_DELETE_FN, key, none, e)
    CALL MPI_Win_set_attr(window, key, none, e)
    CALL MPI_Win_get_attr(window, MPI_WIN_SIZE, value, flag, e)
    if (value /= 32) error stop 'window size'
    CALL MPI_Win_delete_attr(window, key, e)
    CALL MPI_Win_free_keyval(key, e)
    CALL MPI_Win_set_name(window, 'ours', e)
    CALL MPI_Win_fence(0, window, e)
    CALL MPI_Put(a, 1, INT, other, none, 1, INT, window, e)
    CALL MPI_Get(b, 1, INT, other, none + 1, 1, INT, window, e)
    CALL MPI_Accumulate(a, 1, INT, other, none + 2, 1, INT, MPI_REPLACE, window, e)
    CALL MPI_Win_fence(MPI_MODE_NOSUCCEED, window, e)
    CALL MPI_Win_lock(MPI_LOCK_SHARED, other, 0, window, e)
    CALL MPI_Fetch_and_op(a, b, INT, other, none, MPI_SUM, window, e)
    CALL MPI_Win_flush(other, window, e)
    CALL MPI_Win_unlock(other, window, e)
    CALL MPI_Win_free(window, e)
  end subroutine

  subroutine files()
    HANDLE(MPI_File) :: file
    integer(MPI_OFFSET_KIND) :: at
    CALL MPI_File_open(WORLD, 'data', MPI_MODE_CREATE + MPI_MODE_RDWR, MPI_INFO_NULL, file, e)
    at = 16 * rank
    CALL MPI_File_set_view(file, at, INT, INT, 'native', MPI_INFO_NULL, e)
    CALL MPI_File_write_all(file, a(1:8:2), 4, INT, status, e)
    CALL MPI_File_get_position(file, at, e)
    CALL MPI_File_iwrite_at(file, at, a, 1, INT, requests(1), e)
    CALL MPI_Wait(requests(1), status, e)
    CALL MPI_File_sync(file, e)
    CALL MPI_File_seek(file, at - 4, MPI_SEEK_SET, e)
    CALL MPI_File_read(file, b, 1, INT, status, e)
    CALL MPI_File_read_at_all(file, at, b, 1, INT, status, e)
    CALL MPI_File_get_size(file, at, e)
    CALL MPI_File_get_amode(file, n, e)
    CALL MPI_File_set_atomicity(file, .false., e)
    CALL MPI_File_get_atomicity(file, flag, e)
    CALL MPI_File_close(file, e)
  end subroutine
end program
