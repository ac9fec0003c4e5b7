/*
 * Virtual time for the host's processes. They enter their timed waits in a table in shared memory. When all are blocked,
 * the emulator advances the table's clock to the first entry and sends it a signal. ClockTable.java has the other side.
 */
#ifndef FUJIZUKA_CLOCK_TABLE_H
#define FUJIZUKA_CLOCK_TABLE_H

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

/* A time that is later than any elapse limit. */
#define NEVER (4000000L * SECOND)

#define CLOCK_VARIABLE "FUJIZUKA_CLOCK"
#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))

/* The signal that ends a wait. Few programs use it, and by default a late one is ignored. */
#define WAKE_SIGNAL SIGURG

/*
 * COMPUTING is a wait for work that has been counted, during which the process's other threads may go on. STOPS_CLOCK is
 * like ON_HOST, but holds however long other processes compute.
 */
enum state { FREE, TAKEN, WAITING, WOKEN, ARMED, ON_HOST, COMPUTING, STOPS_CLOCK };
enum timer_kind { NO_TIMER, ALARM, POSIX_TIMER, FILE_TIMER };
enum { MOST_ENTRIES = 1 << 15, DATE_COUNTERS = 4099, PLACE_BYTES = 96 };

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

struct clock_table {
  _Atomic long now_picos;
  atomic_int used, forks;
  int emulator, leader_has_exited;
  char path[40], library[1024], stand_ins[3008];
  /* For each rank, when its commands last asked for the date, and how often they did then. */
  struct {
    long picos, count;
  } dates[DATE_COUNTERS];
  struct entry entries[MOST_ENTRIES];
  /* The source line of each entry that is COMPUTING. Its value is its rank, or -1. */
  char places[MOST_ENTRIES][PLACE_BYTES];
};

/* The table is null until it has been mapped. */
extern struct clock_table *clock_table;

void map_clock_table(const char *path);

/* Returns a free entry, or null if the table is full. The caller must set the entry's state last. */
struct entry *take_entry(void);

/* Stops the clock until leave_host, because this thread waits for something outside the job. */
struct entry *enter_host(void);
void leave_host(struct entry *entry);

/* Whether this is one of a JVM's internal threads, whose waits are not part of the job. */
bool is_jvm_thread(void);
bool is_jvm(void);

/* Rounds a time limit back up to whole milliseconds if the program has shortened it only by this thread's clock skew. */
long without_skew(long nanos);

/* Returns a clock's nanoseconds without counting that as a reading. */
long peek_clock(clockid_t clock);
bool is_realtime_clock(clockid_t clock);
bool is_processor_clock(clockid_t clock);

/*
 * Sleeps in virtual time, and returns the time left if a signal handler has interrupted it. "site" is the return address
 * in the program.
 */
long pass_time(long nanos, void *site);

/*
 * The MPI library and the node library each define these five. The table is null for a process that uses the host's
 * clock.
 */
struct clock_table *need_clock_table(void);
bool has_own_clock(void);
bool sleeps_as_rank(void);
long read_rank_clock(bool since_start);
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
