// Functions of a program that have the names of the C library's, and work that starts before main.
#include <dlfcn.h>
#include <time.h>

#include <cstdio>

struct View {
  double *data;
  long length;
};

struct Timer {
  void log(double weight);
  void memset(int, double);
  void free(View);
  void memcpy(View, View, int);
};

inline __attribute__((noinline)) double halve(int times) {
  double value = 1;
  for (int i = 0; i < times; i++) value = value * 0.5 + 1;
  return value;
}

#if defined(LIBRARY)
static volatile double early = halve(1);
extern "C" __attribute__((noinline)) double in_library(int times) { return halve(times) * early; }

void Timer::log(double) {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
}
void Timer::memset(int, double) {}
void Timer::free(View) {}
void Timer::memcpy(View, View, int) {}
#elif defined(MODULE)
extern "C" double in_module(double value, int times) {
  for (int i = 0; i < times; i++) value = value * 0.25 + 1;
  return value;
}
#else
static __attribute__((noinline)) double logged(int steps) {
  Timer timer;
  double value = 1;
  for (int step = 0; step < steps; step++) {
    for (int i = 0; i < 100 * steps; i++) value = value * 0.5 + 1;
    timer.log(value), timer.memset(step, value), timer.free({}), timer.memcpy({}, {}, step);
  }
  return value;
}

int main(int count, char **words) {
  void *module = dlopen(words[1], RTLD_NOW);
  double value = ((double (*)(double, int))dlsym(module, "in_module"))(1, 1000);
  dlclose(module);
  printf("%g\n", value + halve(500 * count) + logged(5 * count));
}
#endif
