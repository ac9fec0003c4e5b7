/* MPI's predefined callback functions. */
#include <string.h>

#include "rank.h"

#pragma GCC visibility push(default)

/* The common blocks of mpif.h. MPI_IN_PLACE is the first mark. */
int fujizuka_marks_[17] __attribute__((aligned(16)));
char fujizuka_texts_[2] __attribute__((aligned(16)));

#define ATTRIBUTE_CALLBACKS(KIND, Handle)                                                           \
  int MPI_##KIND##_NULL_COPY_FN(Handle old, int key, void *state, void *in, void *out, int *flag) { \
    return *flag = 0;                                                                               \
  }                                                                                                 \
  int MPI_##KIND##_DUP_FN(Handle old, int key, void *state, void *in, void *out, int *flag) {       \
    *(void **)out = in;                                                                             \
    *flag = 1;                                                                                      \
    return MPI_SUCCESS;                                                                             \
  }                                                                                                 \
  int MPI_##KIND##_NULL_DELETE_FN(Handle old, int key, void *value, void *state) { return MPI_SUCCESS; }

ATTRIBUTE_CALLBACKS(COMM, MPI_Comm)
ATTRIBUTE_CALLBACKS(TYPE, MPI_Datatype)
ATTRIBUTE_CALLBACKS(WIN, MPI_Win)

#define FORTRAN_CALLBACKS(prefix, Value)                                                                     \
  void prefix##_null_copy_fn_(int *old, int *key, void *state, Value *in, Value *out, int *flag, int *error) { \
    *flag = *error = 0;                                                                                      \
  }                                                                                                          \
  void prefix##_dup_fn_(int *old, int *key, void *state, Value *in, Value *out, int *flag, int *error) {     \
    *out = *in;                                                                                              \
    *flag = 1;                                                                                               \
    *error = MPI_SUCCESS;                                                                                    \
  }                                                                                                          \
  void prefix##_null_delete_fn_(int *old, int *key, Value *value, void *state, int *error) { *error = MPI_SUCCESS; }

FORTRAN_CALLBACKS(mpi, int)
FORTRAN_CALLBACKS(mpi_comm, MPI_Aint)
FORTRAN_CALLBACKS(mpi_type, MPI_Aint)
FORTRAN_CALLBACKS(mpi_win, MPI_Aint)

void mpi_conversion_fn_null_(void) {}

#pragma GCC visibility pop

long fortran_address(const void *argument) {
  size_t mark = (uintptr_t)argument - (uintptr_t)fujizuka_marks_;
  size_t text = (uintptr_t)argument - (uintptr_t)fujizuka_texts_;
  if (mark == 0) return (long)MPI_IN_PLACE;
  return mark < sizeof fujizuka_marks_ || text < sizeof fujizuka_texts_ ? 0 : (long)argument;
}
