/* The functions that open a FILE. The C library's own versions would bypass our open. */
#include "files.h"

/* The bit by which a FILE knows that its buffer is not its own to free. */
enum { USERS_BUFFER = 1 };

static int flags_of(const char *mode) {
  size_t letters = strcspn(mode, ",");
  int access = memchr(mode, '+', letters) ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;
  return access | (*mode == 'w' ? O_CREAT | O_TRUNC : *mode == 'a' ? O_CREAT | O_APPEND : 0) |
         (memchr(mode, 'x', letters) ? O_EXCL : 0) | (memchr(mode, 'e', letters) ? O_CLOEXEC : 0);
}

static FILE *open_on_host(const char *path, const char *mode, FILE *old) {
  return old ? REAL(freopen)(path, mode, old) : REAL(fopen)(path, mode);
}

/* Lets the C library set a stream up on a device, and then puts a rank's file in the device's place. */
static FILE *wrap(int fd, const char *mode, FILE *old) {
  char plain[64], *letter = plain;
  for (const char *given = mode; *given && letter < plain + sizeof plain - 1; given++) {
    if (!strchr("xm", *given) || memchr(mode, ',', given - mode)) *letter++ = *given;
  }
  *letter = 0;
  FILE *file = open_on_host("/dev/null", plain, old);
  if (file) dup3(fd, fileno(file), flags_of(mode) & O_CLOEXEC);
  close(fd);
  char *buffer = file && is_modelled(fileno(file)) ? malloc(BLOCK_BYTES) : NULL;
  if (buffer && setvbuf(file, buffer, _IOFBF, BLOCK_BYTES) == 0) file->_flags &= ~USERS_BUFFER;
  if (file && *mode == 'a' && (flags_of(mode) & O_ACCMODE) == O_WRONLY) fseek(file, 0, SEEK_END);
  return file;
}

static FILE *open_stream(const char *path, const char *mode, FILE *old) {
  struct name name = old && !path && is_modelled(fileno(old)) ? NAME(fileno(old), "") : NAME(AT_FDCWD, path);
  long fd = model_open && *mode && strchr("rwa", *mode) ? model_open(&name, flags_of(mode), 0666) : ON_HOST;
  if (fd != ON_HOST) return checked(fd) < 0 ? NULL : wrap(fd, mode, old);
  /* The host's freopen replaces a descriptor without telling us. */
  if (old && path && is_modelled(fileno(old))) {
    fd = open(name.path, flags_of(mode), 0666);
    return fd < 0 ? NULL : wrap(fd, mode, old);
  }
  return open_on_host(on_host(&name, *mode == 'r' ? FOLLOWS : FOLLOWS | MAKES), mode, old);
}

PUBLIC FILE *fopen(const char *path, const char *mode) { return open_stream(path, mode, NULL); }

PUBLIC FILE *freopen(const char *path, const char *mode, FILE *file) {
  if (is_modelled(fileno(file))) fflush(file);
  return open_stream(path, mode, file);
}

ALIAS(fopen64, fopen);
ALIAS(freopen64, freopen);
