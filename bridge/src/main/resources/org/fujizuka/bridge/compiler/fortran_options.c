/* Reads the run-time options of FORT90L and of the program's arguments, and sets STOP's status. */
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <sys/resource.h>
#include <unistd.h>

#include "fortran.h"

enum { CONVERT_BIG = 2, LONG_RECORD_MARKER_BYTES = 8 };

void _gfortran_set_convert(int conversion);
void _gfortran_set_record_marker(int bytes);
_Noreturn void __real__gfortran_stop_numeric(int code, bool quiet);

struct fortran_options fujizuka_fortran_options = {NO_UNIT, ERROR_UNIT, INPUT_UNIT, OUTPUT_UNIT};
static struct fortran_options *const options = &fujizuka_fortran_options;

static void warn(const char *what, const char *why) {
  fprintf(stderr, "%s: warning: %s %s\n", program_invocation_short_name, what, why);
}

/* Stores a number, if the text is one. */
static bool number(const char *text, int *into) {
  char *end;
  long value = strtol(text, &end, 10);
  if (!isdigit(*text) || *end || value > INT_MAX) return false;
  *into = value;
  return true;
}

static bool is_one_of(const char *word, const char *list) {
  char spaced[16];
  return snprintf(spaced, sizeof spaced, " %s ", word) < (int)sizeof spaced && strstr(list, spaced);
}

static bool apply(const char *option) {
  int unused;
  if (!strcmp(option, "-T")) return _gfortran_set_convert(CONVERT_BIG), true;
  if (!strcmp(option, "-Lu")) return _gfortran_set_record_marker(LONG_RECORD_MARKER_BYTES), true;
  if (!strcmp(option, "-x")) return options->blanks_are_zeros = true;
  if (!strcmp(option, "-Q")) return options->never_pads = true;
  if (!strcmp(option, "-a")) return options->aborts = true;
  /* These concern messages, prompts and service routines that gfortran lacks. */
  if (is_one_of(option, " -i -n -q -li -lw -le -ls -Re -Rp -Ry -Lb -Li -Lr ")) return true;
  switch (option[0] == '-' ? option[1] : 0) {
    case 'T': return number(option + 2, &options->big_endian_unit);
    case 'm': return number(option + 2, &options->error_unit);
    case 'p': return number(option + 2, &options->output_unit);
    case 'r': return number(option + 2, &options->input_unit);
    case 't': return number(option + 2, &unused) && (warn(option, "sets no time limit here. Use timeout, or elapse."), true);
    /* The sizes of buffers, and how many errors to go on after. */
    case 'd':
    case 'g':
    case 'e': return number(option + 2, &unused);
    default: return false;
  }
}

static void apply_all(const char *list) {
  char *copy = strdup(list), *rest = copy;
  for (char *option; (option = strsep(&rest, ", \t\r\n"));) {
    if (*option && strcmp(option, "-Wl") && !apply(option)) warn(option, "is not a run-time option, and has no effect.");
  }
  free(copy);
}

static void end_abnormally(void) {
  fflush(NULL);
  abort();
}

__attribute__((constructor)) static void start(int count, char **arguments) {
  const char *variable = getenv("FORT90L") ?: "";
  variable += strspn(variable, " \t");
  if (is_runtime_option(variable)) {
    apply_all(variable);
  } else if (*variable) {
    warn("FORT90L", "has no effect, since it does not begin with '-Wl,'.");
  }
  for (int i = 1; i < count; i++) {
    if (is_runtime_option(arguments[i])) apply_all(arguments[i]);
  }
  options->argument_count = count;
  options->arguments = arguments;
  options->concern_units = options->big_endian_unit != NO_UNIT || options->blanks_are_zeros || options->never_pads;
  for (char **each = environ; *each; each++) options->concern_units |= !strncmp(*each, "fu", 2) && isdigit((*each)[2]);
  if (getenv("fu00") || getenv("fu06")) warn("fu00 and fu06", "have no effect: those units are the standard streams.");
  if (options->aborts) atexit(end_abnormally);
  /* A job's stack has no limit. */
  struct rlimit stack;
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = stack.rlim_max;
  setrlimit(RLIMIT_STACK, &stack);
}

_Noreturn void __wrap__gfortran_stop_numeric(int code, bool quiet) {
  if (!strcmp(getenv("FLIB_USE_STOPCODE") ?: "", "1")) __real__gfortran_stop_numeric(code, quiet);
  if (!quiet) fprintf(stderr, "STOP %d\n", code);
  exit(0);
}
