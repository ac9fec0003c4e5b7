/* An OpenMP team, as team.c, chunks.c and tasks.c see it. */
#ifndef FUJIZUKA_TEAM_H
#define FUJIZUKA_TEAM_H

#include "seats.h"
#include "turns.h"

/* Threads can be in different loops after a nowait. One that is further behind than this is left to libgomp. */
enum { ORDERED_LOOPS = 16 };

struct team {
  /* GOMP_parallel_reductions reads the first word of the region's argument, which this stands in for. */
  void *first_word;
  void (*body)(void *), *argument;
  bool is_modelled, is_accounted, starts_in_loop;
  long loop_end;
  enum binding binding;
  struct thread *primary, *others;
  /* The primary thread's position among the threads of all outer teams. */
  int size, outer_position, outer_threads;
  long fork_picos, barrier_picos;

  /* When the last barrier opened, and all the threads' work since then. */
  long phase_picos;
  atomic_long work_picos;
  /* Whether libgomp schedules the tasks, because they cannot be run at once. */
  atomic_bool defers_tasks;

  /* The singles that have been claimed, and the earliest thread that is known to have reached one. */
  long claimed_singles, contested_single;
  struct thread *contender;
  void *copied;

  /* The last loop that has no chunk left. Each thread numbers the loops in the same way. */
  atomic_long finished_loop;
  /* For an ordered loop, where the chunk begins that may now run its ordered part. */
  struct ordered_position {
    long loop, start;
  } ordered[ORDERED_LOOPS];
};

/* A thread's part in a loop whose chunks libgomp hands out. */
struct loop_part {
  long number, start, end;
  long chunk_start, chunk_end;
  /* When it took its chunk, its steps by then, and how many more chunks it may take in this turn. */
  long chunk_picos, steps, chunks_in_turn;
  bool has_chunk;
};

struct member {
  struct team *team;
  int position, threads;
  struct seat seat;
  long phase_picos, singles;
  struct loop_part loop;
  struct task_schedule *tasks;
};

/* The calling thread's part in its innermost team. */
extern THREAD_LOCAL struct member *own_member;

/* Returns own_member if its team has several threads and the thread is in the program's own code, or else null. */
static inline struct member *active_member(void) {
  return own_member && own_member->team->size > 1 && !own_thread->steps_begun ? own_member : NULL;
}

/* Moves the thread's clock to the end of its tasks, and returns the work that it and they have done since the last
 * barrier. */
long finish_tasks(struct member *member);

#endif
