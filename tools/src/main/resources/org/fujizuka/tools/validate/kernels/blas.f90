! blas ROUTINE N: prints the GFLOP/s of a routine on matrices of order N, or the GB/s of daxpy on vectors of length N.
program blas
  use omp_lib
  implicit none
  character(12) :: routine, word
  integer :: n

  call get_command_argument(1, routine)
  call get_command_argument(2, word)
  read (word, *) n
  select case (routine)
  case ('daxpy')
    print '(es12.5)', 24d-9 * n / vector_seconds()
  case ('dgemm')
    print '(es12.5)', 2d-9 * real(n, 8)**3 / matrix_seconds()
  case ('dsyrk', 'dtrsm')
    print '(es12.5)', 1d-9 * real(n, 8)**3 / matrix_seconds()
  case default
    error stop 'no such routine'
  end select

contains
  real(8) function vector_seconds()
    real(8), allocatable :: x(:), y(:)
    real(8) :: start
    allocate (x(n), y(n), source=1d0)
    call daxpy(n, 2d0, x, 1, y, 1)
    start = omp_get_wtime()
    call daxpy(n, 2d0, x, 1, y, 1)
    vector_seconds = omp_get_wtime() - start
  end function

  real(8) function matrix_seconds()
    real(8), allocatable :: a(:, :), b(:, :), c(:, :)
    real(8) :: start
    allocate (a(n, n), b(n, n), c(n, n), source=1d0)
    start = omp_get_wtime()
    select case (routine)
    case ('dgemm')
      call dgemm('N', 'N', n, n, n, 1d0, a, n, b, n, 1d0, c, n)
    case ('dsyrk')
      call dsyrk('L', 'N', n, n, 1d0, a, n, 1d0, c, n)
    case ('dtrsm')
      call dtrsm('L', 'L', 'N', 'N', n, n, 1d0, a, n, b, n)
    end select
    matrix_seconds = omp_get_wtime() - start
  end function
end program
