/* Threads that call MPI, sleep and wait with a time limit. Rank 0 prints the milliseconds that each case takes. */
#include <errno.h>
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int rank;
static volatile int stops;
static __thread double kept;
static long steps_per_milli = 100000;

static __attribute__((noipa)) void work(long millis) {
  double value = kept;
  for (long i = 0; i < millis * steps_per_milli; i++) value = value * 0.5 + 1;
  kept = value;
}

/* The main thread waits 20 ms for the other rank, while three threads do all the 60 ms of work. */
static long overlap(void) {
  long by_main = 0;
  if (rank) work(20);
#pragma omp parallel num_threads(4)
  {
#pragma omp master
    MPI_Barrier(MPI_COMM_WORLD);
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 60 * !rank; i++) {
      work(1);
      if (!omp_get_thread_num()) by_main++;
    }
  }
  return by_main;
}

static long sleeps(void) {
#pragma omp parallel num_threads(4)
  {
    usleep(10000 * (4 - omp_get_thread_num()));
    work(5);
    if (!rank) printf("%d ", omp_get_thread_num());
#pragma omp single
    MPI_Barrier(MPI_COMM_WORLD);
  }
  return 0;
}

static void *tick(void *unused) {
  long ticks = 0;
  for (; !stops; ticks++) usleep(10000);
  return (void *)ticks;
}

static void *wait_in_vain(void *unused) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
  struct timespec until;
  clock_gettime(CLOCK_REALTIME, &until);
  until.tv_sec += 2;
  pthread_mutex_lock(&mutex);
  long has_timed_out = pthread_cond_timedwait(&never, &mutex, &until) == ETIMEDOUT;
  pthread_mutex_unlock(&mutex);
  return (void *)has_timed_out;
}

static long beside(void *(*body)(void *), const char *command) {
  pthread_t thread;
  void *result;
  stops = 0;
  pthread_create(&thread, NULL, body, NULL);
  if (command ? system(command) : usleep(95000)) abort();
  stops = 1;
  pthread_join(thread, &result);
  return (long)result;
}

static long monitor(void) { return beside(tick, NULL); }

static long child(void) { return beside(tick, "sleep 0.045"); }

static long time_limit(void) { return beside(wait_in_vain, NULL); }

/* One thread of rank 0 computes for ever, and one of rank 1 polls for ever. */
static void never_end(void) {
#pragma omp parallel num_threads(4)
  if (omp_get_thread_num() == 2) {
    if (!rank) work(1L << 40);
    while (!stops) continue;
  }
}

static void run(const char *name, long (*body)(void)) {
  double start = MPI_Wtime();
  long result = body();
  if (!rank) printf("%s %.0f ms, %ld\n", name, 1e3 * (MPI_Wtime() - start), result);
}

int main(int count, char **arguments) {
  int provided;
  MPI_Init_thread(&count, &arguments, MPI_THREAD_SERIALIZED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (count > 1) never_end();
  double start = MPI_Wtime();
  work(1);
  steps_per_milli /= 1e3 * (MPI_Wtime() - start);
  MPI_Barrier(MPI_COMM_WORLD);
  run("overlap", overlap);
  run("sleeps", sleeps);
  run("monitor", monitor);
  run("time limit", time_limit);
  run("child", child);
  return MPI_Finalize();
}
