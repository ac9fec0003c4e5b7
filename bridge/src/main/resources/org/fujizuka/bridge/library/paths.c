/* The calls on a file's name. */
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <utime.h>

#include "files.h"

PUBLIC int openat(int at, const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  mode_t mode = va_arg(rest, mode_t);
  va_end(rest);
  int fd = open_modelled(at, path, flags);
  return fd == ON_HOST ? REAL(openat)(at, path, flags, mode) : fd;
}

PUBLIC int open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  mode_t mode = va_arg(rest, mode_t);
  va_end(rest);
  return openat(AT_FDCWD, path, flags, mode);
}

PUBLIC int creat(const char *path, mode_t mode) { return open(path, O_WRONLY | O_CREAT | O_TRUNC, mode); }

/* Puts the next name in the place of a template's last six letters before its suffix. */
static bool rename_template(char *template, int suffix) {
  static unsigned made;
  long length = (long)strlen(template) - suffix;
  if (length < 6) return false;
  char node[MPI_MAX_PROCESSOR_NAME];
  /* A rank's own sequence, so that a run repeats. */
  unsigned long number = ask_host_name(node) * 1009 + made++;
  for (int i = 1; i <= 6; i++, number /= 36) template[length - i] = "0123456789abcdefghijklmnopqrstuvwxyz"[number % 36];
  return true;
}

PUBLIC int mkostemps(char *template, int suffix, int flags) {
  if (!is_rank) return REAL(mkostemps)(template, suffix, flags);
  int fd = checked(-EINVAL);
  while (rename_template(template, suffix) && (fd = open(template, flags | O_RDWR | O_CREAT | O_EXCL, 0600)) < 0 && errno == EEXIST) {
    continue;
  }
  return fd;
}

PUBLIC int mkostemp(char *template, int flags) { return mkostemps(template, 0, flags); }

PUBLIC int mkstemps(char *template, int suffix) { return mkostemps(template, suffix, 0); }

PUBLIC int mkstemp(char *template) { return mkostemps(template, 0, 0); }

PUBLIC char *mkdtemp(char *template) {
  if (!is_rank) return REAL(mkdtemp)(template);
  int made = checked(-EINVAL);
  while (rename_template(template, 0) && (made = mkdir(template, 0700)) < 0 && errno == EEXIST) continue;
  return made < 0 ? NULL : template;
}

static long describe(int at, const char *path, struct stat *file) {
  struct { long size, number; } facts;
  long answer = ask_stat(at, path, (long *)&facts);
  if (answer < 0) return answer;
  long size = facts.size < 0 ? 4096 : facts.size;
  *file = (struct stat){.st_ino = facts.number, .st_mode = facts.size < 0 ? S_IFDIR | 0755 : S_IFREG | 0644,
                        .st_nlink = 1, .st_uid = getuid(), .st_gid = getgid(), .st_size = size,
                        .st_blksize = BLOCK_BYTES, .st_blocks = (size + 511) / 512};
  return 0;
}

/* Not REAL, since an older C library has no function of this name. */
PUBLIC int fstatat(int at, const char *path, struct stat *file, int flags) {
  return EITHER(at, path, *path || flags & AT_EMPTY_PATH ? describe(at, path, file) : -ENOENT,
                syscall(SYS_newfstatat, at, path, file, flags));
}

PUBLIC int stat(const char *path, struct stat *file) { return fstatat(AT_FDCWD, path, file, 0); }

PUBLIC int lstat(const char *path, struct stat *file) { return fstatat(AT_FDCWD, path, file, AT_SYMLINK_NOFOLLOW); }

PUBLIC int fstat(int fd, struct stat *file) { return fd < 0 ? checked(-EBADF) : fstatat(fd, "", file, AT_EMPTY_PATH); }

PUBLIC int __xstat(int version, const char *path, struct stat *file) { return stat(path, file); }

PUBLIC int __lxstat(int version, const char *path, struct stat *file) { return lstat(path, file); }

PUBLIC int __fxstat(int version, int fd, struct stat *file) { return fstat(fd, file); }

static long exists(int at, const char *path) {
  struct stat file;
  return *path ? describe(at, path, &file) : -ENOENT;
}

PUBLIC int faccessat(int at, const char *path, int mode, int flags) {
  return EITHER(at, path, exists(at, path), REAL(faccessat)(at, path, mode, flags));
}

PUBLIC int access(const char *path, int mode) { return faccessat(AT_FDCWD, path, mode, 0); }

/* For what a file of the model does not have. */
#define IGNORED(name, at, ...) EITHER(at, path, exists(at, path) ?: ask_warn(#name, false), REAL(name)(__VA_ARGS__))

PUBLIC int chmod(const char *path, mode_t mode) { return IGNORED(chmod, AT_FDCWD, path, mode); }

PUBLIC int fchmodat(int at, const char *path, mode_t mode, int flags) { return IGNORED(fchmodat, at, at, path, mode, flags); }

PUBLIC int utime(const char *path, const struct utimbuf *times) { return IGNORED(utime, AT_FDCWD, path, times); }

PUBLIC int utimes(const char *path, const struct timeval times[2]) { return IGNORED(utimes, AT_FDCWD, path, times); }

PUBLIC int utimensat(int at, const char *path, const struct timespec times[2], int flags) {
  return IGNORED(utimensat, at, at, path, times, flags);
}

/* As on a file system that has no links. */
static long refuse_link(const char *name, const char *path) {
  long answer = exists(AT_FDCWD, path);
  return answer == ON_HOST ? answer : answer == 0 ? -EEXIST : ask_warn(name, false) - EPERM;
}

PUBLIC int link(const char *old, const char *path) { return EITHER(AT_FDCWD, path, refuse_link("link", path), REAL(link)(old, path)); }

PUBLIC int symlink(const char *old, const char *path) {
  return EITHER(AT_FDCWD, path, refuse_link("symlink", path), REAL(symlink)(old, path));
}

PUBLIC int statvfs(const char *path, struct statvfs *space) {
  return EITHER(AT_FDCWD, path, exists(AT_FDCWD, path) ?: ask_warn("the free space of statvfs", false) + REAL(statvfs)("/", space),
                REAL(statvfs)(path, space));
}

PUBLIC int truncate(const char *path, off_t size) {
  int fd = open(path, O_WRONLY);
  return fd < 0 ? fd : ftruncate(fd, size) | close(fd);
}

PUBLIC int unlinkat(int at, const char *path, int flags) {
  return EITHER(at, path, ask_unlink(at, path, flags & AT_REMOVEDIR), REAL(unlinkat)(at, path, flags));
}

PUBLIC int unlink(const char *path) { return unlinkat(AT_FDCWD, path, 0); }

PUBLIC int rmdir(const char *path) { return unlinkat(AT_FDCWD, path, AT_REMOVEDIR); }

PUBLIC int remove(const char *path) { return unlink(path) == 0 ? 0 : errno == EISDIR ? rmdir(path) : -1; }

PUBLIC int mkdirat(int at, const char *path, mode_t mode) {
  return EITHER(at, path, ask_mkdir(at, path), REAL(mkdirat)(at, path, mode));
}

PUBLIC int mkdir(const char *path, mode_t mode) { return mkdirat(AT_FDCWD, path, mode); }

PUBLIC int renameat(int at, const char *path, int to_at, const char *to) {
  return EITHER(at, path, is_known(to_at, to) ? ask_rename(at, path, to_at, to) : ON_HOST,
                REAL(renameat)(at, path, to_at, to));
}

PUBLIC int rename(const char *path, const char *to) { return renameat(AT_FDCWD, path, AT_FDCWD, to); }

/* The host follows where it can, for the commands that the program runs. */
static int enter(int at, const char *path) {
  char whole[PATH_MAX];
  long answer = ask_chdir(at, path);
  if (answer == 0 && ask_resolve(AT_FDCWD, ".", whole) == 0) REAL(chdir)(whole);
  return checked(answer);
}

PUBLIC int chdir(const char *path) { return is_rank ? enter(AT_FDCWD, path) : REAL(chdir)(path); }

PUBLIC int fchdir(int fd) {
  char whole[PATH_MAX];
  if (is_modelled(fd)) return enter(fd, "");
  return REAL(fchdir)(fd) ?: is_rank && REAL(getcwd)(whole, sizeof whole) ? enter(AT_FDCWD, whole) : 0;
}

static char *hand_out(const char *text, char *into, size_t room) {
  if (!into) return strdup(text);
  return strlen(text) < room ? strcpy(into, text) : (checked(-ERANGE), NULL);
}

PUBLIC char *getcwd(char *into, size_t room) {
  char whole[PATH_MAX];
  return is_rank && ask_resolve(AT_FDCWD, ".", whole) == 0 ? hand_out(whole, into, room) : REAL(getcwd)(into, room);
}

PUBLIC char *realpath(const char *path, char *into) {
  char whole[PATH_MAX];
  long answer = is_known(AT_FDCWD, path) ? exists(AT_FDCWD, path) : ON_HOST;
  if (answer != ON_HOST && checked(answer ?: ask_resolve(AT_FDCWD, path, whole)) < 0) return NULL;
  /* The default version of the host's function takes no null. */
  char resolved[PATH_MAX];
  const char *found = REAL(realpath)(answer == ON_HOST ? path : whole, resolved) ?: answer == ON_HOST ? NULL : whole;
  return found ? hand_out(found, into, PATH_MAX) : NULL;
}

PUBLIC int system(const char *command) {
  if (is_rank) ask_warn("system", true);
  return REAL(system)(command);
}

PUBLIC FILE *popen(const char *command, const char *mode) {
  if (is_rank) ask_warn("popen", true);
  return REAL(popen)(command, mode);
}

ALIAS(open64, open);
ALIAS(__open_2, open);
ALIAS(__open64_2, open);
ALIAS(openat64, openat);
ALIAS(__openat_2, openat);
ALIAS(__openat64_2, openat);
ALIAS(creat64, creat);
ALIAS(mkstemp64, mkstemp);
ALIAS(mkostemp64, mkostemp);
ALIAS(mkstemps64, mkstemps);
ALIAS(statvfs64, statvfs);
ALIAS(fstatat64, fstatat);
ALIAS(stat64, stat);
ALIAS(lstat64, lstat);
ALIAS(fstat64, fstat);
ALIAS(__xstat64, __xstat);
ALIAS(__lxstat64, __lxstat);
ALIAS(__fxstat64, __fxstat);
ALIAS(truncate64, truncate);
ALIAS(__getcwd_chk, getcwd);
ALIAS(__realpath_chk, realpath);
