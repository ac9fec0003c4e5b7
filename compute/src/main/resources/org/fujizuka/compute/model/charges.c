/* Work that is charged as a whole, such as a call of a library. */
#include <string.h>

#include "loops/counts.h"

static struct place *place_named(struct counts *counts, const char *name, enum origin origin) {
  unsigned hash = 0;
  for (const char *at = name; *at; at++) hash = 31 * hash + *at;
  struct listed_place **chain = &counts->charged[hash % CHARGE_HASHES];
  for (struct listed_place *at = *chain; at; at = at->same_hash) {
    if (at->place.origin == origin && !strcmp(at->place.function, name)) return &at->place;
  }
  struct listed_place *made = take(&counts->arena, sizeof *made);
  made->place = (struct place){.function = name, .file = "", .origin = origin, .lanes = 1};
  made->same_hash = *chain;
  *chain = made;
  list_place(counts, made);
  return &made->place;
}

void charge(const char *name, enum origin origin, struct usage usage) {
  struct worker *worker = this_worker();
  if (worker->counts->is_busy) return;
  if (origin != WAITING_FOR_THREADS) usage.picos *= time_factor;
  worker->counts->is_busy = true;
  add_usage(worker, place_named(worker->counts, name, origin), usage);
  worker->counts->is_busy = false;
  if (origin != WAITING_FOR_THREADS) check_progress(worker);
}

void touch_array(const void *start, size_t bytes, bool reads, bool writes, const struct share *each, int threads,
                 struct traffic *sum) {
  struct counts *counts = this_worker()->counts;
  if (counts->is_busy) return;
  counts->is_busy = true;
  share_caches(caches_of(counts), each, threads);
  touch(&counts->caches, (long)start, (long)start + bytes, (reads ? READS : 0) | (writes ? WRITES : 0), 1, sum);
  counts->is_busy = false;
}

void pause_counting(int change) {
  settle();
  this_worker()->counts->pauses += change;
}
