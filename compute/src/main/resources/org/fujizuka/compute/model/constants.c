/* The machine's constants, which the emulator passes in a variable. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model.h"

static const char *text;

/* A program may change its environment, and a rank's emulator reads none of it back. */
__attribute__((constructor(101))) static void keep_text(void) { text = getenv(PROCESSOR_VARIABLE); }

bool has_constants(void) { return text && *text; }

/* strtod would follow the program's locale. */
static double number(const char *digits) {
  double whole = 0, scale = 1;
  bool in_fraction = false;
  for (; *digits && *digits != ' '; digits++) {
    if (*digits == '.') {
      in_fraction = true;
    } else {
      whole = 10 * whole + (*digits - '0');
      scale *= in_fraction ? 10 : 1;
    }
  }
  return whole / scale;
}

double constant(const char *key) {
  size_t length = strlen(key);
  for (const char *at = text; (at = strstr(at, key)); at += length) {
    if ((at == text || at[-1] == ' ') && at[length] == '=') return number(at + length + 1);
  }
  fprintf(stderr, "fujizuka: %s lacks %s. Do not set that variable yourself.\n", PROCESSOR_VARIABLE, key);
  abort();
}
