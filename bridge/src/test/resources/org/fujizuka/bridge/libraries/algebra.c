/* Prints the seconds that calls of BLAS and LAPACK take, and fails if one gives a wrong result. */
#include <cblas.h>
#include <complex.h>
#include <dirent.h>
#include <lapacke.h>

#include "timed.h"

void dgemm_(char *, char *, int *, int *, int *, double *, double *, int *, double *, int *, double *, double *, int *);
double complex zdotc_(int *, double complex *, int *, double complex *, int *);

/* With an alpha of 0 the host's library returns at once, so the matrices can be large. */
static void products(double *a, double *b, double *c) {
  int n = 2000;
  double zero = 0, one = 1, complex_zero[] = {0, 0}, complex_one[] = {1, 0};
  TIMED("dgemm-2000", dgemm_("N", "N", &n, &n, &n, &zero, a, &n, b, &n, &one, c, &n));
  TIMED("cblas-2000", cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, n, n, n, 0, a, n, b, n, 1, c, n));
  TIMED("sgemm-2000", cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 0, (void *)a, n, (void *)b, n, 1, (void *)c, n));
  TIMED("zgemm-2000", cblas_zgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, complex_zero, a, n, b, n, complex_one, c, n));
  TIMED("dsyrk-2000", cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, n, n, 0, a, n, 1, c, n));
  n = 7000;
  TIMED("dgemm-7000", dgemm_("N", "N", &n, &n, &n, &zero, a, &n, b, &n, &one, c, &n));
  n = 200;
  for (int i = 0; i < n * n; i++) a[i] = b[i] = 1;
  TIMED("dgemm-200", dgemm_("N", "N", &n, &n, &n, &one, a, &n, b, &n, &zero, c, &n));
  CHECK(c[7] == n);
  TIMED("dtrmm-left", cblas_dtrmm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasUnit, 200, 100, 2, a, n, c, n));
  CHECK(c[0] == 2 * n * n);
  TIMED("dtrmm-right", cblas_dtrmm(CblasColMajor, CblasRight, CblasUpper, CblasNoTrans, CblasUnit, 200, 100, 1, a, n, c, n));
}

static void vectors(double *a, double *b) {
  int two = 2, one = 1;
  double complex x[] = {1 + 2 * I, 3}, y[] = {I, 1};
  float singles[] = {3, -4};
  CHECK(zdotc_(&two, x, &one, y, &one) == 5 + I && cblas_snrm2(2, singles, 1) == 5 && cblas_isamax(2, singles, 1) == 1);
  TIMED("daxpy-empty", cblas_daxpy(0, 1, a, 1, b, 1));
  cblas_daxpy(100000, 0, a, 1, b, 1);
  TIMED("daxpy-l2", cblas_daxpy(100000, 0, a, 1, b, 1));
  TIMED("daxpy-strided", cblas_daxpy(50000, 0, a, 2, b, 2));
  cblas_daxpy(10000000, 0, a, 1, b, 1);
  TIMED("daxpy-memory", cblas_daxpy(10000000, 0, a, 1, b, 1));
}

static void fill(double *a, int n) {
  for (int i = 0; i < n * n; i++) a[i] = i % (n + 1) ? 1 : n + 1;
}

static void solvers(double *a, double *b) {
  enum { N = 200 };
  int pivots[N];
  double size, values[N];
  fill(a, N);
  for (int i = 0; i < N; i++) b[i] = 2 * N;
  TIMED("dgesv", CHECK(LAPACKE_dgesv_work(LAPACK_COL_MAJOR, N, 1, a, N, pivots, b, N) == 0));
  CHECK(b[3] > 0.999 && b[3] < 1.001);
  fill(a, N);
  TIMED("dsyev-query", LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'V', 'U', N, a, N, values, &size, -1));
  TIMED("dsyev", CHECK(LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'N', 'U', N, a, N, values, b, size) == 0));
  CHECK(values[N - 1] > 2 * N - 0.001 && values[N - 1] < 2 * N + 0.001);
  fill(a, N);
  TIMED("dlauum", LAPACKE_dlauum_work(LAPACK_COL_MAJOR, 'U', N, a, N));
}

static void multiply_in_team(double *a, double *c) {
#pragma omp parallel for schedule(dynamic) num_threads(4)
  for (int i = 0; i < 20; i++) cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 200, 200, 200, 1, a, 200, a, 200, 0, c + i * 40000, 200);
}

static int host_threads(void) {
  int entries = 0;
  for (DIR *tasks = opendir("/proc/self/task"); readdir(tasks);) entries++;
  return entries - 2;
}

int main(void) {
  double *a = large_array(7000 * 7000), *b = large_array(7000 * 7000), *c = large_array(7000 * 7000);
  products(a, b, c);
  vectors(a, b);
  solvers(a, b);
  CHECK(host_threads() == 1);
  TIMED("in-team", multiply_in_team(a, c));
}
