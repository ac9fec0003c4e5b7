/* Counts the memory that a process would hold on the node, which is not what it holds on this host. */
#ifndef FUJIZUKA_MEMORY_H
#define FUJIZUKA_MEMORY_H

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "link.h"

#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))

/* The emulator hears at once of a change of this size. */
enum { REPORTED_STEP = 16 << 20 };

/* Paging.java has the other side of this. It is all zeros until the process is a rank. */
extern struct paging {
  long normal_page, page, stack_page;
  long prepages_bss, prepages_stack, prepages_heap;
  long mmap_threshold, trim_threshold, top_pad, thread_heaps, thread_heap_bytes, perturbs;
} paging;

/* A block in the heap's pool, one that is backed from the start, and one that is backed where it is touched. */
enum backing { POOLED, BACKED, ON_DEMAND };

/* A range of addresses that is counted by itself. */
struct area {
  char *start;
  long bytes, page;
  enum backing backing;
  /* Whether malloc has made it, and whether it would share its pages with other blocks. */
  bool is_block, is_packed;
  /* What counts of it, and how much from its start is known to have been touched. */
  long counted, touched_run;
};

static inline long round_up(long bytes, long unit) { return (bytes + unit - 1) / unit * unit; }

/* These run under the lock. Looking the C library's up there could wait for a thread that allocates in dlopen. */
static inline void *host_mmap(void *hint, size_t bytes, long protection, long flags) {
  return (void *)syscall(SYS_mmap, hint, bytes, protection, flags, -1L, 0L);
}

static inline void *host_mremap(void *start, size_t bytes, size_t new_bytes, long flags, void *wanted) {
  return (void *)syscall(SYS_mremap, start, bytes, new_bytes, flags, wanted);
}

static inline int host_munmap(void *start, size_t bytes) { return syscall(SYS_munmap, start, bytes); }

/* memory.c: the sum, and what the emulator hears of it. */
/* It must come before the first allocation, since the host's heap would begin just there. */
void map_deferred_data(void);
void lock_memory(void);
/* Also tells the emulator if the sum has moved far. */
void unlock_memory(void);
void count(enum backing backing, long bytes);
void count_small(long bytes);
/* The process has held this much more than the sum, for a while. */
void count_passing(long bytes);

/* areas.c, whose functions need the lock. */
/* In areas on demand: those with pages of their own, and those in the pool. */
extern long touched_bytes, touched_in_pool;
void add_area(struct area area);
struct area *area_at(const void *start);
bool is_in_area(const void *address);
void drop_areas(char *start, long bytes);
void scan_areas(void);
long scan_main_stack(void);
void *map_anonymous(void *hint, size_t bytes, int protection, int flags);

/* heap.c */
bool is_heap_counted(void);

/* threads.c */
extern bool team_works;
/* Takes a change over if this thread is in a parallel region. */
bool count_in_team(enum backing backing, long bytes);
bool count_passing_in_team(long bytes);
int create_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument);

/* What a thread has allocated in small blocks and not yet added to the sum. */
extern PER_THREAD long uncounted_bytes;

#endif
