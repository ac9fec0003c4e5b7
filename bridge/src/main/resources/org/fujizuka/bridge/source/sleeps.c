/* The sleeps, in virtual time. */
#include "sleeps.h"

#include <errno.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

#include "counted_time.h"

enum { SLICES_PER_DOUBLING = 4 };

/* The main thread sleeps in slices, between which the other threads catch up with it. So their calls are not much too late. */
static long sleep_in_slices(long nanos, void *site) {
  for (long done = 0, slice; done < nanos; done += slice) {
    slice = done / SLICES_PER_DOUBLING > MILLISECOND ? done / SLICES_PER_DOUBLING : MILLISECOND;
    if (slice > nanos - done) slice = nanos - done;
    before_call();
    long left = sleep_by_job(slice, site);
    after_call();
    if (left) return nanos - done - slice + left;
  }
  return 0;
}

long pass_time(long nanos, void *site) {
  if (nanos <= 0 || sleep_among_threads(picos_of(nanos))) return 0;
  return has_other_threads() && syscall(SYS_gettid) == getpid() ? sleep_in_slices(nanos, site) : sleep_by_job(nanos, site);
}

int sleep_for(long nanos, struct timespec *left, void *site) {
  long rest = pass_time(nanos, site);
  if (rest == 0) return 0;
  if (left) *left = timespec_of(rest);
  errno = EINTR;
  return -1;
}

PUBLIC int nanosleep(const struct timespec *time, struct timespec *left) {
  return is_virtual() && is_valid_time(time) ? sleep_for(nanos_in(time), left, SITE) : REAL(nanosleep)(time, left);
}

PUBLIC int thrd_sleep(const struct timespec *time, struct timespec *left) { return nanosleep(time, left); }

PUBLIC int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left) {
  if (!is_virtual() || !is_valid_time(time)) return REAL(clock_nanosleep)(clock, flags, time, left);
  long from = 0;
  if (flags & TIMER_ABSTIME) {
    from = has_own_clock() ? read_rank_clock(is_processor_clock(clock)) + (is_realtime_clock(clock) ? FIRST_DAY : 0) : peek_clock(clock);
  }
  return sleep_for(nanos_in(time) - from, flags & TIMER_ABSTIME ? NULL : left, SITE) ? EINTR : 0;
}

PUBLIC int usleep(useconds_t micros) { return is_virtual() ? sleep_for(micros * MICROSECOND, NULL, SITE) : REAL(usleep)(micros); }

PUBLIC unsigned sleep(unsigned seconds) {
  return is_virtual() ? pass_time(nanos_of(seconds, 0), SITE) / SECOND : REAL(sleep)(seconds);
}
