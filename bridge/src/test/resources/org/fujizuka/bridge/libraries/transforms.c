/* Prints the seconds that FFTW's calls and the C library's take, and fails if one gives a wrong result. */
#include <fftw3.h>

#include "timed.h"

enum { N = 4096 };

static void run(const char *name, fftw_plan plan) {
  TIMED(name, fftw_execute(plan));
  fftw_destroy_plan(plan);
}

static int compare(const void *one, const void *other) { return *(int *)one - *(int *)other; }

static void c_library(int *numbers) {
  char text[32];
  TIMED("rand", for (int i = 0; i < N; i++) numbers[i] = rand() % N);
  TIMED("qsort", qsort(numbers, N, sizeof *numbers, compare));
  CHECK(numbers[0] < numbers[N / 2] && numbers[N / 2] < numbers[N - 1]);
  TIMED("snprintf", for (int i = 0; i < N; i++) CHECK(snprintf(text, sizeof text, "%g", numbers[i] / 3.0) < 16));
}

int main(void) {
  fftw_complex *in = (void *)large_array(1 << 20), *out = (void *)large_array(1 << 20);
  fftw_plan plan;
  CHECK(fftw_init_threads());
  CHECK(!fftw_plan_dft_1d(N, in, out, FFTW_FORWARD, FFTW_WISDOM_ONLY));
  TIMED("plan-measured", plan = fftw_plan_dft_1d(N, in, out, FFTW_FORWARD, FFTW_MEASURE));
  TIMED("plan-again", fftw_destroy_plan(fftw_plan_dft_1d(N, in, out, FFTW_FORWARD, FFTW_MEASURE)));
  in[1][0] = 1;
  fftw_execute(plan);
  CHECK(out[0][0] == 1 && out[N / 2][0] == -1);
  TIMED("other-arrays", fftw_execute_dft(plan, out, in));
  CHECK(in[N - 1][0] > N - 0.001);
  run("complex", plan);
  run("square", fftw_plan_dft_2d(64, 64, in, in, FFTW_BACKWARD, FFTW_ESTIMATE));
  run("real", fftw_plan_dft_r2c_3d(16, 16, 16, (double *)in, out, FFTW_PATIENT));
  run("cosine", fftw_plan_r2r_2d(64, 64, (double *)in, (double *)out, FFTW_REDFT10, FFTW_REDFT10, FFTW_MEASURE));
  run("prime", fftw_plan_dft_1d(4099, in, out, FFTW_FORWARD, FFTW_ESTIMATE));
  run("many", fftw_plan_many_dft(1, (int[]){N}, 3, in, NULL, 1, N, out, NULL, 1, N, FFTW_FORWARD, FFTW_ESTIMATE));
  run("guru", fftw_plan_guru64_dft(2, (fftw_iodim64[]){{32, 128, 128}, {128, 1, 1}}, 1, &(fftw_iodim64){3, N, N}, in, out, 1, FFTW_MEASURE));
  fftwf_plan single = fftwf_plan_dft_1d(N, (void *)in, (void *)out, FFTW_FORWARD, FFTW_MEASURE);
  TIMED("single", fftwf_execute(single));
  run("large", fftw_plan_dft_3d(64, 64, 64, in, out, FFTW_FORWARD, FFTW_ESTIMATE));
  fftw_plan_with_nthreads(4);
  CHECK(fftw_planner_nthreads() == 4);
  run("four-threads", fftw_plan_dft_3d(64, 64, 64, in, out, FFTW_FORWARD, FFTW_ESTIMATE));
  c_library((int *)in);
}
