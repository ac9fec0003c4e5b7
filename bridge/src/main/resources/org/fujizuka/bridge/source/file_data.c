/* The calls that read, write, resize and lock a rank's open file. */
#include <sys/file.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/uio.h>

#include "descriptors.h"

enum { AT_POSITION = -1, AT_END = -1, MOST_BYTES = 0x7ffff000, MOST_GATHERED_BYTES = 1 << 20 };

static ssize_t move(bool writes, int fd, const void *buffer, size_t wanted, off_t offset, bool appends) {
  long bytes = wanted < MOST_BYTES ? wanted : MOST_BYTES, end = 0;
  bool moves_position = offset == AT_POSITION;
  appends |= writes && REAL(fcntl)(fd, F_GETFL) & O_APPEND;
  /* The range is taken at once, since another thread may use the descriptor too. */
  if (moves_position && !appends) offset = REAL(lseek)(fd, bytes, SEEK_CUR) - bytes;
  if (offset < 0 && !appends) return -1;
  long moved = rpc_read_write(writes, file_of(fd)->handle, (void *)buffer, bytes, appends ? AT_END : offset, appends ? &end : NULL);
  if (moves_position && appends && moved > 0) REAL(lseek)(fd, end, SEEK_SET);
  if (moves_position && !appends && moved < bytes) REAL(lseek)(fd, (moved < 0 ? 0 : moved) - bytes, SEEK_CUR);
  return checked(moved);
}

PUBLIC ssize_t read(int fd, void *buffer, size_t bytes) {
  if (file_of(fd)) return move(false, fd, buffer, bytes, AT_POSITION, false);
  return fd >= 0 && is_random_device(fd) ? getrandom(buffer, bytes, 0) : REAL(read)(fd, buffer, bytes);
}

PUBLIC ssize_t write(int fd, const void *buffer, size_t bytes) {
  return file_of(fd) ? move(true, fd, buffer, bytes, AT_POSITION, false) : REAL(write)(fd, buffer, bytes);
}

PUBLIC ssize_t pread(int fd, void *buffer, size_t bytes, off_t offset) {
  return file_of(fd) && offset >= 0 ? move(false, fd, buffer, bytes, offset, false) : REAL(pread)(fd, buffer, bytes, offset);
}

PUBLIC ssize_t pwrite(int fd, const void *buffer, size_t bytes, off_t offset) {
  return file_of(fd) && offset >= 0 ? move(true, fd, buffer, bytes, offset, false) : REAL(pwrite)(fd, buffer, bytes, offset);
}

static ssize_t move_parts(bool writes, int fd, const struct iovec *parts, int count, off_t offset, bool appends) {
  size_t all = 0;
  for (int i = 0; i < count; i++) all += parts[i].iov_len;
  /* A line that is written in parts must stay whole when other ranks append too. */
  char *gathered = writes && count > 1 && all <= MOST_GATHERED_BYTES ? malloc(all) : NULL, *next = gathered;
  for (int i = 0; gathered && i < count; i++) next = mempcpy(next, parts[i].iov_base, parts[i].iov_len);
  ssize_t total = gathered ? move(true, fd, gathered, all, offset, appends) : 0;
  for (const struct iovec *part = parts; !gathered && part < parts + count; part++) {
    ssize_t moved = move(writes, fd, part->iov_base, part->iov_len, offset == AT_POSITION ? offset : offset + total, appends);
    if (moved < 0) return total ?: moved;
    total += moved;
    if ((size_t)moved < part->iov_len) break;
  }
  free(gathered);
  return total;
}

PUBLIC ssize_t preadv2(int fd, const struct iovec *parts, int count, off_t offset, int flags) {
  if (!file_of(fd) || offset < AT_POSITION) return REAL(preadv2)(fd, parts, count, offset, flags);
  return move_parts(false, fd, parts, count, offset, false);
}

PUBLIC ssize_t pwritev2(int fd, const struct iovec *parts, int count, off_t offset, int flags) {
  if (!file_of(fd) || offset < AT_POSITION) return REAL(pwritev2)(fd, parts, count, offset, flags);
  ssize_t moved = move_parts(true, fd, parts, count, offset, flags & RWF_APPEND);
  return moved > 0 && flags & (RWF_SYNC | RWF_DSYNC) && fsync(fd) ? -1 : moved;
}

PUBLIC ssize_t readv(int fd, const struct iovec *parts, int count) {
  return file_of(fd) ? preadv2(fd, parts, count, AT_POSITION, 0) : REAL(readv)(fd, parts, count);
}

PUBLIC ssize_t writev(int fd, const struct iovec *parts, int count) {
  return file_of(fd) ? pwritev2(fd, parts, count, AT_POSITION, 0) : REAL(writev)(fd, parts, count);
}

PUBLIC ssize_t preadv(int fd, const struct iovec *parts, int count, off_t offset) {
  return file_of(fd) && offset >= 0 ? preadv2(fd, parts, count, offset, 0) : REAL(preadv)(fd, parts, count, offset);
}

PUBLIC ssize_t pwritev(int fd, const struct iovec *parts, int count, off_t offset) {
  return file_of(fd) && offset >= 0 ? pwritev2(fd, parts, count, offset, 0) : REAL(pwritev)(fd, parts, count, offset);
}

PUBLIC ssize_t __read_chk(int fd, void *buffer, size_t bytes, size_t room) {
  if (bytes > room) abort();
  return read(fd, buffer, bytes);
}

PUBLIC ssize_t __pread_chk(int fd, void *buffer, size_t bytes, off_t offset, size_t room) {
  if (bytes > room) abort();
  return pread(fd, buffer, bytes, offset);
}

/* Copies one block. A caller must expect fewer bytes than it has asked for. */
static ssize_t copy_block(int from, off_t *in, int to, off_t *out, size_t wanted) {
  size_t bytes = wanted < 16 * MOST_GATHERED_BYTES ? wanted : 16 * MOST_GATHERED_BYTES;
  char *block = malloc(bytes);
  ssize_t got = !block ? -1 : in ? pread(from, block, bytes, *in) : read(from, block, bytes);
  ssize_t put = got <= 0 ? got : out ? pwrite(to, block, got, *out) : write(to, block, got);
  if (!in && got > 0 && put < got) lseek(from, (put < 0 ? 0 : put) - got, SEEK_CUR);
  if (in && put > 0) *in += put;
  if (out && put > 0) *out += put;
  free(block);
  return put;
}

/* Many programs take a short count from these two for the file's end. */
static ssize_t copy(int from, off_t *in, int to, off_t *out, size_t wanted) {
  size_t done = 0, bytes = wanted < MOST_BYTES ? wanted : MOST_BYTES;
  for (ssize_t more; done < bytes; done += more) {
    if ((more = copy_block(from, in, to, out, bytes - done)) <= 0) return done ? (ssize_t)done : more;
  }
  return done;
}

PUBLIC ssize_t sendfile(int to, int from, off_t *offset, size_t bytes) {
  return file_of(to) || file_of(from) ? copy(from, offset, to, NULL, bytes) : REAL(sendfile)(to, from, offset, bytes);
}

PUBLIC ssize_t copy_file_range(int from, off64_t *in, int to, off64_t *out, size_t bytes, unsigned flags) {
  return file_of(to) || file_of(from) ? copy(from, in, to, out, bytes) : REAL(copy_file_range)(from, in, to, out, bytes, flags);
}

PUBLIC ssize_t splice(int from, off64_t *in, int to, off64_t *out, size_t bytes, unsigned flags) {
  if (!file_of(to) && !file_of(from)) return REAL(splice)(from, in, to, out, bytes, flags);
  return copy_block(from, in, to, out, bytes < BLOCK_BYTES ? bytes : BLOCK_BYTES);
}

/* The job's files have no holes that a program can see. */
PUBLIC off_t lseek(int fd, off_t offset, int whence) {
  struct stat file;
  if (whence < SEEK_END || whence > SEEK_HOLE || !file_of(fd)) return REAL(lseek)(fd, offset, whence);
  if (fstat(fd, &file)) return -1;
  if (whence != SEEK_END && offset >= file.st_size) return checked(-ENXIO);
  return REAL(lseek)(fd, whence == SEEK_END ? file.st_size + offset : whence == SEEK_DATA ? offset : file.st_size, SEEK_SET);
}

PUBLIC int fsync(int fd) { return ON_FILE(SYNC, fd, NULL, REAL(fsync)(fd)); }

PUBLIC int fdatasync(int fd) { return ON_FILE(SYNC, fd, NULL, REAL(fdatasync)(fd)); }

PUBLIC int syncfs(int fd) { return ON_FILE(SYNC, fd, NULL, REAL(syncfs)(fd)); }

PUBLIC int sync_file_range(int fd, off64_t offset, off64_t bytes, unsigned flags) {
  return ON_FILE(SYNC, fd, NULL, REAL(sync_file_range)(fd, offset, bytes, flags));
}

PUBLIC int ftruncate(int fd, off_t size) { return ON_FILE(TRUNCATE, fd, NULL, REAL(ftruncate)(fd, size), size); }

PUBLIC int fallocate(int fd, int mode, off_t offset, off_t bytes) {
  return ON_FILE(ALLOCATE, fd, NULL, REAL(fallocate)(fd, mode, offset, bytes), mode, offset, bytes);
}

PUBLIC int posix_fallocate(int fd, off_t offset, off_t bytes) {
  return file_of(fd) ? -rpc_on_file(file_of(fd), ALLOCATE, NUMBERS(0, offset, bytes), NULL) : REAL(posix_fallocate)(fd, offset, bytes);
}

PUBLIC int flock(int fd, int how) { return ON_FILE(LOCK_FILE, fd, NULL, REAL(flock)(fd, how), how, 0, 0, 0, !(how & LOCK_NB)); }

static int lock_range(int fd, int command, struct flock *range) {
  struct stat file = {0};
  struct flock holder;
  if (range->l_whence == SEEK_END && fstat(fd, &file)) return -1;
  off_t start = range->l_start + (range->l_whence == SEEK_CUR ? lseek(fd, 0, SEEK_CUR) : file.st_size);
  bool waits = command == F_SETLKW || command == F_OFD_SETLKW;
  if (checked(rpc_on_file(file_of(fd), LOCK_RANGE, NUMBERS(command, range->l_type, start, range->l_len, waits), &holder)) < 0) return -1;
  if (command != F_GETLK && command != F_OFD_GETLK) return 0;
  holder.l_type == F_UNLCK ? (void)(range->l_type = F_UNLCK) : (void)(*range = holder);
  return 0;
}

PUBLIC int fcntl(int fd, int command, ...) {
  void *argument = LAST_ARGUMENT(command, void *);
  bool locks = (command >= F_GETLK && command <= F_SETLKW) || (command >= F_OFD_GETLK && command <= F_OFD_SETLKW);
  if (locks && file_of(fd)) return lock_range(fd, command, argument);
  int result = REAL(fcntl)(fd, command, argument);
  return command == F_DUPFD || command == F_DUPFD_CLOEXEC ? adopt_copy(fd, result) : result;
}

PUBLIC int lockf(int fd, int how, off_t bytes) {
  if (!file_of(fd)) return REAL(lockf)(fd, how, bytes);
  struct flock range = {.l_type = how == F_ULOCK ? F_UNLCK : F_WRLCK, .l_whence = SEEK_CUR, .l_len = bytes};
  if (lock_range(fd, how == F_TEST ? F_GETLK : how == F_LOCK ? F_SETLKW : F_SETLK, &range)) return -1;
  return how == F_TEST && range.l_type != F_UNLCK ? checked(-EACCES) : 0;
}

ALIAS(pread64, pread);
ALIAS(pwrite64, pwrite);
ALIAS(preadv64, preadv);
ALIAS(pwritev64, pwritev);
ALIAS(preadv64v2, preadv2);
ALIAS(pwritev64v2, pwritev2);
ALIAS(__pread64_chk, __pread_chk);
ALIAS(lseek64, lseek);
ALIAS(ftruncate64, ftruncate);
ALIAS(posix_fallocate64, posix_fallocate);
ALIAS(fallocate64, fallocate);
ALIAS(lockf64, lockf);
ALIAS(fcntl64, fcntl);
ALIAS(sendfile64, sendfile);
