/*
 * Stands for the large page library in a program without MPI, whose heap Fugaku backs when it is allocated. It tells
 * the job's library, if there is one, of each new peak. An allocator of the program's own wins over these functions.
 */
#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

#define WEAK __attribute__((weak))

/* Smaller blocks are not worth a shared counter. A vast one is mapped, since the host might refuse it untouched. */
enum { LEAST_COUNTED_BYTES = 4 << 10, VAST_BYTES = 1 << 30, MOST_VAST = 64, REPORTED_STEP = 16 << 20, PAGE_BYTES = 4096 };

WEAK void fujizuka_report_peak(long bytes);
void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t bytes);
void *__libc_realloc(void *block, size_t bytes);
void *__libc_memalign(size_t alignment, size_t bytes);
void __libc_free(void *block);

const char fujizuka_large_pages;

static _Atomic long held, reported;
static struct vast {
  _Atomic size_t bytes;
  void *_Atomic start;
} vast[MOST_VAST];

static struct vast *vast_at(const void *block) {
  for (int i = 0; block && (size_t)block % PAGE_BYTES == 0 && i < MOST_VAST; i++) {
    if (vast[i].start == block) return &vast[i];
  }
  return NULL;
}

static size_t size_of(void *block) { return vast_at(block) ? vast_at(block)->bytes : malloc_usable_size(block); }

static long counted_bytes(void *block) { return size_of(block) < LEAST_COUNTED_BYTES ? 0 : size_of(block); }

static void *counted(void *block) {
  long bytes = counted_bytes(block), now = bytes ? held += bytes : 0;
  if (now - reported >= REPORTED_STEP && fujizuka_report_peak) fujizuka_report_peak(reported = now);
  return block;
}

static void *map_vast(size_t bytes) {
  for (int i = 0; bytes >= VAST_BYTES && i < MOST_VAST; i++) {
    if (!atomic_compare_exchange_strong(&vast[i].bytes, &(size_t){0}, bytes)) continue;
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start != MAP_FAILED) return vast[i].start = start;
    vast[i].bytes = 0;
    break;
  }
  return NULL;
}

WEAK void *malloc(size_t bytes) { return counted(map_vast(bytes) ?: __libc_malloc(bytes)); }

WEAK void *calloc(size_t count, size_t size) {
  size_t bytes;
  return counted((__builtin_mul_overflow(count, size, &bytes) ? NULL : map_vast(bytes)) ?: __libc_calloc(count, size));
}

WEAK void *memalign(size_t alignment, size_t bytes) {
  return counted((alignment <= PAGE_BYTES ? map_vast(bytes) : NULL) ?: __libc_memalign(alignment, bytes));
}

WEAK void *aligned_alloc(size_t alignment, size_t bytes) { return memalign(alignment, bytes); }

WEAK void *valloc(size_t bytes) { return memalign(PAGE_BYTES, bytes); }

WEAK int posix_memalign(void **into, size_t alignment, size_t bytes) {
  if (alignment < sizeof(void *) || alignment & (alignment - 1)) return EINVAL;
  void *block = memalign(alignment, bytes);
  if (block) *into = block;
  return block ? 0 : ENOMEM;
}

WEAK void free(void *block) {
  struct vast *mapped = vast_at(block);
  long bytes = counted_bytes(block);
  if (bytes) held -= bytes;
  if (!mapped) return __libc_free(block);
  mapped->start = NULL;
  munmap(block, mapped->bytes);
  mapped->bytes = 0;
}

WEAK void *realloc(void *block, size_t bytes) {
  struct vast *mapped = vast_at(block);
  if (!block) return malloc(bytes);
  if (!bytes) return free(block), NULL;
  long before = counted_bytes(block);
  void *moved = mapped ? mremap(block, mapped->bytes, bytes, MREMAP_MAYMOVE) : __libc_realloc(block, bytes);
  if (!moved || moved == MAP_FAILED) return NULL;
  if (mapped) {
    mapped->bytes = bytes;
    mapped->start = moved;
  }
  if (before) held -= before;
  return counted(moved);
}
