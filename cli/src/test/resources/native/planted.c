/* A small solver with one planted cause of slowness, which its argument chooses. A comment marks each cause's line. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CELLS = 200000, LONG_MESSAGE = 1000000, STEPS = 5 };

static double *cells, *sent, *received;
static int rank, size;

static __attribute__((noinline)) void relax(int sweeps) {
  for (int sweep = 0; sweep < sweeps; sweep++)
    for (int i = 1; i < CELLS; i++) cells[i] = 0.5 * cells[i - 1] + 0.25; /* imbalance, computation */
}

static __attribute__((noinline)) void refine_mesh(void) {
  for (int i = 1; i < 4 * CELLS; i++) cells[0] = cells[0] * 0.999 + cells[i % CELLS]; /* serial */
}

static __attribute__((noinline)) void smooth(void) {
#pragma omp parallel for
  for (int i = 0; i < LONG_MESSAGE; i++) sent[i] = 0.5 * received[i] + 1;
}

/* The neighbours in this ring lie all over the torus. */
static void exchange_far(void) {
  int next = (rank + 37) % size, last = (rank + size - 37 % size) % size;
  MPI_Sendrecv(sent, LONG_MESSAGE, MPI_DOUBLE, next, 0, received, LONG_MESSAGE, MPI_DOUBLE, last, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* map */
}

static void overlap(void) {
  MPI_Request requests[2];
  MPI_Irecv(received, LONG_MESSAGE, MPI_DOUBLE, rank ^ 1, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(sent, LONG_MESSAGE, MPI_DOUBLE, rank ^ 1, 0, MPI_COMM_WORLD, &requests[1]);
  relax(2);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); /* stall */
}

static void log_cells(void) {
  char name[32];
  snprintf(name, sizeof name, "cells.%d.log", rank);
  FILE *file = fopen(name, "a");
  for (int i = 0; i < 100; i++) {
    fprintf(file, "%d %g\n", i, cells[i]);
    fflush(file); /* writes */
  }
  fclose(file);
}

int main(int count, char **arguments) {
  const char *cause = arguments[1];
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  cells = calloc(CELLS, sizeof *cells);
  sent = calloc(LONG_MESSAGE, sizeof *sent);
  received = calloc(LONG_MESSAGE, sizeof *received);
  for (int step = 0; step < STEPS; step++) {
    relax(!strcmp(cause, "imbalance") && rank == 5 ? 4 : 1);
    if (!strcmp(cause, "serial") && rank == 0) refine_mesh();
    if (!strcmp(cause, "threads")) smooth();
    if (!strcmp(cause, "sleep") && rank == 1) sleep(25);
    if (!strcmp(cause, "map")) exchange_far();
    if (!strcmp(cause, "stall")) overlap();
    if (!strcmp(cause, "writes")) log_cells();
    MPI_Allreduce(MPI_IN_PLACE, cells, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  }
  MPI_Finalize();
}
