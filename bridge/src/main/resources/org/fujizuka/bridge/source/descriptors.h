/* A rank's open files. */
#ifndef FUJIZUKA_DESCRIPTORS_H
#define FUJIZUKA_DESCRIPTORS_H

#include "files.h"
#include "link.h"

/*
 * The process has a descriptor of its own for each, which keeps the position and the flags, and serves its children
 * and its mappings. Where it cannot reach the file, that is a placeholder in memory.
 */
struct open_file {
  int handle;
  _Atomic int users;
  bool is_placeholder;
};

/* Null unless it is one of the job's. */
struct open_file *file_of(int fd);

/* The host has made a copy of a descriptor, perhaps in the place of another. */
int adopt_copy(int fd, int copy);

/* Gives up one use, and after the last one closes it. */
long release_file(struct open_file *file);

static inline long ask_on(const struct open_file *file, enum operation operation, const long *numbers, void *reply) {
  return ask_file(operation, file->handle, "", 0, "", numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], reply, NULL);
}

/* Whether a read of it must come from the rank's own random sequence. */
bool is_random_device(int fd);

/* Makes every FILE use our read, write, lseek, fstat and close. */
void route_streams(void);

/* Before a range of memory is unmapped. */
void release_mappings(void *start, size_t bytes);

#endif
