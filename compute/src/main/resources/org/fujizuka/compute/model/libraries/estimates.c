/*
 * Estimates the time of code that the wrappers did not build, from samples of where the host's processor is. The
 * estimate depends on the host, so it moves no clock.
 */
#include "estimates.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "model.h"
#include "objects.h"
#include "loops/processor.h"

/*
 * A process ignores this signal by default, so it does no harm to one that resets its handlers or runs another program.
 * The other such signal, SIGURG, ends waits in virtual time.
 */
enum { SAMPLE_SIGNAL = SIGWINCH };

/*
 * The kernel's clock of the calling thread's time in user mode. Its timer expires only while the thread runs its own
 * code, so the signal interrupts no system call, and a thread that waits gets none.
 */
enum { OWN_USER_TIME = -3 };

enum { MOST_SAMPLES = 1024, MOST_FILES = 32, SAMPLE_NANOS = 4000000 };

/* A file is named if it took this much of the host's time, this share of the modelled time, and more than a few stray
 * samples. */
static const double LEAST_HOST_SECONDS = 0.1, LEAST_SHARE = 0.02;
enum { LEAST_SAMPLES = 4 };

/* The plugin charges a counted function's calls of these. */
static const char RUN_TIME_LIBRARIES[] =
    " libc libm libmvec libdl librt libpthread libgomp libgfortran libquadmath libstdc++ libgcc_s ld linux ";

/* Some of their routines take any time, as strlen does. They are named if the host needed this many times the modelled
 * time there. */
static const char UNBOUNDED_LIBRARIES[] = " libc libgfortran libquadmath libstdc++ ";
static const double MOST_RUN_TIME_RATIO = 10;

/* Building a program is no part of its time, and neither is the script's shell. */
static const char TOOLS[] = " cc1 cc1plus f951 lto1 as ld collect2 make gmake cmake ninja java javac bash sh dash ";

/* The address is null in a library call that is charged as a whole. */
static struct sample {
  const char *address;
  bool is_main_thread;
} samples[MOST_SAMPLES];

static long samples_taken, threads_watched;
static bool is_sampling;
_Atomic bool has_unmodelled_threads;
static pthread_key_t timer_key;

static bool is_listed(const char *list, const char *name) {
  size_t length = strcspn(name, ".-");
  for (const char *at = list; length && (at = memmem(at + 1, strlen(at + 1), name, length));) {
    if (at[-1] == ' ' && at[length] == ' ') return true;
  }
  return false;
}

/* The timer is set anew for each sample, so a program that takes the signal for itself gets at most one that it did not
 * ask for. */
static void set_timer(int timer) {
  syscall(SYS_timer_settime, timer, 0, &(struct itimerspec){.it_value = {0, SAMPLE_NANOS}}, NULL);
}

static const char *address_in(const ucontext_t *context) {
#if defined __x86_64__
  return (const char *)context->uc_mcontext.gregs[REG_RIP];
#elif defined __aarch64__
  return (const char *)context->uc_mcontext.pc;
#else
  return NULL;
#endif
}

/* Once the array is full, a sample replaces a random one or is dropped, so that all have the same chance of being kept.
 */
static void take_sample(int signal, siginfo_t *info, void *context) {
  if (info->si_code != SI_TIMER) return;
  int saved_errno = errno;
  unsigned long count = __atomic_fetch_add(&samples_taken, 1, __ATOMIC_RELAXED);
  unsigned long slot = count < MOST_SAMPLES ? count : (count * 0x9e3779b97f4a7c15 >> 24) % (count + 1);
  if (slot < MOST_SAMPLES)
    samples[slot] = (struct sample){is_in_library_call() ? NULL : address_in(context), info->si_value.sival_int};
  set_timer(info->si_timerid);
  errno = saved_errno;
}

static void delete_timer(void *timer_plus_one) { syscall(SYS_timer_delete, (long)timer_plus_one - 1); }

/* The C library's timer functions are replaced by ones in virtual time, so this calls the kernel. */
void watch_this_thread(void) {
  if (!is_sampling || pthread_getspecific(timer_key)) return;
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SAMPLE_SIGNAL};
  event._sigev_un._tid = syscall(SYS_gettid);
  event.sigev_value.sival_int = event._sigev_un._tid == getpid();
  int timer, saved_errno = errno;
  if (syscall(SYS_timer_create, OWN_USER_TIME, &event, &timer) == 0) {
    __atomic_fetch_add(&threads_watched, 1, __ATOMIC_RELAXED);
    pthread_setspecific(timer_key, (void *)(timer + 1L));
    set_timer(timer);
  }
  errno = saved_errno;
}

/* A child has none of its parent's timers. */
static void watch_child(void) {
  pthread_setspecific(timer_key, NULL);
  samples_taken = threads_watched = 0;
  watch_this_thread();
}

__attribute__((constructor)) static void start_sampling(void) {
  /* A cross tool's name begins with its target's. */
  const char *name = strrchr(program_invocation_short_name, '-');
  struct sigaction before, ours = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
  if (!has_constants() ||
      is_listed(TOOLS,
                name && strstr(program_invocation_short_name, "linux") ? name + 1 : program_invocation_short_name))
    return;
  if (sigaction(SAMPLE_SIGNAL, NULL, &before) || before.sa_handler != SIG_DFL ||
      pthread_key_create(&timer_key, delete_timer))
    return;
  is_sampling = sigaction(SAMPLE_SIGNAL, &ours, NULL) == 0;
  pthread_atfork(NULL, NULL, watch_child);
  watch_this_thread();
}

struct tally {
  int count, ours, counted, run_time, unbounded, uncounted, files;
  struct file {
    const char *name;
    int samples, on_main_thread;
  } file[MOST_FILES], busiest_unbounded;
  bool is_sorted[MOST_SAMPLES];
};

static const char *file_name(const struct object *object) {
  if (!object->path) return "code that was made or unloaded during the run";
  const char *slash = strrchr(object->path, '/');
  return slash ? slash + 1 : *object->path ? object->path : program_invocation_short_name;
}

/* A call of a shared library goes through a jump that the linker made. */
static bool is_linkers_jump(const struct object *object, const char *address) {
  static const char ENTRY[] = "\xf3\x0f\x1e\xfa", JUMP[] = "\xff\x25";
  if (!object->path || object->end - address < 8) return false;
  address += memcmp(address, ENTRY, 4) ? 0 : 4;
  return !memcmp(address + (*address == '\xf2'), JUMP, 2);
}

/* Takes the samples in a range of addresses out of those that are left, and returns how many they are. */
static int take_range(struct tally *tally, const char *start, const char *end) {
  int taken = 0;
  for (int i = 0; i < tally->count; i++) {
    bool is_taken = !tally->is_sorted[i] && start <= samples[i].address && samples[i].address < end;
    tally->is_sorted[i] |= is_taken;
    taken += is_taken;
  }
  return taken;
}

static void add_uncounted(struct tally *tally, const char *name, const struct sample *sample) {
  struct file *file = tally->file;
  while (file < tally->file + tally->files && file->name != name) file++;
  if (file == tally->file + MOST_FILES) return;
  tally->files += !file->name;
  *file = (struct file){name, file->samples + 1, file->on_main_thread + sample->is_main_thread};
  tally->uncounted++;
}

/* Sorts out all the samples in one file, which is searched once for its counted functions. */
static void sort_file(struct tally *tally, const char *address) {
  struct object object = object_at(address);
  const char *name = file_name(&object), *start = object.start ?: address, *end = object.end ?: address + 1;
  if (!address || !strncmp(name, "libfujizuka", 11) || object.start == object_at(sort_file).start) {
    tally->ours += take_range(tally, start, end);
    return;
  }
  if (object.path && *object.path && is_listed(RUN_TIME_LIBRARIES, name)) {
    int taken = take_range(tally, start, end);
    tally->run_time += taken;
    if (!is_listed(UNBOUNDED_LIBRARIES, name)) return;
    tally->unbounded += taken;
    if (taken > tally->busiest_unbounded.samples) tally->busiest_unbounded = (struct file){name, taken};
    return;
  }
  for (struct code code = {.end = object.start}; (code = next_counted_code(code.end, object.end)).start;) {
    tally->counted += take_range(tally, code.start, code.end);
  }
  for (int i = 0; i < tally->count; i++) {
    if (tally->is_sorted[i] || samples[i].address < start || samples[i].address >= end) continue;
    tally->is_sorted[i] = true;
    if (is_linkers_jump(&object, samples[i].address)) tally->run_time++;
    else add_uncounted(tally, name, &samples[i]);
  }
}

static double host_seconds(void) {
  struct rusage usage;
  return syscall(SYS_getrusage, RUSAGE_SELF, &usage) ? 0 : usage.ru_utime.tv_sec + usage.ru_utime.tv_usec / 1e6;
}

static double modelled_seconds(void) {
  double work = 0, clock = 0;
  for (const struct worker *worker = first_worker(); worker; worker = worker->next) {
    work += worker->total.picos;
    clock = larger(clock, worker->clock_picos);
  }
  return larger(work, clock) / 1e12;
}

void each_estimate(void (*visit)(const char *name, long picos, void *), void *context) {
  double seconds = is_sampling ? host_seconds() : 0;
  if (seconds < LEAST_HOST_SECONDS) return;
  struct tally tally = {.count = smaller(samples_taken, MOST_SAMPLES)};
  for (int i = 0; i < tally.count; i++) {
    if (!tally.is_sorted[i]) sort_file(&tally, samples[i].address);
  }
  /* Threads run side by side on the node. */
  double factor = constant("job.host-time-factor"),
         threads = larger(1, smaller(threads_watched, constant("job.cores")));
  double sample_seconds = seconds / larger(1, tally.count);
  if (tally.uncounted < LEAST_SAMPLES) {
    double unbounded = tally.unbounded * sample_seconds;
    /* A program that counts nothing lives in the run-time libraries, or has kept the signal from us. */
    if (!has_counted_code && tally.ours <= tally.count / 2) {
      visit(program_invocation_short_name, (seconds - tally.ours * sample_seconds) / threads * factor * 1e12, context);
    } else if (tally.unbounded > 2 * tally.ours &&
               unbounded >= larger(LEAST_HOST_SECONDS, MOST_RUN_TIME_RATIO * modelled_seconds())) {
      visit(tally.busiest_unbounded.name, unbounded / threads * factor * 1e12, context);
    }
    return;
  }
  /* Time in the run-time libraries is shared among their callers. */
  sample_seconds *= 1 + (double)tally.run_time / (tally.counted + tally.uncounted);
  for (const struct file *file = tally.file; file < tally.file + tally.files; file++) {
    double estimate = larger(file->on_main_thread, file->samples / threads) * sample_seconds * factor;
    bool is_measurable = file->samples >= LEAST_SAMPLES && file->samples * sample_seconds >= LEAST_HOST_SECONDS;
    if (is_measurable && estimate >= LEAST_SHARE * modelled_seconds() / threads)
      visit(file->name, estimate * 1e12, context);
  }
}
