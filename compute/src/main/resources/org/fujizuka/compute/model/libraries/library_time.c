/* Turns the work of a library call into time. docs/model/libraries.md has the formula. */
#include <pthread.h>
#include <stdio.h>

#include "loops/caches.h"
#include "library_calls.h"
#include "loops/processor.h"

static const char SPEED_NAMES[SPEEDS][16] = {"product", "triangular", "factorisation", "spectrum",
                                             "vector",  "strided",    "transform",     "matmul"};

static const char STEP_NAMES[STEPS][16] = {
    "", "recurrence-row", "array-element", "random-number", "formatted-real", "formatted-item", "sort-step"};

static struct {
  double peak_flops, call_cycles, spanning_efficiency, efficiency[SPEEDS], half_size[SPEEDS], step_cycles[STEPS];
} rates;

static double named_constant(const char *pattern, const char *name) {
  char key[160];
  snprintf(key, sizeof key, pattern, name);
  return constant(key);
}

static void read_rates(void) {
  rates.peak_flops = processor.hertz * constant("job.flops-per-cycle") * constant("job.pipe-share");
  rates.call_cycles = constant("library.call-cycles");
  rates.spanning_efficiency = constant("library.spanning-efficiency");
  for (int speed = 0; speed < SPEEDS; speed++) {
    rates.efficiency[speed] = named_constant("library.%s.efficiency", SPEED_NAMES[speed]);
    rates.half_size[speed] = named_constant("library.%s.half-size", SPEED_NAMES[speed]);
  }
  for (int step = NO_STEP + 1; step < STEPS; step++)
    rates.step_cycles[step] = named_constant("library.%s-cycles", STEP_NAMES[step]);
}

static void need_rates(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_rates);
}

/* Each thread has a block of a matrix, whose side shrinks with the root of their number. */
static double core_seconds(const struct library_work *work, int threads) {
  double seconds = work->steps * rates.step_cycles[work->step] / processor.hertz,
         operations = work->flops + work->moves;
  if (operations > 0 && work->size > 0) {
    double efficiency =
        rates.efficiency[work->speed] / (1 + rates.half_size[work->speed] * __builtin_sqrt(threads) / work->size);
    seconds += operations / (rates.peak_flops * (work->is_single ? 2 : 1) * efficiency);
  }
  return seconds / threads;
}

double serial_library_seconds(const struct library_work *work) {
  need_rates();
  return core_seconds(work, 1);
}

/* Returns the threads that the call gets, and sets their share. A library keeps to one if more would not pay. */
static int choose_threads(const struct library_work *work, struct share *each) {
  struct share shared;
  int offered = work->threads > 1 ? automatic_threads(true, &shared) : 1,
      threads = work->threads < offered ? work->threads : offered;
  if (threads <= 1 || core_seconds(work, threads) + fork_and_join_seconds(threads) >= core_seconds(work, 1)) return 1;
  *each = shared;
  return threads;
}

void charge_library_work(const struct library_call *call, const struct library_work *work) {
  need_rates();
  struct share each = this_worker()->share;
  int threads = choose_threads(work, &each);
  struct traffic all = {0}, own = {0};
  for (const struct library_array *array = work->arrays; array < work->arrays + 3; array++) {
    if (array->bytes > 0)
      touch_array(array->start, array->bytes, array->is_read, array->is_written, &each, threads, &all);
  }
  add_traffic(&own, &all, 1.0 / threads);
  double computing = core_seconds(work, threads) * each.threads_per_core;
  if (threads > each.team_cores * each.threads_per_core) computing /= rates.spanning_efficiency;
  enum limit limit;
  double seconds =
      combined_seconds(computing, &own, &each, &limit) + (threads > 1 ? fork_and_join_seconds(threads) : 0);
  /* The plugin has charged the call of a language's routine. */
  if (!call->routine->is_run_time) seconds += rates.call_cycles / processor.hertz;
  charge(call->routine->name, LIBRARY, (struct usage){seconds * 1e12, work->flops, all.read_bytes + all.written_bytes});
}
