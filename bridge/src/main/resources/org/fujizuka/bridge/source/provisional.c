/* Stands in for the parts of the model that a build lacks. */
#include "model.h"

__attribute__((weak)) bool is_counting;
__attribute__((weak)) struct worker *this_worker(void) { return NULL; }
__attribute__((weak)) long settle(void) { return 0; }
__attribute__((weak)) struct place present_place(void) { return (struct place){0}; }
