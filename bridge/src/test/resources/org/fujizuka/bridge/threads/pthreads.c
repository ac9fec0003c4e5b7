/* The waits of POSIX threads, each with work whose schedule can be worked out by hand. */
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "cases.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
static pthread_barrier_t barrier;
static sem_t items;
static long result, queued;
static int ends[2];

static void *start(void *given) {
  long *call = given;
  ((void (*)(long))call[0])(call[1]);
  return NULL;
}

static long in_threads(int count, void (*body)(long number)) {
  pthread_t threads[count];
  long calls[count][2];
  result = 0;
  for (int i = 0; i < count; i++) {
    calls[i][0] = (long)body;
    calls[i][1] = i;
    pthread_create(&threads[i], NULL, start, calls[i]);
  }
  for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
  return result;
}

#define CASE(name, count)                                              \
  static void name##_body(long number);                                \
  static long name(void) { return in_threads(count, name##_body); }    \
  static void name##_body(long number)

CASE(joined, 4) { work(number == 1 ? 100 : 50); }

CASE(crowded, 8) { work(50); }

CASE(locked, 4) {
  work(40 - 10 * number);
  pthread_mutex_lock(&mutex);
  result = 10 * result + number;
  work(30);
  pthread_mutex_unlock(&mutex);
}

CASE(readers, 4) {
  if (number) work(10);
  number ? pthread_rwlock_rdlock(&table) : pthread_rwlock_wrlock(&table);
  work(50);
  pthread_rwlock_unlock(&table);
}

/* Thread 0 makes an item every 10 units, and each of two others needs 30 for one. */
CASE(queue, 3) {
  for (int i = 0; i < (number ? 3 : 6); i++) {
    if (!number) work(10);
    pthread_mutex_lock(&mutex);
    while (number && !queued) pthread_cond_wait(&changed, &mutex);
    queued += number ? -1 : 1;
    result = 10 * result + number;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&mutex);
    if (number) work(30);
  }
}

CASE(semaphore, 2) {
  if (number) sem_wait(&items);
  work(50);
  if (!number) sem_post(&items);
}

CASE(rounds, 4) {
  for (int round = 1; round <= 3; round++) {
    work(number == round ? 40 : 10);
    if (pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD) result = 10 * result + number;
  }
}

/* The model does not see this wait. The writer needs a turn while the reader, which is earlier, sleeps on the host. */
CASE(piped, 2) {
  char byte = 9;
  if (!number && read(ends[0], &byte, 1) == 1) result = byte;
  work(100);
  pthread_mutex_lock(&mutex);
  pthread_mutex_unlock(&mutex);
  if (number && write(ends[1], &byte, 1) != 1) result = -1;
}

static void unlock(void *unused) { pthread_mutex_unlock(&mutex); }

static void *wait_for_ever(void *unused) {
  pthread_mutex_lock(&mutex);
  pthread_cleanup_push(unlock, NULL);
  for (;;) pthread_cond_wait(&changed, &mutex);
  pthread_cleanup_pop(0);
}

static long cancelled(void) {
  pthread_t thread;
  void *status;
  pthread_create(&thread, NULL, wait_for_ever, NULL);
  work(100);
  pthread_cancel(thread);
  pthread_join(thread, &status);
  return status == PTHREAD_CANCELED && !pthread_mutex_trylock(&mutex) && !pthread_mutex_unlock(&mutex);
}

static void *outlive_main(void *unused) {
  work(10);
  puts("last 0 0 1");
  return NULL;
}

int main(int count, char **arguments) {
  pthread_t last;
  pthread_barrier_init(&barrier, NULL, 4);
  sem_init(&items, 0, 0);
  if (pipe(ends)) return 1;
  RUN(unit), RUN(joined), RUN(crowded), RUN(locked), RUN(readers), RUN(queue), RUN(semaphore), RUN(rounds), RUN(cancelled);
  /* Its time need not repeat. */
  if (count > 1) RUN(piped);
  pthread_create(&last, NULL, outlive_main, NULL);
  pthread_exit(NULL);
}
