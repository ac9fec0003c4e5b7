/* Prints the microseconds that a barrier of all threads takes. */
#include <omp.h>
#include <stdio.h>

enum { BARRIERS = 200 };

int main(void) {
#pragma omp parallel
  {
    double start = 0;
#pragma omp barrier
#pragma omp master
    start = omp_get_wtime();
    for (int i = 0; i < BARRIERS; i++) {
#pragma omp barrier
    }
#pragma omp master
    printf("%g\n", 1e6 * (omp_get_wtime() - start) / BARRIERS);
  }
  return 0;
}
