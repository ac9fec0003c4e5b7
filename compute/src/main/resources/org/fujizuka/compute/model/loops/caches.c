#include "caches.h"

#include "processor.h"

enum { PAGE_SHIFT = 12, MOST_PAGES = 30000 };

void make_caches(struct caches *caches, struct arena *arena) {
  /* L2 has room for pages that are a quarter full, which bounds the memory that scattered accesses take here. */
  int l2_pages = smaller(MOST_PAGES, 4 * processor.l2_bytes / PAGE_BYTES + 1);
  caches->line_shift = 63 - __builtin_clzl(processor.line_bytes);
  make_cache(&caches->l1, smaller(MOST_PAGES, processor.l1_bytes / processor.line_bytes + 1), arena);
  make_cache(&caches->l2, l2_pages, arena);
  make_cache(&caches->shared_l2, l2_pages, arena);
  caches->l1.capacity_lines = (long)processor.l1_bytes >> caches->line_shift;
}

void share_caches(struct caches *caches, const struct share *share, int threads) {
  long lines = (long)(processor.l2_bytes / larger(1, share->busy_cores)) >> caches->line_shift;
  caches->threads = threads;
  caches->team_cores = share->team_cores;
  caches->l2.capacity_lines = lines * threads;
  caches->shared_l2.capacity_lines = lines * share->team_cores;
}

static uint64_t lines_between(const struct caches *caches, long start, long last) {
  int from = (start & (PAGE_BYTES - 1)) >> caches->line_shift, to = (last & (PAGE_BYTES - 1)) >> caches->line_shift;
  return ~0UL >> (63 - to) & ~0UL << from;
}

void touch(struct caches *caches, long start, long end, int flags, double weight, struct traffic *sum) {
  bool is_shared = (flags & (IS_SHARED | WRITES)) == IS_SHARED && caches->team_cores > 1 && caches->threads == 1;
  struct cache *l2 = is_shared ? &caches->shared_l2 : &caches->l2;
  long loaded = 0, read = 0, written = 0;
  for (long at = start, next; at < end; at = next) {
    next = (at | (PAGE_BYTES - 1)) + 1;
    uint64_t page = (uint64_t)at >> PAGE_SHIFT, lines = lines_between(caches, at, (next < end ? next : end) - 1);
    struct outcome found = {lines, flags & WRITES ? lines : 0};
    if (!(flags & SKIPS_L1)) found = use_lines(&caches->l1, page, lines, found.dirtied);
    if (!found.missed && !found.dirtied) continue;
    if (!(flags & SKIPS_L1)) loaded += lines_in(found.missed);
    found = use_lines(l2, page, found.missed, found.dirtied);
    if (found.missed) read += lines_in(found.missed);
    if (found.dirtied) written += lines_in(found.dirtied);
  }
  double bytes = weight * (1L << caches->line_shift);
  if (flags & FILLS_LINES) read = 0;
  sum->l2_bytes += loaded * bytes;
  if (!read && !written) return;
  /* One thread of the team brings shared data in for all. */
  if (is_shared) bytes /= caches->team_cores;
  sum->read_bytes += read * bytes;
  sum->written_bytes += written * bytes;
  /* Reads and writes go round the ring in opposite directions. */
  sum->remote_bytes +=
      larger(read, written) * bytes * groups_sharing_memory((void *)start, end - start, caches->threads);
}

bool is_in_l1(const struct caches *caches, long address) {
  return present_lines(&caches->l1, (uint64_t)address >> PAGE_SHIFT) & lines_between(caches, address, address);
}

void forget_range(struct caches *caches, long start, long end) {
  struct cache *all[] = {&caches->l1, &caches->l2, &caches->shared_l2};
  for (int i = 0; i < 3; i++) forget_pages(all[i], start >> PAGE_SHIFT, (end - 1) >> PAGE_SHIFT);
}

void add_traffic(struct traffic *sum, const struct traffic *added, double factor) {
  sum->l2_bytes += factor * added->l2_bytes;
  sum->read_bytes += factor * added->read_bytes;
  sum->written_bytes += factor * added->written_bytes;
  sum->remote_bytes += factor * added->remote_bytes;
  sum->l2_waits += factor * added->l2_waits;
  sum->memory_waits += factor * added->memory_waits;
}

double combined_seconds(double core_seconds, const struct traffic *traffic, const struct share *share,
                        enum limit *limit) {
  if (!traffic->l2_bytes && !traffic->read_bytes && !traffic->written_bytes) return core_seconds;
  /* A core alone is limited by the lines that it can have on their way, and stores do not add to that. */
  double from_l2 = larger(0, traffic->l2_bytes - traffic->read_bytes) / processor.core_l2_rate;
  double from_memory = traffic->read_bytes / processor.core_memory_rate;
  double l2_waits = traffic->l2_waits * processor.l2_latency / processor.overlapped_misses;
  double memory_waits = traffic->memory_waits * processor.memory_latency / processor.overlapped_misses;
  double alone = norm2(core_seconds, larger(from_l2, l2_waits) + larger(from_memory, memory_waits));
  double group_l2 = share->busy_cores * traffic->l2_bytes / processor.group_l2_rate;
  double group_memory =
      traffic->read_bytes / processor.group_read_rate + traffic->written_bytes / processor.group_write_rate;
  double ring = traffic->remote_bytes / processor.ring_rate;
  enum limit memory_limit = ring > group_memory ? BY_RING : BY_MEMORY;
  group_memory = share->busy_cores * larger(group_memory, ring);
  double by_l2 = larger(larger(from_l2, l2_waits), group_l2),
         by_memory = larger(larger(from_memory, memory_waits), group_memory);
  if (larger(by_l2, by_memory) > core_seconds) *limit = by_l2 > by_memory ? BY_L2 : memory_limit;
  return norm4(alone, larger(group_l2, group_memory));
}
