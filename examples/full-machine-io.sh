#!/bin/bash
#PJM -L rscgrp=large
#PJM -L node=48x69x48
#PJM -L elapse=10:00
#PJM --llio localtmp-size=2Gi

# Every node of Fugaku writes 1 GiB to its own share of an SSD.
mpiexec builtin:ior -a POSIX -b 1g -t 16m -F -w -o /local/checkpoint
