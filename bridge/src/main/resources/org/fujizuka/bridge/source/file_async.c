/* POSIX's asynchronous calls on a rank's file. Each is carried out at once, so it has ended when the program asks. */
#include <aio.h>
#include <pthread.h>
#include <signal.h>

#include "descriptors.h"

static void *run_notice(void *given) {
  struct sigevent notice = *(struct sigevent *)given;
  free(given);
  notice.sigev_notify_function(notice.sigev_value);
  return NULL;
}

static void notify(const struct sigevent *notice) {
  struct sigevent *copy = notice->sigev_notify == SIGEV_THREAD ? malloc(sizeof *copy) : NULL;
  pthread_t thread;
  if (copy && pthread_create(&thread, NULL, run_notice, memcpy(copy, notice, sizeof *copy)) == 0) pthread_detach(thread);
  if (notice->sigev_notify == SIGEV_SIGNAL && notice->sigev_signo) sigqueue(getpid(), notice->sigev_signo, notice->sigev_value);
}

/* The C library's aio_error, aio_return and aio_suspend read these two fields. */
static int finish(struct aiocb *request, ssize_t result) {
  request->__return_value = result;
  request->__error_code = result < 0 ? errno : 0;
  notify(&request->aio_sigevent);
  return 0;
}

static int carry_out(struct aiocb *request, bool writes) {
  void *buffer = (void *)request->aio_buf;
  return finish(request, writes ? pwrite(request->aio_fildes, buffer, request->aio_nbytes, request->aio_offset)
                                : pread(request->aio_fildes, buffer, request->aio_nbytes, request->aio_offset));
}

PUBLIC int aio_read(struct aiocb *request) { return file_of(request->aio_fildes) ? carry_out(request, false) : REAL(aio_read)(request); }

PUBLIC int aio_write(struct aiocb *request) { return file_of(request->aio_fildes) ? carry_out(request, true) : REAL(aio_write)(request); }

PUBLIC int aio_fsync(int how, struct aiocb *request) {
  return file_of(request->aio_fildes) ? finish(request, fsync(request->aio_fildes)) : REAL(aio_fsync)(how, request);
}

PUBLIC int lio_listio(int mode, struct aiocb *const requests[], int count, struct sigevent *notice) {
  bool has_jobs_file = false, has_failed = false;
  for (int i = 0; i < count; i++) has_jobs_file |= requests[i] && file_of(requests[i]->aio_fildes);
  if (!has_jobs_file) return REAL(lio_listio)(mode, requests, count, notice);
  for (int i = 0; i < count; i++) {
    if (!requests[i] || requests[i]->aio_lio_opcode == LIO_NOP) continue;
    carry_out(requests[i], requests[i]->aio_lio_opcode == LIO_WRITE);
    has_failed |= requests[i]->__error_code != 0;
  }
  if (mode == LIO_NOWAIT && notice) notify(notice);
  return mode == LIO_WAIT && has_failed ? checked(-EIO) : 0;
}

ALIAS(aio_read64, aio_read);
ALIAS(aio_write64, aio_write);
ALIAS(aio_fsync64, aio_fsync);
ALIAS(lio_listio64, lio_listio);
