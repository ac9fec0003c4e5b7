/* A rank's host name and its random numbers, which would otherwise differ from run to run. */
#include <errno.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "rank.h"

PUBLIC int gethostname(char *name, size_t room) {
  if (!is_rank) return REAL(gethostname)(name, room);
  char node[MPI_MAX_PROCESSOR_NAME];
  rpc_host_name(node);
  if ((size_t)snprintf(name, room, "%s", node) < room) return 0;
  errno = ENAMETOOLONG;
  return -1;
}

PUBLIC int uname(struct utsname *system) {
  return REAL(uname)(system) ?: is_rank ? gethostname(system->nodename, sizeof system->nodename) : 0;
}

/* Fortran's random_number takes its seed from here. Each rank has a sequence of its own. */
PUBLIC ssize_t getrandom(void *buffer, size_t bytes, unsigned flags) {
  if (!is_rank) return REAL(getrandom)(buffer, bytes, flags);
  static _Atomic unsigned long drawn;
  char node[MPI_MAX_PROCESSOR_NAME];
  unsigned long rank = rpc_host_name(node);
  for (size_t i = 0; i < bytes; i++) {
    unsigned long mixed = ((rank << 40) + ++drawn) * 0x9E3779B97F4A7C15UL;
    ((unsigned char *)buffer)[i] = (mixed ^ mixed >> 31) * 0xBF58476D1CE4E5B9UL >> 56;
  }
  return bytes;
}

PUBLIC int getentropy(void *buffer, size_t bytes) { return getrandom(buffer, bytes, 0) < 0 ? -1 : 0; }
