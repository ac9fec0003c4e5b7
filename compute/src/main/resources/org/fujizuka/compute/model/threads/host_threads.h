/* Starts and ends the host's threads one at a time. */
#ifndef FUJIZUKA_HOST_THREADS_H
#define FUJIZUKA_HOST_THREADS_H

#include "turns.h"

void count_running_teams(int change);

/* A caller that has the turn waits until the new thread has its stack and its heap. */
int start_host_thread(pthread_t *handle, const pthread_attr_t *attributes, void *(*body)(void *), void *argument,
                      bool has_turn);

/* The caller has the turn. These wait until the thread that was noted last is gone, and the second says whether it is.
 */
void note_ending_thread(int host_id);
bool await_ending_thread(void);

/* Makes a thread of libgomp's wait for end_team_threads when it comes to its end, and returns its id on the host. */
int join_team_threads(void);

/*
 * Lets the threads go that libgomp ends after a team: those of a nested team, or else those of the caller's last team
 * that were not in this one. It takes the turn if there are any.
 */
void end_team_threads(const struct thread *others, int count, bool is_nested);

#endif
