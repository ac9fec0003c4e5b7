/*
 * Starts and ends the host's threads one at a time. glibc passes an ended thread's stack and heap on to a new thread,
 * so the addresses of later allocations, and with them the caches' contents, would otherwise depend on the host's
 * timing.
 */
#include "host_threads.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "libraries/estimates.h"
#include "turns.h"

enum { GATES = 61, MOST_AT_GATES = 2048, POLL_NANOS = 20000, POLLS_PER_CHECK = 16 };

/* A thread's destructors may wait for another thread, so nobody waits for its end for longer than this. */
static const long LONGEST_END_NANOS = 2000000000;

/* A thread of libgomp's waits at a gate until that shows its id, or until no team is left that could let it go. */
static struct gate {
  atomic_int changes, host_id;
} gates[GATES];

static atomic_int running_teams, times_without_teams, threads_at_gates, ending_thread;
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
    /* These choose the thread's worker and its heap, which may be those of a thread that has ended. */
    this_worker();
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

int start_host_thread(pthread_t *handle, const pthread_attr_t *attributes, void *(*body)(void *), void *argument,
                      bool has_turn) {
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

bool await_ending_thread(void) {
  int host_id = atomic_exchange(&ending_thread, 0), saved_errno = errno, quiet_checks = 0;
  long until = host_id ? host_nanos(CLOCK_MONOTONIC) + LONGEST_END_NANOS : 0;
  bool is_stuck = false;
  for (int polls = 1; host_id && !is_stuck && syscall(SYS_tgkill, getpid(), host_id, 0) == 0; polls++) {
    futex_call(&(atomic_int){0}, FUTEX_WAIT, 0, &(struct timespec){0, POLL_NANOS});
    if (polls % POLLS_PER_CHECK) continue;
    quiet_checks = is_asleep(host_id) && are_others_asleep() ? quiet_checks + 1 : 0;
    is_stuck = quiet_checks > 1 || host_nanos(CLOCK_MONOTONIC) > until;
  }
  errno = saved_errno;
  return !is_stuck;
}

void note_ending_thread(int host_id) {
  await_ending_thread();
  ending_thread = host_id;
}

static void wait_at_gate(void *id) {
  int host_id = (long)id, times = times_without_teams;
  struct gate *gate = &gates[host_id % GATES];
  for (bool has_room = ++threads_at_gates <= MOST_AT_GATES; has_room;) {
    int changes = gate->changes;
    if (gate->host_id == host_id || !running_teams || times != times_without_teams) break;
    futex_call(&gate->changes, FUTEX_WAIT, changes, NULL);
  }
  threads_at_gates--;
}

static void open_gate(struct gate *gate, int host_id) {
  gate->host_id = host_id;
  gate->changes++;
  futex_call(&gate->changes, FUTEX_WAKE, INT_MAX, NULL);
}

void count_running_teams(int change) {
  if ((running_teams += change) > 0) return;
  times_without_teams++;
  for (int i = 0; threads_at_gates && i < GATES; i++) open_gate(&gates[i], 0);
}

__attribute__((constructor(102))) static void make_gate_key(void) {
  has_gate_key = has_constants() && !pthread_key_create(&gate_key, wait_at_gate);
}

int join_team_threads(void) {
  static THREAD_LOCAL int host_id;
  if (host_id) return host_id;
  host_id = syscall(SYS_gettid);
  if (has_gate_key) pthread_setspecific(gate_key, (void *)(long)host_id);
  return host_id;
}

/* Returns false if the thread does not end after all. That happens when a target region has had threads of its own. */
static bool end_team_thread(int host_id) {
  if (!own_thread->has_turn) take_turn();
  note_ending_thread(host_id);
  open_gate(&gates[host_id % GATES], host_id);
  return await_ending_thread();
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
    if (!is_nested && is_among(pool[i], others, count, i)) continue;
    if (!end_team_thread(is_nested ? others[i].host_id : pool[i])) break;
  }
  if (is_nested) return;
  if (count > pooled) pool = realloc(pool, count * sizeof *pool);
  for (pooled = 0; pool && pooled < count; pooled++) pool[pooled] = others[pooled].host_id;
}
