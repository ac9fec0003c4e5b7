#!/bin/bash
#PJM -L node=8,elapse=30:00
#PJM --mpi shape=3,max-proc-per-node=4

# Builds and runs the self-checking programs. Its output must be that of open-mpi.txt.
set -e
make -s -f "${0%/*}/Makefile"
for ranks in 1 2 5 12; do
  echo "$ranks ranks"
  for program in checks bindings spawn; do
    mpiexec -n "$ranks" -std-proc "printed/$program-$ranks" "./$program"
    cat "printed/$program-$ranks".*
  done
done
