/* Rank 0 awaits an answer to a message that its second thread sends, and rank 1 gives that answer. */
#include <mpi.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static const char *way;
static atomic_long polls;

/* It is too long to travel with an answer, so it lands while the first thread is still in its call. */
enum { SIGNAL_INTS = 8000 };
static volatile int signal_data[SIGNAL_INTS];

static void *second(void *unused) {
  int value = 41;
  while (!strcmp(way, "polling") && polls < 5000) continue;
  static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
  static pthread_mutex_t own = PTHREAD_MUTEX_INITIALIZER;
  while (!strcmp(way, "hanging") && !pthread_mutex_lock(&own)) pthread_cond_wait(&never, &own);
  pthread_mutex_lock(&turn);
  while (!strcmp(way, "overlapping") && !signal_data[0]) continue;
  MPI_Send(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
  pthread_mutex_unlock(&turn);
  return unused;
}

int main(int argc, char **argv) {
  int provided, rank, value, found = 0;
  pthread_t thread;
  way = argv[1];
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 1) {
    signal_data[0] = 1;
    if (!strcmp(way, "overlapping")) MPI_Send((int *)signal_data, SIGNAL_INTS, MPI_INT, 0, 1, MPI_COMM_WORLD);
    MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    value++;
    MPI_Send(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    return MPI_Finalize();
  }
  double start = MPI_Wtime(), polled = 0;
  pthread_create(&thread, NULL, second, NULL);
  if (!strcmp(way, "overlapping")) {
    MPI_Request both[2];
    MPI_Irecv((int *)signal_data, SIGNAL_INTS, MPI_INT, 1, 1, MPI_COMM_WORLD, &both[0]);
    MPI_Irecv(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &both[1]);
    MPI_Waitall(2, both, MPI_STATUSES_IGNORE);
  }
  for (; !found; polls++) {
    pthread_mutex_lock(&turn);
    MPI_Iprobe(1, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    if (polls == 4999) polled = MPI_Wtime() - start;
    pthread_mutex_unlock(&turn);
  }
  MPI_Recv(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  pthread_join(thread, NULL);
  printf("%d at level %d, 5000 polls in %.1f ms\n", value, provided, 1e3 * polled);
  return MPI_Finalize();
}
