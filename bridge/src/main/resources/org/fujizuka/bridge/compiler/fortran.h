/* Fujitsu's Fortran run time on top of gfortran's. The linker's --wrap sends a program's calls here first. */
#ifndef FUJIZUKA_FORTRAN_H
#define FUJIZUKA_FORTRAN_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ERROR_UNIT = 0, INPUT_UNIT = 5, OUTPUT_UNIT = 6, NO_UNIT = -1 };

/* What FORT90L and the -Wl arguments have asked for. */
extern struct fortran_options {
  int big_endian_unit, error_unit, input_unit, output_unit;
  bool blanks_are_zeros, never_pads, aborts;
  /* Whether these or a fuNN variable concern any unit. */
  bool concern_units;
  int argument_count;
  char **arguments;
} fujizuka_fortran_options;

static inline bool is_runtime_option(const char *argument) { return !strncmp(argument, "-Wl,", 4); }

#endif
