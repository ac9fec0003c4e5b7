/* The model of a process that has one thread. */
#include "model.h"

#define WEAK __attribute__((weak))

WEAK struct share serial_share(void) { return (struct share){constant("job.processes-per-group"), 1, 1}; }
WEAK int automatic_threads(bool for_library, struct share *each) { return *each = serial_share(), 1; }
WEAK double fork_and_join_seconds(int threads) { return 0; }
WEAK int groups_sharing_memory(const void *start, size_t bytes, int threads) { return 0; }
WEAK void before_ordered_step(void) {}
WEAK void after_allocation(const void *start, size_t bytes) {}
WEAK void on_progress(void) { report_progress(); }
WEAK void on_spin(void) {}
WEAK void report_progress(void) {}
