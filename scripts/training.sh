#!/bin/bash
#PJM -L node=4x6x4:torus,elapse=10:00
#PJM --mpi max-proc-per-node=2
#PJM -s
# The launcher runs this once after a build, to record the JVM's start-up cache. The JVM compiles
# for the paths that it has seen here, and has to compile again when a job takes another.
mpiexec builtin:patterns halo 20 16384
mpiexec builtin:patterns halo 40 1024
mpiexec builtin:patterns alltoall 1 1024
mpiexec -n $((2 * PJM_NODE - 4)) builtin:patterns allreduce 50 8
[[ ! -x patterns ]] || { mpiexec -n 24 ./patterns halo 20 4096 && mpiexec -n 24 ./patterns allreduce 30 8; }
mpiexec -n 4 "${0%/*}/../examples/Ring.java"
