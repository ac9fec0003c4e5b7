#!/bin/bash
#PJM -L node=2,elapse=30:00

# The same program finishes with a small message and hangs with a large one.
mpiexec "$(dirname "$0")/SendFirst.java" 1000
mpiexec "$(dirname "$0")/SendFirst.java" 100000
