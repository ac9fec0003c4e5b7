/* What the sleeps and the waits with a time limit share. */
#ifndef FUJIZUKA_SLEEPS_H
#define FUJIZUKA_SLEEPS_H

#include "clock_table.h"

#define SITE __builtin_return_address(0)

static inline bool is_virtual(void) { return has_own_clock() || need_clock_table(); }

/* Does what pass_time does, by the job's clock alone. */
long sleep_by_job(long nanos, void *site);

/* Sleeps, and returns as nanosleep does. */
int sleep_for(long nanos, struct timespec *left, void *site);

#endif
