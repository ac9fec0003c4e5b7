/* What the waits of POSIX threads need of the locks. */
#ifndef FUJIZUKA_LOCKS_H
#define FUJIZUKA_LOCKS_H

#include <pthread.h>

int lock_mutex(pthread_mutex_t *mutex);

/* The caller is in a step, and has the turn. */
int unlock_mutex_in_turn(pthread_mutex_t *mutex);

#endif
