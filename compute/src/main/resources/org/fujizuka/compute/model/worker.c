/* Each thread's clock, and the places at which it has spent its time. */
#include <stdatomic.h>

#include "counts.h"
#include "processor.h"

enum { PROGRESS_PICOS = 500000000 };

bool is_counting;
double time_factor = 1;

static struct worker *_Atomic workers;
static __thread __attribute__((tls_model("initial-exec"))) struct worker *own;

bool start_counting(void) {
  if (!is_counting && has_constants()) {
    read_processor();
    is_counting = true;
  }
  return is_counting;
}

struct worker *this_worker(void) {
  if (own) return own;
  struct arena arena = {0};
  struct worker *made = take(&arena, sizeof *made);
  made->counts = take(&arena, sizeof *made->counts);
  made->counts->arena = arena;
  own = made;
  if (is_counting) made->share = serial_share();
  made->next = workers;
  while (!atomic_compare_exchange_weak(&workers, &made->next, made)) continue;
  return made;
}

struct worker *first_worker(void) { return workers; }

bool has_several_workers(void) { return workers && workers->next; }

void list_place(struct counts *counts, struct listed_place *place) {
  place->next = counts->places;
  counts->places = place;
}

void each_place(const struct worker *worker, void (*visit)(const struct place *, void *), void *context) {
  for (const struct listed_place *at = worker->counts->places; at; at = at->next) visit(&at->place, context);
}

struct place present_place(void) { return this_worker()->counts->present; }

void add_usage(struct worker *worker, struct place *place, struct usage usage) {
  struct usage *sums[] = {&place->usage, &worker->total};
  for (int i = 0; i < 2; i++) {
    sums[i]->picos += usage.picos;
    sums[i]->flops += usage.flops;
    sums[i]->memory_bytes += usage.memory_bytes;
  }
  worker->clock_picos += usage.picos;
}

void check_progress(struct worker *worker) {
  if (labs(worker->clock_picos - worker->counts->progress_picos) < PROGRESS_PICOS) return;
  worker->counts->progress_picos = worker->clock_picos;
  int saved_errno = errno;
  on_progress();
  errno = saved_errno;
}
