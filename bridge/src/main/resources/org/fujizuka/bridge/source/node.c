/* The library that is preloaded into every process of a job that is not a rank. It has no MPI symbols. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "counted_time.h"

static bool has_tried, is_stand_in;

/* Another library's constructor may read the clock before this one's has run. */
struct clock_table *need_clock_table(void) {
  if (!has_tried && environ) {
    const char *path = getenv(CLOCK_VARIABLE);
    if (path) map_clock_table(path);
    has_tried = true;
  }
  return is_stand_in ? NULL : clock_table;
}

bool has_own_clock(void) { return false; }

bool sleeps_as_rank(void) { return false; }

long read_rank_clock(bool since_start) { abort(); }

long sleep_as_rank(long nanos, void *site) { abort(); }

bool declares_time(void) { return false; }

void report_as_rank(void) { abort(); }

static bool is_in_stand_ins(const char *script) {
  size_t length = strlen(clock_table->stand_ins);
  return length > 0 && !strncmp(script, clock_table->stand_ins, length) &&
         (!strncmp(script + length, "/bin/", 5) || !strncmp(script + length, "/rank-bin/", 10));
}

/*
 * A job's stack has no limit, and then this host's C library may give a thread only 2 MiB. A command's threads get 8 MiB
 * so that they do not overflow here. Unlike a rank's stacks, these do not count against the node.
 */
static void lift_stack_limit(bool is_leader) {
  struct rlimit stack;
  pthread_attr_t attributes;
  getrlimit(RLIMIT_STACK, &stack);
  if (is_leader) setrlimit(RLIMIT_STACK, &(struct rlimit){stack.rlim_max, stack.rlim_max});
  if (stack.rlim_cur != RLIM_INFINITY) return;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 8 << 20);
  pthread_setattr_default_np(&attributes);
}

__attribute__((constructor)) static void start(int count, char **arguments) {
  if (!need_clock_table()) return;
  start_counted_time(clock_table->now_picos);
  name_profile(clock_table->now_picos);
  lift_stack_limit(getppid() == clock_table->emulator);
  /* A stand-in command waits for the emulator itself, so it uses the host's clock. */
  is_stand_in = count > 1 && is_in_stand_ins(arguments[1]);
  /* Only an alarm survives an exec, so this process's other entries are freed. */
  for (int i = 0, process = getpid(); i < clock_table->used; i++) {
    struct entry *entry = &clock_table->entries[i];
    if (entry->state > TAKEN && entry->process == process && entry->kind != ALARM) entry->state = FREE;
  }
  /* So does a wrapper while it builds the plugin. The emulator frees its entry when it has ended. */
  struct entry *stop = getenv("FUJIZUKA_STOPS_CLOCK") ? take_entry() : NULL;
  if (stop) stop->state = STOPS_CLOCK;
  is_stand_in |= stop != NULL;
}

/* Without this flag, the emulator could not tell an exit status above 128 from a signal. */
__attribute__((destructor)) static void stop(void) {
  if (clock_table && getppid() == clock_table->emulator) clock_table->leader_has_exited = true;
}

/* AddressSanitizer refuses to be loaded second. This default holds even if a script overwrites ASAN_OPTIONS. */
PUBLIC const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }
