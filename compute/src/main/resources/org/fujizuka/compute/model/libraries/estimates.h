/* The time of code that the wrappers did not build. */
#ifndef FUJIZUKA_ESTIMATES_H
#define FUJIZUKA_ESTIMATES_H

#include <stdbool.h>

/* Starts to sample the calling thread, unless that has been done. */
void watch_this_thread(void);

/* Whether there has been a thread that the model of threads does not know. */
extern _Atomic bool has_unmodelled_threads;

/* Visits each program or library in which such code took a time that is not negligible, with the node's time for it. */
void each_estimate(void (*visit)(const char *name, long picos, void *), void *context);

#endif
