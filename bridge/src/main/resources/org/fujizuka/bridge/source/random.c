/* C++'s std::random_device asks the processor, so it would differ in each run. */
#include <sys/random.h>

#include "rank.h"

PUBLIC unsigned draw_from_device(void *device) __asm__("_ZNSt13random_device9_M_getvalEv");

unsigned draw_from_device(void *device) {
  unsigned drawn = 0;
  return getrandom(&drawn, sizeof drawn, 0) == sizeof drawn ? drawn : 0;
}
