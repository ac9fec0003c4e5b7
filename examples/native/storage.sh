#!/bin/bash
#PJM -L node=1,elapse=30:00
#PJM --llio localtmp-size=10Gi,perf

# With 1 GiB, a round took Fugaku 7.44 s in the working directory, and 1.73 s in /local.
set -e
for language in c cpp fortran; do
  make -s -f "${0%/*}/Makefile" "write-and-read-$language"
  llio_transfer "write-and-read-$language"
  mpiexec "./write-and-read-$language" "${MIB:-1024}" "${ROUNDS:-2}"
done
cat "output.$PJM_JOBID"/0/*/stdout.*
