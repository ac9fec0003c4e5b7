/* Joins two new TUN devices, and holds every packet back for a time. The kernel's netem does the
   same, but not every kernel has it.
     delay-line DEVICE DEVICE MICROSECONDS */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

enum { SLOTS = 1024, MOST_BYTES = 65536 };

static struct packet {
  long due_ns;
  int to;
  ssize_t bytes;
  char data[MOST_BYTES];
} line[SLOTS];

static long now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

static int open_device(const char *name) {
  struct ifreq request = {.ifr_flags = IFF_TUN | IFF_NO_PI};
  snprintf(request.ifr_name, sizeof request.ifr_name, "%s", name);
  int device = open("/dev/net/tun", O_RDWR);
  if (device < 0 || ioctl(device, TUNSETIFF, &request) < 0) err(1, "%s", name);
  return device;
}

int main(int count, char **arguments) {
  if (count != 4) errx(2, "usage: delay-line DEVICE DEVICE MICROSECONDS");
  struct pollfd ends[2] = {{.fd = open_device(arguments[1])}, {.fd = open_device(arguments[2])}};
  long delay_ns = 1000 * atol(arguments[3]);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  /* By default a sleep may last 50 us too long. */
  prctl(PR_SET_TIMERSLACK, 1L);
  for (unsigned long taken = 0, passed = 0;;) {
    struct packet *first = &line[passed % SLOTS];
    long wait_ns = passed == taken ? 1000000000 : first->due_ns - now_ns();
    if (wait_ns <= 0) {
      /* A device that is still down refuses the packet, as a cable would lose it. */
      if (write(first->to, first->data, first->bytes) < 0 && errno != EIO) err(1, "write");
      passed++;
      continue;
    }
    ends[0].events = ends[1].events = taken - passed + 2 <= SLOTS ? POLLIN : 0;
    ppoll(ends, 2, &(struct timespec){wait_ns / 1000000000, wait_ns % 1000000000}, NULL);
    for (int end = 0; end < 2; end++) {
      if (ends[end].revents == 0) continue;
      struct packet *next = &line[taken++ % SLOTS];
      next->bytes = read(ends[end].fd, next->data, MOST_BYTES);
      if (next->bytes < 0) err(1, "%s", arguments[1 + end]);
      next->due_ns = now_ns() + delay_ns;
      next->to = ends[1 - end].fd;
    }
  }
}
