! The compiler wrapper compiles this once for each version of gfortran.
module mpi
  implicit none
  include 'mpif.h'
  interface
@MPI_
@fujizuka_
  end interface

  ! The library has these, so that a program needs no object file of the module.
  interface MPI_Sizeof
@sizes
  end interface
end module

module mpi_ext
  use mpi
  implicit none
  include 'mpif-ext.h'
  interface
@FJMPI_
@MPIX_
  end interface
end module
