/* The link from a process to its rank's actor: a mailbox in shared memory, at which they take turns. */
#include "link.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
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
  long careful, measured, alone;
  atomic_long waiting_callers;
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
static __thread __attribute__((tls_model("initial-exec"))) bool is_main_thread;
static long resumed_nanos, reading_nanos;

bool on_main_thread(void) { return is_main_thread; }

int new_request(void) {
  static atomic_uint made;
  return FIRST_REQUEST + made++ % FIRST_REQUEST;
}

long cpu_nanos(void) {
  struct timespec now;
  syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* After a switch of processes every page is cold, so a usual turn keeps clear of the C library. */
static void futex(atomic_int *word, long operation, long value) {
#ifdef __x86_64__
  long number = SYS_futex;
  register long no_limit __asm__("r10") = 0;
  __asm__ volatile("syscall" : "+a"(number) : "D"(word), "S"(operation), "d"(value), "r"(no_limit) : "rcx", "r11", "memory");
#else
  int programs_errno = errno;
  syscall(SYS_futex, word, operation, value, NULL);
  errno = programs_errno;
#endif
}

static void copy(void *to, const void *from, long bytes) {
  if (bytes > 128) memcpy(to, from, bytes);
  for (long i = 0; bytes <= 128 && i < bytes; i++) ((volatile char *)to)[i] = ((const char *)from)[i];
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
    copy(patch->address, patch->data, patch->bytes);
    at += 2 + words_for(patch->bytes);
  }
  box->patched_words = 0;
}

static void append(long function, long flags, int count, const long *words, void *site, long cpu, long carried) {
  struct call *call = (struct call *)&box->area[box->called_words];
  *call = (struct call){function, flags, count, (long)site, cpu, carried};
  for (int i = 0; i < count; i++) ((volatile long *)call->words)[i] = words[i];
  if (carried > 0) copy(call->words + count, (void *)words[0], carried);
  box->called_words += sizeof *call / sizeof(long) + count + words_for(carried);
}

/* Waits for the last call's result, and meanwhile calls what the emulator wants called. */
static long take_turns(void) {
  static unsigned turns;
  for (;;) {
    box->turn = EMULATOR_RUNS;
    if (box->emulator_sleeps) futex(&box->turn, FUTEX_WAKE, 1);
    while (box->turn == EMULATOR_RUNS) futex(&box->turn, FUTEX_WAIT, EMULATOR_RUNS);
    apply_patches();
    if (++turns % TURNS_PER_LOOK == 0 && box->alone) choose_cores();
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
  bool timed = box->measured && on_main_thread();
  long cpu = timed ? cpu_nanos() - resumed_nanos - reading_nanos : 0;
  bool locks = has_threads;
  if (locks) {
    box->waiting_callers += flags & IN_MPI;
    pthread_mutex_lock(&lock);
    box->waiting_callers -= flags & IN_MPI;
  }
  long carried = flags & SENDS ? carried_bytes(words) : -1;
  append(function, flags | (on_main_thread() ? 0 : OTHER_THREAD), count, words, site, cpu, carried);
  bool goes_on = flags & DEFERRED && !box->careful && (carried >= 0 || !(flags & SENDS)) &&
                 box->called_words < AREA_WORDS - 2 * MOST_WORDS - words_for(MOST_CARRIED_BYTES);
  long result = goes_on ? 0 : take_turns();
  if (locks) pthread_mutex_unlock(&lock);
  if (timed) resumed_nanos = cpu_nanos();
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

static void join_job(pid_t emulator) {
  settle(emulator);
  box = mmap(NULL, sizeof *box, PROT_READ | PROT_WRITE, MAP_SHARED, MAILBOX_FD, 0);
  if (box == MAP_FAILED) {
    perror("fujizuka: the link to the emulator");
    _exit(1);
  }
  close(MAILBOX_FD);
  unsetenv("FUJIZUKA_EMULATOR");
  /* The emulator may have added this library last, and the program's children must not get it. */
  char *ours = strstr(getenv("LD_PRELOAD") ?: "", "libfujizuka-mpi.so");
  if (ours) *ours = 0;
  is_main_thread = true;
  pthread_atfork(NULL, NULL, leave_job);
  if (box->measured) {
    long before = (cpu_nanos(), cpu_nanos());
    resumed_nanos = cpu_nanos();
    reading_nanos = resumed_nanos - before;
  }
  is_rank = true;
  ask_attach(malloc, free, locate, combine_wide, deliver_signal);
  start_memory();
}

__attribute__((constructor)) static void start(int count, char **arguments) {
  char *emulator = getenv("FUJIZUKA_EMULATOR"), *stand_in = getenv("FUJIZUKA_STAND_IN");
  if (emulator) {
    join_job(atoi(emulator));
  } else if (stand_in) {
    hand_over(stand_in, count, arguments);
  }
}

__attribute__((destructor)) static void stop(void) {
  if (is_rank) ask_exit();
}
