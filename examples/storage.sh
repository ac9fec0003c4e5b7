#!/bin/bash
#PJM -L node=1,elapse=30:00
#PJM --llio localtmp-size=10Gi,perf

# The same loop in the working directory, and in the node's temporary area.
program=${0%/*}/WriteAndRead.java
llio_transfer "$program"
mpiexec "$program" data 100
mpiexec "$program" /local/data 100
cat "output.$PJM_JOBID"/0/*/stdout.*
rm data "$PJM_LOCALTMP/data"
