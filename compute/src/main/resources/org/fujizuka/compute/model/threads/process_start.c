/* Keeps the host out of what a counting process sees of itself: the offset of its stack, and the number of its cores.
 */
#include <stdint.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "seats.h"
#include "turns.h"

enum { PAGE_BYTES = 4096 };

typedef int main_function(int count, char **arguments, char **variables);

bool is_program_counted;
static main_function *program_main;

/* The caches are modelled by offsets within pages, which ASLR and the size of the environment would change on the
 * stack. */
static int start_main(int count, char **arguments, char **variables) {
  char *padding = __builtin_alloca((uintptr_t)__builtin_frame_address(0) % PAGE_BYTES + 1);
  if (has_counted_code) {
    is_program_counted = true;
    enter_order();
    set_openmp_defaults();
  }
  int status = program_main(count, arguments, variables);
  __asm__ volatile("" : : "r"(padding) : "memory");
  return status;
}

REPLACEMENT int __libc_start_main(main_function *main, int count, char **arguments, void *init, void *fini,
                                  void *loader_fini, void *stack_end) {
  program_main = main;
  return ORIGINAL(__libc_start_main)(has_constants() ? start_main : main, count, arguments, init, fini, loader_fini,
                                     stack_end);
}

long __sysconf(int name);

REPLACEMENT long sysconf(int name) {
  return has_counted_code && (name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF) ? process_cores
                                                                                            : __sysconf(name);
}

/* std::thread::hardware_concurrency calls this. */
REPLACEMENT int get_nprocs(void) { return has_counted_code ? process_cores : ORIGINAL(get_nprocs)(); }
