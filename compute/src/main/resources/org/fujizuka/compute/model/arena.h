/* Zeroed memory for the model's own records. It is never given back, and does not count as the program's. */
#ifndef FUJIZUKA_ARENA_H
#define FUJIZUKA_ARENA_H

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

struct arena {
  char *next, *end;
};

static inline void *take(struct arena *arena, size_t bytes) {
  enum { CHUNK_BYTES = 1 << 20, ALIGNMENT = 16 };
  bytes = (bytes + ALIGNMENT - 1) & -(size_t)ALIGNMENT;
  if (bytes > (size_t)(arena->end - arena->next)) {
    size_t size = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
    int saved_errno = errno;
    arena->next = (char *)syscall(SYS_mmap, NULL, size, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (arena->next == MAP_FAILED) abort();
    /* A huge page would make every thread's few records take 2 MiB. */
    syscall(SYS_madvise, arena->next, size, MADV_NOHUGEPAGE);
    errno = saved_errno;
    arena->end = arena->next + size;
  }
  arena->next += bytes;
  return arena->next - bytes;
}

#endif
