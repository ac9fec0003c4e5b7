/* What the programs that time library calls share. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

static inline double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

/* The host gives it memory only where it is used. */
static inline double *large_array(size_t elements) {
  return mmap(NULL, elements * sizeof(double), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

#define CHECK(truth) ((truth) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #truth), exit(1)))

#define TIMED(name, statement)                 \
  do {                                         \
    double start = now();                      \
    statement;                                 \
    printf("%s %.9f\n", name, now() - start); \
  } while (0)
