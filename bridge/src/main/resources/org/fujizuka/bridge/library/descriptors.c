/* The calls on an open file. */
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>

#include "files.h"
#include "memory.h"

enum { MOST_FILES = 1 << 20 };

static bool modelled[MOST_FILES];

/* Some builds of Fortran's run time seed from the device, and not from getrandom. */
static int random_device = -1;

/* The number is only a hint, since the C library's streams close a descriptor without telling us. */
static bool is_random_device(int fd) {
  struct stat facts;
  return fd == random_device && fstat(fd, &facts) == 0 && S_ISCHR(facts.st_mode) &&
         (facts.st_rdev == makedev(1, 8) || facts.st_rdev == makedev(1, 9));
}

bool is_modelled(int fd) { return is_rank && fd >= 0 && fd < MOST_FILES && modelled[fd]; }

static const int FLAGS[][2] = {{O_CREAT, CREATES},  {O_EXCL, EXCLUSIVE}, {O_TRUNC, TRUNCATES},
                               {O_APPEND, APPENDS}, {O_DIRECT, DIRECT},  {O_DIRECTORY, DIRECTORY}};

int open_modelled(int at, const char *path, int flags) {
  if (!is_known(at, path)) return ON_HOST;
  if (!strcmp(path, "/dev/urandom") || !strcmp(path, "/dev/random")) return random_device = REAL(open)(path, flags, 0);
  int access = flags & O_ACCMODE;
  int wishes = (access != O_WRONLY ? READS : 0) | (access != O_RDONLY ? WRITES : 0);
  for (size_t i = 0; i < sizeof FLAGS / sizeof *FLAGS; i++) wishes |= flags & FLAGS[i][0] ? FLAGS[i][1] : 0;
  /* A call that we do not stand in for fails on such a descriptor, where it could otherwise go wrong unseen. */
  int fd = REAL(open)("/dev/null", O_PATH | O_CLOEXEC);
  if (fd < 0) return -1;
  long answer = fd < MOST_FILES ? ask_open(at, path, wishes, fd) : -EMFILE;
  if (answer < 0) {
    REAL(close)(fd);
    return answer == ON_HOST ? ON_HOST : checked(answer);
  }
  modelled[fd] = true;
  return fd;
}

static long forget(int fd) {
  if (!is_modelled(fd)) return 0;
  modelled[fd] = false;
  return ask_close(fd);
}

PUBLIC int close(int fd) {
  long answer = forget(fd);
  return REAL(close)(fd) ?: checked(answer);
}

static int adopt(int fd, int copy) {
  if (copy >= 0 && copy < MOST_FILES && is_modelled(fd)) {
    ask_dup(fd, copy);
    modelled[copy] = true;
  }
  return copy;
}

/* The C library's own streams pass our functions by, so a standard stream stays a real one. */
static int redirect(int fd, int standard) {
  if (standard != STDIN_FILENO) return checked(ask_dup(fd, standard)) < 0 ? -1 : standard;
  char block[8192];
  int copy = memfd_create("input", 0);
  for (ssize_t bytes; (bytes = read(fd, block, sizeof block)) > 0 && write(copy, block, bytes) == bytes;) continue;
  lseek(copy, 0, SEEK_SET);
  if (copy != standard && REAL(dup2)(copy, standard) == standard) close(copy);
  return standard;
}

PUBLIC int dup(int fd) { return adopt(fd, REAL(dup)(fd)); }

PUBLIC int dup2(int fd, int copy) {
  if (fd == copy || !is_rank) return REAL(dup2)(fd, copy);
  forget(copy);
  bool standard = copy >= STDIN_FILENO && copy <= STDERR_FILENO;
  if (standard && is_modelled(fd)) return redirect(fd, copy);
  /* This ends a redirection, or makes one stream follow the other's. */
  if (standard) ask_dup(fd, copy);
  return adopt(fd, REAL(dup2)(fd, copy));
}

PUBLIC ssize_t read(int fd, void *buffer, size_t bytes) {
  if (is_random_device(fd)) return getrandom(buffer, bytes, 0);
  return is_modelled(fd) ? checked(ask_read(fd, buffer, bytes, AT_POSITION)) : REAL(read)(fd, buffer, bytes);
}

PUBLIC ssize_t write(int fd, const void *buffer, size_t bytes) {
  return is_modelled(fd) ? checked(ask_write(fd, buffer, bytes, AT_POSITION)) : REAL(write)(fd, buffer, bytes);
}

PUBLIC ssize_t pread(int fd, void *buffer, size_t bytes, off_t offset) {
  if (!is_modelled(fd)) return REAL(pread)(fd, buffer, bytes, offset);
  return checked(offset < 0 ? -EINVAL : ask_read(fd, buffer, bytes, offset));
}

PUBLIC ssize_t pwrite(int fd, const void *buffer, size_t bytes, off_t offset) {
  if (!is_modelled(fd)) return REAL(pwrite)(fd, buffer, bytes, offset);
  return checked(offset < 0 ? -EINVAL : ask_write(fd, buffer, bytes, offset));
}

static ssize_t move_parts(bool writes, int fd, const struct iovec *parts, int count, off_t offset) {
  ssize_t total = 0;
  for (const struct iovec *part = parts; part < parts + count; part++) {
    off_t at = offset == AT_POSITION ? offset : offset + total;
    long moved = writes ? ask_write(fd, part->iov_base, part->iov_len, at) : ask_read(fd, part->iov_base, part->iov_len, at);
    if (moved < 0) return total ?: checked(moved);
    total += moved;
    if ((size_t)moved < part->iov_len) break;
  }
  return total;
}

PUBLIC ssize_t readv(int fd, const struct iovec *parts, int count) {
  return is_modelled(fd) ? move_parts(false, fd, parts, count, AT_POSITION) : REAL(readv)(fd, parts, count);
}

PUBLIC ssize_t writev(int fd, const struct iovec *parts, int count) {
  return is_modelled(fd) ? move_parts(true, fd, parts, count, AT_POSITION) : REAL(writev)(fd, parts, count);
}

PUBLIC ssize_t preadv(int fd, const struct iovec *parts, int count, off_t offset) {
  return is_modelled(fd) ? move_parts(false, fd, parts, count, offset) : REAL(preadv)(fd, parts, count, offset);
}

PUBLIC ssize_t pwritev(int fd, const struct iovec *parts, int count, off_t offset) {
  return is_modelled(fd) ? move_parts(true, fd, parts, count, offset) : REAL(pwritev)(fd, parts, count, offset);
}

PUBLIC ssize_t __read_chk(int fd, void *buffer, size_t bytes, size_t room) {
  if (bytes > room) abort();
  return read(fd, buffer, bytes);
}

PUBLIC ssize_t __pread_chk(int fd, void *buffer, size_t bytes, off_t offset, size_t room) {
  if (bytes > room) abort();
  return pread(fd, buffer, bytes, offset);
}

PUBLIC off_t lseek(int fd, off_t offset, int whence) {
  return is_modelled(fd) ? checked(ask_seek(fd, offset, whence)) : REAL(lseek)(fd, offset, whence);
}

PUBLIC int fsync(int fd) { return is_modelled(fd) ? checked(ask_sync(fd)) : REAL(fsync)(fd); }

PUBLIC int fdatasync(int fd) { return is_modelled(fd) ? fsync(fd) : REAL(fdatasync)(fd); }

PUBLIC int ftruncate(int fd, off_t size) {
  return is_modelled(fd) ? checked(ask_truncate(fd, size)) : REAL(ftruncate)(fd, size);
}

PUBLIC int posix_fallocate(int fd, off_t offset, off_t bytes) {
  struct stat file;
  if (!is_modelled(fd)) return REAL(posix_fallocate)(fd, offset, bytes);
  return fstat(fd, &file) == 0 && (file.st_size >= offset + bytes || ftruncate(fd, offset + bytes) == 0) ? 0 : errno;
}

PUBLIC int fallocate(int fd, int mode, off_t offset, off_t bytes) {
  if (!is_modelled(fd)) return REAL(fallocate)(fd, mode, offset, bytes);
  return checked(mode ? -EOPNOTSUPP : -posix_fallocate(fd, offset, bytes));
}

PUBLIC int futimens(int fd, const struct timespec times[2]) {
  return is_modelled(fd) ? ask_warn("futimens", false) : REAL(futimens)(fd, times);
}

PUBLIC int posix_fadvise(int fd, off_t offset, off_t bytes, int advice) {
  if (!is_modelled(fd)) return REAL(posix_fadvise)(fd, offset, bytes, advice);
  return ask_warn("posix_fadvise", false);
}

PUBLIC int fchmod(int fd, mode_t mode) { return is_modelled(fd) ? ask_warn("fchmod", false) : REAL(fchmod)(fd, mode); }

/* The model has one exclusive lock a file, so a shared one is always given. */
PUBLIC int flock(int fd, int how) {
  if (!is_modelled(fd)) return REAL(flock)(fd, how);
  return checked(ask_lock(fd, (how & LOCK_EX) != 0, !(how & LOCK_NB)));
}

PUBLIC int lockf(int fd, int how, off_t bytes) {
  if (!is_modelled(fd)) return REAL(lockf)(fd, how, bytes);
  return checked(how == F_TEST ? -EINVAL : ask_lock(fd, how != F_ULOCK, how == F_LOCK));
}

PUBLIC int fcntl(int fd, int command, ...) {
  va_list rest;
  va_start(rest, command);
  void *argument = va_arg(rest, void *);
  va_end(rest);
  if (is_modelled(fd) && (command == F_SETLK || command == F_SETLKW)) {
    return checked(ask_lock(fd, ((struct flock *)argument)->l_type == F_WRLCK, command == F_SETLKW));
  } else if (is_modelled(fd) && command == F_SETFL) {
    return ask_warn("fcntl(F_SETFL)", false);
  } else if (is_modelled(fd) && command == F_GETFL) {
    long wishes = ask_wishes(fd);
    return (!(wishes & WRITES) ? O_RDONLY : wishes & READS ? O_RDWR : O_WRONLY) | (wishes & APPENDS ? O_APPEND : 0);
  }
  int result = REAL(fcntl)(fd, command, argument);
  return command == F_DUPFD || command == F_DUPFD_CLOEXEC ? adopt(fd, result) : result;
}

/* A mapping is a copy, read at once. */
PUBLIC void *mmap(void *hint, size_t bytes, int protection, int flags, int fd, off_t offset) {
  if (flags & MAP_ANONYMOUS) return map_anonymous(hint, bytes, protection, flags);
  if (!is_modelled(fd)) return REAL(mmap)(hint, bytes, protection, flags, fd, offset);
  if (flags & MAP_SHARED && protection & PROT_WRITE) {
    ask_warn("mmap for writing to a file", false);
    errno = ENODEV;
    return MAP_FAILED;
  }
  char *copy = REAL(mmap)(hint, bytes, PROT_READ | PROT_WRITE, (flags & MAP_FIXED) | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (copy == MAP_FAILED) return copy;
  for (ssize_t done = 0, more; (more = pread(fd, copy + done, bytes - done, offset + done)) > 0;) done += more;
  mprotect(copy, bytes, protection);
  return copy;
}

/* On this error a caller copies with read and write. */
PUBLIC ssize_t sendfile(int to, int from, off_t *offset, size_t bytes) {
  return is_modelled(to) || is_modelled(from) ? checked(-ENOSYS) : REAL(sendfile)(to, from, offset, bytes);
}

PUBLIC ssize_t copy_file_range(int from, off64_t *in, int to, off64_t *out, size_t bytes, unsigned flags) {
  return is_modelled(to) || is_modelled(from) ? checked(-ENOSYS) : REAL(copy_file_range)(from, in, to, out, bytes, flags);
}

ALIAS(pread64, pread);
ALIAS(pwrite64, pwrite);
ALIAS(preadv64, preadv);
ALIAS(pwritev64, pwritev);
ALIAS(__pread64_chk, __pread_chk);
ALIAS(lseek64, lseek);
ALIAS(ftruncate64, ftruncate);
ALIAS(posix_fallocate64, posix_fallocate);
ALIAS(posix_fadvise64, posix_fadvise);
ALIAS(fallocate64, fallocate);
ALIAS(lockf64, lockf);
ALIAS(fcntl64, fcntl);
ALIAS(mmap64, mmap);
ALIAS(sendfile64, sendfile);
