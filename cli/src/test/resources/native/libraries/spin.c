/* Keeps the host's processor busy for 0.4 s of its own time. Short waits in between must not be interrupted. */
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t is_over;

static void end(int signal) { is_over = 1; }

void spin(void) {
  signal(SIGVTALRM, end);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {0, 400000}}, NULL);
  while (!is_over) {
    for (volatile int i = 0; i < 500000; i++) continue;
    if (syscall(SYS_nanosleep, &(struct timespec){0, 1000}, NULL) && !is_over) abort();
  }
}
