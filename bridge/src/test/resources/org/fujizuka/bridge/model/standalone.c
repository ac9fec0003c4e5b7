/* Stands in for the emulator: with the model, this makes a library to preload, whose clocks show the model's time. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>

#include "model.h"

#define PUBLIC __attribute__((visibility("default")))

void report_progress(void) {}

PUBLIC int clock_gettime(clockid_t clock, struct timespec *time) {
  /* Like the emulator's, this clock moves a little at each reading. */
  long nanos = (settle(), this_worker()->clock_picos += 1000) / 1000;
  *time = (struct timespec){nanos / 1000000000, nanos % 1000000000};
  return 0;
}

PUBLIC int gettimeofday(struct timeval *time, void *zone) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  *time = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
  return 0;
}

static void print_place(const struct place *place, void *unused) {
  fprintf(stderr, "place %s %s:%d lanes %d limit %d picos %ld flops %ld bytes %ld\n", place->function, place->file, place->line, place->lanes,
          place->limit, place->usage.picos, place->usage.flops, place->usage.memory_bytes);
}

__attribute__((destructor)) static void print_places(void) {
  if (!getenv("PLACES") || !is_counting) return;
  settle();
  each_place(this_worker(), print_place, NULL);
}
