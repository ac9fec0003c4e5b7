/* Uneven work under several schedules, with messages from the main thread. Each thread's times go into the output. */
#include <math.h>
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 64, COLUMNS = 4096, STEPS = 4, MOST_THREADS = 48 };

int main(int argc, char **argv) {
  int provided, rank, size;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  double(*grid)[COLUMNS] = calloc(ROWS, sizeof *grid), halo[COLUMNS], busy[MOST_THREADS] = {0}, most = 0;
  for (int step = 0; step < STEPS; step++) {
#pragma omp parallel
    {
      double start = omp_get_wtime();
#pragma omp master
      MPI_Sendrecv(grid[0], COLUMNS, MPI_DOUBLE, (rank + 1) % size, 0, halo, COLUMNS, MPI_DOUBLE, (rank + size - 1) % size, 0,
                   MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma omp for schedule(dynamic) nowait
      for (int row = 1; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS * row / ROWS; column++) grid[row][column] += sqrt(column + rank);
      }
      busy[omp_get_thread_num()] += MPI_Wtime() - start;
#pragma omp barrier
#pragma omp for reduction(max : most)
      for (int column = 0; column < COLUMNS; column++) {
        grid[0][column] = halo[column] + grid[ROWS - 1][column];
        if (grid[0][column] > most) most = grid[0][column];
      }
    }
    MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  }
  for (int thread = 0; thread < omp_get_max_threads(); thread++) printf("%.3f us\n", 1e6 * busy[thread]);
  printf("%.3f at %.9f\n", most, MPI_Wtime());
  free(grid);
  return MPI_Finalize();
}
