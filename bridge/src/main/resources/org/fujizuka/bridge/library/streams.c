/* FILE and DIR on a file of the job. The C library's own would pass our functions by. */
#include "files.h"

/* The bits in which a FILE keeps what it may do. */
enum { NO_READS = 4, NO_WRITES = 8 };

struct stream {
  int fd;
  char buffer[BLOCK_BYTES];
};

static ssize_t read_stream(void *stream, char *buffer, size_t bytes) {
  return read(((struct stream *)stream)->fd, buffer, bytes);
}

static ssize_t write_stream(void *stream, const char *buffer, size_t bytes) {
  size_t done = 0;
  for (ssize_t more; done < bytes && (more = write(((struct stream *)stream)->fd, buffer + done, bytes - done)) > 0;) {
    done += more;
  }
  return done;
}

static int seek_stream(void *stream, off64_t *offset, int whence) {
  return (*offset = lseek(((struct stream *)stream)->fd, *offset, whence)) < 0 ? -1 : 0;
}

static int close_stream(void *stream) {
  int result = close(((struct stream *)stream)->fd);
  free(stream);
  return result;
}

static int flags_of(const char *mode) {
  int access = strchr(mode, '+') ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;
  return access | (*mode == 'w' ? O_CREAT | O_TRUNC : *mode == 'a' ? O_CREAT | O_APPEND : 0) |
         (strchr(mode, 'x') ? O_EXCL : 0);
}

PUBLIC FILE *fdopen(int fd, const char *mode) {
  if (!is_modelled(fd)) return REAL(fdopen)(fd, mode);
  struct stream *stream = malloc(sizeof *stream);
  const char plain[] = {*mode, strchr(mode, '+') ? '+' : 0, 0};
  cookie_io_functions_t functions = {read_stream, write_stream, seek_stream, close_stream};
  FILE *file = stream ? fopencookie(stream, plain, functions) : NULL;
  if (!file) {
    free(stream);
    return NULL;
  }
  /* C++ streams take the descriptor from here. */
  file->_fileno = stream->fd = fd;
  setvbuf(file, stream->buffer, _IOFBF, sizeof stream->buffer);
  if (*mode == 'a' && !plain[1]) lseek(fd, 0, SEEK_END);
  return file;
}

PUBLIC FILE *fopen(const char *path, const char *mode) {
  int fd = *mode && strchr("rwa", *mode) ? open_modelled(AT_FDCWD, path, flags_of(mode)) : ON_HOST;
  return fd == ON_HOST ? REAL(fopen)(path, mode) : fd < 0 ? NULL : fdopen(fd, mode);
}

PUBLIC FILE *freopen(const char *path, const char *mode, FILE *file) {
  int old = fileno(file), flags = flags_of(mode);
  if (!is_rank) return REAL(freopen)(path, mode, file);
  if (!path) return is_modelled(old) ? file : REAL(freopen)(path, mode, file);
  fflush(file);
  int fd = open(path, flags, 0666);
  if (fd < 0) return NULL;
  if (is_modelled(fd) && !is_modelled(old) && old > STDERR_FILENO) ask_warn("freopen of a stream of the host", false);
  dup2(fd, old);
  close(fd);
  file->_flags &= ~(NO_READS | NO_WRITES);
  file->_flags |= (flags & O_ACCMODE) == O_RDONLY ? NO_WRITES : (flags & O_ACCMODE) == O_WRONLY ? NO_READS : 0;
  if (old != STDOUT_FILENO && old != STDERR_FILENO) fseek(file, 0, *mode == 'a' ? SEEK_END : SEEK_SET);
  clearerr(file);
  return file;
}

PUBLIC int vdprintf(int fd, const char *format, va_list values) {
  char *text;
  if (!is_modelled(fd)) return REAL(vdprintf)(fd, format, values);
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

/* The C library's DIR starts with its descriptor too. */
struct directory {
  int fd;
  long next;
  struct dirent entry;
};

static struct directory *own(DIR *directory) {
  return is_modelled(*(int *)directory) ? (struct directory *)directory : NULL;
}

PUBLIC DIR *fdopendir(int fd) {
  if (!is_modelled(fd)) return REAL(fdopendir)(fd);
  struct directory *directory = calloc(1, sizeof *directory);
  if (directory) directory->fd = fd;
  return (DIR *)directory;
}

PUBLIC DIR *opendir(const char *path) {
  int fd = open_modelled(AT_FDCWD, path, O_RDONLY | O_DIRECTORY);
  return fd == ON_HOST ? REAL(opendir)(path) : fd < 0 ? NULL : fdopendir(fd);
}

PUBLIC struct dirent *readdir(DIR *given) {
  struct directory *directory = own(given);
  if (!directory) return REAL(readdir)(given);
  struct dirent *entry = &directory->entry;
  long type = checked(ask_entry(directory->fd, directory->next, entry->d_name));
  entry->d_type = type == DIRECTORY ? DT_DIR : DT_REG;
  entry->d_ino = entry->d_off = ++directory->next;
  entry->d_reclen = sizeof *entry;
  return type > 0 ? entry : NULL;
}

PUBLIC void rewinddir(DIR *directory) { own(directory) ? (void)(own(directory)->next = 0) : REAL(rewinddir)(directory); }

PUBLIC long telldir(DIR *directory) { return own(directory) ? own(directory)->next : REAL(telldir)(directory); }

PUBLIC void seekdir(DIR *directory, long place) {
  own(directory) ? (void)(own(directory)->next = place) : REAL(seekdir)(directory, place);
}

PUBLIC int closedir(DIR *directory) { return own(directory) ? close_stream(directory) : REAL(closedir)(directory); }

ALIAS(fopen64, fopen);
ALIAS(freopen64, freopen);
ALIAS(readdir64, readdir);
