/*
 * A rank's calls on the job's files go to the emulator, which carries them out on the submitter's disk and gives them
 * their time. Any other process, and a rank for the host's own files, makes the real call with the host's path.
 */
#ifndef FUJIZUKA_FILES_H
#define FUJIZUKA_FILES_H

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "interpose.h"
#include "site_paths.h"

/* DiskCall.java has the same operations in the same order, with their numbers and replies. */
enum operation {
  OPEN, CLOSE, READ, WRITE, WRITE_MAPPED, SYNC, TRUNCATE, ALLOCATE, LOCK_RANGE, LOCK_FILE, STAT, ACCESS, SET_MODE,
  SET_OWNER, SET_TIMES, SPACE, UNLINK, MKDIR, RMDIR, LIST, RENAME, LINK, SYMLINK, READLINK, CHDIR, RESOLVE,
  READ_BLOCK, WRITE_BLOCK, MERGE_BLOCK
};

enum { ON_HOST = -4096, BLOCK_BYTES = 64 << 10, MOST_NUMBERS = 5 };

/* A path and the directory at which it starts. With an empty path it is that descriptor's own file. */
struct name {
  int at;
  const char *path;
  char *room;
};

#define NAME(at, path) ((struct name){at, path, __builtin_alloca(PATH_MAX)})
#define NUMBERS(...) ((const long[MOST_NUMBERS]){__VA_ARGS__})

/* Only the MPI library defines these. They return ON_HOST for a file that is not one of the job's. */
#define RANKS_ONLY __attribute__((weak, visibility("hidden")))
RANKS_ONLY long model_call(enum operation operation, struct name *name, struct name *other, const long *numbers, void *reply);
RANKS_ONLY long model_open(struct name *name, int flags, mode_t mode);
RANKS_ONLY bool model_names_template(char *template, int suffix);
RANKS_ONLY void model_enter(bool is_jobs);
RANKS_ONLY bool model_has_file(int fd);

static inline bool is_modelled(int fd) { return model_has_file && model_has_file(fd); }

static inline long try_model(enum operation operation, struct name *name, const long *numbers, void *reply) {
  return model_call ? model_call(operation, name, NULL, numbers, reply) : ON_HOST;
}

static inline const char *on_host(struct name *name, int how) { return host_path(name->at, name->path, how, name->room); }

/* Turns the flags of a call such as fstatat into those of host_path. */
static inline int following(int flags) { return flags & AT_SYMLINK_NOFOLLOW ? 0 : FOLLOWS; }

/* Turns a negative error number into -1 and errno. */
static inline long checked(long result) {
  if (result >= 0) return result;
  errno = -result;
  return -1;
}

/* Gives the emulator's result, or makes the host's call if the file is not one of the job's. */
#define EITHER(modelled, host)                     \
  ({                                               \
    long answer_ = (modelled);                     \
    answer_ == ON_HOST ? (host) : checked(answer_); \
  })

/* A call on an open file. */
#define ON_FILE(operation, fd, reply, host, ...) \
  (is_modelled(fd) ? checked(try_model(operation, &(struct name){fd, ""}, NUMBERS(__VA_ARGS__), reply)) : (host))

#define LAST_ARGUMENT(before, type)   \
  ({                                  \
    va_list rest;                     \
    va_start(rest, before);           \
    type last = va_arg(rest, type);   \
    va_end(rest);                     \
    last;                             \
  })

#endif
