/* The C library's clocks, in virtual time. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <unistd.h>

#include "counted_time.h"

/*
 * A thread that reads the same instant more than FREE_READINGS times is taken to be busy-waiting, and is made to sleep
 * now and then.
 */
enum { DISTINCT_READINGS = 100, FREE_READINGS = 100000, READINGS_PER_SLEEP = 1000, SLEEP_GROWTH = 100 * MICROSECOND };

/* The same applies to a shell loop that starts a command, such as date, for each reading. */
enum { FREE_DATES = 100, DATE_NANOS = 2 * MILLISECOND };

static PER_THREAD long last_picos, readings, skew_nanos, spun_nanos;

/* Whether the program has one of these names, perhaps followed by a version. */
static bool is_named(const char *const *names) {
  const char *own = program_invocation_short_name;
  for (; *names; names++) {
    size_t length = strlen(*names);
    if (!strncmp(own, *names, length) && strspn(own + length, "0123456789.") == strlen(own + length)) return true;
  }
  return false;
}

/*
 * The host's kernel sets the times of files. These programs compare those with the present date, so they get the host's
 * date.
 */
static bool compares_file_dates(void) {
  static const char *const names[] = {"make", "gmake", "ninja", "tar", "gtar",  "cpio", "find",
                                      "ls",   "touch", "rsync", "git", "ccache", NULL};
  static int known;
  if (!known) known = is_named(names) ? 1 : -1;
  return known > 0;
}

bool is_realtime_clock(clockid_t clock) {
  return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI || clock == CLOCK_REALTIME_ALARM;
}

bool is_processor_clock(clockid_t clock) {
  return clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID || clock < 0;
}

static bool is_virtual(void) { return has_own_clock() || need_clock_table(); }

long peek_clock(clockid_t clock) {
  long day = is_realtime_clock(clock) ? FIRST_DAY : 0;
  if (has_own_clock()) return day + (is_counting ? counted_picos() : clock_table->now_picos) / PICOS_PER_NANO;
  if (day && compares_file_dates()) {
    struct timespec now;
    REAL(clock_gettime)(clock, &now);
    return nanos_in(&now);
  }
  if (is_processor_clock(clock)) return skew_nanos + spun_nanos + (is_counting ? counted_processor_picos() / PICOS_PER_NANO : 0);
  return day + skew_nanos + (is_counting ? counted_picos() : clock_table->now_picos) / PICOS_PER_NANO;
}

static void count_date(void) {
  static const char *const names[] = {"date", "perl", "python", "awk", "gawk", "mawk", NULL};
  static bool counted;
  if (counted) return;
  counted = true;
  if (!is_named(names)) return;
  const char *rank = getenv("PMIX_RANK");
  __auto_type dates = &clock_table->dates[rank ? 1 + (unsigned)atoi(rank) % (DATE_COUNTERS - 1) : 0];
  dates->count = dates->picos == clock_table->now_picos ? dates->count + 1 : 0;
  if (dates->count >= FREE_DATES) pass_time(DATE_NANOS, NULL);
  dates->picos = clock_table->now_picos;
}

/* A JVM reads the clock a varying number of times, so its readings must not advance the clock. */
bool is_jvm(void) { return is_named((const char *const[]){"java", "javac", NULL}); }

/*
 * Makes two readings differ, so that no program divides by zero. That skew is private to the thread, and does not
 * advance the job's time.
 */
static void count_reading(void) {
  count_date();
  readings = clock_table->now_picos == last_picos ? readings + 1 : 1;
  if (readings > 1 && readings <= FREE_READINGS && !is_jvm()) skew_nanos += readings <= DISTINCT_READINGS ? MICROSECOND : 1;
  if (readings > FREE_READINGS && readings % READINGS_PER_SLEEP == 0 && !is_jvm_thread()) {
    long nanos = (readings - FREE_READINGS) / READINGS_PER_SLEEP * SLEEP_GROWTH;
    spun_nanos += nanos - pass_time(nanos, NULL);
  }
  last_picos = clock_table->now_picos;
}

long without_skew(long nanos) {
  long short_by = (MILLISECOND - nanos % MILLISECOND) % MILLISECOND;
  return nanos > MILLISECOND && short_by <= skew_nanos && short_by <= 2 * DISTINCT_READINGS * MICROSECOND ? nanos + short_by : nanos;
}

static long read_clock(clockid_t clock) {
  /* A rank polls while it waits, so its processor time is the time since it started. */
  if (has_own_clock()) return read_rank_clock(is_processor_clock(clock)) + (is_realtime_clock(clock) ? FIRST_DAY : 0);
  int saved_errno = errno;
  if (is_counting) count_clock_reading();
  else if (!compares_file_dates()) count_reading();
  errno = saved_errno;
  return peek_clock(clock);
}

PUBLIC int clock_gettime(clockid_t clock, struct timespec *time) {
  if (!is_virtual()) return REAL(clock_gettime)(clock, time);
  *time = timespec_of(read_clock(clock));
  return 0;
}

PUBLIC int timespec_get(struct timespec *time, int base) {
  return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, time) == 0 ? base : 0;
}

PUBLIC int gettimeofday(struct timeval *time, void *zone) {
  int result = zone || !is_virtual() ? REAL(gettimeofday)(time, zone) : 0;
  /* The header declares the pointer non-null, but programs do pass null. */
  struct timeval *volatile given = time;
  if (given && is_virtual()) *time = timeval_of(read_clock(CLOCK_REALTIME));
  return result;
}

PUBLIC time_t time(time_t *copy) {
  if (!is_virtual()) return REAL(time)(copy);
  time_t now = read_clock(CLOCK_REALTIME) / SECOND;
  return copy ? *copy = now : now;
}

PUBLIC clock_t clock(void) {
  return is_virtual() ? read_clock(CLOCK_PROCESS_CPUTIME_ID) / (SECOND / CLOCKS_PER_SEC) : REAL(clock)();
}

PUBLIC clock_t times(struct tms *spent) {
  if (!is_virtual()) return REAL(times)(spent);
  long tick = SECOND / sysconf(_SC_CLK_TCK);
  clock_t ticks = read_clock(CLOCK_PROCESS_CPUTIME_ID) / tick;
  if (spent) *spent = (struct tms){.tms_utime = ticks};
  return has_own_clock() ? ticks : peek_clock(CLOCK_MONOTONIC) / tick;
}

static void set_times(struct rusage *usage, long user_nanos) {
  usage->ru_utime = timeval_of(user_nanos);
  usage->ru_stime = timeval_of(0);
}

PUBLIC int getrusage(__rusage_who_t who, struct rusage *usage) {
  int result = REAL(getrusage)(who, usage);
  if (result == 0 && is_virtual()) set_times(usage, who == RUSAGE_CHILDREN ? 0 : read_clock(CLOCK_PROCESS_CPUTIME_ID));
  return result;
}

PUBLIC pid_t wait4(pid_t child, int *status, int options, struct rusage *usage) {
  pass_counted_time();
  pid_t ended = AWAIT_CHILD(options, REAL(wait4)(child, status, options, usage));
  if (ended > 0 && usage && is_virtual()) set_times(usage, 0);
  return ended;
}

PUBLIC pid_t wait3(int *status, int options, struct rusage *usage) { return wait4(-1, status, options, usage); }
