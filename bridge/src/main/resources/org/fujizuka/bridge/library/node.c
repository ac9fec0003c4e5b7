/* The library that is preloaded into every process of a job that is not a rank. It has no MPI symbols. */
#include "interpose.h"
