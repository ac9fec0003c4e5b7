#!/bin/bash
#PJM -L node=4x6x8:torus
#PJM -L elapse=10:00

# Its neighbours lie all over the torus. See it with --report, and mend it with "fujizuka tune".
mpiexec "${0%/*}/Halo.java" "${STEPS:-5}" "${BYTES:-1000000}" ${ORDERED:+ordered}
