/* A rank's timers, threads and children, and what it makes of the job's signal. The argument says which. */
#include <errno.h>
#include <mpi-ext.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static int rank;
static volatile sig_atomic_t caught;
static double last, caught_at;

static void note(int signal) {
  caught++;
  caught_at = MPI_Wtime();
}

static void took(const char *what, long result) {
  double now = MPI_Wtime();
  if (rank == 0) printf("%s %ld %.2f\n", what, result, now - last);
  last = now;
}

static void *nap(void *seconds) { return (void *)(long)sleep((long)seconds); }

static void notify(union sigval end) { caught = write(end.sival_int, "x", 1); }

static void children(void) {
  took("system", system("sleep 30"));
  FILE *child = popen("env -i /bin/sleep 2; date +%s", "r");
  long date = 0;
  if (fscanf(child, "%ld", &date) != 1 || pclose(child)) abort();
  took("popen", time(NULL) - date);
  if (fork() == 0) _exit(sleep(3));
  took("fork", wait(NULL) > 0);
  if (fork() == 0) _exit(sleep(4));
  fujizuka_compute(3);
  took("early", waitpid(-1, NULL, WNOHANG));
  fujizuka_compute(2);
  took("late", waitpid(-1, NULL, WNOHANG) > 0);
  pthread_t thread;
  pthread_create(&thread, NULL, nap, (void *)5);
  sleep(2);
  took("thread", pthread_join(thread, NULL));
}

static void timers(void) {
  signal(SIGALRM, note);
  alarm(2);
  took("sleep", sleep(10));
  alarm(3);
  took("pause", pause());
  setitimer(ITIMER_REAL, &(struct itimerval){{1, 0}, {1, 0}}, NULL);
  caught = 0;
  fujizuka_compute(4.5);
  alarm(0);
  took("interval", caught);
  double start = MPI_Wtime();
  alarm(2);
  if (rank == 1) fujizuka_compute(6);
  MPI_Barrier(MPI_COMM_WORLD);
  took("barrier", caught_at - start + 0.5);
  int ends[2], file = timerfd_create(CLOCK_MONOTONIC, 0);
  long count = 0;
  timerfd_settime(file, 0, &(struct itimerspec){.it_value = {7, 0}}, NULL);
  took("poll", poll(&(struct pollfd){file, POLLIN}, 1, 4000));
  took("timerfd", read(file, &count, sizeof count) > 0 ? count : -1);
  timer_t timer;
  if (pipe(ends)) abort();
  timer_create(CLOCK_REALTIME,
               &(struct sigevent){.sigev_notify = SIGEV_THREAD, .sigev_notify_function = notify, .sigev_value = {ends[1]}}, &timer);
  timer_settime(timer, 0, &(struct itimerspec){.it_value = {8, 0}}, NULL);
  took("timer", read(ends[0], &count, 1));
  pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  struct timespec until;
  clock_gettime(CLOCK_REALTIME, &until);
  until.tv_sec += 9;
  pthread_mutex_lock(&mutex);
  took("condition", pthread_cond_timedwait(&condition, &mutex, &until) == ETIMEDOUT);
}

static void save(int signal) {
  char name[16];
  sprintf(name, "saved.%d", rank);
  sleep(rank);
  FILE *file = fopen(name, "w");
  fprintf(file, "%d %.0f\n", signal, MPI_Wtime());
  fclose(file);
  exit(0);
}

static void wait_in_four_ways(void) {
  if (rank == 0) fujizuka_compute(1000);
  if (rank == 1) sleep(1000);
  if (rank == 2) caught = system("sleep 1000");
  MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  last = MPI_Wtime();
  if (!strcmp(argv[1], "time")) {
    children();
    timers();
  } else if (!strcmp(argv[1], "watchdog")) {
    alarm(5);
    MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else if (!strcmp(argv[1], "flag")) {
    signal(SIGXCPU, note);
    for (int stop = 0; !stop; MPI_Allreduce(MPI_IN_PLACE, &stop, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD)) {
      fujizuka_compute(rank == 0 ? 7 : 1);
      stop = caught;
    }
    took("stopped", caught_at + 0.5);
  } else {
    if (!strcmp(argv[1], "save")) signal(SIGXCPU, save), signal(SIGTERM, save);
    if (!strcmp(argv[1], "ignore")) signal(SIGXCPU, SIG_IGN);
    wait_in_four_ways();
  }
  return MPI_Finalize();
}
