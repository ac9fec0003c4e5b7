program regions
  implicit none
  character(16) :: name = 'padded'
  real(8) :: x
  integer :: i
  x = command_argument_count()
  call fapp_start(name, 3, 0)
  call start_collection('old')
  do i = 1, 1000000
    x = 1 / (x + 2)
  end do
  call stop_collection('old')
  call fapp_stop('padded', 3, 0)
  print *, x
end program
