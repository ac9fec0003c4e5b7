#!/bin/bash
#PJM -L node=2x3x2:torus,elapse=30:00

# Fugaku took 0.47, 0.58, 0.48, 1.27, 1.35 and 1.28 s.
set -e
for language in c cpp fortran; do
  make -s -f "${0%/*}/Makefile" "timings-$language"
  mpiexec "./timings-$language" overlap
done
cat "output.$PJM_JOBID"/0/*/stdout.*
