/* What a library needs to take the place of the C library's functions. */
#ifndef FUJIZUKA_INTERPOSE_H
#define FUJIZUKA_INTERPOSE_H

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>

/* Only what has this mark can be seen by a program. */
#define PUBLIC __attribute__((visibility("default")))

/* A second name for a function, whose declared types may differ in name only. */
#define ALIAS(name, target) __asm__(".weak " #name "\n.type " #name ", %function\n.set " #name ", " #target)

/* The C library's function that one of ours stands in for. */
#define REAL(name)                                   \
  ({                                                 \
    static void *known;                              \
    (__typeof__(&name))next_function(&known, #name); \
  })

static inline void *next_function(void **known, const char *name) {
  /* The C library comes first if only another library has asked for this one. */
  if (!*known) *known = dlsym(RTLD_NEXT, name) ?: dlsym(RTLD_DEFAULT, name);
  return *known;
}

#endif
