/* alarm and the other timers, in virtual time. Timers of processor time are left to the host. */
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "counted_time.h"

/* This signal tells the relay thread that a timer is due which does not notify by a signal. */
#define RELAY_SIGNAL (SIGRTMAX - 3)

static const struct itimerspec AT_ONCE = {.it_value = {0, 1}};

static struct entry *find(enum timer_kind kind, long timer) {
  pid_t process = getpid();
  for (int i = 0; clock_table && i < clock_table->used; i++) {
    struct entry *entry = &clock_table->entries[i];
    if (entry->state == ARMED && entry->process == process && entry->kind == kind && entry->timer == timer) return entry;
  }
  return NULL;
}

/* A timer that is not set is due at -1. */
static struct entry *add(enum timer_kind kind, long timer, clockid_t clock, pid_t thread, int signal, long value) {
  struct entry *entry = take_entry();
  if (!entry) return NULL;
  entry->kind = kind;
  entry->timer = timer;
  entry->clock = clock;
  entry->thread = thread;
  entry->signal = signal;
  entry->value = value;
  entry->due_picos = -1;
  entry->state = ARMED;
  return entry;
}

static struct itimerspec setting_of(const struct entry *entry) {
  if (!entry || entry->due_picos < 0) return (struct itimerspec){0};
  long left = (entry->due_picos - present_picos()) / PICOS_PER_NANO;
  return (struct itimerspec){timespec_of(entry->interval_picos / PICOS_PER_NANO), timespec_of(left > 0 ? left : 1)};
}

static int set(struct entry *entry, bool absolute, const struct itimerspec *new, struct itimerspec *old) {
  if (!new || !is_valid_time(&new->it_value) || !is_valid_time(&new->it_interval)) return errno = EINVAL, -1;
  struct itimerspec wanted = *new;
  if (old) *old = setting_of(entry);
  long nanos = nanos_in(&wanted.it_value);
  entry->interval_picos = picos_of(nanos_in(&wanted.it_interval));
  entry->due_picos = nanos == 0 ? -1 : present_picos() + picos_of(without_skew(nanos - (absolute ? peek_clock(entry->clock) : 0)));
  return 0;
}

static struct itimerval in_micros(struct itimerspec setting) {
  return (struct itimerval){timeval_of(nanos_in(&setting.it_interval)),
                            timeval_of(nanos_in(&setting.it_value) + MICROSECOND - 1)};
}

static struct timespec in_nanos(struct timeval time) { return (struct timespec){time.tv_sec, time.tv_usec * MICROSECOND}; }

PUBLIC int setitimer(__itimer_which_t which, const struct itimerval *new, struct itimerval *old) {
  struct entry *entry = NULL;
  if (which == ITIMER_REAL && new && need_clock_table()) entry = find(ALARM, 0) ?: add(ALARM, 0, CLOCK_MONOTONIC, 0, SIGALRM, 0);
  if (!entry) return REAL(setitimer)(which, new, old);
  struct itimerspec before;
  if (set(entry, false, &(struct itimerspec){in_nanos(new->it_interval), in_nanos(new->it_value)}, &before)) return -1;
  if (old) *old = in_micros(before);
  if (entry->due_picos < 0) entry->state = FREE;
  return 0;
}

PUBLIC int getitimer(__itimer_which_t which, struct itimerval *setting) {
  if (which != ITIMER_REAL || !need_clock_table()) return REAL(getitimer)(which, setting);
  *setting = in_micros(setting_of(find(ALARM, 0)));
  return 0;
}

PUBLIC unsigned alarm(unsigned seconds) {
  struct itimerval old;
  if (setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {seconds, 0}}, &old)) return 0;
  return old.it_value.tv_sec + (old.it_value.tv_usec >= 500000 || (old.it_value.tv_sec == 0 && old.it_value.tv_usec > 0));
}

PUBLIC useconds_t ualarm(useconds_t micros, useconds_t interval) {
  struct itimerval old;
  if (setitimer(ITIMER_REAL, &(struct itimerval){{0, interval}, {0, micros}}, &old)) return -1;
  return old.it_value.tv_sec * 1000000 + old.it_value.tv_usec;
}

static pid_t relay_process, relay_thread;

/* The relay thread makes the host's timer expire when its entry is due. */
static void *relay(void *started) {
  sigset_t wanted;
  sigemptyset(&wanted);
  sigaddset(&wanted, RELAY_SIGNAL);
  relay_thread = syscall(SYS_gettid);
  sem_post(started);
  for (siginfo_t info;;) {
    if (sigwaitinfo(&wanted, &info) < 0) continue;
    struct entry *entry = &clock_table->entries[info.si_value.sival_int];
    int failed = entry->kind == FILE_TIMER
                     ? REAL(timerfd_settime)(entry->timer, TFD_TIMER_ABSTIME, &AT_ONCE, NULL)
                     : REAL_SINCE(timer_settime, "GLIBC_2.3.3")((timer_t)entry->timer, TIMER_ABSTIME, &AT_ONCE, NULL);
    if (failed) entry->state = FREE;
  }
  return NULL;
}

static void add_relayed(enum timer_kind kind, long timer, clockid_t clock) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  if (relay_process != getpid()) {
    sigset_t all, before;
    sem_t started;
    pthread_t thread;
    sigfillset(&all);
    sem_init(&started, 0, 0);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&thread, NULL, relay, &started) == 0 && sem_wait(&started) == 0) relay_process = getpid();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
  }
  pthread_mutex_unlock(&lock);
  struct entry *entry = relay_process == getpid() ? add(kind, timer, clock, relay_thread, RELAY_SIGNAL, 0) : NULL;
  if (entry) entry->value = entry - clock_table->entries;
}

PUBLIC int timer_create(clockid_t clock, struct sigevent *event, timer_t *timer) {
  int result = REAL_SINCE(timer_create, "GLIBC_2.3.3")(clock, event, timer);
  if (result != 0 || is_processor_clock(clock) || !need_clock_table()) return result;
  if (!event) {
    add(POSIX_TIMER, (long)*timer, clock, 0, SIGALRM, (long)*timer);
  } else if (event->sigev_notify == SIGEV_THREAD) {
    add_relayed(POSIX_TIMER, (long)*timer, clock);
  } else {
    add(POSIX_TIMER, (long)*timer, clock, event->sigev_notify == SIGEV_THREAD_ID ? event->_sigev_un._tid : 0,
        event->sigev_notify == SIGEV_NONE ? 0 : event->sigev_signo, (long)event->sigev_value.sival_ptr);
  }
  return 0;
}

/* Finds a timer after bringing a rank's table up to the present time. */
static struct entry *find_now(enum timer_kind kind, long timer) { return clock_table && need_clock_table() ? find(kind, timer) : NULL; }

PUBLIC int timer_settime(timer_t timer, int flags, const struct itimerspec *new, struct itimerspec *old) {
  struct entry *entry = find_now(POSIX_TIMER, (long)timer);
  return entry ? set(entry, flags & TIMER_ABSTIME, new, old) : REAL_SINCE(timer_settime, "GLIBC_2.3.3")(timer, flags, new, old);
}

PUBLIC int timer_gettime(timer_t timer, struct itimerspec *setting) {
  struct entry *entry = find_now(POSIX_TIMER, (long)timer);
  return entry ? (*setting = setting_of(entry), 0) : REAL_SINCE(timer_gettime, "GLIBC_2.3.3")(timer, setting);
}

PUBLIC int timer_delete(timer_t timer) {
  struct entry *entry = find(POSIX_TIMER, (long)timer);
  if (entry) entry->state = FREE;
  return REAL_SINCE(timer_delete, "GLIBC_2.3.3")(timer);
}

PUBLIC int timerfd_create(clockid_t clock, int flags) {
  int file = REAL(timerfd_create)(clock, flags);
  if (file < 0 || !need_clock_table()) return file;
  struct entry *closed = find(FILE_TIMER, file);
  if (closed) closed->state = FREE;
  add_relayed(FILE_TIMER, file, clock);
  return file;
}

PUBLIC int timerfd_settime(int file, int flags, const struct itimerspec *new, struct itimerspec *old) {
  struct entry *entry = find_now(FILE_TIMER, file);
  if (!entry) return REAL(timerfd_settime)(file, flags, new, old);
  return REAL(timerfd_settime)(file, 0, &(struct itimerspec){0}, NULL) ?: set(entry, flags & TFD_TIMER_ABSTIME, new, old);
}

PUBLIC int timerfd_gettime(int file, struct itimerspec *setting) {
  struct entry *entry = find_now(FILE_TIMER, file);
  return entry ? (*setting = setting_of(entry), 0) : REAL(timerfd_gettime)(file, setting);
}
