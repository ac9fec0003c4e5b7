/* FILE and DIR on a rank's file. */
#include <dirent.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>

#include "descriptors.h"

enum { TABLE_SLOTS = 21, UNKNOWN_OFFSET = -1 };

static ssize_t read_stream(FILE *file, void *buffer, ssize_t bytes) { return read(file->_fileno, buffer, bytes); }

static ssize_t write_stream(FILE *file, const char *buffer, ssize_t bytes) {
  ssize_t done = 0;
  for (ssize_t more; done < bytes; done += more) {
    if ((more = write(file->_fileno, buffer + done, bytes - done)) >= 0) continue;
    file->_flags |= _IO_ERR_SEEN;
    break;
  }
  if (file->_offset != UNKNOWN_OFFSET) file->_offset += done;
  return done;
}

static off_t seek_stream(FILE *file, off_t offset, int whence) { return lseek(file->_fileno, offset, whence); }

static int describe_stream(FILE *file, struct stat *status) { return fstat(file->_fileno, status); }

static int close_stream(FILE *file) { return close(file->_fileno); }

static void replace(const char *table_name, const char *function, void *ours) {
  void **table = dlsym(RTLD_DEFAULT, table_name), *theirs = dlsym(RTLD_DEFAULT, function);
  uintptr_t page = sysconf(_SC_PAGESIZE);
  for (void **slot = table; table && slot < table + TABLE_SLOTS; slot++) {
    if (*slot != theirs || mprotect((void *)((uintptr_t)slot & -page), page, PROT_READ | PROT_WRITE)) continue;
    *slot = ours;
    return;
  }
  fprintf(stderr, "fujizuka: the C library's %s cannot be routed to the storage model. Use glibc 2.29 or later.\n", function);
  _exit(1);
}

/* Streams make their system calls through two tables that glibc exports, one for bytes and one for wide characters. */
static void replace_all(void) {
  for (const char **table = (const char *[]){"_IO_file_jumps", "_IO_wfile_jumps", NULL}; *table; table++) {
    replace(*table, "_IO_file_read", read_stream);
    replace(*table, "_IO_file_write", write_stream);
    replace(*table, "_IO_file_seek", seek_stream);
    replace(*table, "_IO_file_stat", describe_stream);
    replace(*table, "_IO_file_close", close_stream);
  }
}

void route_streams(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, replace_all);
}

/* From glibc 2.38 on this one uses no stream. */
PUBLIC int vdprintf(int fd, const char *format, va_list values) {
  char *text;
  if (!file_of(fd)) return REAL(vdprintf)(fd, format, values);
  int length = vasprintf(&text, format, values);
  if (length < 0) return length;
  length = write(fd, text, length);
  free(text);
  return length;
}

#define PRINTS_THE_REST                      \
  va_list values;                            \
  va_start(values, format);                  \
  int length = vdprintf(fd, format, values); \
  va_end(values);                            \
  return length;

PUBLIC int dprintf(int fd, const char *format, ...) { PRINTS_THE_REST }

PUBLIC int __dprintf_chk(int fd, int level, const char *format, ...) { PRINTS_THE_REST }

PUBLIC int __vdprintf_chk(int fd, int level, const char *format, va_list values) { return vdprintf(fd, format, values); }

/* The C library's DIR starts with its descriptor too. Where that keeps a lock, ours has a mark. */
struct directory {
  int fd, mark;
  char *listing;
  long bytes, next;
  struct dirent entry;
};

enum { OURS = 0x46756a69 };

static struct directory *own(DIR *given) {
  struct directory *directory = (struct directory *)given;
  return directory && directory->mark == OURS ? directory : NULL;
}

static bool list(struct directory *directory) {
  free(directory->listing);
  directory->listing = NULL;
  directory->next = 0;
  directory->bytes = checked(try_model(LIST, &NAME(directory->fd, "."), NUMBERS(), &directory->listing));
  return directory->bytes >= 0;
}

PUBLIC DIR *fdopendir(int fd) {
  if (!file_of(fd)) return REAL(fdopendir)(fd);
  struct directory *directory = malloc(sizeof *directory);
  if (directory) *directory = (struct directory){fd, OURS};
  if (!directory || list(directory)) return (DIR *)directory;
  free(directory);
  return NULL;
}

PUBLIC struct dirent *readdir(DIR *given) {
  struct directory *directory = own(given);
  if (!directory) return REAL(readdir)(given);
  if (directory->next >= directory->bytes) return NULL;
  struct dirent *entry = &directory->entry;
  const char *packed = directory->listing + directory->next, *name = packed + sizeof entry->d_ino + 1;
  memcpy(&entry->d_ino, packed, sizeof entry->d_ino);
  entry->d_type = name[-1];
  entry->d_reclen = sizeof *entry;
  entry->d_off = directory->next += name - packed + snprintf(entry->d_name, sizeof entry->d_name, "%s", name) + 1;
  return entry;
}

static __attribute__((used)) int read_entry(DIR *directory, struct dirent *entry, struct dirent **result) {
  struct dirent *next = readdir(directory);
  *result = next ? memcpy(entry, next, offsetof(struct dirent, d_name) + strlen(next->d_name) + 1) : NULL;
  return 0;
}

PUBLIC void rewinddir(DIR *directory) { own(directory) ? (void)list(own(directory)) : REAL(rewinddir)(directory); }

PUBLIC long telldir(DIR *directory) { return own(directory) ? own(directory)->next : REAL(telldir)(directory); }

PUBLIC void seekdir(DIR *directory, long place) {
  own(directory) ? (void)(own(directory)->next = place) : REAL(seekdir)(directory, place);
}

PUBLIC int closedir(DIR *given) {
  struct directory *directory = own(given);
  if (!directory) return REAL(closedir)(given);
  int result = close(directory->fd);
  free(directory->listing);
  free(directory);
  return result;
}

ALIAS(readdir64, readdir);
ALIAS(readdir_r, read_entry);
ALIAS(readdir64_r, read_entry);
