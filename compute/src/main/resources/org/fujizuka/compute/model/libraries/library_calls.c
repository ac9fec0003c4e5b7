/* Finds the host's own version of a library's routine, and passes calls on to it. */
#include "library_calls.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "estimates.h"
#include "objects.h"

enum { OPENBLAS_WITH_OPENMP = 2, MOST_FUNCTION_BYTES = 256 << 10, POOLED_BINDINGS = 1024 };

/* The routine that the callers in a range of addresses get. Python's modules may each bring a BLAS of their own. */
struct binding {
  const char *first_caller, *last_caller;
  void *real;
  bool is_counted;
  /* These are set if the library would start an OpenMP team. */
  int (*get_threads)(void);
  void (*set_threads)(int);
  struct binding *next;
};

static __thread __attribute__((tls_model("initial-exec"))) const struct routine *running;

static unsigned long loads_at_start;

#define OPTIONAL __attribute__((weak, visibility("default")))
OPTIONAL int openblas_get_parallel(void);
OPTIONAL int omp_get_max_threads(void);
OPTIONAL void omp_set_num_threads(int threads);

bool is_in_library_call(void) { return running && !running->is_run_time; }

__attribute__((constructor)) static void count_loads(void) { loads_at_start = object_at(count_loads).loads; }

/* The handle is never closed, which keeps the library loaded for as long as its binding lasts. */
static void *symbol_near(const char *file, const char *name) {
  void *handle = file && *file ? dlopen(file, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  void *symbol = handle ? dlsym(handle, name) : NULL;
  if (handle && !symbol) dlclose(handle);
  return symbol;
}

/* dlopen allocates, so it is used only for a library that may have been loaded after the start. */
static void find_team_control(struct binding *binding, const struct object *library, const char *name) {
  bool is_late = library->loads != loads_at_start;
  if (is_late) symbol_near(library->path, name);
  int (*kind_of_threads)(void) = is_late ? symbol_near(library->path, "openblas_get_parallel") : openblas_get_parallel;
  if (kind_of_threads && kind_of_threads() == OPENBLAS_WITH_OPENMP) {
    binding->get_threads = is_late ? symbol_near(library->path, "omp_get_max_threads") : omp_get_max_threads;
    binding->set_threads = is_late ? symbol_near(library->path, "omp_set_num_threads") : omp_set_num_threads;
  }
  if (is_late) dlerror();
}

static struct binding find_binding(const struct routine *routine, const void *caller) {
  const char *name = routine->name;
  struct binding binding = {NULL, (const char *)UINTPTR_MAX, dlsym(RTLD_NEXT, name)};
  if (!binding.real) {
    struct object callers = object_at(caller);
    binding = (struct binding){callers.start ?: caller, callers.end ?: caller, symbol_near(callers.path, name)};
  }
  for (struct link_map *each = _r_debug.r_map; each && !binding.real; each = each->l_next)
    binding.real = symbol_near(each->l_name, name);
  if (!binding.real) {
    fprintf(stderr, "%s: undefined symbol: %s. Link the library that has it.\n", program_invocation_name, name);
    _exit(127);
  }
  struct object library = object_at(binding.real);
  const char *real = binding.real;
  struct code next =
      next_counted_code(real, library.end - real < MOST_FUNCTION_BYTES ? library.end : real + MOST_FUNCTION_BYTES);
  binding.is_counted = next.start && next.start <= real;
  if (!routine->is_run_time) find_team_control(&binding, &library, name);
  return binding;
}

/* The host decides which thread calls a routine first, so malloc would give the program's arrays other addresses in
 * each run. */
static struct binding *new_binding(void) {
  static struct binding pool[POOLED_BINDINGS];
  static unsigned used;
  unsigned index = __atomic_fetch_add(&used, 1, __ATOMIC_RELAXED);
  return index < POOLED_BINDINGS ? &pool[index] : malloc(sizeof *pool);
}

static const struct binding *bind(const struct routine *routine, struct binding **list, const char *caller) {
  for (const struct binding *each = __atomic_load_n(list, __ATOMIC_ACQUIRE); each; each = each->next) {
    if (each->first_caller <= caller && caller <= each->last_caller) return each;
  }
  int saved_errno = errno;
  struct binding *added = new_binding();
  if (!added) abort();
  *added = find_binding(routine, caller);
  while (!__atomic_compare_exchange_n(list, &added->next, added, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) continue;
  errno = saved_errno;
  return added;
}

/* Every routine is called with the longest list of arguments, and ignores those that it does not have. */
#define FOUR(f, a, b, c, d) f(a), f(b), f(c), f(d)
#define EACH_WORD(f)                                                                                                 \
  FOUR(f, 0, 1, 2, 3), FOUR(f, 4, 5, 6, 7), FOUR(f, 8, 9, 10, 11), FOUR(f, 12, 13, 14, 15), FOUR(f, 16, 17, 18, 19), \
      FOUR(f, 20, 21, 22, 23), FOUR(f, 24, 25, 26, 27)
#define EACH_REAL(f) FOUR(f, 0, 1, 2, 3), f(4), f(5)
#define WORD_PARAMETER(i) long word##i
#define REAL_PARAMETER(i) double real##i
#define WORD_GIVEN(i) word##i
#define REAL_GIVEN(i) real##i
#define WORD_KEPT(i) call->words[i]
#define REAL_KEPT(i) call->reals[i]
#define PARAMETERS EACH_WORD(WORD_PARAMETER), EACH_REAL(REAL_PARAMETER)

void pass_on(struct library_call *call) {
  void *real = call->binding->real;
  if (call->routine->returns_real) {
    call->real_result = ((double _Complex (*)(PARAMETERS))real)(EACH_WORD(WORD_KEPT), EACH_REAL(REAL_KEPT));
  } else {
    call->word_result = ((long (*)(PARAMETERS))real)(EACH_WORD(WORD_KEPT), EACH_REAL(REAL_KEPT));
  }
}

/* The host's library gets one thread, since its own would be charged as the program's, and would change the last
 * digits. */
void pass_on_as_whole(struct library_call *call) {
  const struct binding *binding = call->binding;
  int threads = binding->set_threads && binding->get_threads ? binding->get_threads() : 1;
  if (threads > 1) binding->set_threads(1);
  if (!call->is_leaf) pause_counting(1);
  running = call->routine;
  pass_on(call);
  running = NULL;
  if (!call->is_leaf) pause_counting(-1);
  if (threads > 1) binding->set_threads(threads);
}

static void *pointer_in(double bits) {
  return (union {
           double bits;
           void *pointer;
         }){bits}
      .pointer;
}

/*
 * A program that the wrappers did not build is charged for BLAS and FFTW too. That ends with its second thread, since
 * the host then decides which thread makes a call.
 */
static bool is_charged(const struct routine *routine) {
  return has_counted_code || (!routine->is_run_time && !has_unmodelled_threads && start_counting());
}

static void enter(struct library_call *call, struct binding **list, const void *caller) {
  const struct routine *routine = call->routine;
  call->binding = bind(routine, list, caller);
  if (running || call->binding->is_counted || !is_charged(routine)) return pass_on(call);
  ((void (*)(struct library_call *))((char *)routine + routine->server_distance))(call);
}

#define ENTER(type, returns)                                                                                  \
  USED type enter_library_##returns(PARAMETERS, double routine, double list) {                                \
    struct library_call call = {pointer_in(routine), NULL, {EACH_WORD(WORD_GIVEN)}, {EACH_REAL(REAL_GIVEN)}}; \
    enter(&call, pointer_in(list), __builtin_return_address(0));                                              \
    return call.returns##_result;                                                                             \
  }

ENTER(long, word)
ENTER(double _Complex, real)

/* OpenBLAS asks this as it loads, before any constructor of ours has run, and starts that many threads. */
__attribute__((visibility("default"))) int threads_of_openblas(void) {
  return getenv(PROCESSOR_VARIABLE) ? 1 : atoi(getenv("OPENBLAS_NUM_THREADS") ?: "0");
}
__asm__(".symver threads_of_openblas, openblas_num_threads_env@FUJIZUKA");

/* Nor may the program give it more threads later. */
USED static void ignore_call(struct library_call *call) {}
__asm__("routine openblas_set_num_threads, FUJIZUKA, ignore_call, ., 0, 0, word, \"\"");
