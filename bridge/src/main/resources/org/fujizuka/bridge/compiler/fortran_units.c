/* Connects units as the fuNN variables and the run-time options say. */
#include <pthread.h>

#include "fortran.h"

/* How libgfortran 5 begins the parameters of every I/O statement, and those of OPEN. */
struct statement {
  int32_t flags, unit;
  const char *source;
  int32_t line;
  size_t message_length;
  char *message;
  int32_t *status;
};

struct length_first {
  size_t length;
  const char *text;
};

struct text_first {
  const char *text;
  size_t length;
};

struct open_statement {
  struct statement common;
  int64_t record_length;
  struct length_first file;
  struct text_first status;
  struct length_first access;
  struct text_first form;
  struct length_first blank;
  struct text_first position;
  struct length_first action;
  struct text_first delimiter;
  struct length_first pad;
  struct text_first convert;
  char others[256];
};

enum { FAILED = 3 };
enum { HAS_FILE = 1 << 8, HAS_STATUS = 1 << 9, HAS_FORM = 1 << 11, HAS_BLANK = 1 << 12, HAS_ACTION = 1 << 14 };
enum { HAS_PAD = 1 << 16, HAS_CONVERT = 1 << 17, HAS_NEW_UNIT = 1 << 23 };
enum { FORMATTED_TRANSFER = 1 << 7 | 1 << 12 | 1 << 15, INTERNAL_TRANSFER = 1 << 14 };

/* The flags of ERR= and IOSTAT=, and a number that no unit can have. */
enum { TAKES_ERRORS = 1 << 2 | 1 << 5, BAD_UNIT = -9 };

#define TEXT(value) {.text = value, .length = strlen(value)}

void __real__gfortran_st_open(struct open_statement *statement);
void __real__gfortran_st_close(struct statement *statement);
void __real__gfortran_st_read(struct statement *statement);
void __real__gfortran_st_write(struct statement *statement);
void __real__gfortran_st_endfile(struct statement *statement);
void __real__gfortran_st_rewind(struct statement *statement);
void __real__gfortran_st_flush(struct statement *statement);

static struct fortran_options *const options = &fujizuka_fortran_options;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

/* The units that the program has used. "file" comes from the unit's fuNN variable, until OPEN or CLOSE ends that. */
static struct unit {
  int number;
  bool connected;
  const char *file;
  struct unit *next;
} *units;

static struct unit *unit_of(int number) {
  struct unit *unit = units;
  while (unit && unit->number != number) unit = unit->next;
  if (unit) return unit;
  char variable[16];
  snprintf(variable, sizeof variable, "fu%02d", number);
  bool is_output = number == ERROR_UNIT || number == OUTPUT_UNIT;
  const char *file = is_output ? NULL : getenv(variable);
  unit = malloc(sizeof *unit);
  *unit = (struct unit){number, is_output, file && *file ? file : NULL, units};
  return units = unit;
}

/* Gives a statement the standard stream that -m, -p or -r has connected to its unit, unless a file has taken that. */
static void redirect(struct statement *statement) {
  int number = statement->unit;
  int standard = number == options->output_unit  ? OUTPUT_UNIT
                 : number == options->input_unit ? INPUT_UNIT
                 : number == options->error_unit ? ERROR_UNIT
                                                 : number;
  if (standard == number) return;
  pthread_mutex_lock(&lock);
  if (!unit_of(number)->connected) statement->unit = standard;
  pthread_mutex_unlock(&lock);
}

static bool is_scratch(const struct open_statement *open) {
  return open->common.flags & HAS_STATUS && open->status.length >= 7 && !strncasecmp(open->status.text, "scratch", 7);
}

static void connect_unit(struct unit *unit, struct open_statement *open) {
  if (open->common.flags & HAS_FILE || is_scratch(open)) {
    unit->file = NULL;
  } else if (unit->file && !unit->connected) {
    open->common.flags |= HAS_FILE;
    open->file = (struct length_first)TEXT(unit->file);
  }
  if (unit->number == options->big_endian_unit && !(open->common.flags & HAS_CONVERT)) {
    open->common.flags |= HAS_CONVERT;
    open->convert = (struct text_first)TEXT("big_endian");
  }
  __real__gfortran_st_open(open);
  unit->connected |= !(open->common.flags & FAILED);
}

/* Opens a unit that is used without OPEN, where gfortran would not do it in the same way. */
static void preconnect(struct statement *statement, bool formatted) {
  redirect(statement);
  if (!options->concern_units || statement->unit < 0) return;
  pthread_mutex_lock(&lock);
  struct unit *unit = unit_of(statement->unit);
  if (!unit->connected) {
    struct open_statement open = {*statement, .status = TEXT("old"), .form = TEXT(formatted ? "formatted" : "unformatted"),
                                  .blank = TEXT("zero"), .action = TEXT("read"), .pad = TEXT("no")};
    open.common.flags = HAS_FORM | (unit->number == INPUT_UNIT && unit->file ? HAS_STATUS | HAS_ACTION : 0) |
                        (formatted && options->blanks_are_zeros ? HAS_BLANK : 0) |
                        (formatted && options->never_pads ? HAS_PAD : 0);
    open.common.flags |= statement->flags & TAKES_ERRORS;
    connect_unit(unit, &open);
    /* The statement must fail too, and not fall back on fort.N. */
    if (open.common.flags & FAILED) statement->unit = BAD_UNIT;
  }
  pthread_mutex_unlock(&lock);
}

void __wrap__gfortran_st_open(struct open_statement *open) {
  if (!(open->common.flags & (HAS_FILE | HAS_NEW_UNIT))) redirect(&open->common);
  if (open->common.flags & HAS_NEW_UNIT || open->common.unit < 0) return __real__gfortran_st_open(open);
  pthread_mutex_lock(&lock);
  connect_unit(unit_of(open->common.unit), open);
  pthread_mutex_unlock(&lock);
}

void __wrap__gfortran_st_close(struct statement *statement) {
  __real__gfortran_st_close(statement);
  if (statement->unit < 0) return;
  pthread_mutex_lock(&lock);
  struct unit *unit = unit_of(statement->unit);
  unit->connected = false;
  unit->file = NULL;
  pthread_mutex_unlock(&lock);
}

void __wrap__gfortran_st_read(struct statement *statement) {
  if (!(statement->flags & INTERNAL_TRANSFER)) preconnect(statement, statement->flags & FORMATTED_TRANSFER);
  __real__gfortran_st_read(statement);
}

void __wrap__gfortran_st_write(struct statement *statement) {
  if (!(statement->flags & INTERNAL_TRANSFER)) preconnect(statement, statement->flags & FORMATTED_TRANSFER);
  __real__gfortran_st_write(statement);
}

void __wrap__gfortran_st_endfile(struct statement *statement) {
  preconnect(statement, true);
  __real__gfortran_st_endfile(statement);
}

/* Any other unit that is not connected yet is at its start already. */
void __wrap__gfortran_st_rewind(struct statement *statement) {
  redirect(statement);
  if (statement->unit == INPUT_UNIT) preconnect(statement, true);
  __real__gfortran_st_rewind(statement);
}

void __wrap__gfortran_st_flush(struct statement *statement) {
  redirect(statement);
  __real__gfortran_st_flush(statement);
}
