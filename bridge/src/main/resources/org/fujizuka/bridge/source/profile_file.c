/* A program that is not a rank leaves its profile in a file, which ProgramProfiles.java reads at the job's end. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "counted_time.h"
#include "profile/profile.h"

static char path[PATH_MAX], draft[PATH_MAX + 8];

/* A child of a fork has its parent's counts, so it writes nothing. */
static pid_t owner;

/* The name has the start, the mpiexec or else the process, the rank, and the process. */
void name_profile(long now_picos) {
  const char *directory = getenv("FUJIZUKA_PROFILES");
  if (!directory || !has_constants()) return;
  int launch = owner = getpid(), rank = 0;
  sscanf(getenv("FUJIZUKA_RANK") ?: "", "%d:%d", &launch, &rank);
  snprintf(path, sizeof path, "%s/%ld-%d-%d-%d", directory, now_picos, launch, rank, owner);
}

/* The file starts with the present time. It is renamed into place, since the process may be killed while it writes. */
static void write_profile(const struct profile *profile) {
  long now_picos = present_picos();
  snprintf(draft, sizeof draft, "%s.draft", path);
  int file = syscall(SYS_openat, AT_FDCWD, draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  if (file < 0) return;
  bool is_whole = syscall(SYS_write, file, &now_picos, sizeof now_picos) == sizeof now_picos &&
                  syscall(SYS_write, file, profile->text, profile->bytes) == profile->bytes;
  syscall(SYS_close, file);
  if (is_whole) syscall(SYS_renameat, AT_FDCWD, draft, AT_FDCWD, path);
}

void save_profile(void) {
  static atomic_flag is_saving = ATOMIC_FLAG_INIT;
  if (!owner || owner != getpid() || atomic_flag_test_and_set(&is_saving)) return;
  int saved_errno = errno;
  const struct profile *profile = take_profile();
  if (profile && profile->bytes) write_profile(profile);
  errno = saved_errno;
  atomic_flag_clear(&is_saving);
}
