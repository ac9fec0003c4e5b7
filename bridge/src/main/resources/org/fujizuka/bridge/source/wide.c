/* Arithmetic on the numbers that are wider than any of Java's. */
#include "rank.h"

#define EACH(Type, expression)               \
  for (long i = 0; i < count; i++) {         \
    Type a = ((const Type *)left)[i];        \
    Type b = ((Type *)right)[i];             \
    ((Type *)right)[i] = (expression);       \
  }

#define ARITHMETIC (op == (long)MPI_SUM ? a + b : a * b)
#define ANY (op == (long)MPI_MAX ? (a > b ? a : b) : op == (long)MPI_MIN ? (a < b ? a : b) : ARITHMETIC)

struct located {
  long double value;
  int index;
};

void combine_wide(const void *left, void *right, long count, long datatype, long op) {
  if (datatype == (long)MPI_LONG_DOUBLE) {
    EACH(long double, ANY)
  } else if (datatype == (long)MPI_REAL16) {
    EACH(_Float128, ANY)
  } else if (datatype == (long)MPI_COMPLEX32) {
    EACH(_Complex _Float128, ARITHMETIC)
  } else if (datatype == (long)MPI_LONG_DOUBLE_INT) {
    EACH(struct located, (a.value == b.value ? a.index < b.index : (a.value > b.value) == (op == (long)MPI_MAXLOC)) ? a : b)
  } else {
    EACH(_Complex long double, ARITHMETIC)
  }
}
