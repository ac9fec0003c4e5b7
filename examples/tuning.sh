#!/bin/bash
#PJM -L node=2x2x2,elapse=10:00
#PJM --mpi max-proc-per-node=4
# Six floats just miss the barrier gates, and the library says so. With its advice they fit.
# Each launch's statistics go to the standard error of its rank 0.
export OMPI_MCA_mpi_print_stats=1
mpiexec builtin:imb Allreduce 12 24
mpiexec -mca coll_tbi_repeat_max 2 builtin:imb Allreduce 12 24
