#!/bin/bash
#PJM -L node=4,elapse=10:00
#PJM --mpi max-proc-per-node=4

# A rank for each of a node's four core memory groups, and a thread for each of a group's cores.
set -e
export OMP_NUM_THREADS=12
mpifcc -Kfast,openmp -o heat "${0%/*}/heat.c"
mpiexec ./heat "${STEPS:-100}"
