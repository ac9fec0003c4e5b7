/* Each case prints its name, its time in units of work, its time in nanoseconds, and what it has computed. */
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { STEPS_PER_UNIT = 20000 };

static __thread double kept = 1;
static double unit_nanos = 1;

/* A chain of dependent operations, whose time depends on neither the caches nor other threads. */
static __attribute__((noipa)) void steps(long count) {
  double value = kept;
  for (long i = 0; i < count; i++) value = value * 0.5 + 1;
  kept = value;
}

static void work(long units) { steps(units * STEPS_PER_UNIT); }

static long nanos(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

static long unit(void) { return work(1), 0; }

/* With no arguments, a program runs all its cases. */
static void run_case(const char *name, long (*body)(void), char **arguments) {
  int is_wanted = !arguments[1] || body == unit;
  for (char **each = arguments + 1; *each; each++) is_wanted |= !strcmp(*each, name);
  if (!is_wanted) return;
  long start = nanos(), result = body(), spent = nanos() - start;
  if (body == unit) unit_nanos = spent;
  printf("%s %.3f %ld %ld\n", name, spent / unit_nanos, spent, result);
  fflush(stdout);
}

#define RUN(name) run_case(#name, name, arguments)
