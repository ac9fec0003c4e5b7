/*
 * The marks of Fujitsu's profilers, for C and Fortran. They are weak, since a program may have stand-ins of its own. Outside
 * a job they do nothing.
 */
#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(default)

#define WEAK __attribute__((weak))

WEAK void fujizuka_mark_region(const char *name, size_t length, int number, bool starts);

static void mark(const char *name, size_t length, int number, bool starts) {
  if (fujizuka_mark_region) fujizuka_mark_region(name, length, number, starts);
}

WEAK void fapp_start(const char *name, int number, int level) { mark(name, -1, number, true); }
WEAK void fapp_stop(const char *name, int number, int level) { mark(name, -1, number, false); }
WEAK void fapp_start_(const char *name, const int *number, const int *level, size_t length) { mark(name, length, *number, true); }
WEAK void fapp_stop_(const char *name, const int *number, const int *level, size_t length) { mark(name, length, *number, false); }

/* The K computer's marks have no number. */
WEAK void start_collection(const char *name) { mark(name, -1, 0, true); }
WEAK void stop_collection(const char *name) { mark(name, -1, 0, false); }
WEAK void start_collection_(const char *name, size_t length) { mark(name, length, 0, true); }
WEAK void stop_collection_(const char *name, size_t length) { mark(name, length, 0, false); }

/* These would limit the sampling profiler to a part of the run. Our profile always covers all of it. */
WEAK void fipp_start(void) {}
WEAK void fipp_stop(void) {}
WEAK void fipp_start_(void) {}
WEAK void fipp_stop_(void) {}

#pragma GCC visibility pop
