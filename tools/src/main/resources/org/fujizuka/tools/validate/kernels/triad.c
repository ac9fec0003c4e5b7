/* Prints the GB/s of a triad on arrays that are far larger than the four L2 caches. As in STREAM, an element counts 24 bytes. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { ELEMENTS = 8 << 20 };

__attribute__((noinline)) void triad(double *restrict a, const double *restrict b, const double *restrict c, double scale) {
#pragma omp parallel for
  for (int i = 0; i < ELEMENTS; i++) a[i] = b[i] + scale * c[i];
}

int main(void) {
  double *a = malloc(ELEMENTS * sizeof *a), *b = malloc(ELEMENTS * sizeof *b), *c = malloc(ELEMENTS * sizeof *c);
  if (!a || !b || !c) return 1;
#pragma omp parallel for
  for (int i = 0; i < ELEMENTS; i++) {
    a[i] = 0;
    b[i] = i;
    c[i] = 2;
  }
  triad(a, b, c, 2);
  double start = omp_get_wtime();
  triad(a, b, c, 3);
  printf("%g\n", 24e-9 * ELEMENTS / (omp_get_wtime() - start));
  return a[1] != 7;
}
