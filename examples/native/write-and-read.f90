! write-and-read.c with Fortran's units.
program write_and_read
  use mpi
  implicit none
  integer(1), allocatable :: data(:)
  integer :: rounds, ierr

  call MPI_Init(ierr)
  allocate (data(argument(1, 1024)*2_8**20), source=0_1)
  rounds = argument(2, 100)
  call loop('data')
  call loop('/local/data')
  call MPI_Finalize(ierr)

contains

  integer function argument(place, otherwise)
    integer, intent(in) :: place, otherwise
    character(16) :: text
    argument = otherwise
    call get_command_argument(place, text)
    if (text /= '') read (text, *) argument
  end function

  subroutine loop(path)
    character(*), intent(in) :: path
    character(16) :: seconds
    integer :: unit, round
    real(8) :: start
    start = MPI_Wtime()
    do round = 1, rounds
      open (newunit=unit, file=path, access='stream', status='replace')
      write (unit) data
      close (unit)
      open (newunit=unit, file=path, access='stream', status='old', action='read')
      read (unit) data
      close (unit, status=merge('delete', 'keep  ', round == rounds))
    end do
    write (seconds, '(f16.2)') (MPI_Wtime() - start)/rounds
    print '(4a)', path, ': ', trim(adjustl(seconds)), ' s a round'
  end subroutine
end program
