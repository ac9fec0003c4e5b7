/* Reads the arguments of a call of BLAS or LAPACK, and charges its work. */
#include "linear_algebra.h"

#include <limits.h>
#include <stdlib.h>

enum { CBLAS_NOT_TRANSPOSED = 111, CBLAS_LEFT = 141, LOWER_CASE = 'a' - 'A' };

/* The wrappers define it in a program that is linked with a threaded library, such as -SSL2BLAMP. */
extern const char fujizuka_threaded_blas[] __attribute__((weak, visibility("default")));

struct operands {
  double m, n, k;
  bool flag, is_query;
  struct library_array arrays[3];
  double increments[3];
};

static bool is_complex(const struct routine *routine) { return routine->precision >= SINGLE_COMPLEX; }

static bool takes_word(const struct routine *routine, char letter) {
  switch (letter) {
    case 'o': return !routine->is_fortran;
    case 'r': return routine->is_fortran;
    case 'x': return routine->is_fortran || is_complex(routine);
    case 'e': return !is_complex(routine);
    default: return true;
  }
}

static bool is_option(const struct library_call *call, int at, char fortran_letter, int cblas_value) {
  return call->routine->is_fortran ? (*(const char *)call->words[at] | LOWER_CASE) == fortran_letter
                                   : integer_at(call, at) == cblas_value;
}

static struct operands read_operands(const struct library_call *call) {
  struct operands given = {.increments = {1, 1, 1}};
  int at = 0, array = 0;
  for (const char *letter = letters_of(call); *letter; letter++) {
    if (!takes_word(call->routine, *letter)) continue;
    switch (*letter) {
      case 'm': given.m += larger(0, integer_at(call, at)); break;
      case 'n': given.n += larger(0, integer_at(call, at)); break;
      case 'k': given.k += larger(0, integer_at(call, at)); break;
      case 't': given.flag |= !is_option(call, at, 'n', CBLAS_NOT_TRANSPOSED); break;
      case 's': given.flag = is_option(call, at, 'l', CBLAS_LEFT); break;
      case 'w': given.is_query = integer_at(call, at) == -1; break;
      case 'i': given.increments[array] = labs(integer_at(call, at)); break;
      case 'a' ... 'c':
      case 'A' ... 'C':
      case 'Z':
        array = *letter == 'Z' ? 2 : (*letter | LOWER_CASE) - 'a';
        given.arrays[array] = (struct library_array){(void *)call->words[at], 0, *letter != 'Z', *letter < 'a'};
        break;
    }
    at++;
  }
  return given;
}

static struct library_work work_of(const struct library_call *call) {
  struct operands given = read_operands(call);
  if (given.is_query) return (struct library_work){0};
  struct demand demand =
      ((struct demand (*)(double, double, double, bool))formula_of(call))(given.m, given.n, given.k, given.flag);
  enum precision precision = call->routine->precision;
  int parts = is_complex(call->routine) ? 2 : 1;
  struct library_work work = {.speed = demand.speed,
                              .flops = larger(0, demand.flops) * parts * parts,
                              .moves = demand.moves * parts,
                              .size = demand.size,
                              .is_single = precision == SINGLE || precision == SINGLE_COMPLEX,
                              .step = RECURRENCE_ROW,
                              .steps = demand.rows,
                              .threads = fujizuka_threaded_blas && !demand.rows ? INT_MAX : 1};
  double elements[] = {demand.a, demand.b, demand.c}, element_bytes = (work.is_single ? 4 : 8) * parts;
  for (int i = 0; i < 3; i++) {
    work.arrays[i] = given.arrays[i];
    work.arrays[i].bytes = elements[i] * smaller(given.increments[i] * element_bytes, processor.line_bytes);
    /* A matrix is worth a copy of its vectors, so only level 1 is slowed by a stride. */
    if (given.increments[i] > 1 && *letters_of(call) != 'o') work.speed = STRIDED;
  }
  return work;
}

void serve_linear_algebra(struct library_call *call) {
  struct library_work work = work_of(call);
  call->is_leaf = work.speed == VECTOR || work.speed == STRIDED;
  pass_on_as_whole(call);
  charge_library_work(call, &work);
}
