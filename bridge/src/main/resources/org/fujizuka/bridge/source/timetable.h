/*
 * The job's time for processes of the host. They enter what they wait for in a table in shared memory. When all are at
 * rest, the emulator moves the table's clock to the first entry, and sends a signal. Timetable.java is its side.
 */
#ifndef FUJIZUKA_TIMETABLE_H
#define FUJIZUKA_TIMETABLE_H

#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <time.h>

#include "interpose.h"

#define SECOND 1000000000L
#define MILLISECOND 1000000L
#define MICROSECOND 1000L
#define PICOS_PER_NANO 1000L

/* Every job starts on the day that Fugaku went into service, so that a seed from the date repeats. */
#define FIRST_DAY (1615248000L * SECOND)

/* Later than any elapse limit. */
#define NEVER (4000000L * SECOND)

#define CLOCK_VARIABLE "FUJIZUKA_CLOCK"
#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))

/* It ends a wait. Few programs use it, and one that gets it too late ignores it. */
#define WAKE_SIGNAL SIGURG

enum state { FREE, TAKEN, WAITING, WOKEN, ARMED, ON_HOST };
enum timer_kind { NO_TIMER, ALARM, POSIX_TIMER, FILE_TIMER };
enum { MOST_ENTRIES = 1 << 15, DATE_COUNTERS = 4099 };

struct entry {
  atomic_int state;
  int process, thread, signal;
  long due_picos, interval_picos, value;
  /* The emulator does not read these. */
  long timer;
  enum timer_kind kind;
  clockid_t clock;
  long unused;
};

struct timetable {
  _Atomic long now_picos;
  atomic_int used, forks;
  int emulator, leader_has_exited;
  char path[40], library[1024], stand_ins[3008];
  /* For each rank, when its commands last asked for the date, and how often they did then. */
  struct {
    long picos, count;
  } dates[DATE_COUNTERS];
  struct entry entries[MOST_ENTRIES];
};

/* Null unless it has been mapped. */
extern struct timetable *timetable;

void map_timetable(const char *path);

/* Null if the table is full. The caller sets its state last. */
struct entry *take_entry(void);

/* Until leave_host, the clock does not move, since this thread waits for something outside the job. */
struct entry *enter_host(void);
void leave_host(struct entry *entry);

/* In a JVM, the threads that serve the JVM itself. Their waits are no part of the job. */
bool serves_runtime(void);
bool is_jvm(void);

/* What a program has taken off a time limit because its readings of the clock differ is put back. */
long without_lead(long nanos);

/* A clock's nanoseconds, with no reading counted. */
long peek_clock(clockid_t clock);
bool is_dated(clockid_t clock);
bool is_processor_clock(clockid_t clock);

/* Sleeps in the job's time, and returns what a signal's handler has left of it. The site is the program's call. */
long pass_time(long nanos, void *site);

/* Each library has its own of these five. The table is null for a process that goes by the host's clock. */
struct timetable *need_timetable(void);
bool has_own_clock(void);
bool sleeps_as_rank(void);
long read_rank_clock(bool aged);
long sleep_as_rank(long nanos, void *site);

static inline long nanos_of(long seconds, long nanos) {
  return (seconds < 4 * SECOND ? seconds : 4 * SECOND) * SECOND + nanos;
}

static inline long nanos_in(const struct timespec *time) { return nanos_of(time->tv_sec, time->tv_nsec); }

static inline struct timespec timespec_of(long nanos) { return (struct timespec){nanos / SECOND, nanos % SECOND}; }

static inline struct timeval timeval_of(long nanos) {
  return (struct timeval){nanos / SECOND, nanos % SECOND / MICROSECOND};
}

static inline bool is_valid_time(const struct timespec *time) {
  return time && time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < SECOND;
}

static inline long picos_of(long nanos) { return (nanos < 0 ? 0 : nanos < NEVER ? nanos : NEVER) * PICOS_PER_NANO; }

/* For a function of which the C library also keeps an older form, which plain dlsym may find. */
#define REAL_SINCE(name, version)                          \
  ({                                                       \
    static void *known;                                    \
    if (!known) known = dlvsym(RTLD_NEXT, #name, version); \
    (__typeof__(&name))next_function(&known, #name);       \
  })

#endif
