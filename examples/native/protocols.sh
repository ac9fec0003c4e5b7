#!/bin/bash
#PJM -L node=2x2x2,elapse=30:00
#PJM --mpi max-proc-per-node=4

# Fugaku took 0.79, 0.66, 1.31, 0.61 and 1.56 s. With the two parameters, rows 1, 3 and 5 took 0.62, 0.53 and 1.17 s.
set -e
for language in c cpp fortran; do
  make -s -f "${0%/*}/Makefile" "timings-$language"
  mpiexec "./timings-$language" protocols
  mpiexec -mca coll_tbi_repeat_max 2 -mca btl_tofu_eager_limit 50000 "./timings-$language" protocols
done
cat "output.$PJM_JOBID"/0/*/stdout.*
