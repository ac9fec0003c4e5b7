/* GET_COMMAND_ARGUMENT does see the run-time options. This file is linked if the program calls it. */
#include "fortran.h"

void __real__gfortran_get_command_argument_i4(void *number, char *value, void *length, void *status, size_t room);
void __real__gfortran_get_command_argument_i8(void *number, char *value, void *length, void *status, size_t room);

const bool fujizuka_reads_all_arguments = true;

void __wrap__gfortran_get_command_argument_i4(void *number, char *value, void *length, void *status, size_t room) {
  __real__gfortran_get_command_argument_i4(number, value, length, status, room);
}

void __wrap__gfortran_get_command_argument_i8(void *number, char *value, void *length, void *status, size_t room) {
  __real__gfortran_get_command_argument_i8(number, value, length, status, room);
}
