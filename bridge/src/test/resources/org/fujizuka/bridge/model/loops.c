/* One function for each thing that the model of a core knows. Those for the caches run only if there is an argument. */
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL __attribute__((noipa)) static void

enum { SMALL = 1024, REPEATS = 100, MEDIUM = 1 << 16, LARGE = 1 << 22, SIDE = 512, ORDER = 128 };

static double x[SMALL], y[SMALL], sum, *big[3], square[SIDE][SIDE], left[ORDER][ORDER], right[ORDER][ORDER], product[ORDER][ORDER];
static float singles[SMALL];
static int map[SMALL], *far_map;
static struct node {
  struct node *next;
  char rest[248];
} *nodes;

KERNEL scale(int n) { for (int i = 0; i < n; i++) y[i] = 3 * x[i]; }
KERNEL scale_singles(int n) { for (int i = 0; i < n; i++) singles[i] *= 0.5f; }
KERNEL total(int n) { double s = 0; for (int i = 0; i < n; i++) s += x[i]; sum = s; }
KERNEL recurrence(int n) { for (int i = 1; i < n; i++) y[i] = y[i - 1] * 0.5 + x[i]; }
KERNEL divide(int n) { for (int i = 0; i < n; i++) y[i] = 1 / x[i]; }
KERNEL exponential(int n) { for (int i = 0; i < n; i++) y[i] = exp(x[i]); }
KERNEL switched(int n, int divides) { for (int i = 0; i < n; i++) if (divides) y[i] = 1 / x[i]; else y[i] = 3 * x[i]; }
KERNEL cube(int n) { for (int i = 0; i < n; i++) y[i] = pow(x[i], 3); }
KERNEL gather(int n) { for (int i = 0; i < n; i++) y[i] = x[map[i]]; }
KERNEL histogram(int n) { for (int i = 0; i < n; i++) y[map[i]] += 1; }
KERNEL pointers(int n, double *to, const double *from) { for (int i = 0; i < n; i++) to[i] = 2 * from[i]; }

KERNEL promised(int n, double *to, const double *from) {
#pragma loop norecurrence
  for (int i = 0; i < n; i++) to[i] = 2 * from[i];
}

/* A comment must neither restrict pointers nor promise anything. */
KERNEL commented(int n, double *to, const double *from) {
  /*
#pragma loop norecurrence
  */
  for (int i = 0; i < n; i++) to[i] = 2 * from[i];
}

KERNEL promised_throughout(int n, double *to, const double *from) {
#pragma procedure norecurrence
  to[0] = 0;
  for (int i = 0; i < n; i++) to[i] = 2 * from[i];
}

KERNEL promised_by_operator(int n, double *to, const double *from) {
  _Pragma("loop norecurrence")
  for (int i = 0; i < n; i++) to[i] = 2 * from[i];
}

struct table {
  int row, columns;
  double *cells;
};

/* Fujitsu's mode lets a store change any field, so GCC loads them all again in each iteration. */
KERNEL fields(const struct table *table) {
#pragma loop norecurrence
  for (int i = 0; i < table->columns; i++) table->cells[table->row * table->columns + i] = 3 * x[i];
}

KERNEL squares(int n, double _Complex *values) { for (int i = 0; i < n; i++) values[i] *= values[i]; }

KERNEL powers(int n) {
  for (int i = 0; i < n; i++) {
    double a = x[i], b = a * a + 1, c = a * a + 2, d = a * b + 3, e = a * c + 4;
    y[i] = (b * c + d * e) * (b * d + c * e) + (b * e + c * d) * (d * d + e * e);
  }
}

#define TRIAD(name)                                            \
  KERNEL name(int n) {                                         \
    double *a = big[0], *b = big[1], *c = big[2];              \
    _Pragma("omp simd") for (int i = 0; i < n; i++) a[i] = b[i] + 3 * c[i]; \
  }
TRIAD(triad_in_l2)
TRIAD(triad_in_memory)

KERNEL by_rows(void) { for (int j = 0; j < SIDE; j++) for (int i = 0; i < SIDE; i++) square[j][i] += 1; }
KERNEL by_columns(int n) { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) square[j][i] += 1; }
KERNEL short_rows(int n, int length) { for (int j = 0; j < n; j += length) for (int i = 0; i < length; i++) big[0][j + i] += 1; }
KERNEL scattered(int n) { double s = 0; for (int i = 0; i < n; i++) s += big[1][far_map[i]]; sum = s; }
KERNEL walk(int n) { struct node *at = nodes; while (n--) at = at->next; nodes = at; }
KERNEL copy(long bytes) { memcpy(big[0], big[1], bytes); }

KERNEL matrices(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) product[i][j] += left[i][k] * right[k][j];
}

/* A large variable of a thread must go together with the plugin's small ones. */
__thread double own[1 << 14];

KERNEL skinny(int n, int rows) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) product[i][j] += left[i][k] * right[k][j];
}

static jmp_buf back;
KERNEL jump(int n) { if (n % 7 == 0) longjmp(back, 1); }
KERNEL jumps(void) {
  static volatile int n;
  setjmp(back);
  while (n < 1000) jump(++n), sum += n;
}

static void use_memory(void) {
  enum { NODES = 1 << 18 };
  for (int i = 0; i < 3; i++) big[i] = calloc(LARGE, sizeof(double));
  far_map = malloc(MEDIUM * sizeof *far_map);
  nodes = malloc(NODES * sizeof *nodes);
  for (int i = 0; i < MEDIUM; i++) far_map[i] = i * 2654435761u % LARGE;
  for (long i = 0; i < NODES; i++) nodes[i].next = &nodes[(i * 1664525 + 1013904223) % NODES];
  for (int i = 0; i < REPEATS; i++) triad_in_l2(MEDIUM);
  triad_in_memory(LARGE), short_rows(LARGE, 16), copy(LARGE * sizeof(double)), scattered(MEDIUM), walk(NODES);
  by_rows(), by_columns(SIDE);
}

int main(int count, char **words) {
  for (int i = 0; i < SMALL; i++) x[i] = 1 + i % 3, map[i] = i * 7 % SMALL;
  for (int i = 0; i < REPEATS; i++) {
    scale(SMALL), scale_singles(SMALL), total(SMALL), recurrence(SMALL), divide(SMALL), exponential(SMALL);
    gather(SMALL), histogram(SMALL), pointers(SMALL, y, x), promised(SMALL, y, x), powers(SMALL), cube(SMALL), switched(SMALL, 0);
  }
  commented(SMALL, y, x), promised_throughout(SMALL, y, x), promised_by_operator(SMALL, y, x);
  for (int i = 0; i < REPEATS; i++) fields(&(struct table){0, SMALL, y});
  squares(SMALL / 2, (double _Complex *)y);
  if (count > 1) use_memory();
  left[count][1] = right[1][count] = 3;
  matrices(ORDER), skinny(ORDER, 2), jumps();
  printf("%.9g %.9g %.9g\n", y[5], sum, product[count][count] + square[count][count]);
}
