/* A program that opens a library with OpenMP as an interpreter does, so that libgomp is not in the loader's search order. */
#ifdef _OPENMP
int sum(void) {
  int total = 0;
#pragma omp parallel for schedule(dynamic) num_threads(3)
  for (int i = 0; i < 10; i++) {
#pragma omp critical
    total += i;
  }
  return total;
}
#else
#include <dlfcn.h>
#include <stdio.h>

int main(void) {
  int (*sum)(void) = dlsym(dlopen("./module.so", RTLD_NOW | RTLD_LOCAL), "sum");
  printf("module %d\n", sum());
}
#endif
