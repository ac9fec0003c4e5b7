! pointers plain|packed: prints the microseconds that the threads take for a triad in L2, through pointers that are
! declared contiguous (packed) or not (plain).
module triads
  implicit none
  integer, parameter :: elements = 196608
contains
  subroutine plain(a, b, c)
    real(8), pointer :: a(:), b(:), c(:)
    integer :: i
!$omp parallel do
!ocl norecurrence
    do i = 1, elements
      a(i) = b(i) + 3 * c(i)
    end do
  end subroutine

  subroutine packed(a, b, c)
    real(8), pointer, contiguous :: a(:), b(:), c(:)
    integer :: i
!$omp parallel do
!ocl norecurrence
    do i = 1, elements
      a(i) = b(i) + 3 * c(i)
    end do
  end subroutine
end module

program pointers
  use omp_lib
  use triads
  implicit none
  integer, parameter :: calls = 40
  real(8), pointer, contiguous :: a(:), b(:), c(:)
  real(8), pointer :: plain_a(:), plain_b(:), plain_c(:)
  character(8) :: kind
  real(8) :: start
  integer :: turn

  call get_command_argument(1, kind)
  allocate (a(elements), b(elements), c(elements), source=1d0)
  plain_a => a
  plain_b => b
  plain_c => c
  start = 0
  ! Call 0 brings the arrays into the cache.
  do turn = 0, calls
    if (turn == 1) start = omp_get_wtime()
    if (kind == 'packed') then
      call packed(a, b, c)
    else
      call plain(plain_a, plain_b, plain_c)
    end if
  end do
  print '(es12.5)', 1d6 * (omp_get_wtime() - start) / calls
end program
