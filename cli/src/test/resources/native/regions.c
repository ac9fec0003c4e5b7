/* Rank 1 has twice the kernel's work of the others. With an argument, the marks do not balance. */
#include <fj_tool/fapp.h>
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

enum { N = 1 << 20, STEPS = 4 };
static double a[N], b[N];

__attribute__((noinline)) static void kernel(void) {
#pragma omp parallel for
  for (int i = 0; i < N; i++) a[i] = a[i] + 3 * b[i];
}

__attribute__((noinline)) static double chain(double x, int count) {
  for (int i = 0; i < count; i++) x = 1 / (x + 2);
  return x;
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < N; i++) b[i] = i;
  double x = chain(argc, N), start = MPI_Wtime();
  for (int step = 0; step < STEPS; step++) {
    fapp_start("solver", 1, 0);
    x = chain(x, N);
    fapp_start("</script><b>kernel", 2, 0);
    for (int pass = 0; pass < (rank == 1 ? 2 : 1); pass++) kernel();
    fapp_stop("</script><b>kernel", 2, 0);
    usleep(10000);
    MPI_Barrier(MPI_COMM_WORLD);
    fapp_stop("solver", 1, 0);
  }
  printf("%.9f %g\n", MPI_Wtime() - start, x + a[argc]);
#pragma omp parallel
  {
    fapp_start("team", 0, 0);
    if (chain(x, 1000) < 0) puts("never");
    fapp_stop("team", 0, 0);
  }
  if (argc > 1) {
    fapp_stop("never started", 0, 0);
    fapp_start("never stopped", 0, 0);
  }
  MPI_Finalize();
}
