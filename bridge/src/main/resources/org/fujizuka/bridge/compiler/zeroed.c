/* What malloc, ALLOCATE and new become under -Nsetvalue=heap. */
#include <stdlib.h>
#include <string.h>

/* It is missing unless the program uses C++'s library for something else, such as delete. */
void *operator_new(size_t bytes) __asm__("_Znwm") __attribute__((weak));

void *fujizuka_zeroed_malloc(size_t bytes) { return calloc(1, bytes); }

void *fujizuka_zeroed_new(size_t bytes) { return operator_new ? memset(operator_new(bytes), 0, bytes) : calloc(1, bytes); }
