/*
 * OpenMP's tasks. The thread that creates one runs it at once, while its clock shows the time at which one of the
 * team's cores would run it. So that clock steps back when the creator goes on.
 */
#include <stdio.h>
#include <stdlib.h>

#include "team.h"

/* These are libgomp's. */
enum {
  HAS_DEPENDENCES = 1 << 3,
  MAY_BE_DEFERRED = 1 << 10,
  HAS_NO_GROUP = 1 << 11,
  IS_DETACHED = 1 << 13,
  DEPENDS_IN = 1
};

/* A longer chain of tasks that create one another could overflow the stack. */
enum { MOST_DEPTH = 2000, MOST_GROUPS = 4, FIRST_CAPACITY = 64 };

/* A task that has begun and not ended. The first is the thread's own part of the region. */
struct task {
  long serial, children_end_picos;
  int depth, groups;
  /* The value of latest_end_picos at the start of each of its open task groups. */
  long before_group_picos[MOST_GROUPS];
};

/* When the children of one task are done writing and reading a variable. */
struct dependence {
  const void *address;
  long parent, written_picos, read_picos;
};

struct task_schedule {
  struct task *running, first;
  long serials, latest_end_picos, work_picos;
  struct dependence *dependences;
  long capacity, used;
  /* The body of the task loop that is creating tasks, and whether those may run side by side. */
  void (*loop_body)(void *);
  bool loop_defers;
  /* The core on which the thread now runs and since when, and the time from which each core is free. */
  int core;
  long since_picos, free_picos[];
};

static void *allocated(size_t count, size_t size) {
  void *block = calloc(count, size);
  if (!block) abort();
  return block;
}

static struct task_schedule *schedule_of(struct member *member) {
  if (member->tasks) return member->tasks;
  struct task_schedule *tasks = allocated(1, sizeof *tasks + member->team->size * sizeof(long));
  tasks->running = &tasks->first;
  tasks->since_picos = own_thread->tasks_from_picos = member->phase_picos;
  take_seat(member->seat);
  return member->tasks = tasks;
}

/* Goes on at that time or later. Of the cores that are free by then, it takes the one that has been idle least. */
static void move_to_core(struct member *member, long ready_picos) {
  struct task_schedule *tasks = member->tasks;
  long *free_picos = tasks->free_picos, now = this_worker()->clock_picos;
  int best = tasks->core;
  tasks->work_picos += now - tasks->since_picos;
  free_picos[best] = now;
  for (int core = 0; core < member->team->size && free_picos[best] != ready_picos; core++) {
    long picos = free_picos[core];
    if (free_picos[best] > ready_picos ? picos < free_picos[best] : picos > free_picos[best] && picos <= ready_picos)
      best = core;
  }
  tasks->core = best;
  this_worker()->clock_picos = tasks->since_picos = later_of(ready_picos, free_picos[best]);
}

long finish_tasks(struct member *member) {
  struct task_schedule *tasks = member->tasks;
  long now = this_worker()->clock_picos;
  if (!tasks) return now - member->phase_picos;
  long work = tasks->work_picos + now - tasks->since_picos;
  for (int core = 0; core < member->team->size; core++) wait_until_picos(tasks->free_picos[core]);
  free(tasks->dependences);
  free(tasks);
  member->tasks = NULL;
  own_thread->tasks_from_picos = -1;
  return work;
}

static struct dependence *slot_of(struct task_schedule *tasks, const void *address, long parent) {
  size_t at = ((size_t)address + parent) * 0x9e3779b97f4a7c15 >> 32;
  for (;; at++) {
    struct dependence *slot = &tasks->dependences[at % tasks->capacity];
    if (!slot->address || (slot->address == address && slot->parent == parent)) return slot;
  }
}

static struct dependence *dependence_on(struct task_schedule *tasks, const void *address) {
  if (2 * tasks->used >= tasks->capacity) {
    struct dependence *old = tasks->dependences;
    long old_capacity = tasks->capacity;
    tasks->capacity = old ? 2 * old_capacity : FIRST_CAPACITY;
    tasks->dependences = allocated(tasks->capacity, sizeof *old);
    for (long i = 0; i < old_capacity; i++) {
      if (old[i].address) *slot_of(tasks, old[i].address, old[i].parent) = old[i];
    }
    free(old);
  }
  /* Null marks an empty slot, but programs do depend on it. */
  address = address ?: tasks;
  struct dependence *slot = slot_of(tasks, address, tasks->running->serial);
  if (!slot->address) {
    *slot = (struct dependence){address, tasks->running->serial};
    tasks->used++;
  }
  return slot;
}

/*
 * Returns when a task's dependences are met, and records that it ends at "end_picos". GCC lists what a task writes
 * first, then what it reads, and then its depend objects.
 */
static long follow_dependences(struct task_schedule *tasks, void **list, long end_picos) {
  bool is_short = list[0];
  long count = (long)list[!is_short], written = is_short ? (long)list[1] : (long)list[2] + (long)list[3];
  long plain = is_short ? count : written + (long)list[4], ready = 0;
  for (long i = 0; i < count; i++) {
    void **item = list[(is_short ? 2 : 5) + i];
    bool writes = i < plain ? i < written : (long)item[1] != DEPENDS_IN;
    struct dependence *dependence = dependence_on(tasks, i < plain ? item : item[0]);
    ready = later_of(ready, later_of(dependence->written_picos, writes ? dependence->read_picos : 0));
    long *ends = writes ? &dependence->written_picos : &dependence->read_picos;
    *ends = later_of(*ends, end_picos);
  }
  return ready;
}

struct creation {
  struct task task, *parent;
  long picos;
};

static void begin_task(struct member *member, struct creation *creation, void **dependences) {
  begin_step();
  struct task_schedule *tasks = schedule_of(member);
  spend_picos(thread_costs.task_picos);
  *creation = (struct creation){
      {++tasks->serials, .depth = tasks->running->depth + 1}, tasks->running, this_worker()->clock_picos};
  move_to_core(member, later_of(creation->picos, dependences ? follow_dependences(tasks, dependences, 0) : 0));
  tasks->running = &creation->task;
  end_step();
}

static void end_task(struct member *member, struct creation *creation, void **dependences, bool is_deferred) {
  struct task_schedule *tasks = member->tasks;
  long end = begin_step();
  tasks->running = creation->parent;
  tasks->running->children_end_picos = later_of(tasks->running->children_end_picos, end);
  tasks->latest_end_picos = later_of(tasks->latest_end_picos, end);
  if (dependences) follow_dependences(tasks, dependences, end);
  if (is_deferred) move_to_core(member, creation->picos);
  end_step();
}

static void await_tasks(struct member *member, long end_picos) {
  if (end_picos > begin_step()) move_to_core(member, end_picos);
  end_step();
}

/* Returns the thread's part in its team if its next task can run at once. */
static struct member *creator(bool is_detached) {
  static atomic_bool has_warned[2];
  struct member *member = active_member();
  if (!member || member->team->defers_tasks) return NULL;
  if (!is_detached && (!member->tasks || member->tasks->running->depth < MOST_DEPTH)) return member;
  member->team->defers_tasks = true;
  if (!atomic_exchange(&has_warned[is_detached], true)) {
    fprintf(
        stderr,
        "fujizuka: warning: %s not modelled, so this region's time may be too short, and may differ between runs.\n",
        is_detached ? "OpenMP tasks with a detach clause are" : "a chain of over 2000 nested OpenMP tasks is");
  }
  return NULL;
}

static bool is_in_final_task(const void *caller) { return ((int (*)(void))OPENMP_OF(caller, omp_in_final))(); }

REPLACEMENT void GOMP_task(void *body, long data, long copy, long bytes, long alignment, bool may_defer, unsigned flags,
                           void **list, int priority, long event) {
  openmp_function *original = OPENMP_OF(body, GOMP_task);
  struct member *member = creator(flags & IS_DETACHED);
  struct creation creation;
  void **dependences = flags & HAS_DEPENDENCES ? list : NULL;
  bool is_deferred = member && may_defer && !is_in_final_task(body);
  if (member) begin_task(member, &creation, dependences);
  original((long)body, data, copy, bytes, alignment, may_defer && !member, flags, (long)list, priority, event, 0);
  if (member) end_task(member, &creation, dependences, is_deferred);
}

REPLACEMENT void GOMP_taskwait(void) {
  struct member *member = active_member();
  ((void (*)(void))OPENMP(GOMP_taskwait))();
  if (member && member->tasks) await_tasks(member, member->tasks->running->children_end_picos);
}

REPLACEMENT void GOMP_taskwait_depend(void **dependences) {
  struct member *member = active_member();
  ((void (*)(void **))OPENMP(GOMP_taskwait_depend))(dependences);
  if (member && member->tasks) await_tasks(member, follow_dependences(member->tasks, dependences, 0));
}

/* Since tasks run at once, a group's tasks are those that end between its start and its end. */
static void open_group(struct member *member) {
  begin_step();
  struct task_schedule *tasks = schedule_of(member);
  end_step();
  if (tasks->running->groups++ >= MOST_GROUPS) return;
  tasks->running->before_group_picos[tasks->running->groups - 1] = tasks->latest_end_picos;
  tasks->latest_end_picos = 0;
}

/* A barrier inside the group has left nothing to wait for. */
static void close_group(struct member *member) {
  struct task_schedule *tasks = member->tasks;
  if (!tasks) return;
  await_tasks(member, tasks->latest_end_picos);
  if (!tasks->running->groups || --tasks->running->groups >= MOST_GROUPS) return;
  tasks->latest_end_picos =
      later_of(tasks->latest_end_picos, tasks->running->before_group_picos[tasks->running->groups]);
}

REPLACEMENT void GOMP_taskgroup_start(void) {
  if (active_member()) open_group(own_member);
  ((void (*)(void))OPENMP(GOMP_taskgroup_start))();
}

REPLACEMENT void GOMP_taskgroup_end(void) {
  ((void (*)(void))OPENMP(GOMP_taskgroup_end))();
  if (active_member()) close_group(own_member);
}

static void run_loop_task(void *data) {
  struct member *member = own_member;
  struct creation creation;
  void (*body)(void *) = member->tasks->loop_body;
  bool is_deferred = member->tasks->loop_defers;
  begin_task(member, &creation, NULL);
  body(data);
  end_task(member, &creation, NULL, is_deferred);
  member->tasks->loop_body = body;
  member->tasks->loop_defers = is_deferred;
}

/* "a" is the body, and "f" holds the flags. */
static void run_task_loop(openmp_function *original, ANY_PARAMETERS) {
  struct member *member = creator(false);
  if (!member) return (void)original(ANY_ARGUMENTS);
  bool has_group = !(f & HAS_NO_GROUP);
  if (has_group) open_group(member);
  settle();
  struct task_schedule *tasks = schedule_of(member);
  tasks->loop_body = (void *)a;
  tasks->loop_defers = f & MAY_BE_DEFERRED && !is_in_final_task((void *)a);
  original((long)run_loop_task, b, c, d, e, f & ~MAY_BE_DEFERRED, g, h, i, j, k);
  if (has_group) close_group(member);
}

REPLACEMENT void GOMP_taskloop(ANY_PARAMETERS) { run_task_loop(OPENMP_OF((void *)a, GOMP_taskloop), ANY_ARGUMENTS); }

REPLACEMENT void GOMP_taskloop_ull(ANY_PARAMETERS) {
  run_task_loop(OPENMP_OF((void *)a, GOMP_taskloop_ull), ANY_ARGUMENTS);
}
