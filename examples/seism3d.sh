#!/bin/bash
# Seism3D, original and tuned. Run it with --machine k to compare with the paper.
#PJM -L node=4x4,elapse=30:00
mpiexec builtin:seism3d
mpiexec builtin:seism3d --tuned
