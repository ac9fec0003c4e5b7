/* Passes the peaks of a program without MPI on to the emulator. CommandMemory.java reads them. */
#include <signal.h>

#include "files.h"

/* The wrappers build this name into programs, so it must stay. */
PUBLIC void fujizuka_report_peak(long bytes) {
  char line[128];
  const char *limit = getenv("FUJIZUKA_MEMORY"), *policy = getenv("XOS_MMM_L_PAGING_POLICY") ?: "";
  bool has_large_pages = strcmp(getenv("XOS_MMM_L_HPAGE_TYPE") ?: "", "none");
  if (!limit || !strchr(limit, ':') || !has_large_pages || !strcmp(strrchr(policy, ':') ?: "", ":demand")) return;
  int saved_errno = errno, fd = REAL(open)(strchr(limit, ':') + 1, O_WRONLY | O_APPEND | O_CLOEXEC);
  /* FUJIZUKA_RANK identifies both the rank and its mpiexec. */
  int length = snprintf(line, sizeof line, "%d %.40s %ld\n", atoi(getenv("FUJIZUKA_NODE") ?: "0"), getenv("FUJIZUKA_RANK") ?: "0:0", bytes);
  if (write(fd, line, length) == length && bytes > atol(limit)) kill(0, SIGKILL);
  close(fd);
  errno = saved_errno;
}
