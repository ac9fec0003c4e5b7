/* Times DGEMM, and with an argument also calls code that the wrappers did not build. */
#include <mpi.h>
#include <stdio.h>

enum { N = 400 };

void dgemm_(char *, char *, int *, int *, int *, double *, double *, int *, double *, int *, double *, double *, int *);
void spin(void);

static double a[N * N], c[N * N];

int main(int count, char **arguments) {
  int n = N;
  double one = 1;
  MPI_Init(&count, &arguments);
  for (int i = 0; i < N * N; i++) a[i] = 1;
  double start = MPI_Wtime();
  dgemm_("N", "N", &n, &n, &n, &one, a, &n, a, &n, &one, c, &n);
  printf("%.0f at %.0f GFLOP/s\n", c[0], 2e-9 * n * n * n / (MPI_Wtime() - start));
  if (count > 1) spin();
  MPI_Finalize();
}
