/* Writes a file and reads it back, in the working directory and in /local. Arguments: the MiB and the rounds. */
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void require(int holds, const char *path) {
  if (holds) return;
  perror(path);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

static void loop(const char *path, char *data, ssize_t bytes, int rounds) {
  double start = MPI_Wtime();
  for (int round = 0; round < rounds; round++) {
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0644);
    require(fd >= 0 && write(fd, data, bytes) == bytes && close(fd) == 0, path);
    fd = open(path, O_RDONLY);
    require(fd >= 0 && read(fd, data, bytes) == bytes && close(fd) == 0, path);
  }
  printf("%s: %.2f s a round\n", path, (MPI_Wtime() - start) / rounds);
  unlink(path);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  ssize_t bytes = (argc > 1 ? atol(argv[1]) : 1024) << 20;
  int rounds = argc > 2 ? atoi(argv[2]) : 100;
  char *data = calloc(bytes, 1);
  loop("data", data, bytes, rounds);
  loop("/local/data", data, bytes, rounds);
  return MPI_Finalize();
}
