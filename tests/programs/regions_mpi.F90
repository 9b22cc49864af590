! Rank 1 works while rank 0 waits for it. With an argument, rank 1 then dies as rank 0 waits again.
program regions_mpi
  use mpi
  use weir
  implicit none
  integer :: rank, error, status
  character(20) :: padded = "work"
  type(weir_region) :: region

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call weir_region_begin("solve")
  call weir_region_begin(padded)
  if (rank == 1) call execute_command_line("sleep 0.3")
  call weir_region_end("work", status)
  if (status /= WEIR_REGION_OK) error stop 1
  call weir_region_begin("wait")
  if (rank == 1 .and. command_argument_count() > 0) call kill(getpid(), 9)
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call weir_region_end("wait")

  call weir_region_read("solve", region)
  if (region%calls /= 1 .or. .not. region%is_running) error stop 2
  if (rank == 1 .and. region%total%elapsed < 0.3) error stop 3
  call weir_region_read("absent", region, status)
  if (status /= WEIR_REGION_NOT_FOUND) error stop 4
  if (rank == 0) print "(a)", weir_format_duration(0.012d0)//"|"//weir_format_rate(1536d0)//"|"
  call weir_region_end("solve")
  call MPI_Finalize(error)
end program
