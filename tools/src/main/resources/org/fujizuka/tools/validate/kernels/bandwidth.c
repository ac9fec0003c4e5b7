/*
 * bandwidth l2|hbm2 load|copy|daxpy|triad: prints the GB/s at which all threads sweep their parts of one allocation.
 * The read that precedes a write is not counted.
 */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL(name) __attribute__((noinline)) double name(long n, double *restrict a, const double *restrict others)

KERNEL(load) {
  double sum = 0;
  for (long i = 0; i < n; i++) sum += a[i];
  return sum;
}

KERNEL(copy) {
  for (long i = 0; i < n; i++) a[i] = others[i];
  return a[0];
}

KERNEL(daxpy) {
  for (long i = 0; i < n; i++) a[i] += 3 * others[i];
  return a[0];
}

KERNEL(triad) {
  for (long i = 0; i < n; i++) a[i] = others[i] + others[n + i] * others[2 * n + i];
  return a[0];
}

static const struct kernel {
  const char *name;
  double (*sweep)(long, double *, const double *);
  int arrays, accesses;
} kernels[] = {{"load", load, 1, 1}, {"copy", copy, 2, 2}, {"daxpy", daxpy, 2, 3}, {"triad", triad, 4, 4}};

/* In doubles: what one thread keeps in L2, and what all threads together sweep in memory. */
enum { IN_L2 = 40 << 10, IN_MEMORY = 12 << 20 };

static double seconds_a_sweep(const struct kernel *kernel, long n, int sweeps, double *all) {
  double start = 0, end = 0;
#pragma omp parallel
  {
    double *mine = all + omp_get_thread_num() * n * kernel->arrays;
    for (long i = 0; i < n * kernel->arrays; i++) mine[i] = 1;
    volatile double result = kernel->sweep(n, mine, mine + n);
#pragma omp barrier
#pragma omp master
    start = omp_get_wtime();
    for (int sweep = 0; sweep < sweeps; sweep++) result += kernel->sweep(n, mine, mine + n);
#pragma omp barrier
#pragma omp master
    end = omp_get_wtime();
  }
  return (end - start) / sweeps;
}

int main(int count, char **words) {
  for (size_t k = 0; count == 3 && k < sizeof kernels / sizeof *kernels; k++) {
    const struct kernel *kernel = &kernels[k];
    if (strcmp(kernel->name, words[2]) != 0) continue;
    int threads = omp_get_max_threads(), in_l2 = strcmp(words[1], "l2") == 0;
    long n = (in_l2 ? IN_L2 : IN_MEMORY / threads) / kernel->arrays / 32 * 32;
    double *all = aligned_alloc(256, threads * n * kernel->arrays * sizeof *all);
    if (!all) return 1;
    printf("%g\n", 8e-9 * kernel->accesses * n * threads / seconds_a_sweep(kernel, n, in_l2 ? 100 : 1, all));
    return 0;
  }
  return 2;
}
