/* The library that is preloaded into every process of a job that is not a rank. It has no MPI symbols. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "timetable.h"

static bool has_looked, is_stand_in;

/* Another library's constructor may read the clock before this one's has run. */
struct timetable *need_timetable(void) {
  if (!has_looked && environ) {
    const char *path = getenv(CLOCK_VARIABLE);
    if (path) map_timetable(path);
    has_looked = true;
  }
  return is_stand_in ? NULL : timetable;
}

bool has_own_clock(void) { return false; }

bool sleeps_as_rank(void) { return false; }

long read_rank_clock(bool aged) { abort(); }

long sleep_as_rank(long nanos, void *site) { abort(); }

static bool is_in_stand_ins(const char *script) {
  size_t length = strlen(timetable->stand_ins);
  return length > 0 && !strncmp(script, timetable->stand_ins, length) &&
         (!strncmp(script + length, "/bin/", 5) || !strncmp(script + length, "/rank-bin/", 10));
}

/* A job's stack has no limit. Threads then have 8 MiB on Fugaku, where this host's C library may give 2. */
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
  if (!need_timetable()) return;
  lift_stack_limit(getppid() == timetable->emulator);
  /* A stand-in waits for the emulator itself. */
  is_stand_in = count > 1 && is_in_stand_ins(arguments[1]);
  /* Of what this process had before it ran this program, only an alarm goes on. */
  for (int i = 0, process = getpid(); i < timetable->used; i++) {
    struct entry *entry = &timetable->entries[i];
    if (entry->state > TAKEN && entry->process == process && entry->kind != ALARM) entry->state = FREE;
  }
}

/* The emulator cannot tell a status above 128 from a signal by itself. */
__attribute__((destructor)) static void stop(void) {
  if (timetable && getppid() == timetable->emulator) timetable->leader_has_exited = true;
}

/* The address sanitiser would refuse to come second, even if a script has set its variable anew. */
PUBLIC const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }
