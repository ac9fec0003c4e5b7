/* Sets up a rank's process on the host: its limits, its cores, and its start under a wrapper script. */
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "memory.h"
#include "counted_time.h"

enum { SHORT_TURN_NANOS = 50000 };

bool has_threads;
static bool spares_a_core;
static cpu_set_t all_cores;

/* Sets Fugaku's resource limits, and makes the process die with the emulator. */
void set_up_process(pid_t emulator) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != emulator) _exit(1);
  struct rlimit stack, no_core = {0, 0};
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = stack.rlim_max;
  setrlimit(RLIMIT_STACK, &stack);
  setrlimit(RLIMIT_CORE, &no_core);
  sched_getaffinity(0, sizeof all_cores, &all_cores);
  /* What a rank has printed must not be lost when a hang ends it. */
  setvbuf(stdout, NULL, _IOLBF, 0);
}

static void spare_a_core(bool spares) {
  if (spares == spares_a_core) return;
  cpu_set_t cores = all_cores;
  for (int core = 0; spares && CPU_COUNT(&cores) == CPU_COUNT(&all_cores); core++) CPU_CLR(core, &cores);
  sched_setaffinity(0, sizeof cores, &cores);
  spares_a_core = spares;
}

/* Ranks that do little but call MPI are faster if the emulator's thread has a core, and its caches, to itself. */
void choose_cores(void) {
  static long before;
  if (has_threads || CPU_COUNT(&all_cores) < 2) return;
  long now = cpu_nanos();
  spare_a_core(now - before < TURNS_PER_CORE_CHOICE * SHORT_TURN_NANOS);
  before = now;
}

int create_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument) {
  spare_a_core(false);
  if (!has_threads) need_clock_table();
  has_threads = true;
  return create_with_stack_counted(thread, attributes, body, argument);
}

/* Whether an object file other than this library refers to a symbol whose name has this text. */
static int refers_to(struct dl_phdr_info *object, size_t size, void *text) {
  const char *names = NULL;
  size_t bytes = 0;
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Dyn) *entry = (void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    if (object->dlpi_phdr[i].p_type != PT_DYNAMIC || entry == _DYNAMIC) continue;
    for (; entry->d_tag != DT_NULL; entry++) {
      /* The vDSO's addresses are not relocated, so it is skipped. */
      if (entry->d_tag == DT_STRTAB && entry->d_un.d_ptr > object->dlpi_addr) names = (char *)entry->d_un.d_ptr;
      if (entry->d_tag == DT_STRSZ) bytes = entry->d_un.d_val;
    }
  }
  return names && memmem(names, bytes, text, strlen(text));
}

bool declares_time(void) {
  static int known;
  if (!known) known = dl_iterate_phdr(refers_to, "fujizuka_compute") ? 1 : -1;
  return is_rank && known > 0;
}

/*
 * Under a wrapper script, replaces this process with a stand-in command, which asks the emulator to start the program as
 * a rank.
 */
void exec_stand_in(char *stand_in, int count, char **arguments) {
  if (!dl_iterate_phdr(refers_to, "MPI_Init") && !dl_iterate_phdr(refers_to, "mpi_init")) return;
  char **words = calloc(count + 2, sizeof *words);
  words[0] = stand_in;
  /* realpath would give the site's name for a node's own copy of the program. */
  words[1] = calloc(PATH_MAX + 1, 1);
  if (readlink("/proc/self/exe", words[1], PATH_MAX) < 0) words[1] = arguments[0];
  memcpy(words + 2, arguments + 1, (count - 1) * sizeof *words);
  execv(stand_in, words);
  perror("fujizuka: the program's mpiexec has ended");
  _exit(1);
}
