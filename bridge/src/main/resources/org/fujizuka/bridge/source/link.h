/* What the MPI library's files share. */
#ifndef FUJIZUKA_LINK_H
#define FUJIZUKA_LINK_H

#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(default)
#include "mpi-ext.h"
#pragma GCC visibility pop
#include "asks.h"
#include "interpose.h"

enum { FORTRAN = 1, SENDS = 2, DEFERRED = 4, OTHER_THREAD = 8, IN_MPI = 16 };

/* Whether this process is a rank. If it is not, the C library behaves as always. */
extern bool is_rank;

extern bool has_threads;

enum { TURNS_PER_LOOK = 64 };

void settle(int emulator);
void choose_cores(void);
void start_memory(void);
void hand_over(char *stand_in, int count, char **arguments);
long cpu_nanos(void);
long deliver_signal(long signal, long value);

bool on_main_thread(void);

/* Hands a call to the rank's actor. The site is where the program made it. */
long forward(int function, int flags, int count, const long *words, void *site);

/* The handle of a request that a deferred call is about to make. */
int new_request(void);

/* Turns Fortran's MPI_IN_PLACE and its kin into C's. */
long fortran_address(const void *argument);

void combine_wide(const void *left, void *right, long count, long datatype, long op);

static inline long bits_of(double value) {
  return (union { double real; long bits; }){.real = value}.bits;
}

static inline double real_of(long bits) {
  return (union { double real; long bits; }){.bits = bits}.real;
}

#endif
