#!/bin/bash
#PJM -L node=12,elapse=30:00
mpiexec builtin:acp broadcast 1024
mpiexec "${0%/*}/Tickets.java"
