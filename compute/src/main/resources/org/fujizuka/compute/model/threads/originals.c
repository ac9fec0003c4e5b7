/* Finds the functions of the C library and of libgomp that the model of threads replaces. */
#include "originals.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

enum { REMEMBERED_CALLS = 31 };

static int error_of(int result) { return result == thrd_success ? 0 : result == thrd_busy ? EBUSY : EINVAL; }

static int lock_early(mtx_t *mutex) { return error_of(mtx_lock(mutex)); }

static int try_early(mtx_t *mutex) { return error_of(mtx_trylock(mutex)); }

static int unlock_early(mtx_t *mutex) { return error_of(mtx_unlock(mutex)); }

/* An allocator takes mutexes, and dlsym may free. So until those three have been found, glibc's equivalents from C11
 * serve. */
struct originals originals = {
    .pthread_mutex_lock = lock_early, .pthread_mutex_trylock = try_early, .pthread_mutex_unlock = unlock_early};

/* The libraries keep older forms of these, which plain dlsym may find. */
static void *find_in(void *library, const char *name) {
  bool is_openmp_lock = !strncmp(name, "omp_", 4) && strstr(name, "_lock");
  const char *version = !strncmp(name, "pthread_cond_", 13) ? "GLIBC_2.3.2" : is_openmp_lock ? "OMP_3.0" : NULL;
  return (version ? dlvsym(library, name, version) : NULL) ?: dlsym(library, name);
}

/* Returns null in place of our own replacement, which would call itself for ever. */
static void *unless_ours(void *function) {
  Dl_info found, own;
  return function && dladdr(function, &found) && dladdr(unless_ours, &own) && found.dli_fbase != own.dli_fbase
             ? function
             : NULL;
}

static void *find_through(const char *file, const char *name) {
  void *library = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
  if (!library) return NULL;
  void *function = unless_ours(find_in(library, name));
  dlclose(library);
  return function;
}

void *find_original(void **known, const char *name) {
  /* If only another library depends on ours, the C library comes earlier in the search order, and RTLD_NEXT misses it.
   */
  return *known = find_in(RTLD_NEXT, name) ?: find_in(RTLD_DEFAULT, name);
}

__attribute__((constructor(101))) static void find_mutex_functions(void) {
  find_original(&originals.pthread_mutex_lock, "pthread_mutex_lock");
  find_original(&originals.pthread_mutex_trylock, "pthread_mutex_trylock");
  find_original(&originals.pthread_mutex_unlock, "pthread_mutex_unlock");
}

#define FIND(name) \
  if (!originals.name) find_original(&originals.name, #name);

void find_originals(void) { EACH_ORIGINAL(FIND) }

/*
 * A library that was opened with RTLD_LOCAL, such as a Python module, has a libgomp that is not in the search order,
 * and each such library may have its own copy. So the answer is then kept for each caller.
 */
void *find_openmp(void **known, const char *name, const void *caller) {
  static THREAD_LOCAL struct call {
    const void *caller;
    const char *name;
    void *function;
  } calls[REMEMBERED_CALLS];
  static void *_Atomic latest;
  struct call *call = &calls[((size_t)caller + (size_t)name) % REMEMBERED_CALLS];
  if (call->caller == caller && call->name == name) return call->function;
  void *function = find_in(RTLD_NEXT, name);
  if (function) return *known = function;
  Dl_info object;
  if (dladdr(caller, &object)) function = find_through(object.dli_fname, name);
  /* After a tail call, the return address says nothing of who has called. */
  if (!function && dladdr(latest, &object)) function = find_through(object.dli_fname, name);
  if (!function) function = find_through("libgomp.so.1", name);
  dlerror();
  if (!function) {
    fprintf(stderr, "fujizuka: the program calls %s, but has no OpenMP library. Link it with -Kopenmp or -fopenmp.\n",
            name);
    _Exit(127);
  }
  latest = function;
  *call = (struct call){caller, name, function};
  return function;
}

void *find_optional(const char *name) {
  void *symbol = dlsym(RTLD_DEFAULT, name);
  if (!symbol) dlerror();
  return symbol;
}
