/* OpenMP's regions, barriers and singles. libgomp runs the threads, and these functions carry their clocks. */
#include "team.h"

#include "host_threads.h"

/* A thread's id in a team follows from its primary thread's and its own number. */
enum { IDS_PER_TEAM = 65537, BINDING_BITS = 7 };

THREAD_LOCAL struct member *own_member;

/* The team cannot be done before all its work is, whoever has created the tasks. */
static long end_of_work(const void *address) {
  struct team *team = (struct team *)address;
  return team->phase_picos + atomic_exchange(&team->work_picos, 0) / team->size;
}

static void arrive(struct member *member, struct thread *survivor) {
  struct team *team = member->team;
  team->work_picos += finish_tasks(member);
  arrive_at_barrier((struct barrier){team, team->size, team->barrier_picos, end_of_work, survivor});
}

/* Only libgomp knows the team's size, so the first thread to start enters all of them in the order. */
static void form_team(struct team *team, int size) {
  struct seat seat = seat_of(team->outer_position * size, team->outer_threads * size, team->binding);
  seat.groups = (seat.groups + team->outer_threads - 1) / team->outer_threads;
  team->size = size;
  team->barrier_picos = barrier_picos(size, seat);
  team->phase_picos = team->fork_picos + team->barrier_picos;
  struct thread *primary = team->primary;
  primary->id = primary->id * IDS_PER_TEAM + 1;
  primary->earliest_picos = later_of(team->phase_picos, primary->earliest_picos);
  team->others = add_threads(size - 1, primary->id + 1, primary->earliest_picos);
  pass_turn();
}

static void run_modelled(struct team *team) {
  int number = ((int (*)(void))OPENMP_OF(team->body, omp_get_thread_num))();
  int size = ((int (*)(void))OPENMP_OF(team->body, omp_get_num_threads))();
  struct member member = {team, team->outer_position * size + number, team->outer_threads * size};
  member.loop = (struct loop_part){.number = team->starts_in_loop, .end = team->loop_end};
  own_member = &member;
  if (!number) own_thread->starts_team = false;
  if (size == 1) {
    team->size = 1;
    member.seat = own_seat;
    end_step();
    team->body(team->argument);
    begin_step();
    return;
  }
  settle();
  lock_threads();
  if (!team->size) form_team(team, size);
  unlock_threads();
  if (number) {
    own_thread = &team->others[number - 1];
    own_thread->host_id = join_team_threads();
    own_thread->steps_begun = 1;
    this_worker()->clock_picos = team->fork_picos;
  }
  own_thread->teams++;
  own_thread->steps = own_thread->has_turn = 0;
  take_seat(member.seat = seat_of(member.position, member.threads, team->binding));
  wait_until_picos(member.phase_picos = member.loop.chunk_picos = team->fork_picos + team->barrier_picos);
  end_step();
  team->body(team->argument);
  begin_step();
  own_thread->teams--;
  arrive(&member, team->primary);
  if (number) own_thread = NULL;
}

static void run_member(void *given) {
  struct team *team = given;
  if (team->is_accounted) on_entering_team();
  if (team->is_modelled) {
    run_modelled(team);
    own_member = NULL;
  } else {
    team->body(team->argument);
  }
  if (team->is_accounted) on_leaving_team();
}

/* What a team changes in its primary thread. */
struct outer {
  struct member *member;
  struct seat seat;
  unsigned long id;
  long tasks_from_picos;
  bool is_guest, is_dynamic;
};

static struct outer prepare_team(struct team *team) {
  struct outer outer = {own_member, {this_worker()->share, own_seat.group, own_seat.groups}, .is_guest = !own_thread};
  team->primary = enter_order();
  team->fork_picos = begin_step();
  team->outer_position = own_member ? own_member->position : 0;
  team->outer_threads = own_member ? own_member->threads : 1;
  outer.id = own_thread->id;
  outer.tasks_from_picos = own_thread->tasks_from_picos;
  own_thread->starts_team = true;
  count_running_teams(1);
  /* libgomp would size the team by the host's load. */
  outer.is_dynamic = ((int (*)(void))OPENMP_OF(team->body, omp_get_dynamic))();
  if (outer.is_dynamic) ((void (*)(int))OPENMP_OF(team->body, omp_set_dynamic))(false);
  return outer;
}

static void disband_team(struct team *team, struct outer outer) {
  struct thread *self = own_thread;
  if (outer.is_dynamic) ((void (*)(int))OPENMP_OF(team->body, omp_set_dynamic))(true);
  if (team->size > 1) {
    settle();
    depart_from_barrier();
    end_team_threads(team->others, team->size - 1, outer.member);
    take_seat(outer.seat);
    lock_threads();
    self->id = outer.id;
    remove_threads(team->others, team->size - 1);
    unlock_threads();
    give_up_turn(0);
  }
  count_running_teams(-1);
  own_member = outer.member;
  self->tasks_from_picos = outer.tasks_from_picos;
  end_step();
  /* A thread that began before the process counted is in the order only while it leads a team. */
  if (outer.is_guest && !self->is_main) leave_order();
}

/* libgomp's ways to start a region all take the body, its argument and the number of threads first. */
static long run_team(openmp_function *original, struct team *team, long c, long d, long e, long f, long g, long h) {
  team->is_modelled = has_counted_code && !(own_thread && own_thread->steps_begun);
  team->is_accounted = before_team();
  struct outer outer = team->is_modelled ? prepare_team(team) : (struct outer){0};
  bool wraps = team->is_modelled || team->is_accounted;
  long result = original(wraps ? (long)run_member : (long)team->body, (long)(wraps ? team : team->argument), c, d, e, f,
                         g, h, 0, 0, 0);
  if (team->is_modelled) disband_team(team, outer);
  after_team(team->is_accounted);
  return result;
}

#define REGION(name, flags, ...)                                                                                \
  REPLACEMENT long name(void (*body)(void *), void *argument, long c, long d, long e, long f, long g, long h) { \
    struct team team = {.body = body, .argument = argument, .binding = (flags) & BINDING_BITS, __VA_ARGS__};    \
    return run_team(OPENMP_OF(body, name), &team, c, d, e, f, g, h);                                            \
  }
#define LOOP_REGION(schedule, flags) REGION(GOMP_parallel_loop_##schedule, flags, .starts_in_loop = true, .loop_end = e)

REGION(GOMP_parallel, d)
REGION(GOMP_parallel_reductions, d, .first_word = *(void **)argument)
REGION(GOMP_parallel_sections, e, .starts_in_loop = true)
LOOP_REGION(static, h)
LOOP_REGION(dynamic, h)
LOOP_REGION(guided, h)
LOOP_REGION(runtime, g)
LOOP_REGION(nonmonotonic_dynamic, h)
LOOP_REGION(nonmonotonic_guided, h)
LOOP_REGION(nonmonotonic_runtime, g)
LOOP_REGION(maybe_nonmonotonic_runtime, g)

/* Passes a barrier of libgomp's, which returns whether the region has been cancelled if it can be. */
static long pass_barrier(long (*original)(long), long argument) {
  struct member *member = active_member();
  if (member) {
    begin_step();
    arrive(member, NULL);
  }
  before_barrier();
  long result = original(argument);
  after_barrier();
  if (member) {
    settle();
    depart_from_barrier();
    take_seat(member->seat);
    member->phase_picos = this_worker()->clock_picos;
    if (own_thread == member->team->primary) member->team->phase_picos = member->phase_picos;
    end_step();
  }
  return result;
}

#define BARRIER(name) \
  REPLACEMENT long name(void) { return pass_barrier(OPENMP(name), 0); }

BARRIER(GOMP_barrier)
BARRIER(GOMP_barrier_cancel)
BARRIER(GOMP_loop_end)
BARRIER(GOMP_loop_end_cancel)
BARRIER(GOMP_sections_end)
BARRIER(GOMP_sections_end_cancel)

/* This ends in a barrier unless the construct has been cancelled. */
REPLACEMENT void GOMP_workshare_task_reduction_unregister(bool is_cancelled) {
  long (*original)(long) = OPENMP(GOMP_workshare_task_reduction_unregister);
  is_cancelled ? original(true) : pass_barrier(original, false);
}

/* The thread that reaches a single first runs it. One that knows of an earlier thread need not wait for its turn. */
static bool claims_single(struct member *member) {
  struct team *team = member->team;
  long single = ++member->singles;
  begin_step();
  give_up_turn(0);
  lock_threads();
  bool contends =
      team->claimed_singles < single && (team->contested_single != single || comes_before(own_thread, team->contender));
  if (contends) {
    team->contested_single = single;
    team->contender = own_thread;
  }
  unlock_threads();
  if (contends) take_turn();
  lock_threads();
  bool wins = contends && team->claimed_singles < single;
  if (wins) team->claimed_singles = single;
  unlock_threads();
  spend_picos(thread_costs.atomic_picos);
  give_up_turn(0);
  /* The other threads most likely wait, so this one has its CMG to itself until the next barrier. */
  take_seat(wins && member->threads == team->size
                ? (struct seat){serial_share(), member->seat.group, member->seat.groups}
                : member->seat);
  end_step();
  return wins;
}

REPLACEMENT bool GOMP_single_start(void) {
  struct member *member = active_member();
  return member ? claims_single(member) : ((bool (*)(void))OPENMP(GOMP_single_start))();
}

REPLACEMENT void *GOMP_single_copy_start(void) {
  struct member *member = active_member();
  if (!member) return ((void *(*)(void))OPENMP(GOMP_single_copy_start))();
  if (claims_single(member)) return NULL;
  pass_barrier(OPENMP(GOMP_barrier), 0);
  return member->team->copied;
}

REPLACEMENT void GOMP_single_copy_end(void *data) {
  struct member *member = active_member();
  if (!member) return ((void (*)(void *))OPENMP(GOMP_single_copy_end))(data);
  member->team->copied = data;
  pass_barrier(OPENMP(GOMP_barrier), 0);
}

#define PROCESSORS(name) \
  REPLACEMENT int name(void) { return has_counted_code ? process_cores : ((int (*)(void))OPENMP(name))(); }

PROCESSORS(omp_get_num_procs)
PROCESSORS(omp_get_num_procs_)
