#!/bin/bash
#PJM -L rscgrp=large,node=48x12x48,elapse=30:00
#PJM --llio localtmp-size=1Gi

# Its digest is the same with --local-workers 3 as without.
llio_transfer "${0%/*}/Everything.java"
mpiexec "${0%/*}/Everything.java"
