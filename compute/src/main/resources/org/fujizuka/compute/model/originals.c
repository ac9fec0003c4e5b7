/* Finds the functions of the C library and of libgomp that the model of threads replaces. */
#include "originals.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REMEMBERED_CALLS = 31 };

struct originals originals;

/* The libraries keep older forms of these, which plain dlsym may find. */
static void *find_in(void *library, const char *name) {
  const char *version = !strncmp(name, "pthread_cond_", 13) ? "GLIBC_2.3.2" : strstr(name, "et_lock") || strstr(name, "st_lock") ? "OMP_3.0" : NULL;
  return (version ? dlvsym(library, name, version) : NULL) ?: dlsym(library, name);
}

/* Returns null in place of our own replacement, which would call itself for ever. */
static void *unless_ours(void *function) {
  Dl_info found, own;
  return function && dladdr(function, &found) && dladdr(unless_ours, &own) && found.dli_fbase != own.dli_fbase ? function : NULL;
}

static void *find_through(const char *file, const char *name) {
  void *library = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
  if (!library) return NULL;
  void *function = unless_ours(find_in(library, name));
  dlclose(library);
  return function;
}

void *find_original(void **known, const char *name) {
  /* If only another library depends on ours, the C library comes earlier in the search order, and RTLD_NEXT misses it. */
  return *known = find_in(RTLD_NEXT, name) ?: find_in(RTLD_DEFAULT, name);
}

#define FIND(name) \
  if (!originals.name) find_original(&originals.name, #name);

void find_originals(void) { EACH_ORIGINAL(FIND) }

/*
 * A library that was opened with RTLD_LOCAL, such as a Python module, has a libgomp that is not in the search order, and
 * each such library may have its own copy. So the answer is then kept for each caller.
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
    fprintf(stderr, "fujizuka: the program calls %s, but has no OpenMP library. Link it with -Kopenmp or -fopenmp.\n", name);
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
