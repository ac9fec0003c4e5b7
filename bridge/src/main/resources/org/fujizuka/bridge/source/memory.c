/* Adds up a rank's memory. The emulator gets the sum after a large change, and whenever it takes a sample. */
#include "memory.h"

#include <errno.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "model.h"

enum { MEBIBYTE = 1 << 20, COUNTED_STEP = 64 << 10 };
enum { LEAST_DEFERRED_BYTES = 1 << 30 };

/* The wrappers define it in a program that would not have the large page library. */
extern char fujizuka_normal_pages[] __attribute__((weak, visibility("default")));

bool has_large_page_library(void) { return !fujizuka_normal_pages; }

struct paging paging;
PER_THREAD long uncounted_bytes;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static PER_THREAD int locks_held;
static PER_THREAD bool has_heap;
static long pooled_bytes, pool_bytes, backed_bytes, stack_bytes, peak_bytes, reported_bytes;
static long thread_heaps, bytes_in_thread_heaps;

/* The pool grows with its blocks, and shrinks only when much of it is free. */
static long sum(void) {
  if (!paging.page) return 0;
  long used = pooled_bytes + touched_in_pool;
  if (used > pool_bytes || pool_bytes - used - paging.top_pad - paging.page >= paging.trim_threshold) {
    pool_bytes = round_up(used + paging.top_pad, paging.page);
  }
  long spare = thread_heaps * paging.thread_heap_bytes - bytes_in_thread_heaps;
  return pool_bytes + (thread_heaps && spare > 0 ? spare : 0) + backed_bytes + touched_bytes + stack_bytes;
}

void count_transient(long bytes) {
  if (count_transient_in_team(bytes)) return;
  long held = sum() + bytes;
  if (held > peak_bytes) peak_bytes = held;
}

void count(enum backing backing, long bytes) {
  if (backing == POOLED && !on_main_thread() && paging.page) bytes_in_thread_heaps += bytes;
  if (count_in_team(backing, bytes)) return;
  *(backing == POOLED ? &pooled_bytes : &backed_bytes) += bytes;
  count_transient(0);
}

void count_small(long bytes) {
  uncounted_bytes += bytes;
  bool needs_heap = paging.thread_heaps && !has_heap && bytes > 0 && !on_main_thread();
  if (uncounted_bytes < COUNTED_STEP && uncounted_bytes > -COUNTED_STEP && !needs_heap) return;
  lock_memory();
  thread_heaps += needs_heap && thread_heaps < paging.thread_heaps;
  has_heap |= needs_heap;
  count(POOLED, uncounted_bytes);
  uncounted_bytes = 0;
  unlock_memory();
}

/* Returns the bytes that static-data.sh has cut off a segment so that the host would start the program. */
static long deferred_bytes(const ElfW(Phdr) *part) {
  long bytes = part->p_paddr - part->p_vaddr - part->p_memsz;
  return part->p_type == PT_LOAD && part->p_flags & PF_W && bytes >= LEAST_DEFERRED_BYTES ? bytes : 0;
}

__attribute__((constructor)) void map_deferred_data(void) {
  static bool is_done;
  const ElfW(Phdr) *parts = (void *)getauxval(AT_PHDR);
  if (is_done || parts->p_type != PT_PHDR) return;
  is_done = true;
  for (const ElfW(Phdr) *part = parts; part < parts + getauxval(AT_PHNUM); part++) {
    if (!deferred_bytes(part)) continue;
    long end = (long)parts - parts->p_vaddr + part->p_vaddr + part->p_memsz, start = round_up(end, getpagesize());
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    if ((long)host_mmap((void *)start, end + deferred_bytes(part) - start, PROT_READ | PROT_WRITE, flags) != start) {
      static const char message[] = "fujizuka: this host has no room for the program's static data. Lift its 'ulimit -v'.\n";
      syscall(SYS_write, STDERR_FILENO, message, sizeof message - 1);
      syscall(SYS_exit_group, 1);
    }
  }
}

/*
 * A shared library's data has normal pages. Segments under 1 MiB are left out, since they belong to this host's
 * libraries.
 */
static int add_static_data(struct dl_phdr_info *object, size_t size, void *counted_objects) {
  bool is_program = !*object->dlpi_name && !(*(int *)counted_objects)++;
  long page = is_program ? paging.page : paging.normal_page, host_page = getpagesize();
  for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
    if (part->p_type != PT_LOAD || !(part->p_flags & PF_W) || (!is_program && part->p_memsz < MEBIBYTE)) continue;
    char *data = (char *)object->dlpi_addr + part->p_vaddr, *end = data + part->p_memsz + deferred_bytes(part);
    char *bss = (char *)round_up((long)data + part->p_filesz, host_page);
    pthread_mutex_lock(&lock);
    if (part->p_filesz && !area_at(data)) add_area((struct area){data, part->p_filesz, page, BACKED});
    if (bss < end && !area_at(bss)) {
      add_area((struct area){bss, end - bss, page, is_program && paging.prepages_bss ? BACKED : ON_DEMAND});
    }
    pthread_mutex_unlock(&lock);
  }
  return 0;
}

/* Returns the peak since the last call in the high half, and the present sum in the low half, both in MiB. */
static long measure(void) {
  /* Inside a parallel region, the touched pages depend on the host's scheduling, so they are not scanned. */
  if (!in_parallel_region) dl_iterate_phdr(add_static_data, &(int){0});
  pthread_mutex_lock(&lock);
  if (!in_parallel_region) {
    scan_areas();
    stack_bytes = scan_main_stack();
  }
  reported_bytes = sum();
  long peak = peak_bytes > reported_bytes ? peak_bytes : reported_bytes;
  long packed_mib = round_up(peak, MEBIBYTE) / MEBIBYTE << 32 | round_up(reported_bytes, MEBIBYTE) / MEBIBYTE;
  peak_bytes = 0;
  pthread_mutex_unlock(&lock);
  return packed_mib;
}

static long measure_keeping_errno(void) {
  int saved_errno = errno;
  long packed_mib = measure();
  errno = saved_errno;
  return packed_mib;
}

void lock_memory(void) {
  pthread_mutex_lock(&lock);
  locks_held++;
}

void unlock_memory(void) {
  static bool reports;
  bool is_due = !--locks_held && is_rank && paging.page && on_main_thread() && !in_parallel_region && !reports &&
                (peak_bytes - reported_bytes >= REPORTED_STEP || reported_bytes - sum() >= REPORTED_STEP);
  pthread_mutex_unlock(&lock);
  if (!is_due) return;
  reports = true;
  rpc_memory(measure_keeping_errno());
  reports = false;
}

static void before_fork(void) { pthread_mutex_lock(&lock); }

static void in_parent(void) { pthread_mutex_unlock(&lock); }

static void in_child(void) { lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP; }

void start_memory(long thread_stack_bytes) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, thread_stack_bytes);
  pthread_setattr_default_np(&attributes);
  /* If the program has an allocator of its own, the emulator uses the resident size instead. */
  if (!is_heap_counted()) return;
  pthread_atfork(before_fork, in_parent, in_child);
  rpc_paging(!fujizuka_normal_pages, measure_keeping_errno, (long *)&paging);
  dl_iterate_phdr(add_static_data, &(int){0});
  lock_memory();
  stack_bytes = scan_main_stack();
  /* The large page library copies the static data to its own pages. */
  count_transient(paging.prepages_bss ? backed_bytes : 0);
  unlock_memory();
}
