/* Prints what each clock makes of each way of passing time. With an argument, it computes instead. */
#include <mpi-ext.h>
#include <omp.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static volatile double sink;
static int global;

static void work(void) {
  for (int i = 0; i < 5000000; i++) sink += i;
}

static void compute(void) {
  double times[3] = {MPI_Wtime()};
  work();
  times[1] = MPI_Wtime();
  work();
  fujizuka_compute(2);
  times[2] = MPI_Wtime();
  printf("%.6f %.3f\n", times[1] - times[0], times[2] - times[1]);
}

static void extensions(int rank) {
  int x, y, z, dimensions, coords[3], found, ranks[4], got = -1;
  MPI_Request pair[2];
  FJMPI_Topology_get_dimension(&dimensions);
  FJMPI_Topology_get_shape(&x, &y, &z);
  FJMPI_Topology_get_coords(MPI_COMM_WORLD, 3, FJMPI_LOGICAL, 3, coords);
  FJMPI_Topology_get_ranks(MPI_COMM_WORLD, FJMPI_LOGICAL, coords, 4, &found, ranks);
  FJMPI_Collection_clear();
  FJMPI_Collection_start();
  FJMPI_Progress_start();
  FJMPI_Prequest_recv_init(&got, 1, MPI_INT, rank ^ 2, 0, MPI_COMM_WORLD, &pair[0]);
  FJMPI_Prequest_send_init(&rank, 1, MPI_INT, rank ^ 2, 0, MPI_COMM_WORLD, &pair[1]);
  FJMPI_Prequest_start(&pair[0]);
  FJMPI_Prequest_startall(1, &pair[1]);
  MPI_Waitall(2, pair, MPI_STATUSES_IGNORE);
  FJMPI_Progress_stop();
  FJMPI_Collection_stop();
  FJMPI_Collection_print("ours");
  printf("%dD %dx%dx%d, rank 3 at %d,%d with %d, got %d, cold %d\n", dimensions, x, y, z, coords[0], coords[1], ranks[0],
         got, fujizuka_cold_sends() > 0);
}

int main(int argc, char **argv) {
  int rank, threads = 0;
  struct timeval day[2];
  struct timespec steady[2];
  struct rusage usage;
  MPI_Init(&argc, &argv);
  if (argc > 1) return compute(), MPI_Finalize();
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  global += rank + 1;
#pragma omp parallel reduction(+ : threads)
  threads++;
  double start = MPI_Wtime(), shared = omp_get_wtime();
  time_t date = time(NULL);
  gettimeofday(&day[0], NULL);
  clock_gettime(CLOCK_MONOTONIC, &steady[0]);
  sleep(100);
  usleep(500000);
  nanosleep(&(struct timespec){0, 500000000}, NULL);
  fujizuka_compute(2);
  fujizuka_compute_work(844.8e9 * 7, 0);
  gettimeofday(&day[1], NULL);
  clock_gettime(CLOCK_MONOTONIC, &steady[1]);
  getrusage(RUSAGE_SELF, &usage);
  printf("%.3f %.3f %ld %ld %ld %ld %ld, %d threads, global %d, %.10s\n", MPI_Wtime() - start, omp_get_wtime() - shared,
         time(NULL) - date, day[1].tv_sec - day[0].tv_sec, steady[1].tv_sec - steady[0].tv_sec, clock() / CLOCKS_PER_SEC,
         usage.ru_utime.tv_sec, threads, global, asctime(gmtime(&date)));
  extensions(rank);
  return MPI_Finalize();
}
