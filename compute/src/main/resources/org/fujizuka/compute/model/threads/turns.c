/* How a thread takes its turn, waits for other threads and wakes them. */
#include "turns.h"

#include <malloc.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "seats.h"

/*
 * Each change of turn costs the host a context switch. So a thread may keep its turn for one further step in this many
 * that it has taken, and for a limited time. That limits how far its steps are out of order.
 */
enum { STEPS_PER_KEPT_STEP = 32, STEPS_PER_SETTLEMENT = 64 };
static const long LONGEST_TURN_PICOS = 200 * PICOS_PER_MICRO;

/* When a thread that waits first looks for a stall. Few threads wait for a turn for long, unless there are many. */
enum { CHECK_NANOS_PER_THREAD = 1000000, PARKED_CHECK_NANOS = 50000000 };

/* With fewer heaps than threads, the host's timing would decide which threads share one, and so their blocks'
 * addresses. */
enum { MOST_HEAPS = 1024 };

atomic_int unjoined_threads;

static long own_picos(void) { return this_worker()->clock_picos; }

static long turn_check_nanos(void) { return (long)threads_used * CHECK_NANOS_PER_THREAD; }

struct thread *enter_order(void) {
  if (own_thread) return own_thread;
  int host_id = syscall(SYS_gettid);
  long picos = settle();
  mallopt(M_ARENA_MAX, MOST_HEAPS);
  look_up_libraries();
  lock_threads();
  own_thread = add_threads(1, host_id == getpid() ? 0 : host_id, picos);
  own_thread->host_id = host_id;
  own_thread->handle = pthread_self();
  own_thread->is_main = host_id == getpid();
  unlock_threads();
  return own_thread;
}

void leave_order(void) {
  lock_threads();
  threads_outside -= own_thread->state == THREAD_OUTSIDE;
  remove_threads(own_thread, 1);
  own_thread = NULL;
  pass_turn();
  unlock_threads();
}

void wait_until_picos(long picos) {
  struct worker *worker = this_worker();
  if (picos <= worker->clock_picos) return;
  if (own_thread->is_main) {
    charge("waiting for threads", WAITING_FOR_THREADS, (struct usage){.picos = picos - worker->clock_picos});
  } else {
    worker->clock_picos = picos;
  }
}

void spend_picos(long picos) { wait_until_picos(own_picos() + picos); }

void catch_up(void) { wait_until_picos(latest_turn_picos()); }

/* Takes the lock, and puts the thread back in the order if it was outside. */
static void lock_inside(struct thread *self) {
  lock_threads();
  if (self->state != THREAD_OUTSIDE) return;
  self->state = THREAD_RUNNING;
  self->has_turn = false;
  threads_outside--;
}

/* Takes the lock, and tells the others how far this thread has come. */
static void lock_and_publish(struct thread *self, long picos) {
  lock_inside(self);
  self->earliest_picos = later_of(self->earliest_picos, picos);
  if (self->has_new_threads) start_new_threads();
  self->has_turn = self->has_new_threads = false;
}

long begin_step(void) {
  struct thread *self = own_thread;
  if (self->owes_progress && !self->calls_begun) on_progress();
  self->steps_begun++;
  settle();
  if (self->state == THREAD_OUTSIDE) {
    lock_inside(self);
    unlock_threads();
    if (self->has_slept) catch_up();
  }
  return own_picos();
}

void end_step(void) { own_thread->steps_begun--; }

void take_turn(void) {
  struct thread *self = own_thread;
  lock_and_publish(self, own_picos());
  self->state = THREAD_AWAITS_TURN;
  pass_turn();
  unlock_threads();
  sleep_while(THREAD_AWAITS_TURN, turn_check_nanos());
  self->has_turn = true;
  self->turn_picos = own_picos();
  self->steps_in_turn = 0;
  if (!self->teams) seat_among_pthreads(self->ordinal, self->busy_threads);
}

bool may_keep_turn(void) { return own_thread->has_turn && own_picos() - own_thread->turn_picos < LONGEST_TURN_PICOS; }

void take_or_keep_turn(void) {
  struct thread *self = own_thread;
  if (++self->steps_in_turn > self->steps++ / STEPS_PER_KEPT_STEP || !may_keep_turn()) take_turn();
}

void give_up_turn(long promised_picos) {
  lock_and_publish(own_thread, own_picos() + promised_picos);
  pass_turn();
  unlock_threads();
}

void offer_turn(void) {
  if (own_thread->steps < STEPS_PER_KEPT_STEP) give_up_turn(0);
}

enum wake park(struct parking parking) {
  struct thread *self = own_thread;
  self->awaited = parking.address;
  if (parking.before_sleep) parking.before_sleep(parking.context);
  lock_and_publish(self, own_picos());
  bool waits = !(parking.deadline_picos != NO_DEADLINE && threads_outside) &&
               (!parking.must_wait || parking.must_wait(parking.address));
  self->deadline_picos = later_of(parking.deadline_picos, self->earliest_picos);
  self->needs_all_inside = parking.needs_all_inside;
  self->wake_picos = -1;
  if (waits) self->state = THREAD_PARKED;
  pass_turn();
  unlock_threads();
  sleep_while(THREAD_PARKED, parking.deadline_picos == NO_DEADLINE ? PARKED_CHECK_NANOS : turn_check_nanos());
  lock_threads();
  bool is_interrupted = self->state == THREAD_PARKED;
  if (is_interrupted) self->state = THREAD_RUNNING;
  self->is_interrupted = false;
  self->awaited = NULL;
  unlock_threads();
  if (!waits || is_interrupted) return waits ? WOKEN_BY_INTERRUPT : NOT_PARKED;
  self->steps = 0;
  wait_until_picos(self->wake_picos < 0 ? parking.deadline_picos : self->wake_picos);
  if (!self->teams) seat_among_pthreads(self->ordinal, self->busy_threads);
  return self->wake_picos < 0 ? WOKEN_BY_DEADLINE : WOKEN_BY_THREAD;
}

void wake_parked(const void *address, bool wakes_all, long delay_picos) {
  struct thread *self = own_thread, *first = NULL;
  int pthreads = 0;
  long picos = own_picos() + delay_picos;
  lock_threads();
  EACH_THREAD(thread) {
    if (thread->awaited != address) continue;
    /* A thread that is about to park is seen here only if one of the two has been outside. */
    if (thread->state != THREAD_PARKED) thread->is_interrupted = true;
    if (thread->state != THREAD_PARKED) continue;
    if (!first || comes_before(thread, first)) first = thread;
    pthreads += thread->is_pthread;
  }
  int busy = first ? count_busy_threads() + (wakes_all ? pthreads : first->is_pthread) : 0;
  for (int i = 0; first && i < threads_used; i++) {
    struct thread *thread = &thread_table[i];
    if (wakes_all ? thread->awaited != address || thread->state != THREAD_PARKED : thread != first) continue;
    thread->wake_picos = picos;
    thread->earliest_picos = later_of(later_of(thread->earliest_picos, picos), self->earliest_picos + 1);
    thread->busy_threads = busy;
    rouse(thread);
  }
  unlock_threads();
}

static bool waits_at(const struct thread *thread, const void *barrier) {
  return thread->awaited == barrier && thread->state == THREAD_IN_BARRIER;
}

static void open_barrier(struct barrier barrier) {
  struct thread *last = own_thread;
  long picos = barrier.least_picos ? barrier.least_picos(barrier.address) : 0;
  EACH_THREAD(thread) {
    if (!waits_at(thread, barrier.address)) continue;
    picos = later_of(picos, thread->wake_picos);
    if (comes_before(last, thread)) last = thread;
  }
  picos += barrier.cost_picos;
  long earliest = later_of(picos, last->earliest_picos + 1);
  EACH_THREAD(thread) {
    if (!waits_at(thread, barrier.address)) continue;
    thread->awaited = NULL;
    if (barrier.survivor && thread != barrier.survivor) continue;
    thread->wake_picos = picos;
    thread->earliest_picos = earliest;
    thread->is_last_in_barrier = thread == last;
    thread->state = THREAD_RUNNING;
  }
}

void arrive_at_barrier(struct barrier barrier) {
  struct thread *self = own_thread;
  int arrived = 0;
  lock_and_publish(self, own_picos());
  self->wake_picos = own_picos();
  self->state = THREAD_IN_BARRIER;
  self->awaited = barrier.address;
  EACH_THREAD(thread) arrived += waits_at(thread, barrier.address);
  if (arrived >= barrier.threads) open_barrier(barrier);
  pass_turn();
  unlock_threads();
}

bool depart_from_barrier(void) {
  struct thread *self = own_thread;
  bool has_opened = self->state != THREAD_IN_BARRIER;
  self->steps = 0;
  if (!has_opened) {
    lock_threads();
    rouse(self);
    unlock_threads();
  }
  wait_until_picos(has_opened ? self->wake_picos : latest_turn_picos());
  return has_opened;
}

void before_ordered_step(void) {
  if (!is_ordered()) return;
  struct thread *self = own_thread;
  /* Settling costs far more than the step, so a thread that keeps its turn looks at its clock only now and then. */
  if (self->has_turn && self->steps_in_turn < self->steps / STEPS_PER_KEPT_STEP && self->steps % STEPS_PER_SETTLEMENT) {
    self->steps_in_turn++;
    self->steps++;
    return;
  }
  begin_step();
  take_or_keep_turn();
  end_step();
}

static void let_others_catch_up(struct thread *self) {
  lock_and_publish(self, own_picos());
  pass_turn();
  struct thread *earliest = earliest_thread();
  if (self->earliest_picos > earliest->earliest_picos + MOST_AHEAD_PICOS) {
    self->state = THREAD_AHEAD;
    has_threads_ahead = true;
  }
  unlock_threads();
  sleep_while(THREAD_AHEAD, turn_check_nanos());
}

void on_progress(void) {
  struct thread *self = own_thread;
  if (self && (self->owes_progress = self->steps_begun)) return;
  /* A signal handler or a callback that runs in the middle of a call must keep the turn. */
  if (!is_ordered() || self->calls_begun) return report_progress();
  begin_step();
  let_others_catch_up(self);
  end_step();
  self->calls_begun++;
  report_progress();
  self->calls_begun--;
}

void before_call(void) {
  if (!own_thread || !(own_thread->teams || unjoined_threads)) return;
  if (is_ordered() && !(own_thread->calls_begun && own_thread->has_turn)) {
    begin_step();
    take_turn();
    end_step();
  }
  own_thread->calls_begun++;
}

void after_call(void) {
  struct thread *self = own_thread;
  if (!self || !self->calls_begun || --self->calls_begun || !is_ordered()) return;
  begin_step();
  /* After a long call, the thread must find what the others have done meanwhile. */
  if (may_keep_turn()) {
    give_up_turn(0);
  } else {
    take_turn();
  }
  end_step();
}

bool has_other_threads(void) { return is_ordered(); }

bool is_placing_tasks(void) { return own_thread && own_thread->tasks_from_picos >= 0; }

static void go_outside(bool catches_up) {
  begin_step();
  lock_and_publish(own_thread, own_picos());
  put_outside(own_thread, catches_up);
  unlock_threads();
  end_step();
}

void step_aside(bool catches_up) {
  if (is_ordered() && !own_thread->calls_begun) go_outside(catches_up);
}

void let_others_go_on(void) {
  if (is_ordered()) go_outside(true);
}

void step_back(void) {
  if (!own_thread || own_thread->steps_begun || own_thread->state != THREAD_OUTSIDE) return;
  begin_step();
  end_step();
}

bool sleep_among_threads(long picos) {
  /* Only a real sleep can be cut short by a signal, and those go to the main thread. */
  if (!is_ordered() || own_thread->calls_begun || (own_thread->is_main && !own_thread->teams)) return false;
  long until = begin_step() + picos;
  take_turn();
  bool has_slept =
      park((struct parking){&own_thread->deadline_picos, until, .needs_all_inside = true}) == WOKEN_BY_DEADLINE;
  end_step();
  pthread_testcancel();
  if (has_slept) on_progress();
  return has_slept;
}
