! Reads its standard input and a site's file, keeps a record in /local, and with an argument fills that.
program units
  use mpi
  implicit none
  integer :: rank, number, site, back, status, ierr
  integer(1), allocatable :: plenty(:)
  real :: chance
  character(32) :: name
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  read (*, *) number
  open (10, file='/vol0004/group/input', status='old', action='read')
  read (10, *) site
  open (11, file='/local/records', access='direct', recl=4)
  write (11, rec=3) number + site + rank
  open (12, status='scratch')
  read (11, rec=3) back
  write (12, *) back
  rewind (12)
  read (12, *) back
  write (name, '(a, i0)') 'result.', rank
  open (13, file=name)
  write (13, '(i0)') back
  print '(a, i0)', 'back ', back
  call random_number(chance)
  if (rank < 2) write (0, *) chance
  if (command_argument_count() > 0) then
    allocate (plenty(3*2**20), source=1_1)
    open (14, file='/local/plenty', access='stream')
    write (14) plenty
  end if
  close (11, status='delete', iostat=status)
  call MPI_Finalize(ierr)
end program
