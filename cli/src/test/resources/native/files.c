/* Prints what the C library's file calls give in a directory, which must be the same on the host and in a job. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define SHOW(call)                                                        \
  do {                                                                    \
    long result = (call);                                                 \
    printf("%s = %ld %s\n", #call, result, result < 0 ? strerror(errno) : ""); \
  } while (0)

static char text[64];
static struct stat facts;

static long size_of(const char *path) { return stat(path, &facts) < 0 ? -1 : S_ISDIR(facts.st_mode) ? 0 : facts.st_size; }

static void descriptors(void) {
  int fd = open("a", O_RDWR | O_CREAT | O_EXCL, 0644), copy = dup(fd);
  SHOW(write(fd, "0123456789", 10));
  SHOW(writev(copy, (struct iovec[]){{"ab", 2}, {"cd", 2}}, 2));
  SHOW(pwrite(fd, "Z", 1, 20));
  SHOW(close(fd));
  SHOW(lseek(copy, -13, SEEK_END));
  SHOW(read(copy, text, 5));
  SHOW(pread(copy, text + 5, 30, 19));
  printf("%s %d %c\n", text, text[5], text[6]);
  SHOW(flock(copy, LOCK_EX) + fsync(copy) + ftruncate(copy, 12) + flock(copy, LOCK_UN));
  SHOW(fstat(copy, &facts) + facts.st_size);
  SHOW(fcntl(copy, F_GETFL) & O_ACCMODE);
  SHOW(((char *)mmap(NULL, 12, PROT_READ, MAP_PRIVATE, copy, 0))[11]);
  SHOW(fallocate(copy, 0, 0, 12) + pwrite(copy, "", 0, 0));
  SHOW(close(copy));
  SHOW(read(copy, text, 1));
  SHOW(open("a", O_WRONLY | O_CREAT | O_EXCL, 0644));
  SHOW(open("none", O_RDONLY));
  SHOW(open("none/b", O_WRONLY | O_CREAT, 0644));
  SHOW(write(fd = open("a", O_RDONLY), "x", 1));
  SHOW(close(fd));
}

static void streams(void) {
  int number = 0;
  FILE *file = fopen("a", "a+");
  SHOW(fprintf(file, " %d\n", 42));
  rewind(file);
  SHOW(fscanf(file, "%s %d", text, &number) + number);
  SHOW(ftell(file));
  SHOW(freopen("b", "w", file) == file);
  for (int i = 0; i < 50000; i++) fputs("line\n", file);
  SHOW(fclose(file) + size_of("b"));
  SHOW(freopen("a", "r", stdin) && scanf("%s %d", text, &number) == 2 && number == 42);
  fflush(stdout);
  int saved = dup(STDOUT_FILENO), log = open("log", O_WRONLY | O_CREAT, 0644);
  dup2(log, STDOUT_FILENO);
  close(log);
  printf("to the log\n");
  fflush(stdout);
  dup2(saved, STDOUT_FILENO);
  SHOW(size_of("log"));
  SHOW(fopen("/proc/self/status", "r") != NULL);
}

static void names(void) {
  char template[] = "temporary-XXXXXX";
  SHOW(close(mkstemp(template)) + access(template, F_OK) + remove(template));
  char folder[] = "folder-XXXXXX", suffixed[] = "XXXXXX.txt";
  int top = open(".", O_RDONLY), fd;
  SHOW(chdir(mkdtemp(folder)));
  SHOW(dprintf(fd = mkstemps(suffixed, 4), "%d", 123));
  SHOW(close(fd) + size_of(suffixed) + unlink(suffixed) + fchdir(top) + rmdir(folder));
  SHOW(mkdir("d", 0755));
  SHOW(mkdir("d", 0755));
  SHOW(rename("b", "d/c") + truncate("d/c", 7) + mkdir("d/e", 0755));
  SHOW(access("b", R_OK));
  SHOW(rmdir("d"));
  SHOW(chdir("a"));
  SHOW(chdir("d") + size_of("c") + size_of("../a"));
  SHOW(strcmp(strrchr(getcwd(NULL, 0), '/'), "/d") + strcmp(strrchr(realpath("e/../c", NULL), '/'), "/c"));
  DIR *directory = opendir(".");
  int entries = 0;
  for (struct dirent *entry; (entry = readdir(directory));) entries += entry->d_type == DT_DIR ? 100 : entry->d_name[0];
  SHOW(entries + unlinkat(dirfd(directory), "c", 0) + closedir(directory));
  SHOW(chdir("..") + remove("d/e") + rmdir("d") + unlink("a") + unlink("log"));
}

static void reused_descriptor(void) {
  for (const char **path = (const char *[]){"log", "/dev/zero", NULL}; *path; path++) {
    fclose(fopen("/dev/urandom", "r"));
    int fd = open(*path, O_RDONLY);
    long word = 0;
    SHOW(read(fd, &word, 4) + word + close(fd));
  }
}

int main(int argc, char **argv) {
  if (chdir(argv[1]) != 0) return perror(argv[1]), 1;
  descriptors();
  streams();
  reused_descriptor();
  names();
  return 0;
}
