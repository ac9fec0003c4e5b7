/* Heat spreads over a square plate from one hot point. Each rank has a strip of rows, which its threads share. */
#include <fj_tool/fapp.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 4096, WIDTH = SIDE + 2 };
typedef double row[WIDTH];

/* Rows 0 and rows + 1 are halos: copies of the neighbours' outer rows. */
static void exchange(row *plate, int rows, int above, int below) {
  MPI_Request requests[4];
  MPI_Irecv(plate[0], WIDTH, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(plate[rows + 1], WIDTH, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Isend(plate[1], WIDTH, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Isend(plate[rows], WIDTH, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[3]);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

static void diffuse(row *restrict next, row *restrict plate, int rows) {
#pragma omp parallel for
  for (int y = 1; y <= rows; y++)
    for (int x = 1; x <= SIDE; x++) next[y][x] = (plate[y - 1][x] + plate[y + 1][x] + plate[y][x - 1] + plate[y][x + 1]) / 4;
}

static double hottest(row *plate, int rows) {
  double most = 0;
#pragma omp parallel for reduction(max : most)
  for (int y = 1; y <= rows; y++)
    for (int x = 1; x <= SIDE; x++) most = plate[y][x] > most ? plate[y][x] : most;
  MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return most;
}

int main(int argc, char **argv) {
  int rank, ranks, provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int steps = argc > 1 ? atoi(argv[1]) : 100;
  int first = SIDE * rank / ranks, rows = SIDE * (rank + 1) / ranks - first;
  row *plate = calloc(rows + 2, sizeof(row)), *next = calloc(rows + 2, sizeof(row));
  if (!plate || !next || steps < 1 || rows < 1) MPI_Abort(MPI_COMM_WORLD, 1);
  if (first <= SIDE / 2 && SIDE / 2 < first + rows) plate[SIDE / 2 - first + 1][SIDE / 2] = 1000;

  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  for (int step = 0; step < steps; step++) {
    exchange(plate, rows, rank > 0 ? rank - 1 : MPI_PROC_NULL, rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL);
    fapp_start("stencil", 1, 0);
    diffuse(next, plate, rows);
    fapp_stop("stencil", 1, 0);
    row *old = plate;
    plate = next;
    next = old;
  }
  double seconds = MPI_Wtime() - start, degrees = hottest(plate, rows);
  if (rank == 0) printf("%.3f degrees at most after %d steps of %.0f us\n", degrees, steps, 1e6 * seconds / steps);
  free(plate);
  free(next);
  MPI_Finalize();
  return 0;
}
