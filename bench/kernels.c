/* kernels NAME: runs one compute-bound kernel, and prints the host's processor seconds. With no name, it lists them. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL __attribute__((noinline))

enum { CELLS = 4096, ORDER = 256, BODIES = 512, SIDE = 256, ROWS = 8192, PER_ROW = 12, KEYS = 1 << 16 };

static double x[ROWS], y[ROWS], z[ROWS], values[ROWS * PER_ROW];
static int columns[ROWS * PER_ROW];

static unsigned next_random(unsigned *state) { return (*state = *state * 1664525 + 1013904223) >> 8; }

/* One long loop that is vectorised. */
KERNEL double polynomial(int round) {
  for (int i = 0; i < CELLS; i++) z[i] = ((x[i] * 0.1 + 0.2) * x[i] + 0.3) * x[i] + y[i] * round;
  return z[round % CELLS];
}

KERNEL double matrix(int round) {
  static double c[ORDER][ORDER];
  for (int i = 0; i < ORDER; i++)
    for (int k = 0; k < ORDER; k++)
      for (int j = 0; j < ORDER; j++) c[i][j] += values[i * ORDER + k] * values[k * ORDER + j];
  return c[round % ORDER][0];
}

/* Inner loops of a few trips, whose number the compiler does not know. */
static volatile int block_order = 5;
KERNEL double blocks(int round) {
  int n = block_order;
  for (int block = 0; block < CELLS / n; block++)
    for (int i = 0; i < n; i++) {
      double sum = 0;
      for (int j = 0; j < n; j++) sum += values[(block * n + i) * n + j] * x[block * n + j];
      z[block * n + i] = sum;
    }
  return z[round % CELLS];
}

KERNEL double gather(int round) {
  for (int i = 0; i < ROWS; i++) {
    double sum = 0;
    for (int k = i * PER_ROW; k < (i + 1) * PER_ROW - i % 4; k++) sum += values[k] * x[columns[k]];
    z[i] = sum;
  }
  return z[round % ROWS];
}

/* A branch and the mathematical library in the inner loop. */
KERNEL double pairs(int round) {
  double energy = round;
  for (int i = 0; i < BODIES; i++)
    for (int j = 0; j < i; j++) {
      double dx = x[i] - x[j], dy = y[i] - y[j], squared = dx * dx + dy * dy + 1e-3;
      if (squared < 0.2) energy += exp(-squared) / sqrt(squared);
    }
  return energy;
}

KERNEL double limited(double slope, double other) { return slope * other <= 0 ? 0 : 2 * slope * other / (slope + other); }

/* A small function that is not inlined. */
KERNEL double calls(int round) {
  for (int i = 1; i < CELLS - 1; i++) z[i] = limited(x[i] - x[i - 1], x[i + 1] - x[i]);
  return z[round % CELLS];
}

KERNEL long queens(int all, int files, int left, int right) {
  if (files == all) return 1;
  long ways = 0;
  for (int open = all & ~(files | left | right); open; open &= open - 1) {
    int square = open & -open;
    ways += queens(all, files | square, (left | square) << 1, (right | square) >> 1);
  }
  return ways;
}

KERNEL double recursion(int round) { return queens((1 << (10 + round % 2)) - 1, 0, 0, 0); }

KERNEL void sift(int *heap, int at, int size) {
  int key = heap[at];
  for (int child; (child = 2 * at + 1) < size; at = child) {
    if (child + 1 < size && heap[child + 1] > heap[child]) child++;
    if (heap[child] <= key) break;
    heap[at] = heap[child];
  }
  heap[at] = key;
}

/* Integers, and branches that follow the data. */
KERNEL double sorting(int round) {
  static int heap[KEYS];
  unsigned state = round;
  for (int i = 0; i < KEYS; i++) heap[i] = next_random(&state);
  for (int i = KEYS / 2; i-- > 0;) sift(heap, i, KEYS);
  for (int size = KEYS; size-- > 1;) {
    int top = heap[0];
    heap[0] = heap[size];
    heap[size] = top;
    sift(heap, 0, size);
  }
  return heap[KEYS / 2];
}

/* A stencil on 12 threads, with a parallel region for every sweep. */
KERNEL double threads(int round) {
  static double grids[2][4 * SIDE][4 * SIDE];
  double(*restrict from)[4 * SIDE] = grids[round % 2], (*restrict to)[4 * SIDE] = grids[1 - round % 2];
#pragma omp parallel for num_threads(12)
  for (int i = 1; i < 4 * SIDE - 1; i++)
    for (int j = 1; j < 4 * SIDE - 1; j++) to[i][j] = 1 + (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 4;
  return to[1][1];
}

static const struct {
  const char *name;
  double (*run)(int);
  int rounds;
} kernels[] = {{"polynomial", polynomial, 300000}, {"matrix", matrix, 150},      {"blocks", blocks, 25000},
               {"gather", gather, 5000},           {"pairs", pairs, 500},        {"calls", calls, 30000},
               {"recursion", recursion, 500},      {"sorting", sorting, 60},     {"threads", threads, 800}};

/* In a job every clock shows virtual time, so this asks the kernel's own accounts, which count hundredths. */
static double host_seconds(void) {
  long user = 0, system = 0;
  FILE *file = fopen("/proc/self/stat", "r");
  if (!file || fscanf(file, "%*d %*s %*c %*d %*d %*d %*d %*d %*u %*u %*u %*u %*u %ld %ld", &user, &system) != 2) exit(1);
  fclose(file);
  return (user + system) / 100.0;
}

int main(int count, char **words) {
  unsigned state = 1;
  for (int i = 0; i < ROWS; i++) {
    x[i] = next_random(&state) % 1000 / 1e3;
    y[i] = next_random(&state) % 1000 / 1e3;
  }
  for (int k = 0; k < ROWS * PER_ROW; k++) {
    values[k] = next_random(&state) % 1000 / 1e3;
    columns[k] = next_random(&state) % ROWS;
  }
  for (size_t k = 0; k < sizeof kernels / sizeof *kernels; k++) {
    if (count < 2) {
      puts(kernels[k].name);
    } else if (strcmp(kernels[k].name, words[1]) == 0) {
      volatile double result = 0;
      for (int round = 0; round < kernels[k].rounds; round++) result += kernels[k].run(round);
      printf("%.2f\n", host_seconds());
    }
  }
  return 0;
}
