#!/bin/bash
#PJM -L node=2x3x2:torus
#PJM -L elapse=1:00
#PJM --mpi max-proc-per-node=4

echo "job $PJM_JOBID has $PJM_MPI_PROC ranks on $PJM_NODE nodes"
mpiexec "$(dirname "$0")/Ring.java"
