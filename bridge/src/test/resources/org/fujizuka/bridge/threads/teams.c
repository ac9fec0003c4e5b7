/* OpenMP's constructs, each with work whose schedule can be worked out by hand. */
#include <omp.h>
#include <stdlib.h>

#include "cases.h"

#define OMP(...) _Pragma(#__VA_ARGS__)

static long barriers(void) {
  OMP(omp parallel)
  for (int i = 0; i < 98; i++) {
    OMP(omp barrier)
  }
  return omp_get_max_threads();
}

static long slowest(void) {
  OMP(omp parallel num_threads(4))
  work(2 * omp_get_thread_num() + 2);
  return 0;
}

static long phases(void) {
  OMP(omp parallel num_threads(4)) {
    work(omp_get_thread_num() == 1 ? 5 : 1);
    OMP(omp barrier)
    work(omp_get_thread_num() == 2 ? 5 : 1);
  }
  return 0;
}

static long nowait(void) {
  OMP(omp parallel num_threads(4)) {
    OMP(omp for nowait)
    for (int i = 0; i < 4; i++) work(i == 1 ? 5 : 1);
    OMP(omp for)
    for (int i = 0; i < 4; i++) work(i == 2 ? 5 : 1);
  }
  return 0;
}

static long oversubscribed(void) {
  OMP(omp parallel for num_threads(96))
  for (int i = 0; i < 96; i++) work(2);
  return 0;
}

/* The first four of 16 iterations take 6 units, and the others 1. The result tells which thread ran which. */
#define UNEVEN(name, type, ...)                                              \
  static long name(void) {                                                   \
    long owners = 0;                                                         \
    volatile type count = 16;                                                \
    OMP(omp parallel for num_threads(4) reduction(+ : owners) __VA_ARGS__)   \
    for (type i = 0; i < count; i++) {                                       \
      work(i < 4 ? 6 : 1);                                                   \
      owners += (long)omp_get_thread_num() << 2 * i;                         \
    }                                                                        \
    return owners;                                                           \
  }

UNEVEN(blocks, int, schedule(static))
UNEVEN(dynamic, int, schedule(dynamic))
UNEVEN(dynamic_pairs, unsigned long, schedule(monotonic : dynamic, 2))
UNEVEN(guided, int, schedule(guided))
UNEVEN(runtime, int, schedule(runtime))

/* Four long iterations in a row lie among very many short ones. */
static long many_chunks(void) {
  OMP(omp parallel for num_threads(4) schedule(dynamic))
  for (int i = 0; i < 8004; i++) steps(i >= 1000 && i < 1004 ? 20 * STEPS_PER_UNIT : STEPS_PER_UNIT / 100);
  return 0;
}

static long single(void) {
  long runner = 0, copies = 0;
  OMP(omp parallel num_threads(4) reduction(+ : copies)) {
    int value = 0;
    work(omp_get_thread_num() == 2 ? 1 : 2);
    OMP(omp single copyprivate(value)) {
      runner = omp_get_thread_num();
      value = 7;
      work(3);
    }
    copies += value;
  }
  return 100 * runner + copies;
}

static long sections(void) {
  OMP(omp parallel sections num_threads(2)) {
    OMP(omp section) work(5);
    OMP(omp section) work(2);
    OMP(omp section) work(2);
    OMP(omp section) work(2);
  }
  return 0;
}

static long critical(void) {
  long order = 0;
  OMP(omp parallel num_threads(4)) {
    work(4 - omp_get_thread_num());
    OMP(omp critical) {
      order = 10 * order + omp_get_thread_num();
      work(8);
    }
  }
  return order;
}

static long two_locks(void) {
  omp_lock_t locks[2];
  omp_init_lock(&locks[0]);
  omp_init_lock(&locks[1]);
  OMP(omp parallel num_threads(4)) {
    omp_lock_t *lock = &locks[omp_get_thread_num() % 2];
    if (omp_get_thread_num() == 3) {
      while (!omp_test_lock(lock)) steps(100);
    } else {
      omp_set_lock(lock);
    }
    work(3);
    omp_unset_lock(lock);
  }
  return 0;
}

/* Each of four threads does 20 units in small pieces, a tenth or a half of it under one lock. */
static long contend(int inside, int outside) {
  long entries = 0;
  OMP(omp parallel num_threads(4))
  for (int i = 0; i < 20 * STEPS_PER_UNIT / (inside + outside); i++) {
    steps(outside);
    OMP(omp critical(counter)) {
      steps(inside);
      entries++;
    }
  }
  return entries;
}

static long light_lock(void) { return contend(100, 900); }

static long heavy_lock(void) { return contend(500, 500); }

/* The sum's last bits depend on the order of its terms. */
static long reduction(void) {
  union { double real; long bits; } sum = {0};
  double total = 0;
  OMP(omp parallel reduction(+ : total))
  total += 1e9 / (3 + omp_get_thread_num() * omp_get_thread_num());
  sum.real = total;
  return sum.bits;
}

static long ordered(void) {
  long order = 0;
  OMP(omp parallel num_threads(4)) {
    OMP(omp for ordered schedule(dynamic) nowait)
    for (int i = 0; i < 4; i++) {
      work(2);
      OMP(omp ordered) work(1);
    }
    OMP(omp barrier)
    OMP(omp for ordered schedule(static, 1))
    for (int i = 8; i > 0; i--) {
      OMP(omp ordered) order = 10 * order + i, work(1);
    }
  }
  return order;
}

static long nested(void) {
  omp_set_max_active_levels(2);
  OMP(omp parallel num_threads(3)) {
    int outer = omp_get_thread_num();
    work(1);
    OMP(omp parallel for num_threads(4) schedule(dynamic))
    for (int i = 0; i < 8; i++) work(outer + 1);
  }
  omp_set_max_active_levels(1);
  OMP(omp parallel num_threads(3))
  OMP(omp parallel for num_threads(4) schedule(dynamic))
  for (int i = 0; i < 4; i++) work(1);
  return 0;
}

static long tasks(void) {
  OMP(omp parallel num_threads(4))
  OMP(omp single) {
    for (int i = 0; i < 12; i++) {
      OMP(omp task) work(2);
    }
    OMP(omp taskwait)
    work(1);
    OMP(omp taskloop grainsize(1))
    for (int i = 0; i < 8; i++) work(1);
  }
  return 0;
}

static long tasks_of_all(void) {
  OMP(omp parallel num_threads(4))
  for (int i = 0; i < 4; i++) {
    OMP(omp task) work(2);
  }
  return 0;
}

static long dependences(void) {
  int a, b, c;
  OMP(omp parallel num_threads(4))
  OMP(omp single) {
    OMP(omp task depend(out : a)) a = 1, work(2);
    OMP(omp task depend(in : a) depend(out : b)) b = a + 1, work(3);
    OMP(omp task depend(in : a) depend(out : c)) c = a + 2, work(4);
    OMP(omp task depend(in : b, c) depend(out : a)) a = b + c, work(1);
  }
  return a;
}

static long leaves(int depth) {
  long left, right;
  if (!depth) return work(1), 1;
  OMP(omp task shared(left)) left = leaves(depth - 1);
  OMP(omp task shared(right)) right = leaves(depth - 1);
  OMP(omp taskwait)
  return left + right;
}

static long tree(void) {
  long count;
  OMP(omp parallel num_threads(8))
  OMP(omp master)
  count = leaves(6);
  return count;
}

static long task_reduction(void) {
  long sum = 0;
  OMP(omp parallel num_threads(4))
  OMP(omp for reduction(task, + : sum) schedule(dynamic))
  for (int i = 1; i <= 8; i++) {
    OMP(omp task in_reduction(+ : sum)) sum += i, work(1);
  }
  OMP(omp parallel num_threads(4) reduction(task, + : sum)) {
    OMP(omp task in_reduction(+ : sum)) sum += 100, work(1);
  }
  return sum;
}

/* The creator completes the task, which could therefore not be run to its end at once. */
static long detached(void) {
  long value = 0;
  OMP(omp parallel num_threads(2))
  OMP(omp single) {
    omp_event_handle_t event;
    OMP(omp task detach(event) depend(out : value) shared(value)) value = 1;
    OMP(omp task depend(inout : value) shared(value)) value *= 5;
    omp_fulfill_event(event);
  }
  return value;
}

static long wavefront(void) {
  static long paths[6][6] = {{0, 1}};
  OMP(omp parallel for num_threads(2) ordered(2) schedule(static, 1))
  for (int i = 1; i < 6; i++) {
    for (int j = 1; j < 6; j++) {
      OMP(omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1))
      paths[i][j] = paths[i - 1][j] + paths[i][j - 1];
      OMP(omp ordered depend(source))
    }
  }
  return paths[5][5];
}

static long flag(void) {
  static volatile int is_ready;
  OMP(omp parallel num_threads(3)) {
    if (omp_get_thread_num() == 1) {
      work(400);
      is_ready = 1;
    } else {
      while (!is_ready) continue;
      work(400);
    }
  }
  return 0;
}

static long tickets(void) {
  long next = 0, owners = 0;
  OMP(omp parallel num_threads(4) reduction(+ : owners))
  for (;;) {
    long ticket;
    OMP(omp atomic capture)
    ticket = next++;
    if (ticket >= 16) break;
    work(ticket < 4 ? 6 : 1);
    owners += (long)omp_get_thread_num() << 2 * ticket;
  }
  return owners;
}

enum { LENGTH = 3 << 20 };

/* Its result is the last pass's bytes per microsecond. */
static long triad(double *a, int is_filled_by_team) {
  double *b = a + LENGTH, *c = b + LENGTH;
  long start = 0;
  OMP(omp parallel for if (is_filled_by_team))
  for (long i = 0; i < LENGTH; i++) a[i] = b[i] = c[i] = i;
  for (int pass = 0; pass < 2; pass++) {
    start = nanos();
    OMP(omp parallel for)
    for (long i = 0; i < LENGTH; i++) a[i] = b[i] + 3 * c[i];
  }
  return 24L * LENGTH * 1000 / (nanos() - start);
}

static double shared_out[3 * LENGTH], filled_alone[3 * LENGTH];

static long static_triad(void) { return triad(shared_out, 1); }

static long serial_triad(void) { return triad(filled_alone, 0); }

static long heap_triad(void) { return triad(malloc(sizeof shared_out), 1); }

static long heap_offset(void) { return (long)malloc(1000) % 4096; }

static long stack_offset(void) { return (long)__builtin_frame_address(0) % 4096; }

int main(int count, char **arguments) {
  RUN(unit), RUN(barriers), RUN(slowest), RUN(phases), RUN(nowait), RUN(oversubscribed);
  RUN(blocks), RUN(dynamic), RUN(dynamic_pairs), RUN(guided), RUN(runtime), RUN(many_chunks);
  RUN(single), RUN(sections), RUN(critical), RUN(two_locks), RUN(light_lock), RUN(heavy_lock), RUN(reduction), RUN(ordered), RUN(nested);
  RUN(tasks), RUN(tasks_of_all), RUN(dependences), RUN(tree), RUN(task_reduction), RUN(flag), RUN(tickets);
  RUN(static_triad), RUN(serial_triad), RUN(heap_triad), RUN(heap_offset), RUN(stack_offset);
  /* The times of these need not repeat. */
  if (count > 1) RUN(detached), RUN(wavefront);
}
