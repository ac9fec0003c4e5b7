#!/bin/bash
#PJM -L rscgrp=large
#PJM -L node=48x69x48
#PJM -L elapse=10:00
#PJM -s

# One allreduce of 8 bytes on every node of Fugaku.
mpiexec builtin:patterns allreduce 1 8
