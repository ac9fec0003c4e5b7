/* Where threads sit among the process's cores, and what it costs them to work together. docs/model/threads.md has the
 * formulas. */
#include "seats.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "turns.h"

enum { MOST_CORES = 1024, SCHEDULE_STATIC = 1 };

THREAD_LOCAL struct seat own_seat;
struct thread_costs thread_costs;
int process_cores, process_groups;

/* An OpenMP place is a run of cores. */
static struct {
  int first, cores;
} places[MOST_CORES];

/* What the program is linked with, and what its variables ask of that. A function is null if it is not to be called. */
static struct {
  bool is_fujitsu, has_hardware_barrier;
  int parallel_threads, openmp_threads, (*most_threads)(void);
  void (*set_threads)(int), (*set_schedule)(int, int);
  atomic_bool are_known;
} libraries;

static int place_count, cores_per_group;
static enum binding set_binding;
static double group_cores, processes_per_group, across_factor;
static double hardware_picos, hardware_across_picos, software_step_picos, gcc_picos, gcc_thread_picos;

static int least(int one, int other) { return one < other ? one : other; }

/* A rank's variables have other names, since libgomp would bind its threads to the host's cores. */
static const char *setting(const char *renamed, const char *name) { return getenv(renamed) ?: getenv(name) ?: ""; }

/* Reads ":number" if that comes next. */
static int after_colon(const char **text, int otherwise) {
  return **text == ':' ? strtol(*text + 1, (char **)text, 10) % MOST_CORES : otherwise;
}

/* Reads a list such as "{12},{24}" or "{12:12}:4:12". The lowest number stands for the process's first core. */
static void read_place_list(const char *text) {
  int lowest = INT_MAX;
  while ((text = strchr(text, '{'))) {
    int first = atoi(text + 1) % MOST_CORES, cores = 0;
    do {
      strtol(text + 1, (char **)&text, 10);
      cores += after_colon(&text, 1);
      after_colon(&text, 1);
    } while (*text == ',');
    text += *text == '}';
    int count = after_colon(&text, 1), stride = after_colon(&text, 1);
    for (int i = 0; i < count && cores > 0 && place_count < MOST_CORES; i++) {
      places[place_count].first = first + i * stride;
      places[place_count++].cores = cores;
      lowest = least(lowest, first + i * stride);
    }
  }
  for (int i = 0; i < place_count; i++) places[i].first -= lowest;
}

static void read_places(const char *text) {
  read_place_list(text);
  if (place_count) return;
  bool are_groups = !strncasecmp(text, "numa_domains", 12) || !strncasecmp(text, "ll_caches", 9);
  int cores = are_groups ? cores_per_group : !strncasecmp(text, "sockets", 7) ? process_cores : 1;
  for (; place_count * cores < process_cores; place_count++) {
    places[place_count].first = place_count * cores;
    places[place_count].cores = cores;
  }
}

static void read_costs(void) {
  double cycle_picos = 1e6 / constant("job.megahertz");
  across_factor = constant("threads.across-groups-factor");
  hardware_picos = 1e3 * constant("threads.hardware-barrier-ns");
  hardware_across_picos = 1e3 * constant("threads.hardware-barrier-across-groups-ns");
  software_step_picos = 1e3 * constant("threads.software-barrier-step-ns");
  gcc_picos = cycle_picos * constant("threads.gcc-barrier-cycles");
  gcc_thread_picos = cycle_picos * constant("threads.gcc-barrier-per-thread-cycles");
  thread_costs = (struct thread_costs){
      .atomic_picos = 1 + cycle_picos * constant("threads.atomic-cycles"),
      .handover_picos = 1 + cycle_picos * constant("threads.handover-cycles"),
      .task_picos = cycle_picos * constant("threads.task-cycles"),
      .create_picos = 1 + 1e6 * constant("threads.create-us"),
      .wake_picos = 1e6 * constant("threads.wake-us"),
      .switch_picos = 1e6 * constant("threads.switch-us"),
  };
}

__attribute__((constructor(102))) static void read_settings(void) {
  if (!has_constants()) return;
  process_cores = later_of(1, least(constant("job.cores"), MOST_CORES));
  process_groups = later_of(1, least(constant("job.groups"), process_cores));
  cores_per_group = (process_cores + process_groups - 1) / process_groups;
  group_cores = constant("job.group-cores");
  processes_per_group = constant("job.processes-per-group");
  read_costs();
  read_places(setting("FUJIZUKA_PLACES", "OMP_PLACES"));
  const char *binding = setting("FUJIZUKA_PROC_BIND", "OMP_PROC_BIND");
  bool is_primary = !strncasecmp(binding, "primary", 7) || !strncasecmp(binding, "master", 6);
  set_binding = is_primary ? BIND_PRIMARY : !strncasecmp(binding, "spread", 6) ? BIND_SPREAD : BIND_CLOSE;
}

static int core_of(long thread, long threads, enum binding binding) {
  long place = binding == BIND_PRIMARY                           ? 0
               : binding == BIND_CLOSE && threads <= place_count ? thread
                                                                 : thread * place_count / threads;
  long first_in_place =
      binding != BIND_PRIMARY && threads <= place_count ? thread : (place * threads + place_count - 1) / place_count;
  return (places[place].first + (thread - first_in_place) % places[place].cores) % process_cores;
}

static struct share share_of(int team_cores, double threads_per_core) {
  double busy = team_cores * processes_per_group;
  return (struct share){busy < group_cores ? busy : group_cores, team_cores, threads_per_core};
}

struct share serial_share(void) { return share_of(1, 1); }

struct seat seat_of(int thread, int threads, enum binding binding) {
  static THREAD_LOCAL struct {
    int thread, threads;
    enum binding binding;
    struct seat seat;
  } last;
  if (binding < BIND_PRIMARY || binding > BIND_SPREAD) binding = set_binding;
  if (threads == 1) return (struct seat){serial_share(), 0, 1};
  if (last.thread == thread && last.threads == threads && last.binding == binding) return last.seat;
  bool is_core_used[MOST_CORES] = {0}, is_group_used[MOST_CORES] = {0};
  int own_core = core_of(thread, threads, binding), group = own_core / cores_per_group, on_core = 0, team_cores = 0,
      groups = 0;
  for (int other = 0; other < threads; other++) {
    int core = core_of(other, threads, binding);
    on_core += core == own_core;
    team_cores += !is_core_used[core] && core / cores_per_group == group;
    groups += !is_group_used[core / cores_per_group];
    is_core_used[core] = is_group_used[core / cores_per_group] = true;
  }
  int main_group = core_of(0, threads, binding) / cores_per_group;
  struct seat seat = {share_of(team_cores, on_core), (group - main_group + process_groups) % process_groups, groups};
  last = (__typeof__(last)){thread, threads, binding, seat};
  return seat;
}

void take_seat(struct seat seat) {
  own_seat = seat;
  this_worker()->share = seat.share;
}

void seat_among_pthreads(int ordinal, int busy_threads) {
  /* The main thread may compute too, but a program that has a thread for each core seldom lets it. */
  int threads = least(busy_threads + 1, process_cores);
  struct seat seat = seat_of(ordinal % threads, threads, BIND_CLOSE);
  if (busy_threads > process_cores) seat.share.threads_per_core = (double)busy_threads / process_cores;
  take_seat(seat);
}

static int positive_variable(const char *name) { return later_of(0, atoi(getenv(name) ?: "")); }

void look_up_libraries(void) {
  if (libraries.are_known) return;
  const char *barrier = getenv("FLIB_BARRIER") ?: "";
  libraries.is_fujitsu = find_optional("fujizuka_fujitsu_openmp");
  libraries.has_hardware_barrier =
      find_optional("fujizuka_hardware_barrier") ? strcasecmp(barrier, "SOFT") : !strcasecmp(barrier, "HARD");
  libraries.parallel_threads = positive_variable("PARALLEL");
  libraries.openmp_threads = positive_variable("OMP_NUM_THREADS");
  libraries.most_threads = find_optional("omp_get_max_threads");
  libraries.set_threads = libraries.openmp_threads ? NULL : find_optional("omp_set_num_threads");
  libraries.set_schedule = libraries.is_fujitsu && !getenv("OMP_SCHEDULE") ? find_optional("omp_set_schedule") : NULL;
  read_paging_policy();
  libraries.are_known = true;
}

bool has_fujitsu_openmp(void) { return libraries.is_fujitsu; }

static int halvings(int count) { return count > 1 ? 32 - __builtin_clz(count - 1) : 0; }

long barrier_picos(int threads, struct seat seat) {
  if (threads < 2) return 0;
  int groups = least(seat.groups, threads);
  bool shares_cores = seat.share.threads_per_core > 1;
  double picos;
  if (!has_fujitsu_openmp()) {
    picos = gcc_picos + threads * gcc_thread_picos * (groups > 1 ? across_factor : 1);
  } else if (libraries.has_hardware_barrier && !shares_cores) {
    picos = groups > 1 ? hardware_across_picos : hardware_picos;
  } else {
    picos = software_step_picos * (halvings((threads + groups - 1) / groups) + across_factor * halvings(groups));
  }
  return picos + (shares_cores ? seat.share.threads_per_core * thread_costs.switch_picos : 0);
}

double fork_and_join_seconds(int threads) {
  look_up_libraries();
  return threads < 2 ? 0 : 2e-12 * barrier_picos(threads, seat_of(0, threads, BIND_AS_SET));
}

int automatic_threads(bool for_library, struct share *each) {
  look_up_libraries();
  int threads = for_library ? 0 : libraries.parallel_threads;
  if (!threads && libraries.most_threads && is_program_counted) threads = libraries.most_threads();
  if (!threads) threads = libraries.openmp_threads ?: process_cores;
  if (own_thread && own_thread->teams) threads = 1;
  *each = threads > 1 ? seat_of(0, threads, BIND_AS_SET).share : this_worker()->share;
  return threads;
}

void set_openmp_defaults(void) {
  if (libraries.set_threads) libraries.set_threads(process_cores);
  if (libraries.set_schedule) libraries.set_schedule(SCHEDULE_STATIC, 0);
}
