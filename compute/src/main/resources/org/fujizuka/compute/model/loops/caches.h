/* A thread's view of L1 and L2, and the traffic that its accesses cause. */
#ifndef FUJIZUKA_CACHES_H
#define FUJIZUKA_CACHES_H

#include "cache.h"
#include "model.h"

struct caches {
  /* Data that a whole team reads is in L2 only once, so it is kept apart, with the room of all the team's threads. */
  struct cache l1, l2, shared_l2;
  int line_shift;
  /* The threads that the calling thread stands for, and those of them or of its team that share its L2. */
  int threads, team_cores;
};

/* In addition to those of a stream: the access overwrites whole lines, or its L1 traffic is accounted for otherwise. */
enum { FILLS_LINES = 1 << 8, SKIPS_L1 = 1 << 9 };

void make_caches(struct caches *caches, struct arena *arena);

/* Sets how much of L2 the thread has. It stands for all "threads" of a loop that -Kparallel shares out. */
void share_caches(struct caches *caches, const struct share *share, int threads);

/* Passes the bytes from "start" up to "end" through the caches, and adds "weight" times what that moves. */
void touch(struct caches *caches, long start, long end, int flags, double weight, struct traffic *sum);

bool is_in_l1(const struct caches *caches, long address);

void forget_range(struct caches *caches, long start, long end);

void add_traffic(struct traffic *sum, const struct traffic *added, double factor);

/* The time of a core that needs "core_seconds" for its instructions, and which limit has set it. */
double combined_seconds(double core_seconds, const struct traffic *traffic, const struct share *share,
                        enum limit *limit);

#endif
