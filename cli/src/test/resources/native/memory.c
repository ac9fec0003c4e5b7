/* Takes memory in the way that its first argument names. The second is a size in MiB, and a third is declared too. */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define MIB (1L << 20)
#define GOES(name) (!strcmp(argv[1], name))

#ifndef BSS_MIB
#define BSS_MIB 256
#endif

char bss[BSS_MIB * MIB];
char *volatile kept;

/* One byte of every MiB: each large page, but only one normal page in 16. */
static void touch(volatile char *start, long bytes) {
  for (long at = 0; at < bytes; at += MIB) start[at] = 1;
}

static void use_stack(long bytes) {
  char array[bytes];
  touch(kept = array, bytes);
}

static void check(int holds) {
  if (!holds) MPI_Abort(MPI_COMM_WORLD, 9);
}

/* Blocks keep their contents and their alignment as they pass between the host's allocator and ours. */
static void resize(long bytes) {
  void *aligned = NULL;
  strcpy(kept = malloc(9), "contents");
  check(!strcmp(kept = realloc(kept, bytes / 2), "contents"));
  check(!strcmp(kept = realloc(kept, bytes), "contents"));
  check(!strcmp(kept = realloc(kept, 9), "contents"));
  check(!posix_memalign(&aligned, 16 * MIB, bytes) && (long)aligned % (16 * MIB) == 0);
  free(aligned);
  check(!(kept = calloc(bytes, 1))[bytes - 1]);
  check(!malloc(-bytes));
}

static void in_pieces(long bytes) {
  void **last = NULL, **next;
  for (long taken = 0; taken < bytes; taken += 64 << 10) *(next = malloc((64 << 10) - 8)) = last, last = next;
  for (; last; last = next) next = *last, free(last);
}

int main(int argc, char **argv) {
  int rank, ranks;
  long bytes = atol(argv[2]) * MIB;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (argc > 3) fujizuka_hold_memory(atol(argv[3]) * MIB);
  MPI_Barrier(MPI_COMM_WORLD);
  if (GOES("keeps")) kept = malloc(bytes);
  if (GOES("first") && rank == 0) kept = malloc(bytes);
  if (GOES("fills")) memset(kept = malloc(bytes), 1, bytes), puts("filled");
  if (GOES("frees")) free(kept = malloc(bytes));
  if (GOES("touches")) touch(kept = malloc(bytes), bytes / 2), free(kept);
  if (GOES("pieces")) in_pieces(bytes);
  if (GOES("resizes")) resize(bytes);
  if (GOES("bss")) touch(bss, bytes);
  if (GOES("stack")) use_stack(bytes);
  if (GOES("then-bss")) free(kept = malloc(bytes)), touch(bss, sizeof bss);
  if (GOES("maps")) {
    kept = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    munmap(kept, bytes / 2);
    kept = malloc(bytes);
  }
  if (GOES("reserves")) kept = mmap(NULL, 1000 * bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (GOES("team")) {
#pragma omp parallel num_threads(4)
    free(malloc(bytes));
  }
  if (GOES("single")) {
#pragma omp parallel num_threads(4)
    for (int turn = 0; turn < 4; turn++) {
      if (turn == omp_get_thread_num()) free(malloc(bytes));
#pragma omp barrier
    }
  }
  for (int turn = 0; GOES("turns") && turn < ranks; turn++) {
    if (turn == rank) free(kept = malloc(bytes));
    MPI_Barrier(MPI_COMM_WORLD);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
}
