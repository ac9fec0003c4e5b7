/* Each of 12 threads makes 1,000 atomic updates. */
#include <omp.h>

long totals[12 * 32];

void one_variable(void) {
#pragma omp parallel for num_threads(12)
  for (int i = 0; i < 12000; i++) {
#pragma omp atomic
    totals[0] += i;
  }
}

void own_variables(void) {
#pragma omp parallel for num_threads(12)
  for (int i = 0; i < 12000; i++) {
#pragma omp atomic
    totals[32 * omp_get_thread_num()] += i;
  }
}

int main(void) { one_variable(), own_variables(); }
