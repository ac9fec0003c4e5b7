/* The time of code that the wrappers did not build. */
#ifndef FUJIZUKA_ESTIMATES_H
#define FUJIZUKA_ESTIMATES_H

/* Starts to sample a new thread. */
void watch_this_thread(void);

/* Visits each program or library in which such code took a time that is not negligible, with the node's time for it. */
void each_estimate(void (*visit)(const char *name, long picos, void *), void *context);

#endif
