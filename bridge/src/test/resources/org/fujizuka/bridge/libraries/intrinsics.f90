! Prints the seconds that Fortran's library routines take, and fails if one gives a wrong result.
program intrinsics
  implicit none
  include 'fftw3.f'
  integer, parameter :: n = 100
  real(8) :: a(n, n), b(n, n), c(n, n)
  complex(8) :: signal(4096), spectrum(4096)
  character(len=3000) :: line
  integer(8) :: plan, start

  call system_clock(start)
  call random_number(a)
  call show('random')
  b = 1
  call system_clock(start)
  c = matmul(a, b)
  call show('matmul')
  if (abs(c(3, 5) - sum(a(3, :))) > 1d-9) error stop 'matmul'
  call system_clock(start)
  b = cshift(a, 1, 2)
  call show('cshift')
  if (b(2, 1) /= a(2, 2)) error stop 'cshift'
  call system_clock(start)
  write (line, '(100f12.6)') a(:, 1)
  call show('formatted')

  call dfftw_plan_guru_dft(plan, 2, [64, 64], [1, 64], [1, 64], 0, [1], [1], [1], signal, spectrum, FFTW_FORWARD, FFTW_MEASURE)
  signal = 1
  call system_clock(start)
  call dfftw_execute_dft(plan, signal, spectrum)
  call show('transform')
  if (spectrum(1) /= 4096) error stop 'transform'
  call dfftw_destroy_plan(plan)

contains

  subroutine show(name)
    character(*), intent(in) :: name
    integer(8) :: now
    call system_clock(now)
    print '(a, 1x, es16.9)', name, (now - start) * 1d-9
  end subroutine
end program
