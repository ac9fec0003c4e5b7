/* Counts the memory that a process would hold on the node, which is not what it holds on this host. */
#ifndef FUJIZUKA_MEMORY_H
#define FUJIZUKA_MEMORY_H

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "rank.h"

#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))

/* A change of this size is reported to the emulator at once. */
enum { REPORTED_STEP = 16 << 20 };

/* PagingSettings.java describes these fields. They are all zero until the process is a rank. */
extern struct paging {
  long normal_page, page, stack_page;
  long prepages_bss, prepages_stack, prepages_heap;
  long mmap_threshold, trim_threshold, top_pad, thread_heaps, thread_heap_bytes, perturbs;
} paging;

/* A block is in the heap's pool, or is backed from the start, or is backed where it is touched. */
enum backing { POOLED, BACKED, ON_DEMAND };

/* A range of addresses that is counted by itself. */
struct area {
  char *start;
  long bytes, page;
  enum backing backing;
  /* Whether malloc has made it, and whether it would share its pages with other blocks. */
  bool is_block, is_packed;
  /* The bytes of it that count, and how many from its start are known to have been touched. */
  long counted, touched_run;
};

static inline long round_up(long bytes, long unit) { return (bytes + unit - 1) / unit * unit; }

/*
 * These make bare system calls because they run under the lock, where dlsym could wait for a thread that allocates in
 * dlopen.
 */
static inline void *host_mmap(void *hint, size_t bytes, long protection, long flags) {
  return (void *)syscall(SYS_mmap, hint, bytes, protection, flags, -1L, 0L);
}

static inline void *host_mremap(void *start, size_t bytes, size_t new_bytes, long flags, void *wanted) {
  return (void *)syscall(SYS_mremap, start, bytes, new_bytes, flags, wanted);
}

static inline int host_munmap(void *start, size_t bytes) { return syscall(SYS_munmap, start, bytes); }

/* memory.c keeps the sum and reports it to the emulator. */
/*
 * Maps the static data that static-data.sh has cut off. It must run before the first allocation, since the host's heap
 * would begin at that address.
 */
void map_deferred_data(void);
void lock_memory(void);
/* Also reports to the emulator if the sum has changed by REPORTED_STEP. */
void unlock_memory(void);
void count(enum backing backing, long bytes);
void count_small(long bytes);
/* Records that the process has briefly held this much more than the sum. */
void count_transient(long bytes);

/* areas.c, whose functions need the lock. */
/* The touched bytes of areas that are backed on demand: those with pages of their own, and those in the pool. */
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
extern bool in_parallel_region;
/* If this thread is in a parallel region, these record the change for the team and return true. */
bool count_in_team(enum backing backing, long bytes);
bool count_transient_in_team(long bytes);
int create_with_stack_counted(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument);

/* What a thread has allocated in small blocks and not yet added to the sum. */
extern PER_THREAD long uncounted_bytes;

#endif
