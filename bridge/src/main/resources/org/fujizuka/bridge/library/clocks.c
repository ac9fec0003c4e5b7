/* The clocks and the sleeps, in virtual time, and all else that would differ from run to run. */
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "link.h"

#define SECOND 1000000000L
#define MILLISECOND 1000000L
#define LONGEST_SECONDS 8000000L

/* Every job starts on the day that Fugaku went into service, so that a seed from the date repeats. */
#define FIRST_DAY (1615248000L * SECOND)

static long read_clock(clockid_t clock) {
  bool dated = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
  /* A rank polls while it waits, so its processor time is its age. */
  bool aged = clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID || clock < 0;
  return ask_clock(aged) + (dated ? FIRST_DAY : 0);
}

static struct timeval micros_of(long nanos) { return (struct timeval){nanos / SECOND, nanos % SECOND / 1000}; }

static long nanos_of(long seconds, long nanos) {
  return (seconds < 4 * SECOND ? seconds : 4 * SECOND) * SECOND + nanos;
}

/* A rank has one clock, which is its main thread's. Another thread only gives way. */
static int pass(long nanos) {
  if (nanos <= 0) return 0;
  if (!on_main_thread()) return REAL(nanosleep)(&(struct timespec){0, nanos < MILLISECOND ? nanos : MILLISECOND}, NULL);
  return nanos < MILLISECOND ? ask_nap(nanos) : ask_sleep(nanos / SECOND < LONGEST_SECONDS ? nanos : LONGEST_SECONDS * SECOND);
}

static bool is_valid(const struct timespec *time) {
  return time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < SECOND;
}

PUBLIC int clock_gettime(clockid_t clock, struct timespec *time) {
  if (!is_rank) return REAL(clock_gettime)(clock, time);
  long nanos = read_clock(clock);
  *time = (struct timespec){nanos / SECOND, nanos % SECOND};
  return 0;
}

PUBLIC int timespec_get(struct timespec *time, int base) {
  return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, time) == 0 ? base : 0;
}

PUBLIC int gettimeofday(struct timeval *time, void *zone) {
  int result = REAL(gettimeofday)(time, zone);
  if (is_rank) *time = micros_of(read_clock(CLOCK_REALTIME));
  return result;
}

PUBLIC time_t time(time_t *copy) {
  if (!is_rank) return REAL(time)(copy);
  time_t now = read_clock(CLOCK_REALTIME) / SECOND;
  return copy ? *copy = now : now;
}

PUBLIC clock_t clock(void) {
  return is_rank ? read_clock(CLOCK_PROCESS_CPUTIME_ID) / (SECOND / CLOCKS_PER_SEC) : REAL(clock)();
}

PUBLIC clock_t times(struct tms *spent) {
  if (!is_rank) return REAL(times)(spent);
  clock_t ticks = read_clock(CLOCK_PROCESS_CPUTIME_ID) / (SECOND / sysconf(_SC_CLK_TCK));
  if (spent) *spent = (struct tms){.tms_utime = ticks};
  return ticks;
}

PUBLIC int getrusage(__rusage_who_t who, struct rusage *usage) {
  int result = REAL(getrusage)(who, usage);
  if (is_rank && result == 0) {
    usage->ru_utime = micros_of(who == RUSAGE_CHILDREN ? 0 : read_clock(CLOCK_PROCESS_CPUTIME_ID));
    usage->ru_stime = micros_of(0);
  }
  return result;
}

PUBLIC int nanosleep(const struct timespec *time, struct timespec *left) {
  return is_rank && is_valid(time) ? pass(nanos_of(time->tv_sec, time->tv_nsec)) : REAL(nanosleep)(time, left);
}

PUBLIC int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left) {
  if (!is_rank || !is_valid(time)) return REAL(clock_nanosleep)(clock, flags, time, left);
  pass(nanos_of(time->tv_sec, time->tv_nsec) - (flags & TIMER_ABSTIME ? read_clock(clock) : 0));
  return 0;
}

PUBLIC int usleep(useconds_t micros) { return is_rank ? pass(micros * 1000L) : REAL(usleep)(micros); }

PUBLIC unsigned sleep(unsigned seconds) {
  if (!is_rank) return REAL(sleep)(seconds);
  pass(nanos_of(seconds, 0));
  return 0;
}

PUBLIC int select(int count, fd_set *in, fd_set *out, fd_set *urgent, struct timeval *time) {
  if (!is_rank || !time || (count > 0 && (in || out || urgent))) return REAL(select)(count, in, out, urgent, time);
  pass(nanos_of(time->tv_sec, time->tv_usec * 1000));
  *time = micros_of(0);
  return 0;
}

PUBLIC int poll(struct pollfd *files, nfds_t count, int millis) {
  return is_rank && count == 0 && millis >= 0 ? pass(millis * MILLISECOND) : REAL(poll)(files, count, millis);
}

PUBLIC int gethostname(char *name, size_t room) {
  if (!is_rank) return REAL(gethostname)(name, room);
  char node[MPI_MAX_PROCESSOR_NAME];
  ask_host_name(node);
  if ((size_t)snprintf(name, room, "%s", node) < room) return 0;
  errno = ENAMETOOLONG;
  return -1;
}

PUBLIC int uname(struct utsname *system) {
  return REAL(uname)(system) ?: is_rank ? gethostname(system->nodename, sizeof system->nodename) : 0;
}

/* Fortran's random_number takes its seed from here. Each rank has a sequence of its own. */
PUBLIC ssize_t getrandom(void *buffer, size_t bytes, unsigned flags) {
  if (!is_rank) return REAL(getrandom)(buffer, bytes, flags);
  static _Atomic unsigned long drawn;
  char node[MPI_MAX_PROCESSOR_NAME];
  unsigned long rank = ask_host_name(node);
  for (size_t i = 0; i < bytes; i++) {
    unsigned long mixed = ((rank << 40) + ++drawn) * 0x9E3779B97F4A7C15UL;
    ((unsigned char *)buffer)[i] = (mixed ^ mixed >> 31) * 0xBF58476D1CE4E5B9UL >> 56;
  }
  return bytes;
}

PUBLIC int getentropy(void *buffer, size_t bytes) { return getrandom(buffer, bytes, 0) < 0 ? -1 : 0; }

/* Fujitsu's Fortran has this clock, in microseconds. */
PUBLIC void gettod_(double *micros) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  *micros = now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}
