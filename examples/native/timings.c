/* The loops that RIST's Fugaku seminar timed: "timings protocols" on 32 ranks, "timings overlap" on 12. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { WARM_UP = 20, TIMED = 50 };

static int rank;
static double data[1000000];

static void bcast(int calls, int doubles) {
  for (int i = 0; i < calls; i++) MPI_Bcast(data, doubles, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}

static void allreduce(int calls, int doubles) {
  for (int i = 0; i < calls; i++) MPI_Allreduce(MPI_IN_PLACE, data, doubles, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void send(int to, int bytes) {
  if (rank == 0) MPI_Send(data, bytes, MPI_BYTE, to, 0, MPI_COMM_WORLD);
  if (rank == to) MPI_Recv(data, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

enum { ALONE, WAIT_FIRST, COMPUTE_FIRST, TESTING };

static void overlap(int order, int bytes) {
  double seconds = bytes < 100000 ? 1e-6 : 70e-6;
  MPI_Request request;
  int done;
  if (rank > 1) return;
  if (rank == 0) MPI_Isend(data, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request);
  if (rank == 1) MPI_Irecv(data, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
  if (order == COMPUTE_FIRST) fujizuka_compute(seconds);
  for (int i = 0; order == TESTING && i < 10; i++) {
    fujizuka_compute(seconds / 10);
    MPI_Testall(1, &request, &done, MPI_STATUSES_IGNORE);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (order == WAIT_FIRST) fujizuka_compute(seconds);
}

/* Prints the seconds of so many steps, from a shorter loop. */
static void row(const char *name, int steps, void (*step)(int, int), int how, int size) {
  int timed = steps < 10000 ? TIMED / 5 : TIMED;
  for (int i = 0; i < WARM_UP; i++) step(how, size);
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  for (int i = 0; i < timed; i++) step(how, size);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) printf("%-28s%5.2f\n", name, (MPI_Wtime() - start) * steps / timed);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (argc > 1 && strcmp(argv[1], "overlap") == 0) {
    row("12,800 alone", 100000, overlap, ALONE, 12800);
    row("12,800 Wait first", 100000, overlap, WAIT_FIRST, 12800);
    row("12,800 computation first", 100000, overlap, COMPUTE_FIRST, 12800);
    row("8,000,000 alone", 1000, overlap, ALONE, 8000000);
    row("8,000,000 computation first", 1000, overlap, COMPUTE_FIRST, 8000000);
    row("8,000,000 with Testall", 1000, overlap, TESTING, 8000000);
  } else {
    row("Bcast of 12", 100000, bcast, 1, 12);
    row("Bcast of 6, twice", 100000, bcast, 2, 6);
    row("Allreduce of 6", 100000, allreduce, 1, 6);
    row("Allreduce of 3, twice", 100000, allreduce, 2, 3);
    row("Send of 48,000 bytes", 100000, send, 31, 48000);
  }
  return MPI_Finalize();
}
