! Fujitsu's extensions of MPI.
@FJMPI_
