/* OpenMP's loops and sections whose parts go to the thread that asks first, and its ordered loops. */
#include "team.h"

enum { SCHEDULE_STATIC = 1, SCHEDULE_AUTO = 4, SCHEDULE_KIND_BITS = 0xff };

/*
 * A thread that has run a chunk of this length promises to take half as long over the next, so that other threads can
 * take theirs and run beside it on the host. With shorter chunks it keeps the turn for several.
 */
static const long LONG_CHUNK_PICOS = 50 * PICOS_PER_MICRO, LONGEST_PROMISE_PICOS = 2000 * PICOS_PER_MICRO;

typedef bool next_chunk(long *start, long *end);

static bool is_schedule_static(const void *caller) {
  int kind, chunk;
  ((void (*)(int *, int *))OPENMP_OF(caller, omp_get_schedule))(&kind, &chunk);
  return (kind & SCHEDULE_KIND_BITS) == SCHEDULE_STATIC || (kind & SCHEDULE_KIND_BITS) == SCHEDULE_AUTO;
}

/* Returns how many chunks of this one's size are left. The subtractions suit loops over unsigned numbers too. */
static long note_chunk(struct member *member, bool has_chunk, const long *start, const long *end) {
  struct loop_part *loop = &member->loop;
  loop->has_chunk = has_chunk && start;
  if (!loop->has_chunk) return 0;
  loop->chunk_start = *start;
  loop->chunk_end = *end;
  long size = (unsigned long)*end - *start, rest = (unsigned long)loop->end - *end;
  return size && rest != LONG_MIN ? later_of(0, rest / size) : 0;
}

static void end_taking(struct member *member, long cost_picos) {
  spend_picos(cost_picos);
  take_seat(member->seat);
  member->loop.chunk_picos = this_worker()->clock_picos;
  member->loop.steps = own_thread->steps;
}

/* Once one thread has found the shared counter at its end, the others need not wait for their turns to find the same.
 */
static void note_if_finished(struct member *member, long chunks_left) {
  struct loop_part *loop = &member->loop;
  bool is_finished = !chunks_left && (!loop->has_chunk || loop->chunk_end == loop->end);
  if (is_finished && member->team->finished_loop < loop->number) member->team->finished_loop = loop->number;
}

static void enter_loop(struct member *member, long first, long last) {
  member->loop = (struct loop_part){member->loop.number + 1, first, last};
  begin_step();
  if (member->team->finished_loop != member->loop.number) take_turn();
}

/* "start" is null for a loop whose chunks the compiler works out itself. */
static void note_first_chunk(struct member *member, bool has_counter, bool has_chunk, const long *start,
                             const long *end) {
  long left = note_chunk(member, has_chunk, start, end);
  if (has_counter) note_if_finished(member, left);
  end_taking(member, thread_costs.atomic_picos);
  give_up_turn(0);
  end_step();
}

static bool take_chunk(struct member *member, next_chunk *original, long *start, long *end) {
  struct team *team = member->team;
  struct loop_part *loop = &member->loop;
  long last_picos = begin_step() - loop->chunk_picos;
  bool had_chunk = loop->has_chunk, had_steps = own_thread->steps != loop->steps;
  bool keeps_turn = loop->chunks_in_turn > 0 && may_keep_turn();
  if (!keeps_turn && team->finished_loop != loop->number) take_turn();
  bool has_chunk = original(start, end);
  long left = note_chunk(member, has_chunk, start, end);
  note_if_finished(member, left);
  /* Half of a fair share of the rest cannot unbalance the loop, even if its iterations get ever shorter. */
  loop->chunks_in_turn = keeps_turn ? loop->chunks_in_turn - 1 : left / (2 * team->size);
  /* The threads' counter serves one of them at a time, which holds up short chunks. */
  long queue_picos = has_chunk && had_chunk ? team->size * thread_costs.atomic_picos - last_picos : 0;
  end_taking(member, later_of(thread_costs.atomic_picos, queue_picos));
  if (last_picos >= LONG_CHUNK_PICOS && left >= team->size && !had_steps) {
    give_up_turn(last_picos / 2 < LONGEST_PROMISE_PICOS ? last_picos / 2 : LONGEST_PROMISE_PICOS);
  } else if (!has_chunk || !had_chunk || !loop->chunks_in_turn) {
    give_up_turn(0);
  }
  end_step();
  return has_chunk;
}

/* Threads are parked on a number that tells the chunks apart. Two chunks that get the same number only look again. */
static const void *chunk_name(const struct ordered_position *position, long start) {
  return (const void *)((size_t)position + start);
}

/* Returns with the turn, once all earlier chunks are done. */
static void await_earlier_chunks(struct member *member) {
  struct loop_part *loop = &member->loop;
  struct ordered_position *position = &member->team->ordered[loop->number % ORDERED_LOOPS];
  take_turn();
  while (loop->has_chunk && loop->chunk_start != loop->start && position->loop <= loop->number &&
         (position->loop != loop->number || position->start != loop->chunk_start)) {
    park((struct parking){chunk_name(position, loop->chunk_start), NO_DEADLINE});
    take_turn();
  }
}

static bool take_ordered_chunk(struct member *member, next_chunk *original, long *start, long *end) {
  struct loop_part *loop = &member->loop;
  struct ordered_position *position = &member->team->ordered[loop->number % ORDERED_LOOPS];
  begin_step();
  await_earlier_chunks(member);
  if (position->loop <= loop->number) *position = (struct ordered_position){loop->number, loop->chunk_end};
  wake_parked(chunk_name(position, loop->chunk_end), true, thread_costs.handover_picos);
  bool has_chunk = original(start, end);
  note_chunk(member, has_chunk, start, end);
  end_taking(member, thread_costs.atomic_picos);
  give_up_turn(0);
  end_step();
  return has_chunk;
}

REPLACEMENT void GOMP_ordered_start(void) {
  struct member *member = active_member();
  if (member) {
    begin_step();
    await_earlier_chunks(member);
    end_step();
  }
  ((void (*)(void))OPENMP(GOMP_ordered_start))();
}

/* The last four arguments name the parameters that hold the loop's bounds and that receive the chunk. */
#define START(name, is_static, has_counter, first, last, start, end)                  \
  REPLACEMENT bool name(ANY_PARAMETERS) {                                             \
    struct member *member = active_member();                                          \
    openmp_function *original = OPENMP(name);                                         \
    if (!member || (is_static)) return (char)original(ANY_ARGUMENTS);                 \
    enter_loop(member, first, last);                                                  \
    bool has_chunk = (char)original(ANY_ARGUMENTS);                                   \
    note_first_chunk(member, has_counter, has_chunk, (long *)(start), (long *)(end)); \
    return has_chunk;                                                                 \
  }
#define NEXT_CHUNK(name, is_static, take)                                                      \
  REPLACEMENT bool name(long *start, long *end) {                                              \
    struct member *member = active_member();                                                   \
    next_chunk *original = OPENMP(name);                                                       \
    return member && !(is_static) ? take(member, original, start, end) : original(start, end); \
  }
#define IS_STATIC is_schedule_static(__builtin_return_address(0))

/* A loop over unsigned long has its own functions, whose first argument is its direction. */
#define LOOP_WITH_CHUNK_SIZE(schedule, has_counter, take)                 \
  START(GOMP_loop_##schedule##_start, false, has_counter, a, b, e, f)     \
  START(GOMP_loop_ull_##schedule##_start, false, has_counter, b, c, f, g) \
  NEXT_CHUNK(GOMP_loop_##schedule##_next, false, take)                    \
  NEXT_CHUNK(GOMP_loop_ull_##schedule##_next, false, take)
#define RUNTIME_LOOP(schedule, is_static, has_counter, take)                  \
  START(GOMP_loop_##schedule##_start, is_static, has_counter, a, b, d, e)     \
  START(GOMP_loop_ull_##schedule##_start, is_static, has_counter, b, c, e, f) \
  NEXT_CHUNK(GOMP_loop_##schedule##_next, is_static, take)                    \
  NEXT_CHUNK(GOMP_loop_ull_##schedule##_next, is_static, take)

LOOP_WITH_CHUNK_SIZE(dynamic, true, take_chunk)
LOOP_WITH_CHUNK_SIZE(guided, true, take_chunk)
LOOP_WITH_CHUNK_SIZE(nonmonotonic_dynamic, true, take_chunk)
LOOP_WITH_CHUNK_SIZE(nonmonotonic_guided, true, take_chunk)
RUNTIME_LOOP(runtime, IS_STATIC, true, take_chunk)
RUNTIME_LOOP(nonmonotonic_runtime, IS_STATIC, true, take_chunk)
RUNTIME_LOOP(maybe_nonmonotonic_runtime, IS_STATIC, true, take_chunk)
LOOP_WITH_CHUNK_SIZE(ordered_static, false, take_ordered_chunk)
LOOP_WITH_CHUNK_SIZE(ordered_dynamic, false, take_ordered_chunk)
LOOP_WITH_CHUNK_SIZE(ordered_guided, false, take_ordered_chunk)
RUNTIME_LOOP(ordered_runtime, false, false, take_ordered_chunk)

/* These start loops of any schedule that have task reductions, scans or conditional lastprivate variables. */
START(GOMP_loop_start, false, false, a, b, f, g)
START(GOMP_loop_ull_start, false, false, b, c, g, h)
START(GOMP_loop_ordered_start, false, false, a, b, f, g)
START(GOMP_loop_ull_ordered_start, false, false, b, c, g, h)

/* A loop with depend(sink) counts its iterations from 0, up to the first number in an array. */
#define DOACROSS(prefix)                                                    \
  START(prefix##_doacross_dynamic_start, false, false, 0, *(long *)b, d, e) \
  START(prefix##_doacross_guided_start, false, false, 0, *(long *)b, d, e)  \
  START(prefix##_doacross_runtime_start, false, false, 0, *(long *)b, c, d) \
  START(prefix##_doacross_start, false, false, 0, *(long *)b, e, f)

DOACROSS(GOMP_loop)
DOACROSS(GOMP_loop_ull)

/* libgomp spins here, so the thread for which it waits must not be kept waiting. */
#define SINK(name)                              \
  REPLACEMENT void name(ANY_PARAMETERS) {       \
    void (*original)(long, ...) = OPENMP(name); \
    step_aside(false);                          \
    original(ANY_ARGUMENTS);                    \
    step_back();                                \
  }

SINK(GOMP_doacross_wait)
SINK(GOMP_doacross_ull_wait)

/* Returns the number of a section, or 0 if none is left. */
static unsigned take_section(openmp_function *original, bool is_first, long count, long reductions, long memory) {
  struct member *member = active_member();
  if (member) {
    member->loop = (struct loop_part){member->loop.number + is_first};
    begin_step();
    if (member->team->finished_loop != member->loop.number) take_turn();
  }
  unsigned section = original(count, reductions, memory, 0, 0, 0, 0, 0, 0, 0, 0);
  if (member) note_first_chunk(member, !section, false, NULL, NULL);
  return section;
}

REPLACEMENT unsigned GOMP_sections_start(unsigned count) {
  return take_section(OPENMP(GOMP_sections_start), true, count, 0, 0);
}

REPLACEMENT unsigned GOMP_sections2_start(unsigned count, long reductions, long memory) {
  return take_section(OPENMP(GOMP_sections2_start), true, count, reductions, memory);
}

REPLACEMENT unsigned GOMP_sections_next(void) { return take_section(OPENMP(GOMP_sections_next), false, 0, 0, 0); }
