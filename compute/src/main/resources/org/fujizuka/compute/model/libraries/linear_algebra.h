/* The tables of BLAS and LAPACK. A row has a routine's four precisions, a letter for each argument, and its work. */
#ifndef FUJIZUKA_LINEAR_ALGEBRA_H
#define FUJIZUKA_LINEAR_ALGEBRA_H

#include "library_calls.h"
#include "loops/processor.h"

/* A routine's work on real numbers. a, b and c are the elements of its arrays, and "rows" those of a recurrence. */
struct demand {
  enum speed speed;
  double flops, size, a, b, c, moves, rows;
};

/*
 * The letters, of which a row may leave out the last:
 *   m n k  sizes. Two of one letter are added
 *   t      an option that sets "flag" unless it is N, as TRANS and JOBZ do
 *   s      SIDE, which sets "flag" if it is L
 *   a b c  arrays that are read; A B C are also written, and Z is a c that is only written
 *   i      the increment of the array before it
 *   w      LWORK, which is -1 if the call only asks for a size
 *   x      a scalar, which CBLAS takes by value unless it is complex; r is one that is always real
 *   o      the layout, which only CBLAS has
 *   e      an argument that only the real routines have
 *   -      any other argument
 */
void serve_linear_algebra(struct library_call *call);

/* The harmonic mean, since the shortest side limits a product's speed. */
static inline double mean_side(double m, double n, double k) { return m * n * k > 0 ? 3 / (1 / m + 1 / n + 1 / k) : 0; }

#define FORMULA(id, ...)                                                           \
  USED static struct demand id##_demand(double m, double n, double k, bool flag) { \
    return (struct demand){__VA_ARGS__};                                           \
  }

/* "names" lists the single, double, complex and double complex routines, with a blank for one that does not exist. */
#define NAMES(id, names, prefix, suffix, is_fortran, returns, letters)                   \
  __asm__(".set .Lprecision, 0\n.irp each, " names                                       \
          "\n.ifnb \\each\n"                                                             \
          "routine " prefix "\\each\\()" suffix ", FUJIZUKA, serve_linear_algebra, " #id \
          "_demand, .Lprecision, " #is_fortran ", " #returns ", \"" letters              \
          "\"\n.endif\n.set .Lprecision, .Lprecision + 1\n.endr");

#endif
