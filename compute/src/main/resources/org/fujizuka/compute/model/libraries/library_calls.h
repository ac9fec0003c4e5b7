/*
 * Calls of libraries that are charged by their arguments. The loader sends each call here, and it is passed on to the
 * host's library.
 *
 * A routine is defined under a symbol version that is not the default one. Neither the linker nor dlsym sees such a
 * symbol, so a program or a configure script that lacks the real library still finds that out.
 */
#ifndef FUJIZUKA_LIBRARY_CALLS_H
#define FUJIZUKA_LIBRARY_CALLS_H

#include <string.h>

#include "model.h"

/* No routine takes more integers and pointers, with Fortran's hidden lengths, or more real numbers by value. */
enum { MOST_CALL_WORDS = 28, MOST_CALL_REALS = 6 };

enum precision { SINGLE, DOUBLE, SINGLE_COMPLEX, DOUBLE_COMPLEX };

/* It holds distances and no pointers, so that a process that calls none of the routines pays nothing for them at its
 * start. */
struct routine {
  int server_distance, formula_distance;
  char precision, is_fortran, returns_real;
  /* Whether it is part of the C or Fortran library. Only those have versions of their own. */
  char is_run_time;
  /* The name, and after its end a letter for each argument. Each server has its own letters. */
  char name[];
};

struct library_call {
  const struct routine *routine;
  const struct binding *binding;
  long words[MOST_CALL_WORDS];
  double reals[MOST_CALL_REALS];
  /* Whether the routine is too simple to call counted code. Pausing the counters would cost a short call more than its
   * work. */
  bool is_leaf;
  long word_result;
  double _Complex real_result;
};

static inline const char *letters_of(const struct library_call *call) { return strchr(call->routine->name, 0) + 1; }

static inline void *formula_of(const struct library_call *call) {
  return (char *)&call->routine->formula_distance + call->routine->formula_distance;
}

static inline int integer_at(const struct library_call *call, int index) {
  return call->routine->is_fortran ? *(const int *)call->words[index] : (int)call->words[index];
}

/* Calls the host's routine. */
void pass_on(struct library_call *call);

/* Does the same, and charges nothing for what the routine calls in turn. */
void pass_on_as_whole(struct library_call *call);

/* ---- The time of a call (library_time.c) ---- */

/* The kinds of work that reach different shares of a core's peak. */
enum speed { PRODUCT, TRIANGULAR, FACTORISATION, SPECTRUM, VECTOR, STRIDED, TRANSFORM, FORTRAN_PRODUCT, SPEEDS };

/* Work that takes a fixed number of cycles. */
enum step { NO_STEP, RECURRENCE_ROW, ARRAY_ELEMENT, RANDOM_NUMBER, FORMATTED_REAL, FORMATTED_ITEM, SORT_STEP, STEPS };

struct library_array {
  const void *start;
  double bytes;
  bool is_read, is_written;
};

struct library_work {
  enum speed speed;
  /* "moves" take as long as operations, but are no arithmetic. */
  double flops, moves;
  /* The matrices' order or the vectors' length. Small problems are further from the peak. */
  double size;
  bool is_single;
  enum step step;
  double steps;
  /* The most threads that the library would use. 0 stands for 1. */
  int threads;
  struct library_array arrays[3];
};

/* The time of the arithmetic and the steps on one core. */
double serial_library_seconds(const struct library_work *work);

void charge_library_work(const struct library_call *call, const struct library_work *work);

/* ---- Defining a routine ---- */

#define USED __attribute__((used))

/* The entry's registers for the seventh and eighth real arguments are free, so they carry the routine and its list of
 * bindings. */
#if defined __x86_64__
#define ENTRY_CODE                                                                                   \
  "endbr64; lea 1f(%rip), %r11; movq %r11, %xmm6; lea .Lbindings\\@(%rip), %r11; movq %r11, %xmm7\n" \
  "jmp enter_library_\\returns\n"
#elif defined __aarch64__
#define ENTRY_CODE                                                \
  "hint 34; adrp x16, 1f; add x16, x16, :lo12:1f; fmov d6, x16\n" \
  "adrp x16, .Lbindings\\@; add x16, x16, :lo12:.Lbindings\\@; fmov d7, x16; b enter_library_\\returns\n"
#endif

/*
 * Defines the assembler's "routine NAME VERSION SERVER FORMULA PRECISION IS_FORTRAN word|real LETTERS". A C function
 * for each of some 700 names would take seconds to compile. On other processors it defines nothing, so the libraries'
 * time is estimated.
 */
__asm__(
    ".macro routine name, version, server, formula, precision, is_fortran, returns, letters\n"
#ifdef ENTRY_CODE
    ".pushsection .text; .balign 4\n"
    ".globl \"\\name\\()@\\version\"; .type \"\\name\\()@\\version\", %function\n"
    "\"\\name\\()@\\version\":\n" ENTRY_CODE
    ".section .rodata; .balign 4\n"
    "1: .long \\server - .; .long \\formula - .; .byte \\precision, \\is_fortran\n"
    ".ifc \\returns, real; .byte 1; .else; .byte 0; .endif\n"
    ".ifc \\version, FUJIZUKA; .byte 0; .else; .byte 1; .endif\n"
    ".asciz \"\\name\", \"\\letters\"\n"
    ".section .bss; .balign 8\n"
    ".Lbindings\\@: .zero 8\n"
    ".popsection\n"
#endif
    ".endm");

#endif
