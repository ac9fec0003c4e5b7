! Exchanges the faces of a 4 x 3 x 4 grid of blocks, whose ranks count along X first.
program halo
  use mpi
  implicit none
  integer, parameter :: grid(3) = [4, 3, 4], face = 100000, steps = 5
  real(8), allocatable :: outgoing(:), incoming(:, :)
  integer :: rank, step, side, error, peers(6), requests(12)
  real(8) :: start

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  allocate (outgoing(face), incoming(face, 6))
  outgoing = rank
  do side = 1, 6
    peers(side) = neighbour((side + 1)/2, 2*mod(side, 2) - 1)
  end do

  start = MPI_Wtime()
  do step = 1, steps
    do side = 1, 6
      call MPI_Irecv(incoming(1, side), face, MPI_REAL8, peers(side), ieor(side - 1, 1), &
                     MPI_COMM_WORLD, requests(side), error)
      call MPI_Isend(outgoing, face, MPI_REAL8, peers(side), side - 1, &
                     MPI_COMM_WORLD, requests(6 + side), error)
    end do
    call MPI_Waitall(12, requests, MPI_STATUSES_IGNORE, error)
  end do
  if (any(nint(incoming(face, :)) /= peers)) call MPI_Abort(MPI_COMM_WORLD, 1, error)
  if (rank == 0) print '(a, f8.1, a)', 'a step takes', (MPI_Wtime() - start)/steps*1d6, ' us'
  call MPI_Finalize(error)

contains

  integer function neighbour(axis, direction)
    integer, intent(in) :: axis, direction
    integer :: stride, here

    stride = product(grid(:axis - 1))
    here = mod(rank/stride, grid(axis))
    neighbour = rank + (modulo(here + direction, grid(axis)) - here)*stride
  end function
end program
