/* Completes many requests in each way that MPI has. Receives are posted against the order of their sends. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
  int rank, count = atoi(argv[1]);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Request *requests = malloc(count * sizeof *requests);
  int *values = malloc(count * sizeof *values), *places = malloc(count * sizeof *places);
  for (char **way = argv + 2; *way; way++) {
    for (int i = 0; rank == 1 && i < count; i++) MPI_Send(&i, 1, MPI_INT, 0, i, MPI_COMM_WORLD);
    if (!strcmp(*way, "late")) MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) continue;
    for (int i = 0; i < count; i++)
      MPI_Irecv(&values[i], 1, MPI_INT, i % 2 ? 1 : MPI_ANY_SOURCE, count - 1 - i, MPI_COMM_WORLD, &requests[i]);
    long sum = 0;
    for (int left = count, done = 0; left > 0; left -= done) {
      MPI_Status status;
      done = 1;
      if (!strcmp(*way, "Testany")) {
        MPI_Testany(count, requests, places, &done, &status);
      } else if (!strcmp(*way, "Waitsome")) {
        MPI_Waitsome(count, requests, &done, places, MPI_STATUSES_IGNORE);
      } else if (!strcmp(*way, "Testsome")) {
        MPI_Testsome(count, requests, &done, places, MPI_STATUSES_IGNORE);
      } else if (!strcmp(*way, "Testall")) {
        MPI_Testall(count, requests, &done, MPI_STATUSES_IGNORE);
        for (int i = 0; done && i < count; i++) places[i] = i;
        done *= count;
      } else if (!strcmp(*way, "shrinking")) {
        MPI_Waitany(left, requests, places, &status);
        requests[*places] = requests[left - 1];
        *places = count - 1 - status.MPI_TAG;
      } else {
        MPI_Waitany(count, requests, places, &status);
      }
      for (int i = 0; i < done; i++) sum += values[places[i]] == count - 1 - places[i] ? places[i] + 1 : 0;
    }
    printf("%s %ld\n", *way, sum);
  }
  return MPI_Finalize();
}
