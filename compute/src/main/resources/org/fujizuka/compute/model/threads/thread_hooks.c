/* What a library that does not count its threads' memory does at their events. The MPI library has its own versions. */
#include "turns.h"

#define DEFAULT __attribute__((weak))

DEFAULT bool before_team(void) { return false; }

DEFAULT void after_team(bool is_accounted) {}

DEFAULT void on_entering_team(void) {}

DEFAULT void on_leaving_team(void) {}

DEFAULT void before_barrier(void) {}

DEFAULT void after_barrier(void) {}

DEFAULT int create_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument) {
  return ORIGINAL(pthread_create)(thread, attributes, body, argument);
}

DEFAULT bool has_large_page_library(void) { return find_optional("fujizuka_large_pages"); }
