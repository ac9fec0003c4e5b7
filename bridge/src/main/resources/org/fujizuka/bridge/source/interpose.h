/* Macros for replacing functions of the C library. */
#ifndef FUJIZUKA_INTERPOSE_H
#define FUJIZUKA_INTERPOSE_H

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>

/* Only symbols with this attribute are visible to programs. */
#define PUBLIC __attribute__((visibility("default")))

/* Defines a weak alias of a function. It uses assembly, since the two declarations may name their types differently. */
#define ALIAS(name, target) __asm__(".weak " #name "\n.type " #name ", %function\n.set " #name ", " #target)

/* Gives the C library's own version of a function that we replace. */
#define REAL(name)                                   \
  ({                                                 \
    static void *known;                              \
    (__typeof__(&name))next_function(&known, #name); \
  })

static inline void *next_function(void **known, const char *name) {
  /* If only another library depends on ours, the C library comes earlier in the search order, and RTLD_NEXT misses it. */
  if (!*known) *known = dlsym(RTLD_NEXT, name) ?: dlsym(RTLD_DEFAULT, name);
  return *known;
}

#endif
