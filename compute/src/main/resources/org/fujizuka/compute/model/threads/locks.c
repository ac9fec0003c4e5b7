/*
 * Mutexes, OpenMP's locks and critical sections. Threads get a lock in the order of their clocks, and each waits until
 * the one before it would have let go. The host's lock is taken too, so threads outside the order are still excluded.
 */
#include "locks.h"

#include <errno.h>

#include "seats.h"
#include "turns.h"

enum { REMEMBERED_LOCKS = 64 };

enum lock_kind {
  EXCLUSIVE,
  /* It is one side of a lock for readers and writers. */
  READING,
  WRITING,
  /* Fujitsu's library combines reductions in a tree, where GCC's code takes a lock. */
  UNQUEUED
};

struct lock {
  void *address;
  enum lock_kind kind;
  /* These return 0 or an error's number. A lock that cannot be tried has no "try". */
  int (*try)(const struct lock *), (*take)(const struct lock *);
  void *try_function, *take_function;
};

/* The locks that were used last. They are replaced in turn and not by a hash, so that addresses do not matter. */
static struct history {
  const void *address;
  long free_picos, read_picos;
  unsigned long first_user;
  bool has_several_users;
} histories[REMEMBERED_LOCKS];

static struct history *history_of(const void *address) {
  static unsigned oldest;
  for (struct history *history = histories; history < histories + REMEMBERED_LOCKS; history++) {
    if (history->address == address) return history;
  }
  struct history *history = &histories[oldest++ % REMEMBERED_LOCKS];
  *history = (struct history){address, .first_user = own_thread->id};
  return history;
}

static bool is_held_by_another(const void *address, bool counts_readers) {
  EACH_THREAD(thread) {
    if (!thread->held_count || thread == own_thread || thread->state == THREAD_UNUSED ||
        thread->state == THREAD_OUTSIDE)
      continue;
    for (int i = 0; i < thread->held_count; i++) {
      if (thread->held[i].address == address && (counts_readers || !thread->held[i].is_shared)) return true;
    }
  }
  return false;
}

static bool is_held(const void *address) { return is_held_by_another(address, true); }

static bool is_held_for_writing(const void *address) { return is_held_by_another(address, false); }

static void remember(struct held_lock lock) {
  struct thread *self = own_thread;
  if (self->held_count == MOST_HELD_LOCKS) return;
  self->held[self->held_count] = lock;
  self->held_count++;
}

/* Returns the entry that it removes, whose address is null if there was none. */
static struct held_lock forget(struct thread *thread, const void *address) {
  for (int i = thread->held_count - 1; i >= 0; i--) {
    struct held_lock lock = thread->held[i];
    if (lock.address != address) continue;
    thread->held[i] = thread->held[thread->held_count - 1];
    thread->held_count--;
    return lock;
  }
  return (struct held_lock){0};
}

/*
 * Waits until the lock is free in the model. A thread that keeps its turn or places tasks is out of order, so it joins
 * the lock's queue at the time when that began. The queue then still grows by each time for which the lock is held.
 */
static void note_taken(const struct lock *lock) {
  struct thread *self = own_thread;
  struct history *history = history_of(lock->address);
  long free_picos =
      lock->kind == UNQUEUED ? 0 : later_of(history->free_picos, lock->kind == WRITING ? history->read_picos : 0);
  long asked = this_worker()->clock_picos, taken = later_of(asked, free_picos);
  long served = later_of(free_picos, self->tasks_from_picos >= 0 ? self->tasks_from_picos : self->turn_picos);
  history->has_several_users |= history->first_user != self->id;
  self->turn_picos += taken - asked;
  wait_until_picos(taken + (history->has_several_users ? thread_costs.handover_picos : thread_costs.atomic_picos));
  remember((struct held_lock){lock->address, lock->kind == READING, taken, served});
}

static bool is_taken(int error) { return !error || error == EOWNERDEAD; }

/* A lock that the main thread takes before it creates threads must be known when those ask for it. */
static int take_unordered(const struct lock *lock, int (*take)(const struct lock *)) {
  int error = take(lock);
  if (is_taken(error) && own_thread && !own_thread->steps_begun)
    remember((struct held_lock){lock->address, lock->kind == READING});
  return error;
}

static int take_lock(struct lock lock) {
  if (!is_ordered()) return take_unordered(&lock, lock.take);
  bool (*must_wait)(const void *) = lock.kind == READING ? is_held_for_writing : is_held;
  begin_step();
  take_or_keep_turn();
  while (must_wait(lock.address)) {
    park((struct parking){lock.address, NO_DEADLINE, .needs_all_inside = true, .must_wait = must_wait});
    take_turn();
  }
  int error = lock.try ? lock.try(&lock) : lock.take(&lock);
  if (error == EBUSY) {
    end_step();
    step_aside(true);
    error = lock.take(&lock);
    begin_step();
    take_turn();
  }
  if (is_taken(error)) note_taken(&lock);
  end_step();
  return error;
}

static int try_lock(struct lock lock) {
  if (!is_ordered()) return take_unordered(&lock, lock.try);
  long now = begin_step();
  take_or_keep_turn();
  int error = history_of(lock.address)->free_picos > now ? EBUSY : lock.try(&lock);
  if (is_taken(error)) {
    note_taken(&lock);
  } else {
    spend_picos(thread_costs.handover_picos);
  }
  end_step();
  return error;
}

static void note_released(const void *address, bool wakes_all) {
  struct held_lock lock = forget(own_thread, address);
  struct history *history = history_of(address);
  long now = this_worker()->clock_picos, *free_picos = lock.is_shared ? &history->read_picos : &history->free_picos;
  /* Some programs release a lock that another thread has taken. */
  if (!lock.address) {
    EACH_THREAD(thread) forget(thread, address);
  }
  *free_picos = later_of(*free_picos, lock.served_picos + now - lock.taken_picos);
  wake_parked(address, wakes_all || !lock.address, 0);
}

static int release_lock(void *address, int (*release)(void *), bool wakes_all) {
  if (!is_ordered()) {
    if (own_thread && !own_thread->steps_begun) forget(own_thread, address);
    return release(address);
  }
  begin_step();
  if (!own_thread->has_turn) take_turn();
  int error = release(address);
  note_released(address, wakes_all);
  offer_turn();
  end_step();
  return error;
}

/* ---- POSIX threads ---- */

/* The library's own locks are no part of the program. These two symbols, which the linker defines, bound its code. */
extern const char __ehdr_start[] __attribute__((visibility("hidden"))), _etext[] __attribute__((visibility("hidden")));

#define IS_MODELLED                       \
  (own_thread && !is_in_library_call() && \
   ((char *)__builtin_return_address(0) < __ehdr_start || (char *)__builtin_return_address(0) >= _etext))

static int try_posix(const struct lock *lock) { return ((int (*)(void *))lock->try_function)(lock->address); }

static int take_posix(const struct lock *lock) { return ((int (*)(void *))lock->take_function)(lock->address); }

#define POSIX_LOCK(address, kind, try, take) \
  ((struct lock){(void *)(address), kind, try_posix, take_posix, ORIGINAL(try), ORIGINAL(take)})
#define POSIX_PAIR(type, kind, try, take)                                                     \
  REPLACEMENT int take(type *lock) {                                                          \
    return IS_MODELLED ? take_lock(POSIX_LOCK(lock, kind, try, take)) : ORIGINAL(take)(lock); \
  }                                                                                           \
  REPLACEMENT int try(type *lock) {                                                           \
    return IS_MODELLED ? try_lock(POSIX_LOCK(lock, kind, try, take)) : ORIGINAL(try)(lock);   \
  }
#define POSIX_RELEASE(type, name, wakes_all)                                                                   \
  REPLACEMENT int name(type *lock) {                                                                           \
    return IS_MODELLED ? release_lock((void *)lock, (void *)ORIGINAL(name), wakes_all) : ORIGINAL(name)(lock); \
  }

POSIX_PAIR(pthread_mutex_t, EXCLUSIVE, pthread_mutex_trylock, pthread_mutex_lock)
POSIX_PAIR(pthread_spinlock_t, EXCLUSIVE, pthread_spin_trylock, pthread_spin_lock)
POSIX_PAIR(pthread_rwlock_t, READING, pthread_rwlock_tryrdlock, pthread_rwlock_rdlock)
POSIX_PAIR(pthread_rwlock_t, WRITING, pthread_rwlock_trywrlock, pthread_rwlock_wrlock)
POSIX_RELEASE(pthread_mutex_t, pthread_mutex_unlock, false)
POSIX_RELEASE(pthread_spinlock_t, pthread_spin_unlock, false)
POSIX_RELEASE(pthread_rwlock_t, pthread_rwlock_unlock, true)

int lock_mutex(pthread_mutex_t *mutex) {
  return take_lock(POSIX_LOCK(mutex, EXCLUSIVE, pthread_mutex_trylock, pthread_mutex_lock));
}

int unlock_mutex_in_turn(pthread_mutex_t *mutex) {
  int error = ORIGINAL(pthread_mutex_unlock)(mutex);
  if (!error) note_released(mutex, false);
  return error;
}

/* ---- OpenMP ---- */

/* What libgomp's test has last returned, which for a nestable lock is its depth. */
static THREAD_LOCAL int tested_depth;

static int try_openmp(const struct lock *lock) {
  return (tested_depth = ((int (*)(void *))lock->try_function)(lock->address)) ? 0 : EBUSY;
}

static int take_openmp(const struct lock *lock) {
  ((void (*)(void *))lock->take_function)(lock->address);
  return 0;
}

#define OPENMP_LOCK(set, test, unset)                                                                   \
  REPLACEMENT void set(void *lock) {                                                                    \
    take_lock((struct lock){lock, EXCLUSIVE, try_openmp, take_openmp, OPENMP(test), OPENMP(set)});      \
  }                                                                                                     \
  REPLACEMENT int test(void *lock) {                                                                    \
    return try_lock((struct lock){lock, EXCLUSIVE, try_openmp, NULL, OPENMP(test)}) ? 0 : tested_depth; \
  }                                                                                                     \
  REPLACEMENT void unset(void *lock) { release_lock(lock, OPENMP(unset), false); }

OPENMP_LOCK(omp_set_lock, omp_test_lock, omp_unset_lock)
OPENMP_LOCK(omp_set_lock_, omp_test_lock_, omp_unset_lock_)
OPENMP_LOCK(omp_set_nest_lock, omp_test_nest_lock, omp_unset_nest_lock)
OPENMP_LOCK(omp_set_nest_lock_, omp_test_nest_lock_, omp_unset_nest_lock_)

/* These name libgomp's own two locks. */
static char unnamed_section, atomic_section;

#define SECTION(prefix, parameter, address, kind)                                             \
  REPLACEMENT void prefix##_start(parameter) {                                                \
    take_lock((struct lock){address, kind, NULL, take_openmp, NULL, OPENMP(prefix##_start)}); \
  }                                                                                           \
  REPLACEMENT void prefix##_end(parameter) { release_lock(address, OPENMP(prefix##_end), false); }

SECTION(GOMP_critical, void, &unnamed_section, EXCLUSIVE)
SECTION(GOMP_critical_name, void *name, name, EXCLUSIVE)
SECTION(GOMP_atomic, void, &atomic_section, has_fujitsu_openmp() ? UNQUEUED : EXCLUSIVE)
