! timings.c in Fortran.
program timings
  use mpi
  implicit none
  integer, parameter :: alone = 0, wait_first = 1, compute_first = 2, testing = 3
  real(8), save :: data(1000000) = 0
  character(16) :: loops
  integer :: rank, ierr

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  call get_command_argument(1, loops)
  if (loops == 'overlap') then
    call row('12,800 alone', 100000, 'overlap', alone, 12800)
    call row('12,800 Wait first', 100000, 'overlap', wait_first, 12800)
    call row('12,800 computation first', 100000, 'overlap', compute_first, 12800)
    call row('8,000,000 alone', 1000, 'overlap', alone, 8000000)
    call row('8,000,000 computation first', 1000, 'overlap', compute_first, 8000000)
    call row('8,000,000 with Testall', 1000, 'overlap', testing, 8000000)
  else
    call row('Bcast of 12', 100000, 'bcast', 1, 12)
    call row('Bcast of 6, twice', 100000, 'bcast', 2, 6)
    call row('Allreduce of 6', 100000, 'allreduce', 1, 6)
    call row('Allreduce of 3, twice', 100000, 'allreduce', 2, 3)
    call row('Send of 48,000 bytes', 100000, 'send', 31, 48000)
  end if
  call MPI_Finalize(ierr)

contains

  subroutine row(name, steps, loop, how, size)
    character(*), intent(in) :: name, loop
    integer, intent(in) :: steps, how, size
    integer :: timed
    real(8) :: start
    timed = merge(10, 50, steps < 10000)
    call run(20, loop, how, size)
    start = MPI_Wtime()
    call run(timed, loop, how, size)
    if (rank == 0) print '(a, t29, f5.2)', name, (MPI_Wtime() - start)*steps/timed
  end subroutine

  subroutine run(steps, loop, how, size)
    character(*), intent(in) :: loop
    integer, intent(in) :: steps, how, size
    integer :: i
    do i = 1, steps*merge(how, 1, loop == 'bcast' .or. loop == 'allreduce')
      select case (loop)
      case ('bcast')
        call MPI_Bcast(data, size, MPI_REAL8, 0, MPI_COMM_WORLD, ierr)
      case ('allreduce')
        call MPI_Allreduce(MPI_IN_PLACE, data, size, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD, ierr)
      case ('send')
        if (rank == 0) call MPI_Send(data, size, MPI_BYTE, how, 0, MPI_COMM_WORLD, ierr)
        if (rank == how) call MPI_Recv(data, size, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr)
      case default
        if (rank < 2) call overlap(how, size)
      end select
    end do
    call MPI_Barrier(MPI_COMM_WORLD, ierr)
  end subroutine

  subroutine overlap(order, bytes)
    integer, intent(in) :: order, bytes
    integer :: request(1), i
    logical :: done
    real(8) :: seconds
    seconds = merge(1d-6, 70d-6, bytes < 100000)
    if (rank == 0) call MPI_Isend(data, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, request(1), ierr)
    if (rank == 1) call MPI_Irecv(data, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, request(1), ierr)
    if (order == compute_first) call fujizuka_compute(seconds)
    do i = 1, merge(10, 0, order == testing)
      call fujizuka_compute(seconds/10)
      call MPI_Testall(1, request, done, MPI_STATUSES_IGNORE, ierr)
    end do
    call MPI_Wait(request(1), MPI_STATUS_IGNORE, ierr)
    if (order == wait_first) call fujizuka_compute(seconds)
  end subroutine
end program
