/*
 * A rank's mappings of files. All of a mapping is charged as read when it is made, and all of a writable shared one as
 * written when it is synced or ends. The mapping of a placeholder is a copy, whose changes go back at those times.
 */
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "descriptors.h"
#include "memory.h"

enum { COPIED_BYTES = 256 << 10 };

struct mapping {
  char *start;
  size_t bytes;
  off_t offset;
  struct open_file *file;
  /* For a mapping that is a copy, the bytes as they last were in the file. */
  char *original;
  /* Set by an msync of the whole mapping, after which unmapping it costs no time. */
  bool is_synced;
  struct mapping *next;
};

static struct mapping *mappings;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static void *map(void *hint, size_t bytes, int protection, int flags, int fd, off_t offset) {
  return (void *)syscall(SYS_mmap, hint, bytes, protection, flags, fd, offset);
}

static char *map_copy(void *hint, size_t bytes, int flags, const struct open_file *file, off_t offset) {
  char *copy = map(hint, bytes, PROT_READ | PROT_WRITE, (flags & MAP_FIXED) | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (size_t at = 0; copy != MAP_FAILED && at < bytes; at += COPIED_BYTES) {
    if (rpc_mapped_block(READ_BLOCK, file->handle, copy + at, bytes - at < COPIED_BYTES ? bytes - at : COPIED_BYTES, offset + at, NULL) <= 0) break;
  }
  return copy;
}

static void *map_file(void *hint, size_t bytes, int protection, int flags, int fd, off_t offset) {
  struct open_file *file = file_of(fd);
  /* A placeholder is mapped too, so that the kernel checks the arguments. */
  char *start = map(hint, bytes, protection, flags, fd, offset);
  if (!file || start == MAP_FAILED) return start;
  rpc_on_file(file, READ, NUMBERS(offset, bytes), NULL);
  bool writes = (flags & MAP_TYPE) != MAP_PRIVATE && (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDWR;
  char *original = NULL;
  if (file->is_placeholder) {
    map_copy(start, bytes, MAP_FIXED, file, offset);
    if (writes && (original = map(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) == MAP_FAILED) abort();
    if (writes) memcpy(original, start, bytes);
    mprotect(start, bytes, protection | PROT_READ);
  }
  if (!writes) return start;
  struct mapping *mapping = malloc(sizeof *mapping);
  if (!mapping) abort();
  file->users++;
  pthread_mutex_lock(&lock);
  *mapping = (struct mapping){start, bytes, offset, file, original, !(protection & PROT_WRITE), mappings};
  mappings = mapping;
  pthread_mutex_unlock(&lock);
  return start;
}

/* Writes the part of a mapping between two of its offsets. */
static void write_back(struct mapping *mapping, size_t from, size_t to, bool is_charged) {
  for (size_t at = from; mapping->original && at < to; at += COPIED_BYTES) {
    size_t bytes = to - at < COPIED_BYTES ? to - at : COPIED_BYTES;
    if (!memcmp(mapping->start + at, mapping->original + at, bytes)) continue;
    rpc_mapped_block(MERGE_BLOCK, mapping->file->handle, mapping->start + at, bytes, mapping->offset + at, mapping->original + at);
    memcpy(mapping->original + at, mapping->start + at, bytes);
  }
  if (is_charged) rpc_on_file(mapping->file, WRITE_MAPPED, NUMBERS(mapping->offset + from, to - from), NULL);
}

/* Gives the offsets within a mapping that a range of memory covers. Returns whether there are any. */
static bool overlap(const struct mapping *mapping, const char *start, size_t bytes, size_t *from, size_t *to) {
  size_t page = sysconf(_SC_PAGESIZE);
  const char *end = start + (bytes + page - 1) / page * page;
  if (end <= mapping->start || start >= mapping->start + mapping->bytes) return false;
  *from = start > mapping->start ? (size_t)(start - mapping->start) : 0;
  *to = end < mapping->start + mapping->bytes ? (size_t)(end - mapping->start) : mapping->bytes;
  return true;
}

PUBLIC int msync(void *start, size_t bytes, int flags) {
  size_t from, to;
  if (REAL(msync)(start, bytes, flags)) return -1;
  pthread_mutex_lock(&lock);
  for (struct mapping *mapping = mappings; is_rank && mapping; mapping = mapping->next) {
    if (!overlap(mapping, start, bytes, &from, &to)) continue;
    write_back(mapping, from, to, true);
    mapping->is_synced |= to - from == mapping->bytes;
    if (flags & MS_SYNC) rpc_on_file(mapping->file, SYNC, NUMBERS(), NULL);
  }
  pthread_mutex_unlock(&lock);
  return 0;
}

/* Makes a new mapping of what is left after a partial munmap. */
static void keep_part(const struct mapping *whole, size_t from, size_t to) {
  struct mapping *part = from < to ? malloc(sizeof *part) : NULL;
  if (!part) return;
  whole->file->users++;
  *part = (struct mapping){whole->start + from, to - from, whole->offset + from, whole->file,
                           whole->original ? whole->original + from : NULL, whole->is_synced, mappings};
  mappings = part;
}

void release_mappings(void *start, size_t bytes) {
  size_t from, to;
  if (!mappings || !is_rank) return;
  pthread_mutex_lock(&lock);
  for (struct mapping **link = &mappings, *mapping; (mapping = *link);) {
    if (!overlap(mapping, start, bytes, &from, &to)) {
      link = &mapping->next;
      continue;
    }
    *link = mapping->next;
    write_back(mapping, from, to, !mapping->is_synced);
    keep_part(mapping, 0, from);
    keep_part(mapping, to, mapping->bytes);
    if (mapping->original) syscall(SYS_munmap, mapping->original + from, to - from);
    release_file(mapping->file);
    free(mapping);
  }
  pthread_mutex_unlock(&lock);
}

__attribute__((destructor)) static void release_all(void) {
  while (is_rank && mappings) release_mappings(mappings->start, mappings->bytes);
}

PUBLIC void *mmap(void *hint, size_t bytes, int protection, int flags, int fd, off_t offset) {
  if (flags & MAP_FIXED) release_mappings(hint, bytes);
  return flags & MAP_ANONYMOUS ? map_anonymous(hint, bytes, protection, flags) : map_file(hint, bytes, protection, flags, fd, offset);
}

ALIAS(mmap64, mmap);
