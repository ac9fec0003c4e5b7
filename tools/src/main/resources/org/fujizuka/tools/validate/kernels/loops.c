/* loops NAME: prints the nanoseconds that an element takes in a short loop over doubles in L1. */
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ELEMENTS = 1344, CALLS = 500 };

#define LOOP(name) __attribute__((noinline)) void name(long n, const long *restrict at, const double *restrict in, double *restrict out)
#define EACH(i) for (long i = 0; i < n; i++)

LOOP(quadratic) { EACH(i) out[i] = in[i] * (2 + 3 * in[i]); }
LOOP(positive) { EACH(i) if (in[i] > 0) out[i] = in[i]; }
LOOP(divide) { EACH(i) out[i] = 1 / in[i]; }
LOOP(root) { EACH(i) out[i] = sqrt(in[i]); }
LOOP(exponential) { EACH(i) out[i] = exp(in[i]); }
LOOP(sine) { EACH(i) out[i] = sin(in[i]); }
LOOP(power) { EACH(i) out[i] = pow(in[i], 0.55); }

LOOP(gather) {
#pragma omp simd
  EACH(i) out[i] = in[at[i]];
}

LOOP(scatter) {
#pragma omp simd
  EACH(i) out[at[i]] = in[i];
}

static const struct {
  const char *name;
  void (*run)(long, const long *, const double *, double *);
} loops[] = {{"fma", quadratic}, {"if", positive},     {"gather", gather}, {"scatter", scatter}, {"divide", divide},
             {"sqrt", root},     {"exp", exponential}, {"sin", sine},      {"pow", power}};

int main(int count, char **words) {
  static _Alignas(256) double in[ELEMENTS], out[ELEMENTS];
  static _Alignas(256) long at[ELEMENTS];
  /* The indices are a random permutation. */
  for (long i = 0; i < ELEMENTS; i++) {
    in[i] = 1;
    long other = rand() % (i + 1);
    at[i] = at[other];
    at[other] = i;
  }
  for (size_t k = 0; count == 2 && k < sizeof loops / sizeof *loops; k++) {
    if (strcmp(loops[k].name, words[1]) != 0) continue;
    double start = omp_get_wtime();
    for (int call = 0; call < CALLS; call++) loops[k].run(ELEMENTS, at, in, out);
    printf("%g\n", 1e9 * (omp_get_wtime() - start) / CALLS / ELEMENTS);
    return out[0] <= 0;
  }
  return 2;
}
