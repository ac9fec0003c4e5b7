/* The routine of the C library whose time depends on its arguments, besides those that the plugin counts. */
#include "library_calls.h"

/* The comparison is counted code, so this is only for the rest of a merge sort. */
USED static void serve_sort(struct library_call *call) {
  size_t count = call->words[1], bytes = call->words[2];
  pass_on(call);
  if (count < 2) return;
  charge_library_work(call,
                      &(struct library_work){.step = SORT_STEP,
                                             .steps = (double)count * (64 - __builtin_clzl(count - 1)),
                                             .arrays = {{(void *)call->words[0], (double)count * bytes, true, true}}});
}

#ifdef __aarch64__
__asm__("routine qsort, GLIBC_2.17, serve_sort, ., 0, 0, word, \"\"");
#else
__asm__("routine qsort, GLIBC_2.2.5, serve_sort, ., 0, 0, word, \"\"");
#endif
