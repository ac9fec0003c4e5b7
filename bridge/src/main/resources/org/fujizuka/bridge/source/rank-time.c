/* A rank's time. Its clock is its actor's, and it has a table only once it has children, threads or timers. */
#include <poll.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "link.h"
#include "timetable.h"

bool has_own_clock(void) { return is_rank; }

bool sleeps_as_rank(void) { return is_rank && on_main_thread(); }

long read_rank_clock(bool aged) { return ask_clock(aged); }

/* Asking also brings the table's clock up to date. Another thread must not wait for the main one's call. */
struct timetable *need_timetable(void) {
  if (is_rank && (!timetable || on_main_thread())) {
    char path[sizeof timetable->path] = "";
    ask_timetable(path);
    if (!timetable) map_timetable(path);
  }
  return timetable;
}

long sleep_as_rank(long nanos, void *site) {
  long words[] = {nanos < NEVER ? nanos : NEVER};
  bool naps = nanos < MILLISECOND && !timetable;
  return forward(naps ? ASK_NAP : ASK_SLEEP, naps ? DEFERRED : 0, 1, words, site);
}

/* While a rank waits in a call, its handlers run here, so that they can make calls of their own. */
long deliver_signal(long signal, long value) {
  struct sigaction action;
  sigset_t blocked;
  sigaction(signal, NULL, &action);
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  siginfo_t info = {.si_signo = signal, .si_code = SI_TIMER};
  info.si_value.sival_ptr = (void *)value;
  if (sigismember(&blocked, signal)) return syscall(SYS_rt_sigqueueinfo, getpid(), signal, &info), false;
  syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), signal, &info);
  return action.sa_handler != SIG_IGN && action.sa_handler != SIG_DFL;
}

/* Time passes meanwhile, up to the job's own signal if no other comes. */
PUBLIC int sigsuspend(const sigset_t *mask) {
  return is_rank ? ppoll(NULL, 0, &(struct timespec){NEVER / SECOND, 0}, mask) : REAL(sigsuspend)(mask);
}

PUBLIC int pause(void) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  return sigsuspend(&mask);
}

/* Fujitsu's Fortran has this clock, in microseconds. */
PUBLIC void gettod_(double *micros) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  *micros = now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}
