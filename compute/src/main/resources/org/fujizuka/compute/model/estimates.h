/* The time of code that the wrappers did not build. */
#ifndef FUJIZUKA_ESTIMATES_H
#define FUJIZUKA_ESTIMATES_H

#include <pthread.h>
#include <stdbool.h>

/* Starts to sample the calling thread, unless that has been done. */
void watch_this_thread(void);

/* Creates a thread that the model of threads does not know, and samples it. */
int create_watched_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument);

/* Whether there has been such a thread. */
extern _Atomic bool has_unmodelled_threads;

/* Visits each program or library in which such code took a time that is not negligible, with the node's time for it. */
void each_estimate(void (*visit)(const char *name, long picos, void *), void *context);

#endif
