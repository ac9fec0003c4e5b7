/*
 * Threads that poll a flag. How long they poll on the host says nothing, so their clocks move only when every thread
 * that can run has looked at its flag in vain. That state, unlike the way to it, is the same in every run.
 */
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "seats.h"
#include "turns.h"

/* When time has to pass for nobody's sake, it does so in steps of this share of what has been polled so far. */
enum { STEPS_PER_WAIT = 64, NOT_POLLING = -1 };
static const long LONGEST_STEP_PICOS = 50000 * PICOS_PER_MICRO;

/* The threads that poll have to pass this place in the order. */
static struct thread goal;

static long step_after(long polled_picos) {
  long step = later_of(thread_costs.atomic_picos, polled_picos / STEPS_PER_WAIT);
  return step < LONGEST_STEP_PICOS ? step : LONGEST_STEP_PICOS;
}

static bool do_all_poll(void) {
  EACH_THREAD(thread) {
    bool runs = thread->state == THREAD_RUNNING || (thread->state == THREAD_PARKED && thread->is_interrupted);
    if (runs && (thread->spin.changes != order_changes || !thread->spin.has_looked)) return false;
  }
  return true;
}

/* Lets the next thread that waits go on, or else lets time pass. */
static void set_goal(void) {
  struct thread *earliest = earliest_thread();
  long least = earliest->earliest_picos;
  bool has_roused = false;
  goal.earliest_picos = NO_DEADLINE;
  EACH_THREAD(thread) {
    long picos = thread->state == THREAD_AWAITS_TURN ? thread->earliest_picos
                 : thread->state == THREAD_AHEAD     ? thread->earliest_picos - NEAR_PICOS
                 : thread->state == THREAD_PARKED    ? thread->deadline_picos
                                                     : NO_DEADLINE;
    if (thread->state == THREAD_AHEAD && thread->earliest_picos <= least + MOST_AHEAD_PICOS) {
      rouse(thread);
      has_roused = true;
    }
    unsigned long id = thread->state == THREAD_AHEAD ? 0 : thread->id;
    if (picos < goal.earliest_picos || (picos == goal.earliest_picos && id < goal.id)) {
      goal.earliest_picos = picos;
      goal.id = id;
    }
  }
  if (has_roused) goal.earliest_picos = 0;
  if (goal.earliest_picos == NO_DEADLINE) {
    goal.earliest_picos = least + step_after(earliest->spin.polled_picos);
    goal.id = 0;
  }
  order_changes++;
}

static void poll_until(long picos) {
  long now = begin_step();
  own_thread->spin.polled_picos += later_of(0, picos - now);
  wait_until_picos(picos);
  end_step();
  on_progress();
}

void on_spin(long entry) {
  struct thread *self = own_thread;
  if (!self || self->steps_begun || self->calls_begun) return (void)syscall(SYS_sched_yield);
  /* The loop of an atomic update looks like polling too, but seldom comes here twice. */
  if (entry != self->spin.entry) {
    self->spin = (__typeof__(self->spin)){entry, .changes = NOT_POLLING};
    return;
  }
  if (!is_ordered()) return poll_until(settle() + step_after(self->spin.polled_picos));
  step_back();
  lock_threads();
  if (self->has_new_threads) start_new_threads();
  order_changes += self->spin.changes == NOT_POLLING;
  self->spin.has_looked = self->spin.changes == order_changes;
  self->spin.changes = order_changes;
  if (self->state == THREAD_RUNNING && !comes_before(self, &goal) && do_all_poll()) set_goal();
  long until = comes_before(self, &goal) ? goal.earliest_picos + 1 : 0;
  unlock_threads();
  if (until) {
    poll_until(until);
  } else {
    syscall(SYS_sched_yield);
  }
}

/* A loop that yields is counted like any other, so the thread must not get ahead of the one for which it waits. */
REPLACEMENT int sched_yield(void) {
  if (!is_ordered() || threads_outside) return syscall(SYS_sched_yield);
  begin_step();
  spend_picos(thread_costs.switch_picos);
  take_turn();
  end_step();
  return 0;
}
