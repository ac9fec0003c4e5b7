/* A process's way into the table, and its entries there. */
#include "timetable.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

struct timetable *timetable;

/* It makes bare system calls, since an allocator may read the clock while it sets itself up. */
void map_timetable(const char *path) {
  static const char expected[] = "/memfd:fujizuka-clock";
  char name[sizeof expected - 1];
  int programs_errno = errno;
  /* After the job's end, the path may lead to any other file. */
  if (syscall(SYS_readlinkat, AT_FDCWD, path, name, sizeof name) == sizeof name && !memcmp(name, expected, sizeof name)) {
    long file = syscall(SYS_openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC);
    long mapped = syscall(SYS_mmap, NULL, sizeof *timetable, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    syscall(SYS_close, file);
    if (mapped != -1) timetable = (struct timetable *)mapped;
  }
  errno = programs_errno;
}

struct entry *take_entry(void) {
  for (int i = 0; i < MOST_ENTRIES; i++) {
    struct entry *entry = &timetable->entries[i];
    if (entry->state != FREE || !atomic_compare_exchange_strong(&entry->state, &(int){FREE}, TAKEN)) continue;
    for (int used = timetable->used; used <= i;) atomic_compare_exchange_weak(&timetable->used, &used, i + 1);
    entry->process = getpid();
    entry->thread = syscall(SYS_gettid);
    entry->signal = WAKE_SIGNAL;
    entry->interval_picos = entry->value = entry->timer = 0;
    entry->kind = NO_TIMER;
    return entry;
  }
  return NULL;
}

struct entry *enter_host(void) {
  struct entry *entry = timetable ? take_entry() : NULL;
  if (entry) entry->state = ON_HOST;
  return entry;
}

void leave_host(struct entry *entry) {
  if (entry) entry->state = FREE;
}

bool serves_runtime(void) {
  static const char *const names[] = {"VM ", "G1 ", "GC Thread", "C1 Compiler", "C2 Compiler", "Sweeper thread",
                                      "Monitor Deflati", "Service Thread", "Common-Cleaner", "process reaper"};
  char name[16] = "";
  prctl(PR_GET_NAME, name);
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    if (!strncmp(name, names[i], strlen(names[i]))) return true;
  }
  return false;
}
