! Fujitsu's extensions in Fortran, where six of them have no error argument.
subroutine without_interfaces(steps)
  integer :: steps
  steps = 7
  call FJMPI_Collection_clear()
  call FJMPI_Collection_start()
  call FJMPI_Progress_start()
  call FJMPI_Progress_stop()
  call FJMPI_Collection_stop()
  call FJMPI_Collection_print('first')
end subroutine

program sections
  use mpi_ext
  implicit none
  integer :: e, steps, rank, grid, request, code
  integer, volatile :: own, total
  logical :: reordered, kept
  call MPI_Init(e)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, e)
  call without_interfaces(steps)
  call FJMPI_Collection_start()
  call FJMPI_Progress_start()
  call MPI_Cart_create(MPI_COMM_WORLD, 2, [2, 3], [.true., .true.], .true., grid, e)
  call FJMPI_Topology_cart_reorder(grid, reordered, e)
  call MPI_Cart_create(MPI_COMM_WORLD, 2, [3, 2], [.true., .true.], .true., grid, e)
  call FJMPI_Topology_cart_reorder(grid, kept, e)
  call FJMPI_Topology_cart_reorder(MPI_COMM_WORLD, kept, code)
  call MPIX_Allreduce_init(own, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, request, e)
  own = rank
  call MPI_Start(request, e)
  call MPI_Wait(request, MPI_STATUS_IGNORE, e)
  call MPI_Request_free(request, e)
  call FJMPI_Progress_stop()
  call FJMPI_Collection_stop()
  call FJMPI_Collection_print('a name of more than thirty letters')
  call FJMPI_Collection_clear()
  if (rank == 0) print '(i0, 1x, i0, 3l2)', steps, total, reordered, kept, code == FJMPI_ERR_TOPOLOGY_INVALID_COMM
  call MPI_Finalize(e)
end program
