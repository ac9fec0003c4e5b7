/* The service routines GETARG and IARGC skip the run-time options. */
#include "fortran.h"

void __real__gfortran_getarg_i4(int32_t *position, char *value, size_t length);
int32_t __real__gfortran_iargc(void);
extern const bool fujizuka_reads_all_arguments __attribute__((weak));

static const struct fortran_options *const options = &fujizuka_fortran_options;

void __wrap__gfortran_getarg_i4(int32_t *position, char *value, size_t length) {
  int32_t among_all = *position;
  for (int i = 1; i <= among_all && i < options->argument_count; i++) among_all += is_runtime_option(options->arguments[i]);
  __real__gfortran_getarg_i4(&among_all, value, length);
}

void __wrap__gfortran_getarg_i8(int64_t *position, char *value, size_t length) {
  __wrap__gfortran_getarg_i4(&(int32_t){*position}, value, length);
}

/* COMMAND_ARGUMENT_COUNT is the same function to gfortran, so the count suits the way that the program reads them. */
int32_t __wrap__gfortran_iargc(void) {
  int32_t count = __real__gfortran_iargc();
  for (int i = 1; !&fujizuka_reads_all_arguments && i < options->argument_count; i++) {
    count -= is_runtime_option(options->arguments[i]);
  }
  return count;
}
