/* Where threads sit among the process's cores, and what it costs them to work together. */
#ifndef FUJIZUKA_SEATS_H
#define FUJIZUKA_SEATS_H

#include "model.h"
#include "originals.h"

/* These have the values of OpenMP's omp_proc_bind_t. */
enum binding { BIND_AS_SET = 0, BIND_PRIMARY = 2, BIND_CLOSE = 3, BIND_SPREAD = 4 };

struct seat {
  struct share share;
  /* The thread's CMG, counted from the main thread's, and how many CMGs all the threads span. */
  int group, groups;
};

extern THREAD_LOCAL struct seat own_seat;

/* The seat of one of that many threads. */
struct seat seat_of(int thread, int threads, enum binding binding);

/* The calling thread's counts must be settled. */
void take_seat(struct seat seat);

/* Seats a thread that is in no team, while that many of the threads that the program has created are busy. */
void seat_among_pthreads(int ordinal, int busy_threads);

long barrier_picos(int threads, struct seat seat);

/* Gives libgomp the node's defaults in place of the host's, for the calling thread. */
void set_openmp_defaults(void);

extern struct thread_costs {
  /* An atomic operation on a line that no other core has, and on one that another core has. */
  long atomic_picos, handover_picos;
  long task_picos, create_picos, wake_picos, switch_picos;
} thread_costs;

extern int process_cores, process_groups;

/* A lookup that fails allocates, so the main thread makes them all before there are threads that could race to do it.
 */
void look_up_libraries(void);
void read_paging_policy(void);

/* Whether the program stands for one that has Fujitsu's OpenMP library, and not GCC's. */
bool has_fujitsu_openmp(void);

#endif
