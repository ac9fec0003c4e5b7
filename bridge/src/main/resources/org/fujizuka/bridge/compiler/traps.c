/* Under -NRtrap, a floating-point exception ends the program. */
#include <fenv.h>
#include <stdlib.h>
#include <string.h>

__attribute__((constructor)) void fujizuka_trap_exceptions(void) {
  int underflow = strcmp(getenv("FLIB_EXCEPT") ?: "", "u") ? 0 : FE_UNDERFLOW;
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | underflow);
}
