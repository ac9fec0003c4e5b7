/* The mailbox in shared memory through which a process calls the emulator. Only one of the two runs at a time. */
#include "rank.h"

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
#include <unwind.h>

#include "counted_time.h"
#include "profile/profile.h"
#include "stand_in.h"
#include "threads/turns.h"
#include "watch.h"
#include "window_memory.h"

enum { MAILBOX_FD = 3, AREA_WORDS = 16367, MOST_INLINE_BYTES = 48 << 10, MOST_WORDS = 32, FIRST_REQUEST = 1 << 30 };
enum { PROCESS_RUNS, EMULATOR_RUNS };

/* Mailbox.java has the other side of this layout. */
static struct mailbox {
  atomic_int turn, emulator_sleeps;
  long called_words, queued_words, result;
  long (*upcall)(long, long, long, long, long, long, long);
  long arguments[7];
  int synchronous, measured;
  /* The emulator wants this function's result with the next calls, which saves it an upcall. */
  long (*sampler)(void);
  int single_threaded, thread_stack_bytes;
  atomic_long waiting_callers;
  long now_picos;
  /* It holds calls on the way to the emulator, and queued writes to this process's memory on the way back. */
  long area[AREA_WORDS];
  struct watch watch;
} *box;

struct call {
  long function, flags, count, site, work_picos, inline_bytes, words[];
};

struct queued_write {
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

/* After a context switch every page is cold, so the usual path avoids the C library's code. */
static void futex(atomic_int *word, long operation, long value) {
#ifdef __x86_64__
  long number = SYS_futex;
  register long no_limit __asm__("r10") = 0;
  __asm__ volatile("syscall" : "+a"(number) : "D"(word), "S"(operation), "d"(value), "r"(no_limit) : "rcx", "r11", "memory");
#else
  int saved_errno = errno;
  syscall(SYS_futex, word, operation, value, NULL);
  errno = saved_errno;
#endif
}

static void copy(void *to, const void *from, long bytes) {
  if (bytes > 128) memcpy(to, from, bytes);
  for (long i = 0; bytes <= 128 && i < bytes; i++) ((volatile char *)to)[i] = ((const char *)from)[i];
}

static long words_for(long bytes) { return (bytes + 7) / 8; }

/* Returns the size of a send's buffer if that can be copied into the mailbox with the call, or else -1. */
static long inline_bytes(const long *words) {
  long datatype = words[2], bytes = words[1] * (datatype >> 8);
  bool fits = datatype >= 256 && datatype < 65536 && bytes >= 0 && bytes <= MOST_INLINE_BYTES;
  return fits && words[0] > (long)MPI_IN_PLACE && words[3] != MPI_PROC_NULL && !box->synchronous ? bytes : -1;
}

static void apply_queued_writes(void) {
  for (long at = 0; at < box->queued_words;) {
    struct queued_write *queued_write = (struct queued_write *)&box->area[at];
    copy(queued_write->address, queued_write->data, queued_write->bytes);
    at += 2 + words_for(queued_write->bytes);
  }
  box->queued_words = 0;
}

static void append(long function, long flags, int count, const long *words, void *site, long work, long inlined) {
  struct call *call = (struct call *)&box->area[box->called_words];
  *call = (struct call){function, flags, count, (long)site, work, inlined};
  for (int i = 0; i < count; i++) ((volatile long *)call->words)[i] = words[i];
  if (inlined > 0) copy(call->words + count, (void *)words[0], inlined);
  box->called_words += sizeof *call / sizeof(long) + count + words_for(inlined);
}

/* Gives the turn to the emulator and returns the last call's result. Meanwhile it performs the emulator's upcalls. */
static long take_turns(int function) {
  static unsigned turns;
  /* The emulator takes no sample at a turn that moves a mapping's block. */
  if (box->sampler && function != RPC_MAPPED_BLOCK) box->result = box->sampler();
  box->sampler = NULL;
  for (;;) {
    box->turn = EMULATOR_RUNS;
    if (box->emulator_sleeps) futex(&box->turn, FUTEX_WAKE, 1);
    while (box->turn == EMULATOR_RUNS) futex(&box->turn, FUTEX_WAIT, EMULATOR_RUNS);
    apply_queued_writes();
    if (++turns % TURNS_PER_CORE_CHOICE == 0 && box->single_threaded) choose_cores();
    if (!box->upcall) return box->result;
    const long *given = box->arguments;
    if (box->measured && on_main_thread()) resumed_nanos = cpu_nanos();
    long result = box->upcall(given[0], given[1], given[2], given[3], given[4], given[5], given[6]);
    append(RPC_RETURN, 0, 1, &result, NULL, 0, -1);
  }
}

static int own_count;
static char **own_arguments;

static long refuse(void) {
  start_again_alone(own_count, own_arguments);
  fputs("fujizuka: this process is not an MPI rank. Start it with mpiexec, in a job script or after 'fujizuka env'.\n",
        stderr);
  exit(1);
}

long forward(int function, int flags, int count, const long *words, void *site) {
  /* A library such as HDF5 asks whether MPI has been started, even in a program that does not use it. The answer is no. */
  if (!is_rank) return flags & IN_MPI && flags & INQUIRES && count == 1 ? *(int *)words[0] = 0 : refuse();
  if (flags & IN_MPI) check_other_libraries();
  note_call(function == RPC_CLOCK || flags & READS_CLOCK);
  /* Another thread's mere inquiry leaves the rank's clock alone, since the host decides when it comes. */
  bool keeps_time = on_main_thread() || !(flags & INQUIRES), counts = is_counting && keeps_time;
  if (is_counting && flags & READS_CLOCK && (!on_main_thread() || is_placing_tasks())) return bits_of(read_thread_clock() / 1e12);
  bool timed = box->measured && on_main_thread();
  long work = timed ? (cpu_nanos() - resumed_nanos - reading_nanos) * PICOS_PER_NANO : 0;
  if (counts) settle();
  bool locks = has_threads;
  if (locks) box->waiting_callers += flags & IN_MPI;
  if (counts) before_call();
  if (locks) {
    pthread_mutex_lock(&lock);
    box->waiting_callers -= flags & IN_MPI;
  }
  if (counts) work = take_work();
  long inlined = flags & SENDS ? inline_bytes(words) : -1;
  if (counts && own_thread && own_thread->teams) flags |= IN_TEAM;
  append(function, flags | (on_main_thread() ? 0 : OTHER_THREAD), count, words, site, work, inlined);
  bool goes_on = flags & DEFERRED && !box->synchronous && (inlined >= 0 || !(flags & SENDS)) &&
                 box->called_words < AREA_WORDS - 2 * MOST_WORDS - words_for(MOST_INLINE_BYTES);
  long result = goes_on ? 0 : take_turns(function);
  if (!goes_on && keeps_time) follow_clock(box->now_picos);
  if (locks) pthread_mutex_unlock(&lock);
  if (counts) after_call();
  if (timed) resumed_nanos = cpu_nanos();
  return result;
}

/* Stops at the first frame of the executable, whose object has no name, and stores its offset there. */
static _Unwind_Reason_Code find_program(struct _Unwind_Context *frame, void *offset) {
  Dl_info symbol;
  struct link_map *object;
  if (!dladdr1((void *)_Unwind_GetIP(frame), &symbol, (void **)&object, RTLD_DL_LINKMAP) || *object->l_name) return _URC_NO_REASON;
  *(long *)offset = _Unwind_GetIP(frame) - object->l_addr;
  return _URC_END_OF_STACK;
}

/*
 * Returns the name of the object file that holds an address if "names" is set, or else the offset in that file. With no
 * address, it returns the offset of the executable's innermost call if "names" is set, or else the source line at which
 * the thread has last counted work.
 */
static long locate(void *address, long names) {
  static char place[PLACE_BYTES];
  long offset = 0;
  /* Unlike backtrace, this allocates nothing, so the rank's memory stays as it is. */
  if (!address && names) return _Unwind_Backtrace(find_program, &offset), offset;
  if (!address) return describe_place(place), (long)place;
  Dl_info symbol;
  struct link_map *object;
  if (!dladdr1(address, &symbol, (void **)&object, RTLD_DL_LINKMAP)) return 0;
  return names ? (long)object->l_name : (long)(address - object->l_addr);
}

static void leave_job(void) { is_rank = false; }

static void join_job(pid_t emulator) {
  set_up_process(emulator);
  box = mmap(NULL, sizeof *box, PROT_READ | PROT_WRITE, MAP_SHARED, MAILBOX_FD, 0);
  if (box == MAP_FAILED) {
    perror("fujizuka: the link to the emulator");
    _exit(1);
  }
  close(MAILBOX_FD);
  watch = &box->watch;
  unsetenv("FUJIZUKA_EMULATOR");
  /* The emulator may have appended this library to LD_PRELOAD, and the program's children must not inherit it. */
  char *ours = strstr(getenv("LD_PRELOAD") ?: "", "libfujizuka-mpi.so");
  if (ours) *ours = 0;
  is_main_thread = true;
  start_counted_time(started_picos = box->now_picos);
  pthread_atfork(NULL, NULL, leave_job);
  if (box->measured) {
    long before = (cpu_nanos(), cpu_nanos());
    resumed_nanos = cpu_nanos();
    reading_nanos = resumed_nanos - before;
  }
  is_rank = true;
  rpc_attach(malloc, free, locate, deliver_signal, take_profile, let_others_go_on, serve_window_memory);
  start_memory(box->thread_stack_bytes);
}

__attribute__((constructor)) static void start(int count, char **arguments) {
  char *emulator = getenv("FUJIZUKA_EMULATOR"), *stand_in = getenv("FUJIZUKA_STAND_IN");
  note_first_directory();
  own_count = count;
  own_arguments = arguments;
  if (emulator) {
    join_job(atoi(emulator));
  } else if (stand_in) {
    exec_stand_in(stand_in, count, arguments);
  }
}

__attribute__((destructor)) static void stop(void) {
  if (is_rank) rpc_exit();
}
