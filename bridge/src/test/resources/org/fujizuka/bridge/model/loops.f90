! The same loop over each kind of Fortran array, and short inner loops with and without a directive.
module kernels
contains
  subroutine assumed_shape(a)
    real(8) :: a(:)
    a = 2 * a
  end subroutine

  subroutine with_gaps(a)
    real(8) :: a(:)
    a = 2 * a
  end subroutine

  subroutine through_pointer(a)
    real(8), pointer :: a(:)
    a = 2 * a
  end subroutine

  subroutine short_sums(n, a, w, b)
    real(8) :: a(n, 8), w(8), b(n)
    do i = 1, n
      do k = 1, 8
        b(i) = b(i) + a(i, k) * w(k)
      end do
    end do
  end subroutine

  subroutine unrolled_sums(n, a, w, b)
    real(8) :: a(n, 8), w(8), b(n)
    do i = 1, n
!OCL FULLUNROLL_PRE_SIMD
      do k = 1, 8
        b(i) = b(i) + a(i, k) * w(k)
      end do
    end do
  end subroutine

  subroutine stencil(n, a, b)
    real(8) :: a(n, n), b(n, n)
    do j = 2, n - 1
      do i = 2, n - 1
        b(i, j) = exp(a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1))
      end do
    end do
  end subroutine

  subroutine sweep(n, a)
    real(8) :: a(n, n)
    do j = 2, n
      do i = 2, n
        a(i, j) = (a(i - 1, j) + a(i, j - 1)) / 2
      end do
    end do
  end subroutine
end module

program loops
  use kernels
  real(8), target :: a(4096) = 0, w(8) = 1, b(512) = 0
  real(8), pointer :: p(:)
  real(8), allocatable :: u(:, :), v(:, :)
  allocate (u(482, 482), v(482, 482), source=0d0)
  p => a(1:1024)
  do iteration = 1, 100
    call assumed_shape(a(1:1024))
    call with_gaps(a(1:2048:2))
    call through_pointer(p)
    call short_sums(512, a, w, b)
    call unrolled_sums(512, a, w, b)
  end do
  call stencil(482, u, v)
  call sweep(482, v)
  print *, b(1), v(9, 9)
end program
