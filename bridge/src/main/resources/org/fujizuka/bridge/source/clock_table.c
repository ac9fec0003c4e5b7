/* Maps the clock table into a process, and manages that process's entries. */
#include "clock_table.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

struct clock_table *clock_table;

/* This makes bare system calls, since an allocator may read the clock while it initialises itself. */
void map_clock_table(const char *path) {
  static const char expected[] = "/memfd:fujizuka-clock";
  char name[sizeof expected - 1];
  int saved_errno = errno;
  /* After the job's end, the path may lead to any other file. */
  if (syscall(SYS_readlinkat, AT_FDCWD, path, name, sizeof name) == sizeof name && !memcmp(name, expected, sizeof name)) {
    long file = syscall(SYS_openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC);
    long mapped = syscall(SYS_mmap, NULL, sizeof *clock_table, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    syscall(SYS_close, file);
    if (mapped != -1) clock_table = (struct clock_table *)mapped;
  }
  errno = saved_errno;
}

struct entry *take_entry(void) {
  for (int i = 0; i < MOST_ENTRIES; i++) {
    struct entry *entry = &clock_table->entries[i];
    if (entry->state != FREE || !atomic_compare_exchange_strong(&entry->state, &(int){FREE}, TAKEN)) continue;
    for (int used = clock_table->used; used <= i;) atomic_compare_exchange_weak(&clock_table->used, &used, i + 1);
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
  struct entry *entry = clock_table ? take_entry() : NULL;
  if (entry) entry->state = ON_HOST;
  return entry;
}

void leave_host(struct entry *entry) {
  if (entry) entry->state = FREE;
}

bool is_jvm_thread(void) {
  static const char *const names[] = {"VM ", "G1 ", "GC Thread", "C1 Compiler", "C2 Compiler", "Sweeper thread",
                                      "Monitor Deflati", "Service Thread", "Common-Cleaner", "process reaper"};
  char name[16] = "";
  prctl(PR_GET_NAME, name);
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    if (!strncmp(name, names[i], strlen(names[i]))) return true;
  }
  return false;
}
