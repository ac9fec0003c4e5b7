/*
 * The order of a process's threads. They run side by side on the host, but a step whose outcome depends on who comes
 * first is taken only in the thread's turn: when no other thread could still take a step at an earlier time.
 */
#ifndef FUJIZUKA_TURNS_H
#define FUJIZUKA_TURNS_H

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>

#include "model.h"
#include "originals.h"

#define NO_DEADLINE LONG_MAX
#define PICOS_PER_MICRO 1000000L

/* A thread that is further than this ahead of the earliest one waits until that is near. That limits what polling can
 * miss. */
#define MOST_AHEAD_PICOS (2000 * PICOS_PER_MICRO)
#define NEAR_PICOS (1000 * PICOS_PER_MICRO)

enum thread_state {
  THREAD_UNUSED,
  /* It has been created, and starts when its creator gives up the turn. */
  THREAD_NEW,
  THREAD_RUNNING,
  THREAD_AWAITS_TURN,
  /* It has computed far ahead of the others, and lets them catch up. */
  THREAD_AHEAD,
  /* It waits for a lock, a condition, a semaphore, another thread's end or a deadline. */
  THREAD_PARKED,
  THREAD_IN_BARRIER,
  /* It waits for something that the model does not know, so nobody waits for it. */
  THREAD_OUTSIDE
};

enum { MOST_HELD_LOCKS = 16 };

struct held_lock {
  const void *address;
  bool is_shared;
  /* The thread's clock when it took the lock, and the place in the lock's own queue that it then had. */
  long taken_picos, served_picos;
};

/* Other threads change the first two groups of fields, under lock_threads(). Only the thread itself changes the rest.
 */
struct thread {
  _Atomic enum thread_state state;
  /* The earliest time at which it can take its next step. The id breaks ties, and is the same in every run. */
  long earliest_picos;
  unsigned long id;

  const void *_Atomic awaited;
  long deadline_picos, wake_picos;
  atomic_int wakes;
  atomic_bool is_interrupted;
  /* Whether its wait cannot go on while a thread is outside. */
  bool needs_all_inside;
  /* Whether it has been asleep outside, so that its clock lags behind. */
  bool has_slept;
  bool is_last_in_barrier;
  /* How many of the threads that the program has created were busy when this one was last woken. */
  int busy_threads;

  int host_id, ordinal;
  pthread_t handle;
  void *(*body)(void *), *argument;
  bool is_main, is_pthread;
  /* How deep it is in the model's own code, and in calls to the emulator. */
  int steps_begun, calls_begun;
  /* The teams of more than one thread that it is in. */
  int teams;
  bool starts_team, has_turn, has_new_threads, owes_progress;
  /* When its turn began, its steps in that turn, and its steps since it last waited for other threads. */
  long turn_picos, steps_in_turn, steps;
  /* The time from which it has been placing tasks on the team's cores, or -1. */
  long tasks_from_picos;
  /* The loop in which it last polled and for how long, and whether it has looked again since the order last changed. */
  struct {
    long entry, polled_picos, changes;
    bool has_looked;
  } spin;
  int held_count;
  struct held_lock held[MOST_HELD_LOCKS];
};

static inline long later_of(long one, long other) { return one > other ? one : other; }

static inline bool comes_before(const struct thread *one, const struct thread *other) {
  return one->earliest_picos != other->earliest_picos ? one->earliest_picos < other->earliest_picos
                                                      : one->id < other->id;
}

/* ---- The table of threads (thread_table.c) ---- */

/* The calling thread's entry. It is null in a thread that began before the process counted. */
extern THREAD_LOCAL struct thread *own_thread;

extern struct thread *thread_table;
extern atomic_int threads_used, threads_outside;
extern long order_changes;
extern bool has_threads_ahead;

#define EACH_THREAD(each) for (struct thread *each = thread_table, *past = each + threads_used; each < past; each++)

/* Makes a futex call within this process, and returns its error's number or 0. */
long futex_call(atomic_int *word, long operation, long value, const struct timespec *limit);

void lock_threads(void);
void unlock_threads(void);

/* These need the lock. New entries are consecutive and running. */
struct thread *add_threads(int count, unsigned long first_id, long picos);
void remove_threads(struct thread *first, int count);
void rouse(struct thread *thread);
/* The thread that is first in the order, or null. */
struct thread *earliest_thread(void);
/* Rouses whoever may go on now. Call it after each change to the order. */
void pass_turn(void);
/* The latest time that the earliest thread has reached. */
long latest_turn_picos(void);
void start_new_threads(void);
int count_busy_threads(void);
void put_outside(struct thread *thread, bool sleeps);

/* Makes the threads that are parked on an address look again. A signal handler may call it. */
void interrupt_parked(const void *address);
void interrupt_thread(struct thread *thread);

/* Sleeps until the calling thread has left a state, or has been interrupted. */
void sleep_while(enum thread_state state, long first_check_nanos);

/* ---- Threads that stall on the host (stalls.c) ---- */

/* What a waiting thread has seen of the thread that keeps it waiting. */
struct stall {
  const struct thread *thread;
  long earliest_picos, first_cpu_nanos, cpu_nanos, idle_since_nanos;
  bool was_quiet;
};

/* Whether the process has counted from its start, unlike an interpreter that only calls counted code (process_start.c).
 */
extern bool is_program_counted;

long host_nanos(clockid_t clock);
bool is_asleep(int host_id);

/* Whether all the process's threads but the caller sleep on the host. */
bool are_others_asleep(void);

/* Takes the earliest thread out of the order if it has stalled since the last call. */
void check_for_stall(struct stall *seen);

/* ---- Turns (turns.c) ---- */

/* The threads that the program has created and not joined. */
extern atomic_int unjoined_threads;

/* Gives the calling thread an entry if it has none. */
struct thread *enter_order(void);
void leave_order(void);

/* Whether the calling thread has other threads to keep order with, and is in the program's own code. */
static inline bool is_ordered(void) {
  return own_thread && !own_thread->steps_begun && (own_thread->teams || unjoined_threads);
}

/* A step settles the thread's counts. The functions below are called between these two. */
long begin_step(void);
void end_step(void);

void take_turn(void);

/* Takes the turn, except that a thread which makes very many steps may keep it for a few more. */
void take_or_keep_turn(void);

/* Whether the thread has the turn, and has not had it for long. */
bool may_keep_turn(void);

/* Gives up the turn, and promises to take no step for that long. */
void give_up_turn(long promised_picos);

/* Gives up the turn unless the thread is likely to keep it for its next step. */
void offer_turn(void);

/* Moves the thread's clock forward to that time, or by that much, as time spent on other threads. */
void wait_until_picos(long picos);
void spend_picos(long picos);

enum wake { WOKEN_BY_THREAD, WOKEN_BY_DEADLINE, WOKEN_BY_INTERRUPT, NOT_PARKED };

struct parking {
  const void *address;
  long deadline_picos;
  bool needs_all_inside;
  /* If there is one, this is asked under the lock, once a wake-up can no longer be missed. */
  bool (*must_wait)(const void *address);
  /* If there is one, this is called without the lock, just before the thread gives up the turn. */
  void (*before_sleep)(void *context);
  void *context;
};

/* The thread must have the turn, and has it no longer afterwards. */
enum wake park(struct parking parking);

/* Wakes the earliest thread that is parked on an address, or all of them, that long after the caller's clock. */
void wake_parked(const void *address, bool wakes_all, long delay_picos);

/* Moves the clock of a thread that something unknown has woken to the time that the other threads have reached. */
void catch_up(void);

/* A barrier in the model. The host's own barrier, between arrival and departure, does the waiting. */
struct barrier {
  const void *address;
  int threads;
  long cost_picos;
  /* If there is one, it is asked at the last arrival for a time before which the barrier cannot open. */
  long (*least_picos)(const void *address);
  /* If there is one, only this thread goes on. */
  struct thread *survivor;
};

void arrive_at_barrier(struct barrier barrier);

/* Returns false if the host's barrier has opened without all the threads that the model expected. */
bool depart_from_barrier(void);

#endif
