/* Computes in the way that its argument names, and prints times in units of one call of work(). It needs no MPI. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef FUJIZUKA
#include <mpi.h>
#endif

static volatile double sink = 1, rang;
static double unit;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

static void work(int units) {
  double x = sink;
  for (long i = 0; i < units * 1000000L; i++) x = x * 0.5 + 1;
  sink = x;
}

static void endless(void) {
  for (volatile double residual = 1; residual > 0;) residual += 0;
}

static void *in_thread(void *units) {
  double start = now();
  work(3);
  *(double *)units = (now() - start) / unit;
  return NULL;
}

static void ring(int signal) { rang = now(); }

static void show_times(void) {
  double start = now(), own;
  clock_t used = clock();
  work(2);
  usleep(4e6 * unit);
  printf("work and sleep %.1f, processor %.1f\n", (now() - start) / unit, (clock() - used) / (unit * CLOCKS_PER_SEC));

  fflush(stdout);
  start = now();
  work(1);
  if (fork() == 0) work(5), _exit(0);
  work(2);
  wait(NULL);
  printf("beside a child %.1f\n", (now() - start) / unit);

  signal(SIGALRM, ring);
  start = now();
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 30000}}, NULL);
  while (!rang) work(1);
  printf("timer %s\n", rang - start >= 0.03 && rang - start < 0.03 + unit ? "on time" : "off");

  for (start = now(); now() - start < 2;) continue;
  printf("spun %.1f s\n", now() - start);

  pthread_t thread;
  start = now();
  pthread_create(&thread, NULL, in_thread, &own);
  work(1);
  pthread_join(thread, NULL);
  printf("thread %.1f, joined %.1f\n", own, (now() - start) / unit);
}

int main(int argc, char **argv) {
#ifdef FUJIZUKA
  MPI_Init(&argc, &argv);
#endif
  if (!strcmp(argv[1], "endless")) endless();
  double start = now();
  work(1);
  unit = now() - start;
  if (!strcmp(argv[1], "times")) show_times();
  if (!strcmp(argv[1], "unit")) printf("%.9f\n", unit);
#ifdef DECLARES
  start = now();
  work(10);
  fujizuka_compute(2);
  work(10);
  printf("declared %.6f s\n", now() - start);
#endif
#ifdef FUJIZUKA
  MPI_Finalize();
#endif
  /* No call follows this work. */
  if (!strcmp(argv[1], "ten")) work(9);
  return 0;
}
