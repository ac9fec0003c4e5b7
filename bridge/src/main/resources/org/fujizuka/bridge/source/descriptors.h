/* A rank's open files. */
#ifndef FUJIZUKA_DESCRIPTORS_H
#define FUJIZUKA_DESCRIPTORS_H

#include "files.h"
#include "rank.h"

/*
 * The process has a real descriptor for each file, which keeps the position and the flags, and serves its children and
 * mappings. If the process cannot reach the file, the descriptor is a placeholder in memory.
 */
struct open_file {
  int handle;
  _Atomic int users;
  bool is_placeholder;
};

/* Returns null unless the descriptor is one of the job's files. */
struct open_file *file_of(int fd);

/* Records that the host has duplicated a descriptor, perhaps over another one. */
int adopt_copy(int fd, int copy);

/* Drops one reference to a file, and closes it after the last. */
long release_file(struct open_file *file);

static inline long rpc_on_file(const struct open_file *file, enum operation operation, const long *numbers, void *reply) {
  return rpc_file(operation, file->handle, "", 0, "", numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], reply, NULL);
}

/* Whether a read of it must come from the rank's own random sequence. */
bool is_random_device(int fd);

/* Makes every FILE use our read, write, lseek, fstat and close. */
void route_streams(void);

/* Writes back and forgets the file mappings in a range that is about to be unmapped. */
void release_mappings(void *start, size_t bytes);

#endif
