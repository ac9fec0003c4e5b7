/* With ANSWER this is a BLAS, with MODULE a module that calls one, and otherwise a program that loads modules as Python does. */
#include <dlfcn.h>

#include "timed.h"

void dgemm_(char *, char *, int *, int *, int *, double *, double *, int *, double *, int *, double *, double *, int *);

#if defined ANSWER
void dgemm_(char *ta, char *tb, int *m, int *n, int *k, double *alpha, double *a, int *lda, double *b, int *ldb, double *beta, double *c,
            int *ldc) {
  *c = ANSWER;
}
#elif defined MODULE
double multiply(void) {
  int n = 2000;
  double *a = large_array(n * n), one = 1;
  dgemm_("N", "N", &n, &n, &n, &one, a, &n, a, &n, &one, a, &n);
  return *a;
}
#else
int main(int count, char **arguments) {
  CHECK(!dlsym(RTLD_DEFAULT, "dgemm_"));
  for (int i = 1; i < count; i++) {
    double (*multiply)(void) = dlsym(dlopen(arguments[i], RTLD_NOW | RTLD_LOCAL), "multiply");
    TIMED(i == 1 ? "prebuilt" : "counted", CHECK(multiply() == i));
  }
}
#endif
