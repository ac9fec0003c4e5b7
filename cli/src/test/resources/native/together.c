/* Ranks use the same files at the same instant. The first argument says how. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

static int rank, ranks;

static void check(int is_right, const char *what) {
  if (!is_right) perror(what), MPI_Abort(MPI_COMM_WORLD, 1);
}

/* Each of these has a winner, who must be the same in every run. */
static void race(void) {
  static char block[200000];
  FILE *log = fopen("log", "a");
  fprintf(log, "%d %s\n", rank, open("first", O_CREAT | O_EXCL | O_WRONLY, 0644) < 0 ? "lost" : "won");
  fclose(log);
  int fd = open("same", O_CREAT | O_RDWR, 0644);
  MPI_Barrier(MPI_COMM_WORLD);
  check(write(fd, memset(block, 'a' + rank % 26, sizeof block), sizeof block) == sizeof block, "write");
  int counter = open("counter", O_CREAT | O_RDWR, 0644), count = 0;
  check(fcntl(counter, F_SETLKW, &(struct flock){F_WRLCK, SEEK_SET, 0, sizeof count}) == 0, "lock");
  check(pread(counter, &count, sizeof count, 0) >= 0 && (count++, pwrite(counter, &count, sizeof count, 0) > 0), "count");
  close(counter);
  int mapped = open("mapped", O_CREAT | O_RDWR, 0644);
  check(ftruncate(mapped, ranks) == 0, "truncate");
  char *map = mmap(NULL, ranks, PROT_READ | PROT_WRITE, MAP_SHARED, mapped, 0);
  map[rank] = 'a' + rank % 26;
}

/* Writes so many MiB of random bytes in calls of so many MiB, reads them again, and prints their sum. */
static void write_random(long mebibytes, long per_call) {
  long words = per_call << 17;
  unsigned long *block = malloc(words * 8), state = rank + 1, sum = 0, back = 0;
  char name[32];
  snprintf(name, sizeof name, "random.%d", rank);
  FILE *file = fopen(name, "w+");
  for (long done = 0; done < mebibytes; done += per_call) {
    for (long i = 0; i < words; i++) sum = sum * 31 + (block[i] = state = state * 6364136223846793005UL + 1442695040888963407UL);
    check(fwrite(block, 8, words, file) == (size_t)words, "fwrite");
  }
  rewind(file);
  for (size_t got; (got = fread(block, 8, words, file));) {
    for (size_t i = 0; i < got; i++) back = back * 31 + block[i];
  }
  check(fclose(file) == 0 && back == sum, "the bytes that come back");
  printf("%lx\n", sum);
}

/* Closes a new checkpoint, and then waits in the host's time. */
static void checkpoint(void) {
  FILE *file = fopen("checkpoint.new", "w");
  fputs("step 2\n", file);
  check(fclose(file) == 0 && rename("checkpoint.new", "checkpoint") == 0, "checkpoint");
  check(open("input", O_RDWR) >= 0 && close(creat("reached", 0644)) == 0, "open");
  pause();
}

static void fill(void) {
  struct statvfs space;
  int fd = creat("/local/big", 0644);
  check(system("head -c 1048576 /dev/zero >/local/childs") == 0 && statvfs("/local", &space) == 0, "a child's file");
  printf("%ld of %ld KiB free\n", (long)(space.f_bavail * space.f_frsize) >> 10, (long)(space.f_blocks * space.f_frsize) >> 10);
  check(posix_fallocate(fd, 0, 4 << 20) == ENOSPC, "too much");
  check(system("rm /local/childs") == 0 && posix_fallocate(fd, 0, 4 << 20) == 0 && unlink("/local/big") == 0, "room again");
}

/* Appends long records while something else appends lines. */
static void append(void) {
  static char record[100000];
  int fd = open("log", O_CREAT | O_WRONLY | O_APPEND, 0644);
  memset(record, 'r', sizeof record - 1);
  record[sizeof record - 1] = '\n';
  for (int i = 0; i < 300; i++) check(write(fd, record, sizeof record) == sizeof record, "append");
}

/* The second half of its buffer cannot be read, so the write stops part of the way. */
static void break_off(void) {
  char *block = memset(mmap(NULL, 4 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 'x', 4 << 20);
  check(munmap(block + (2 << 20), 2 << 20) == 0 && write(creat("part", 0644), block, 4 << 20) < 4 << 20, "a short write");
}

static void keep_log(void) {
  FILE *log = fopen("log", "a");
  for (int step = 0;; step++) fprintf(log, "%d\n", step), fflush(log), sleep(7);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (!strcmp(argv[1], "race")) race();
  if (!strcmp(argv[1], "random")) write_random(atol(argv[2]), atol(argv[3]));
  if (!strcmp(argv[1], "checkpoint")) checkpoint();
  if (!strcmp(argv[1], "append")) append();
  if (!strcmp(argv[1], "break")) break_off();
  if (!strcmp(argv[1], "log")) keep_log();
  if (!strcmp(argv[1], "fill")) fill();
  if (!strcmp(argv[1], "run")) check(system(argv[2]) >= 0, argv[2]);
  if (!strcmp(argv[1], "make")) check(close(creat(argv[2], 0666)) == 0, argv[2]);
  return MPI_Finalize();
}
