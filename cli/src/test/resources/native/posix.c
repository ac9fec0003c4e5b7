/* Prints what the rest of POSIX's file calls give in a directory, which must be the same on the host and in a job. */
#define _GNU_SOURCE
#include <aio.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <wchar.h>

#define SHOW(call)                                                             \
  do {                                                                         \
    long result = (call);                                                      \
    printf("%s = %ld %s\n", #call, result, result < 0 ? strerror(errno) : ""); \
  } while (0)

static struct stat facts;

static int put(const char *path, const char *text) {
  FILE *file = fopen(path, "w");
  return file ? fputs(text, file), fclose(file) : -1;
}

static void show(const char *path) {
  char text[64] = "";
  int fd = open(path, O_RDONLY);
  printf("%s holds %ld: %s\n", path, (long)read(fd, text, sizeof text - 1), text);
  close(fd);
}

static long mode_of(const char *path) { return lstat(path, &facts) ?: (long)facts.st_mode; }

static void attributes(void) {
  struct statx more;
  SHOW(close(open("private", O_CREAT | O_WRONLY, 0600)) + mode_of("private"));
  umask(0);
  SHOW(close(open("open", O_CREAT | O_WRONLY, 0666)) + mode_of("open") + mkdir("all", 0777) + mode_of("all"));
  umask(027);
  SHOW(put("masked", "abc") + mode_of("masked"));
  SHOW(chmod("masked", 0751) + mode_of("masked") + access("masked", X_OK));
  SHOW(access("private", X_OK));
  SHOW(utimensat(AT_FDCWD, "masked", (struct timespec[]){{5, 6}, {1000000, 7}}, 0) + stat("masked", &facts) + facts.st_mtime);
  SHOW(statx(AT_FDCWD, "masked", 0, STATX_BASIC_STATS, &more) + more.stx_size + more.stx_mtime.tv_nsec);
  int fd = open("masked", O_RDWR);
  SHOW(fchmod(fd, 0640) + futimens(fd, (struct timespec[]){{0, UTIME_OMIT}, {77, 0}}) + fstat(fd, &facts) + facts.st_mtime + facts.st_mode);
  SHOW(close(fd) + chown("masked", -1, -1) + rmdir("all") + unlink("open") + unlink("private") + unlink("masked"));
}

static void links(void) {
  char text[64] = "";
  SHOW(mkdir("d", 0755) + mkdir("d/e", 0755) + put("d/f", "one"));
  SHOW(link("d/f", "hard") + stat("hard", &facts) + facts.st_nlink);
  SHOW(symlink("d/e", "soft") + readlink("soft", text, sizeof text) + mode_of("soft"));
  show("soft/../f");
  SHOW(open("soft", O_RDONLY | O_NOFOLLOW));
  SHOW(symlink("loop", "loop") + open("loop", O_RDONLY));
  SHOW(symlink("/dev/null", "null") + put("null", "gone") + mkfifo("pipe", 0600) + close(open("pipe", O_RDWR)));
  SHOW(open("hard/", O_RDONLY));
  SHOW(rmdir("d/e/."));
  SHOW(rename("hard", "none/"));
  SHOW(stat("hard/..", &facts));
  int inside = open("d", O_RDONLY | O_DIRECTORY), kept = open("d/f", O_RDWR);
  SHOW(rename("d", "moved") + close(openat(inside, "g", O_CREAT | O_WRONLY, 0644)) + access("moved/g", F_OK));
  SHOW(put("moved/g", "two") + renameat2(AT_FDCWD, "moved/g", AT_FDCWD, "hard", RENAME_NOREPLACE));
  SHOW(renameat2(inside, "g", inside, "f", RENAME_EXCHANGE));
  show("moved/f");
  SHOW(unlink("hard") + unlink("moved/g") + pwrite(kept, "!", 1, 3) + pread(kept, text, 9, 0) + close(kept) + close(inside));
  SHOW(unlink("soft") + unlink("loop") + unlink("null") + unlink("pipe"));
}

static int visit(const char *path, const struct stat *file, int kind, struct FTW *place) { return remove(path); }

static void names(void) {
  glob_t found;
  struct dirent **entries;
  SHOW(put("moved/\x83\x65.dat", "te") + put("moved/\x84\x65.dat", "x") + put("moved/富.dat", "fu"));
  SHOW(glob("moved/*.dat", 0, NULL, &found) + found.gl_pathc);
  for (size_t i = 0; i < found.gl_pathc; i++) SHOW(stat(found.gl_pathv[i], &facts) + facts.st_size);
  SHOW(scandir("moved", &entries, NULL, alphasort) + (unsigned char)entries[4]->d_name[0]);
  SHOW(nftw("moved", visit, 4, FTW_DEPTH | FTW_PHYS) + access("moved", F_OK));
}

static void locks(void) {
  int one = open("locked", O_CREAT | O_RDWR, 0644), other = open("locked", O_RDWR);
  struct flock head = {F_WRLCK, SEEK_SET, 0, 10}, tail = {F_WRLCK, SEEK_SET, 10, 10}, middle = {F_RDLCK, SEEK_SET, 5, 1};
  SHOW(fcntl(one, F_OFD_SETLK, &head) + fcntl(other, F_OFD_SETLK, &tail));
  SHOW(fcntl(other, F_OFD_SETLK, &middle));
  SHOW(fcntl(other, F_OFD_GETLK, &middle) + middle.l_type + middle.l_len);
  SHOW(flock(one, LOCK_SH) + flock(other, LOCK_SH | LOCK_NB));
  SHOW(flock(other, LOCK_EX | LOCK_NB));
  SHOW(close(one) + fcntl(other, F_SETLK, &head) + lockf(other, F_TEST, 5) + close(other) + unlink("locked"));
}

static void data(void) {
  int fd = open("data", O_CREAT | O_RDWR, 0644), copy = open("copy", O_CREAT | O_WRONLY, 0644);
  SHOW(ftruncate(fd, 3 * 65536));
  char *map = mmap(NULL, 3 * 65536, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0), last = 0;
  strcpy(map, "mapped");
  SHOW(msync(map, 6, MS_SYNC) + munmap(map + 65536, 65536));
  show("data");
  map[2 * 65536] = 'z';
  SHOW(munmap(map, 3 * 65536) + pread(fd, &last, 1, 2 * 65536) + last);
  SHOW(ftruncate(fd, 6) + pwritev2(fd, (struct iovec[]){{" and", 4}, {" more", 5}}, 2, 0, RWF_APPEND));
  struct aiocb request = {.aio_fildes = fd, .aio_buf = "M", .aio_nbytes = 1, .aio_sigevent.sigev_notify = SIGEV_NONE};
  SHOW(aio_write(&request) + aio_suspend((const struct aiocb *[]){&request}, 1, NULL) + aio_error(&request) + aio_return(&request));
  SHOW(sendfile(copy, fd, &(off_t){0}, 100) + fcntl(copy, F_SETFL, O_APPEND) + lseek(copy, 0, SEEK_SET) + write(copy, ".", 1));
  show("copy");
  FILE *again = freopen(NULL, "a", fopen("copy", "r"));
  SHOW(fputs("!", again) < 0 || fclose(again));
  show("copy");
  setlocale(LC_CTYPE, "C.UTF-8");
  FILE *wide = fopen("data", "w");
  SHOW(fwprintf(wide, L"%ls %d", L"富岳", 1) + fclose(wide));
  show("data");
  SHOW(close(fd) + close(copy) + unlink("data") + unlink("copy"));
}

static void children(void) {
  fflush(stdout);
  SHOW(put("in", "closed") + system("cp in out && echo ' and more' >>out"));
  show("out");
  int fd = open("in", O_WRONLY | O_APPEND);
  char command[32];
  snprintf(command, sizeof command, "printf ' by a child' >&%d", dup2(fd, 9));
  SHOW(system(command) + write(fd, ".", 1) + close(fd) + close(9));
  show("in");
  SHOW(mkdir("run", 0755) || chdir("run"));
  int inside = open(".", O_RDONLY);
  SHOW(system("mv ../run ../old && mkdir ../run") || put("result", "here") || mkdirat(inside, "d", 0755) || chdir(".."));
  SHOW(unlink("old/result") || rmdir("old/d") || rmdir("old") || rmdir("run") || close(inside));
  SHOW(system("rm in out") + access("in", F_OK));
}

int main(int argc, char **argv) {
  if (chdir(argv[1]) != 0) return perror(argv[1]), 1;
  attributes();
  links();
  names();
  locks();
  data();
  if (argc > 2) children();
  return 0;
}
