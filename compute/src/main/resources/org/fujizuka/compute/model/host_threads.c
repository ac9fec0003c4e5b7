/*
 * Starts and ends the host's threads one at a time. glibc passes an ended thread's stack and heap on to a new thread, so
 * the addresses of later allocations, and with them the caches' contents, would otherwise depend on the host's timing.
 */
#include "host_threads.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "estimates.h"
#include "turns.h"

enum { GATES = 61, POLL_NANOS = 20000 };

/* A thread's destructors may wait for another thread, so nobody waits for its end for longer than this. */
static const long LONGEST_END_NANOS = 2000000000;

/* A thread of libgomp's that nobody ends, as when the program has paused the library, goes after this time. */
static const struct timespec UNCLAIMED = {0, 500000000};

atomic_int running_teams;

static atomic_int gates[GATES], ending_thread;
static pthread_key_t gate_key;
static bool has_gate_key;

struct start {
  void *(*body)(void *), *argument;
  bool is_awaited;
  atomic_int has_begun;
};

static void *begin_thread(void *given) {
  struct start *start = given;
  void *(*body)(void *) = start->body, *argument = start->argument;
  if (start->is_awaited) {
    /* A thread's first allocation chooses its heap. */
    void *volatile block = malloc(1);
    free(block);
    start->has_begun = true;
    futex_call(&start->has_begun, FUTEX_WAKE, 1, NULL);
  } else {
    free(start);
  }
  watch_this_thread();
  return body(argument);
}

int start_host_thread(pthread_t *handle, const pthread_attr_t *attributes, void *(*body)(void *), void *argument, bool has_turn) {
  if (!has_constants()) return create_thread(handle, attributes, body, argument);
  struct start awaited, *start = has_turn ? &awaited : malloc(sizeof *start);
  if (!start) return EAGAIN;
  *start = (struct start){body, argument, has_turn};
  if (has_turn) await_ending_thread();
  int error = create_thread(handle, attributes, begin_thread, start);
  if (error && !has_turn) free(start);
  while (!error && has_turn && !awaited.has_begun) futex_call(&awaited.has_begun, FUTEX_WAIT, false, NULL);
  return error;
}

void await_ending_thread(void) {
  int host_id = atomic_exchange(&ending_thread, 0), saved_errno = errno;
  long until = host_id ? host_nanos(CLOCK_MONOTONIC) + LONGEST_END_NANOS : 0;
  while (host_id && syscall(SYS_tgkill, getpid(), host_id, 0) == 0 && host_nanos(CLOCK_MONOTONIC) < until) {
    futex_call(&(atomic_int){0}, FUTEX_WAIT, 0, &(struct timespec){0, POLL_NANOS});
  }
  errno = saved_errno;
}

void note_ending_thread(int host_id) {
  await_ending_thread();
  ending_thread = host_id;
}

static void wait_at_gate(void *id) {
  int host_id = (long)id;
  atomic_int *gate = &gates[host_id % GATES];
  for (int opened; (opened = *gate) != host_id;) {
    if (futex_call(gate, FUTEX_WAIT, opened, &UNCLAIMED) == ETIMEDOUT && !running_teams) return;
  }
  *gate = 0;
}

__attribute__((constructor(102))) static void make_gate_key(void) { has_gate_key = has_constants() && !pthread_key_create(&gate_key, wait_at_gate); }

int join_team_threads(void) {
  static THREAD_LOCAL int host_id;
  if (host_id) return host_id;
  host_id = syscall(SYS_gettid);
  if (has_gate_key) pthread_setspecific(gate_key, (void *)(long)host_id);
  return host_id;
}

static void end_team_thread(int host_id) {
  if (!own_thread->has_turn) take_turn();
  note_ending_thread(host_id);
  gates[host_id % GATES] = host_id;
  futex_call(&gates[host_id % GATES], FUTEX_WAKE, INT_MAX, NULL);
}

static bool is_among(int host_id, const struct thread *threads, int count, int likely) {
  for (int i = 0; i < count; i++) {
    if (threads[(likely + i) % count].host_id == host_id) return true;
  }
  return false;
}

void end_team_threads(const struct thread *others, int count, bool is_nested) {
  static THREAD_LOCAL int *pool, pooled;
  for (int i = 0; i < (is_nested ? count : pooled); i++) {
    if (is_nested || !is_among(pool[i], others, count, i)) end_team_thread(is_nested ? others[i].host_id : pool[i]);
  }
  if (own_thread->has_turn) await_ending_thread();
  if (is_nested) return;
  if (count > pooled) pool = realloc(pool, count * sizeof *pool);
  for (pooled = 0; pool && pooled < count; pooled++) pool[pooled] = others[pooled].host_id;
}
