! What Fortran's bindings do differently from C's: handles, logicals, texts, indexes, marks and callbacks.
module checks
  use mpi
  implicit none
  integer :: rank, ranks, left, right, ierr, failed = 0, made = 0, heard = 0
contains
  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    made = made + 1
    if (holds) return
    failed = failed + 1
    write (0, *) 'rank', rank, what
  end subroutine

  subroutine concatenate(first, second, count, datatype)
    integer :: count, datatype, i
    integer(8) :: first(2, count), second(2, count)
    do i = 1, count
      if (datatype /= MPI_DATATYPE_NULL) second(:, i) = [first(1, i)*second(2, i) + second(1, i), first(2, i)*second(2, i)]
    end do
  end subroutine

  subroutine copy_sum(comm, key, state, old, new, flag, error)
    integer :: comm, key, error
    integer(MPI_ADDRESS_KIND) :: state, old, new
    logical :: flag
    new = old + state
    flag = comm /= MPI_COMM_NULL .and. key /= MPI_KEYVAL_INVALID
    error = MPI_SUCCESS
  end subroutine

  subroutine on_error(comm, code)
    integer :: comm, code
    if (comm /= MPI_COMM_NULL) call MPI_Error_class(code, heard, ierr)
  end subroutine

  subroutine messages
    integer :: requests(2), statuses(MPI_STATUS_SIZE, 2), status(MPI_STATUS_SIZE), which(2), got, count
    logical :: flag
    character(12) :: text
    call MPI_Irecv(got, 1, MPI_INTEGER, MPI_ANY_SOURCE, 7, MPI_COMM_WORLD, requests(2), ierr)
    requests(1) = MPI_REQUEST_NULL
    call MPI_Send(rank, 1, MPI_INTEGER, right, 7, MPI_COMM_WORLD, ierr)
    call MPI_Waitany(2, requests, count, status, ierr)
    call check(count == 2 .and. got == left .and. status(MPI_SOURCE) == left .and. status(MPI_TAG) == 7, 'Waitany')
    call MPI_Irecv(text, 12, MPI_CHARACTER, left, 8, MPI_COMM_WORLD, requests(1), ierr)
    call MPI_Ssend('a word', 6, MPI_CHARACTER, right, 8, MPI_COMM_WORLD, ierr)
    call MPI_Waitsome(2, requests, count, which, statuses, ierr)
    call MPI_Get_count(statuses(:, 1), MPI_CHARACTER, got, ierr)
    call check(count == 1 .and. which(1) == 1 .and. text(:got) == 'a word', 'Waitsome')
    call MPI_Isend(rank, 1, MPI_INTEGER, right, 9, MPI_COMM_WORLD, requests(1), ierr)
    call MPI_Recv(got, 1, MPI_INTEGER, left, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, ierror=ierr)
    call MPI_Testall(2, requests, flag, statuses, ierr)
    call check(flag .and. all(requests == MPI_REQUEST_NULL) .and. ierr == MPI_SUCCESS, 'Testall')
  end subroutine

  subroutine reductions
    real(8) :: pair(2)
    complex(8) :: turn
    logical :: flags(2)
    integer(8) :: digits(2)
    integer :: op, number, bytes
    pair = [mod(rank, 3), rank]
    call MPI_Allreduce(MPI_IN_PLACE, pair, 1, MPI_2DOUBLE_PRECISION, MPI_MAXLOC, MPI_COMM_WORLD, ierr)
    call MPI_Allreduce((0d0, 1d0), turn, 1, MPI_DOUBLE_COMPLEX, MPI_PROD, MPI_COMM_WORLD, ierr)
    call MPI_Allreduce([rank == 0, .true.], flags, 2, MPI_LOGICAL, MPI_LAND, MPI_COMM_WORLD, ierr)
    call MPI_Op_create(concatenate, .false., op, ierr)
    call MPI_Type_contiguous(2, MPI_INTEGER8, number, ierr)
    call MPI_Type_commit(number, ierr)
    call MPI_Reduce([integer(8) :: mod(rank + 1, 10), 10], digits, 1, number, op, 0, MPI_COMM_WORLD, ierr)
    call MPI_Sizeof(pair, bytes, ierr)
    if (rank == 0) print '(4i3, 2l2, i14, i3)', nint(pair), nint(turn%re), nint(turn%im), flags, digits(1), bytes
  end subroutine

  subroutine objects
    integer :: grid, copy, key, info, handler, length, dims(2), coords(2)
    integer(MPI_ADDRESS_KIND) :: value
    logical :: periods(2), flag
    character(MPI_MAX_OBJECT_NAME) :: name
    dims = 0
    call MPI_Dims_create(ranks, 2, dims, ierr)
    call MPI_Cart_create(MPI_COMM_WORLD, 2, dims, [.false., .true.], .false., grid, ierr)
    call MPI_Cart_get(grid, 2, dims, periods, coords, ierr)
    call check(periods(2) .and. .not. periods(1) .and. coords(1) == rank/dims(2), 'Cart_get')
    call MPI_Comm_create_keyval(copy_sum, MPI_COMM_NULL_DELETE_FN, key, 5_MPI_ADDRESS_KIND, ierr)
    call MPI_Comm_set_attr(grid, key, 2_MPI_ADDRESS_KIND**40, ierr)
    call MPI_Comm_dup(grid, copy, ierr)
    call MPI_Comm_get_attr(copy, key, value, flag, ierr)
    call check(flag .and. value == 2_8**40 + 5, 'a copied attribute')
    call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, value, flag, ierr)
    call check(flag .and. value >= 32767 .and. value <= huge(1), 'MPI_TAG_UB')
    call MPI_Comm_set_name(copy, 'the copy   ', ierr)
    call MPI_Comm_get_name(copy, name, length, ierr)
    call check(name == 'the copy' .and. length == 8, 'a name')
    call MPI_Info_create(info, ierr)
    call MPI_Info_set(info, ' key ', 'value', ierr)
    call MPI_Info_get(info, 'key', len(name), name, flag, ierr)
    call check(flag .and. name == 'value', 'a hint')
    call MPI_Comm_create_errhandler(on_error, handler, ierr)
    call MPI_Comm_set_errhandler(copy, handler, ierr)
    call MPI_Send(rank, 1, MPI_INTEGER, ranks, 0, copy, length)
    call check(length /= MPI_SUCCESS .and. heard == MPI_ERR_RANK, 'a handler')
    call MPI_Comm_free(copy, ierr)
    call check(copy == MPI_COMM_NULL, 'Comm_free')
  end subroutine

  subroutine memory_and_files
    use, intrinsic :: iso_c_binding
    type(c_ptr) :: base
    integer, pointer, volatile :: cells(:)
    integer, volatile :: far
    integer :: win, file, absolute, unit, numbers(ranks), i
    integer(MPI_ADDRESS_KIND) :: address(1)
    call MPI_Win_allocate(8_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, MPI_COMM_WORLD, base, win, ierr)
    call c_f_pointer(base, cells, [2])
    call MPI_Win_fence(0, win, ierr)
    call MPI_Put(rank, 1, MPI_INTEGER, right, 1_MPI_ADDRESS_KIND, 1, MPI_INTEGER, win, ierr)
    call MPI_Win_fence(0, win, ierr)
    call check(cells(2) == left, 'Put')
    call MPI_Win_free(win, ierr)
    far = rank + 3
    call MPI_Get_address(far, address(1), ierr)
    call MPI_Type_create_hindexed(1, [1], address, MPI_INTEGER, absolute, ierr)
    call MPI_Type_commit(absolute, ierr)
    call MPI_Bcast(MPI_BOTTOM, 1, absolute, 0, MPI_COMM_WORLD, ierr)
    call check(far == 3 .and. MPI_Aint_diff(MPI_Aint_add(address(1), 4_8), address(1)) == 4, 'MPI_BOTTOM')
    call MPI_File_open(MPI_COMM_WORLD, 'ranks  ', MPI_MODE_CREATE + MPI_MODE_WRONLY, MPI_INFO_NULL, file, ierr)
    call MPI_File_set_view(file, 4_MPI_OFFSET_KIND*rank, MPI_INTEGER, MPI_INTEGER, 'native', MPI_INFO_NULL, ierr)
    call MPI_File_write_all(file, rank, 1, MPI_INTEGER, MPI_STATUS_IGNORE, ierr)
    call MPI_File_close(file, ierr)
    call MPI_Barrier(MPI_COMM_WORLD, ierr)
    if (rank /= ranks - 1) return
    open (newunit=unit, file='ranks', access='stream', status='old')
    read (unit) numbers
    close (unit, status='delete')
    call check(all(numbers == [(i, i=0, ranks - 1)]), 'a file')
  end subroutine
end module

program bindings
  use checks
  implicit none
  integer :: totals(2)
  logical, external :: in_fixed_form
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierr)
  left = modulo(rank - 1, ranks)
  right = modulo(rank + 1, ranks)
  call messages
  call reductions
  call objects
  call memory_and_files
  call check(in_fixed_form(rank, ranks), 'mpif.h')
  call MPI_Allreduce([made, failed], totals, 2, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierr)
  if (rank == 0) print '(a, i0, a, i0, a)', 'fortran: ', totals(1), ' checks, ', totals(2), ' failed'
  call MPI_Finalize(ierr)
  if (totals(2) > 0) error stop
end program
