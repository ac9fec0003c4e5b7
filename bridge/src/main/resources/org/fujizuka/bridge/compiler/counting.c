/* Joins counted code to the processor model, which is in the emulator's library. Elsewhere the code runs uncounted. */
#include <stdbool.h>
#include <stddef.h>

#include "../model/arena.h"
#include "../model/description.h"

#define HIDDEN __attribute__((visibility("hidden")))

/* The linker takes this file first from the archive, so the mark comes after all of the user's code. */
__asm__(".pushsection .text\n.ascii \"" COUNTED_MARK "\"\n.4byte 0\n.popsection");

const struct counting_calls *fujizuka_counting_calls(int version) __attribute__((weak));

static const struct counting_calls *calls;
static bool has_looked;

__attribute__((constructor(101))) static void find_model(void) {
  if (!has_looked && fujizuka_counting_calls) calls = fujizuka_counting_calls(DESCRIPTION_VERSION);
  has_looked = true;
}

HIDDEN void fujizuka_enter(const struct description *description, long *handle) {
  /* Counters that nobody reads are still kept apart, or threads would fight over their cache lines. */
  static __thread struct arena unread;
  /* A library's constructor may call a function of the program before the program's own constructors. */
  if (!has_looked) find_model();
  if (calls) calls->enter(description, handle);
  else *handle = (long)take(&unread, description->slots * sizeof(long));
}

HIDDEN void fujizuka_sample(long *counters, long probe, long iterations, const long *values) {
  if (calls) calls->sample(counters, probe, iterations, values);
}

HIDDEN void fujizuka_note(long event, void *start, long bytes) {
  if (calls) calls->note(event, start, bytes);
}
