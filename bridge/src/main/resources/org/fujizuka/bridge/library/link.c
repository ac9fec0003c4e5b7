/* The link from a process to its rank's actor: a mailbox in shared memory, at which they take turns. */
#include "link.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { MAILBOX_FD = 3, AREA_WORDS = 16368, MOST_CARRIED_BYTES = 48 << 10, MOST_WORDS = 32, FIRST_REQUEST = 1 << 30 };
enum { PROCESS_RUNS, EMULATOR_RUNS };

/* Mailbox.java has the other side of this layout. */
static struct mailbox {
  atomic_int turn, emulator_sleeps;
  long called_words, patched_words, result;
  long (*upcall)(long, long, long, long, long, long, long);
  long arguments[7];
  long careful, measured, unused[2];
  /* Calls on the way there, and changes to this process's memory on the way back. */
  long area[AREA_WORDS];
} *box;

struct call {
  long function, flags, count, site, cpu_nanos, carried_bytes, words[];
};

struct patch {
  void *address;
  long bytes, data[];
};

bool is_rank;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_t main_thread;
static long resumed_nanos, reading_nanos;

void *next_function(void **known, const char *name) {
  if (!*known) *known = dlsym(RTLD_NEXT, name);
  return *known;
}

bool on_main_thread(void) { return pthread_equal(pthread_self(), main_thread); }

int new_request(void) {
  static atomic_uint made;
  return FIRST_REQUEST + made++ % FIRST_REQUEST;
}

static long cpu_nanos(void) {
  struct timespec now;
  syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

static long words_for(long bytes) { return (bytes + 7) / 8; }

/* The size of a send's buffer if it can travel with the call, or else -1. */
static long carried_bytes(const long *words) {
  long datatype = words[2], bytes = words[1] * (datatype >> 8);
  bool fits = datatype >= 256 && datatype < 65536 && bytes >= 0 && bytes <= MOST_CARRIED_BYTES;
  return fits && words[0] > (long)MPI_IN_PLACE && words[3] != MPI_PROC_NULL && !box->careful ? bytes : -1;
}

static void apply_patches(void) {
  for (long at = 0; at < box->patched_words;) {
    struct patch *patch = (struct patch *)&box->area[at];
    memcpy(patch->address, patch->data, patch->bytes);
    at += 2 + words_for(patch->bytes);
  }
  box->patched_words = 0;
}

static void append(long function, long flags, int count, const long *words, void *site, long cpu, long carried) {
  struct call *call = (struct call *)&box->area[box->called_words];
  *call = (struct call){function, flags, count, (long)site, cpu, carried};
  if (count > 0) memcpy(call->words, words, count * sizeof(long));
  if (carried > 0) memcpy(call->words + count, (void *)words[0], carried);
  box->called_words += sizeof *call / sizeof(long) + count + words_for(carried);
}

/* Waits for the last call's result, and meanwhile calls what the emulator wants called. */
static long take_turns(void) {
  for (;;) {
    box->turn = EMULATOR_RUNS;
    if (box->emulator_sleeps) syscall(SYS_futex, &box->turn, FUTEX_WAKE, 1);
    while (box->turn == EMULATOR_RUNS) syscall(SYS_futex, &box->turn, FUTEX_WAIT, EMULATOR_RUNS, NULL);
    apply_patches();
    if (!box->upcall) return box->result;
    const long *given = box->arguments;
    if (box->measured && on_main_thread()) resumed_nanos = cpu_nanos();
    long result = box->upcall(given[0], given[1], given[2], given[3], given[4], given[5], given[6]);
    append(ASK_RETURN, 0, 1, &result, NULL, 0, -1);
  }
}

static long refuse(void) {
  fputs("fujizuka: this process is not an MPI rank. Start it with mpiexec, in a job script or after 'fujizuka env'.\n",
        stderr);
  exit(1);
}

long forward(int function, int flags, int count, const long *words, void *site) {
  if (!is_rank) return refuse();
  int programs_errno = errno;
  bool timed = box->measured && on_main_thread();
  long cpu = timed ? cpu_nanos() - resumed_nanos - reading_nanos : 0;
  pthread_mutex_lock(&lock);
  long carried = flags & SENDS ? carried_bytes(words) : -1;
  append(function, flags | (on_main_thread() ? 0 : OTHER_THREAD), count, words, site, cpu, carried);
  bool goes_on = flags & DEFERRED && !box->careful && (carried >= 0 || !(flags & SENDS)) &&
                 box->called_words < AREA_WORDS - 2 * MOST_WORDS - words_for(MOST_CARRIED_BYTES);
  long result = goes_on ? 0 : take_turns();
  pthread_mutex_unlock(&lock);
  if (timed) resumed_nanos = cpu_nanos();
  errno = programs_errno;
  return result;
}

/* Gives the name of an address's file, or else the address within it. */
static long locate(void *address, long names) {
  Dl_info symbol;
  struct link_map *object;
  if (!dladdr1(address, &symbol, (void **)&object, RTLD_DL_LINKMAP)) return 0;
  return names ? (long)object->l_name : (long)(address - object->l_addr);
}

static void leave_job(void) { is_rank = false; }

/* Lets the limits be Fugaku's, and the process end with the emulator. */
static void settle(pid_t emulator) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != emulator) _exit(1);
  struct rlimit stack, no_core = {0, 0};
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = stack.rlim_max;
  setrlimit(RLIMIT_STACK, &stack);
  setrlimit(RLIMIT_CORE, &no_core);
  /* What a rank has printed must not be lost when a hang ends it. */
  setvbuf(stdout, NULL, _IOLBF, 0);
}

static void join_job(pid_t emulator) {
  settle(emulator);
  box = mmap(NULL, sizeof *box, PROT_READ | PROT_WRITE, MAP_SHARED, MAILBOX_FD, 0);
  if (box == MAP_FAILED) {
    perror("fujizuka: the link to the emulator");
    _exit(1);
  }
  close(MAILBOX_FD);
  unsetenv("FUJIZUKA_EMULATOR");
  /* The emulator has put this library first, and the program's children must not get it. */
  const char *others = strchr(getenv("LD_PRELOAD") ?: "", ' ');
  others ? setenv("LD_PRELOAD", others + 1, 1) : unsetenv("LD_PRELOAD");
  main_thread = pthread_self();
  pthread_atfork(NULL, NULL, leave_job);
  if (box->measured) {
    long before = (cpu_nanos(), cpu_nanos());
    resumed_nanos = cpu_nanos();
    reading_nanos = resumed_nanos - before;
  }
  is_rank = true;
  ask_attach(malloc, free, locate, combine_wide);
}

/* Whether another object than this library names MPI_Init. */
static int starts_mpi(struct dl_phdr_info *object, size_t size, void *unused) {
  const char *names = NULL;
  size_t bytes = 0;
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Dyn) *entry = (void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    if (object->dlpi_phdr[i].p_type != PT_DYNAMIC || entry == _DYNAMIC) continue;
    for (; entry->d_tag != DT_NULL; entry++) {
      /* The kernel's own object has addresses that nobody has relocated. */
      if (entry->d_tag == DT_STRTAB && entry->d_un.d_ptr > object->dlpi_addr) names = (char *)entry->d_un.d_ptr;
      if (entry->d_tag == DT_STRSZ) bytes = entry->d_un.d_val;
    }
  }
  return names && (memmem(names, bytes, "MPI_Init", 8) || memmem(names, bytes, "mpi_init", 8));
}

/* Under a wrapper script, a stand-in takes this process's place while the emulator runs the program. */
static void hand_over(char *stand_in, int count, char **arguments) {
  char **words = calloc(count + 2, sizeof *words);
  words[0] = stand_in;
  words[1] = realpath("/proc/self/exe", NULL);
  memcpy(words + 2, arguments + 1, (count - 1) * sizeof *words);
  execv(stand_in, words);
  perror("fujizuka: the program's mpiexec has ended");
  _exit(1);
}

__attribute__((constructor)) static void start(int count, char **arguments) {
  char *emulator = getenv("FUJIZUKA_EMULATOR"), *stand_in = getenv("FUJIZUKA_STAND_IN");
  if (emulator) {
    join_job(atoi(emulator));
  } else if (stand_in && dl_iterate_phdr(starts_mpi, NULL)) {
    hand_over(stand_in, count, arguments);
  }
}

__attribute__((destructor)) static void stop(void) {
  if (is_rank) ask_exit();
}
