/* A file of the job lives in the storage model. Its descriptor is real, but only keeps the number. */
#ifndef FUJIZUKA_FILES_H
#define FUJIZUKA_FILES_H

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "link.h"

/* Posix.java has the other side of these. The first answers a path that is the host's own. */
enum { ON_HOST = -4096, AT_POSITION = -1, BLOCK_BYTES = 64 << 10 };
enum { READS = 1, WRITES = 2, CREATES = 4, EXCLUSIVE = 8, TRUNCATES = 16, APPENDS = 32, DIRECT = 64, DIRECTORY = 128 };

bool is_modelled(int fd);

/* Opens a file if it is the job's, and otherwise returns ON_HOST. */
int open_modelled(int at, const char *path, int flags);

/* Whether the model can tell what a path means that starts at that descriptor. */
static inline bool is_known(int at, const char *path) {
  return is_rank && path && (at == AT_FDCWD || *path == '/' || is_modelled(at));
}

/* Turns the emulator's answer into the C library's. */
static inline long checked(long result) {
  if (result >= 0) return result;
  errno = -result;
  return -1;
}

/* The model's answer about a path, or else the host's. */
#define EITHER(at, path, modelled, host)                      \
  ({                                                          \
    long answer = is_known(at, path) ? (modelled) : ON_HOST;  \
    answer == ON_HOST ? (host) : checked(answer);             \
  })

#endif
