/* The creation and the end of POSIX threads, and their waits for one another. std::thread is built on these. */
#include <errno.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "libraries/estimates.h"
#include "host_threads.h"
#include "locks.h"
#include "seats.h"
#include "turns.h"

enum { ID_SHIFT = 40, NEW_CHECK_NANOS = 20000000 };

static void end_thread(void *unused) {
  struct thread *self = own_thread;
  if (!self) return;
  /* A thread that is cancelled asynchronously may be in the middle of a step. */
  lock_threads();
  if (self->state != THREAD_OUTSIDE) rouse(self);
  self->steps_begun = self->calls_begun = 0;
  unlock_threads();
  begin_step();
  take_turn();
  wake_parked(self, true, thread_costs.wake_picos);
  if (!self->is_main) note_ending_thread(self->host_id);
  leave_order();
}

static void *run_thread(void *given) {
  struct thread *self = own_thread = given;
  void *result;
  self->host_id = syscall(SYS_gettid);
  sleep_while(THREAD_NEW, NEW_CHECK_NANOS);
  this_worker()->clock_picos = self->wake_picos;
  seat_among_pthreads(self->ordinal, self->busy_threads);
  set_openmp_defaults();
  end_step();
  pthread_cleanup_push(end_thread, NULL);
  result = self->body(self->argument);
  pthread_cleanup_pop(true);
  return result;
}

/* The creator keeps its turn, so that the threads that it creates in a row all know how many they are. */
static struct thread *add_pthread(void) {
  static unsigned long created;
  int living = 0;
  if (!own_thread->has_turn || !own_thread->has_new_threads) take_turn();
  spend_picos(thread_costs.create_picos);
  long picos = this_worker()->clock_picos;
  lock_threads();
  EACH_THREAD(thread) living += thread->is_pthread && thread->state != THREAD_UNUSED;
  struct thread *thread = add_threads(1, ++created << ID_SHIFT, later_of(picos, own_thread->earliest_picos + 1));
  thread->state = THREAD_NEW;
  thread->is_pthread = own_thread->has_new_threads = true;
  thread->ordinal = living + 1;
  thread->wake_picos = picos;
  thread->steps_begun = 1;
  unjoined_threads++;
  if (!own_thread->teams) seat_among_pthreads(own_thread->ordinal, count_busy_threads());
  unlock_threads();
  return thread;
}

REPLACEMENT int pthread_create(pthread_t *handle, const pthread_attr_t *attributes, void *(*body)(void *),
                               void *argument) {
  /* The new thread could not look them up while its creator, in a library's constructor, holds the loader's lock. */
  find_originals();
  if (!has_counted_code) has_unmodelled_threads = true;
  if (has_counted_code && !own_thread && syscall(SYS_gettid) == getpid()) enter_order();
  bool is_for_team = own_thread && own_thread->starts_team;
  if (is_for_team && !own_thread->has_turn) take_turn();
  if (!own_thread || own_thread->steps_begun || own_thread->calls_begun) {
    return start_host_thread(handle, attributes, body, argument, is_for_team);
  }
  begin_step();
  struct thread *thread = add_pthread();
  thread->body = body;
  thread->argument = argument;
  int error = start_host_thread(handle, attributes, run_thread, thread, true);
  lock_threads();
  if (error) {
    unjoined_threads--;
    remove_threads(thread, 1);
  } else {
    thread->handle = *handle;
  }
  unlock_threads();
  end_step();
  return error;
}

static struct thread *thread_with(pthread_t handle) {
  EACH_THREAD(thread) {
    if (thread->state != THREAD_UNUSED && thread->handle == handle) return thread;
  }
  return NULL;
}

/* Parks a thread that is in a step. If it is interrupted, it may have been cancelled, or woken from outside the order.
 */
static enum wake wait_in_step(struct parking parking) {
  enum wake wake = park(parking);
  if (wake == WOKEN_BY_INTERRUPT) {
    end_step();
    pthread_testcancel();
    begin_step();
    catch_up();
  }
  return wake;
}

static bool is_alive(const void *thread) { return ((const struct thread *)thread)->state != THREAD_UNUSED; }

REPLACEMENT int pthread_join(pthread_t handle, void **result) {
  if (!is_ordered() || pthread_equal(handle, pthread_self())) return ORIGINAL(pthread_join)(handle, result);
  pthread_testcancel();
  begin_step();
  take_turn();
  for (struct thread *thread; (thread = thread_with(handle)); take_turn()) {
    wait_in_step((struct parking){thread, NO_DEADLINE, .must_wait = is_alive});
  }
  await_ending_thread();
  end_step();
  int error = ORIGINAL(pthread_join)(handle, result);
  int living = 0;
  begin_step();
  lock_threads();
  /* The joined thread may be one that began before the process counted. */
  EACH_THREAD(thread) living += thread->is_pthread && thread->state != THREAD_UNUSED;
  if (!error && unjoined_threads > living) unjoined_threads--;
  unlock_threads();
  give_up_turn(0);
  end_step();
  return error;
}

/* The process lasts as long as its other threads, and only the main thread passes their time on to the job. */
REPLACEMENT void pthread_exit(void *result) {
  if (is_ordered() && own_thread->is_main) {
    begin_step();
    take_turn();
    park((struct parking){&threads_used, NO_DEADLINE});
    catch_up();
    end_step();
    on_progress();
    end_thread(NULL);
  }
  ORIGINAL(pthread_exit)(result);
  __builtin_unreachable();
}

REPLACEMENT int pthread_cancel(pthread_t handle) {
  bool is_step = is_ordered();
  if (is_step) {
    begin_step();
    take_turn();
  }
  struct thread *thread = thread_with(handle);
  int error = ORIGINAL(pthread_cancel)(handle);
  if (thread) interrupt_thread(thread);
  if (is_step) end_step();
  return error;
}

/* Wakes those who wait for a condition or a semaphore, both in the model and on the host. */
static int notify(void *address, int (*original)(void *), bool wakes_all) {
  if (!is_ordered()) {
    int result = original(address);
    if (threads_used > 1) interrupt_parked(address);
    return result;
  }
  begin_step();
  if (!own_thread->held_count || !own_thread->has_turn) take_or_keep_turn();
  int result = original(address);
  wake_parked(address, wakes_all, thread_costs.wake_picos);
  spend_picos(thread_costs.atomic_picos);
  if (!own_thread->held_count) offer_turn();
  end_step();
  return result;
}

REPLACEMENT int pthread_cond_signal(pthread_cond_t *condition) {
  return notify(condition, (void *)ORIGINAL(pthread_cond_signal), false);
}

REPLACEMENT int pthread_cond_broadcast(pthread_cond_t *condition) {
  return notify(condition, (void *)ORIGINAL(pthread_cond_broadcast), true);
}

REPLACEMENT int sem_post(sem_t *semaphore) { return notify(semaphore, (void *)ORIGINAL(sem_post), false); }

/* No function tells whether other processes share one of these, or a barrier's size, but glibc keeps that in these
 * places. */
static bool is_shared_condition(const pthread_cond_t *condition) { return condition->__data.__wrefs & 1; }

static bool is_shared_semaphore(const sem_t *semaphore) { return ((const int *)semaphore)[2]; }

static bool is_shared_barrier(const pthread_barrier_t *barrier) { return ((const int *)barrier)[3]; }

static int barrier_size(const pthread_barrier_t *barrier) { return ((const int *)barrier)[2]; }

/* The result of the calling thread's last unlock before a wait. */
static THREAD_LOCAL int unlock_error;

static void unlock_for_wait(void *mutex) { unlock_error = unlock_mutex_in_turn(mutex); }

static bool has_unlocked(const void *condition) { return !unlock_error; }

int wait_among_threads(void *condition, void *mutex, long picos) {
  bool is_timed = picos != NO_DEADLINE;
  if (!is_ordered() || is_shared_condition(condition) || (is_timed && threads_outside)) return -1;
  pthread_testcancel();
  long now = begin_step();
  take_turn();
  long deadline = is_timed ? now + later_of(picos, thread_costs.atomic_picos) : NO_DEADLINE;
  enum wake wake = park((struct parking){condition, deadline, is_timed, has_unlocked, unlock_for_wait, mutex});
  if (wake == WOKEN_BY_INTERRUPT) catch_up();
  end_step();
  if (unlock_error) return unlock_error;
  if (wake == WOKEN_BY_DEADLINE) on_progress();
  int error = lock_mutex(mutex);
  if (wake == WOKEN_BY_INTERRUPT) pthread_testcancel();
  return error ?: wake == WOKEN_BY_DEADLINE ? ETIMEDOUT : 0;
}

REPLACEMENT int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
  int error = wait_among_threads(condition, mutex, NO_DEADLINE);
  if (error >= 0) return error;
  step_aside(true);
  error = ORIGINAL(pthread_cond_wait)(condition, mutex);
  step_back();
  return error;
}

static bool is_zero(const void *semaphore) {
  int value = 0;
  sem_getvalue((sem_t *)semaphore, &value);
  return value <= 0;
}

REPLACEMENT int sem_trywait(sem_t *semaphore) {
  before_ordered_step();
  return ORIGINAL(sem_trywait)(semaphore);
}

REPLACEMENT int sem_wait(sem_t *semaphore) {
  if (!is_ordered() || is_shared_semaphore(semaphore)) {
    step_aside(true);
    int result = ORIGINAL(sem_wait)(semaphore);
    step_back();
    return result;
  }
  int saved_errno = errno;
  pthread_testcancel();
  begin_step();
  for (take_or_keep_turn(); ORIGINAL(sem_trywait)(semaphore); take_turn()) {
    wait_in_step((struct parking){semaphore, NO_DEADLINE, .must_wait = is_zero});
  }
  spend_picos(thread_costs.atomic_picos);
  offer_turn();
  end_step();
  errno = saved_errno;
  return 0;
}

REPLACEMENT int pthread_barrier_wait(pthread_barrier_t *barrier) {
  if (!is_ordered() || is_shared_barrier(barrier)) {
    step_aside(true);
    int result = ORIGINAL(pthread_barrier_wait)(barrier);
    step_back();
    return result;
  }
  begin_step();
  arrive_at_barrier((struct barrier){barrier, barrier_size(barrier), thread_costs.wake_picos});
  int result = ORIGINAL(pthread_barrier_wait)(barrier);
  /* The host's choice of the one thread that gets this result varies. */
  if (depart_from_barrier()) result = own_thread->is_last_in_barrier ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
  end_step();
  return result;
}
