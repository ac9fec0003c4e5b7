/* Fujitsu's extensions of MPI. */
#ifndef FUJIZUKA_MPI_EXT_H
#define FUJIZUKA_MPI_EXT_H

#include "mpi.h"

#ifdef __cplusplus
extern "C" {
#endif

@FJMPI_
@MPIX_

#ifdef __cplusplus
}
#endif
#endif
