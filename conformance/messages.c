/* Sends, receives, probes and requests, around a ring. */
#include "check.h"

enum { LARGE = 100000 };

typedef int Send(const void *, int, MPI_Datatype, int, int, MPI_Comm);
typedef int Start(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

static int out[LARGE], in[LARGE];

static void fill(int round) {
  for (int i = 0; i < LARGE; i++) out[i] = rank * 1000 + round + i, in[i] = -1;
}

static void check_arrival(const MPI_Status *status, int round, int count) {
  int got;
  MPI_Get_count(status, MPI_INT, &got);
  CHECK(got == count && status->MPI_SOURCE == left && status->MPI_TAG == round);
  CHECK(in[0] == left * 1000 + round && in[count - 1] == in[0] + count - 1 && (count == LARGE || in[count] == -1));
}

static void modes(void) {
  Send *sends[] = {MPI_Send, MPI_Ssend, MPI_Bsend, MPI_Rsend};
  Start *starts[] = {MPI_Isend,     MPI_Issend,     MPI_Ibsend,     MPI_Irsend,
                     MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init, MPI_Rsend_init};
  int room = 2 * (sizeof out + MPI_BSEND_OVERHEAD);
  void *attached = malloc(room), *detached;
  MPI_Buffer_attach(attached, room);
  for (int round = 0; round < 24; round++) {
    int mode = round / 2, count = round % 2 ? LARGE : 3;
    MPI_Request receive, send = MPI_REQUEST_NULL;
    MPI_Status status;
    fill(round);
    MPI_Irecv(in, LARGE, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &receive);
    MPI_Barrier(WORLD);
    if (mode < 4) sends[mode](out, count, MPI_INT, right, round, WORLD);
    if (mode >= 4) starts[mode - 4](out, count, MPI_INT, right, round, WORLD, &send);
    if (mode >= 8) MPI_Start(&send);
    MPI_Wait(&receive, &status);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    CHECK(receive == MPI_REQUEST_NULL && (send == MPI_REQUEST_NULL) == (mode < 8));
    if (mode >= 8) MPI_Request_free(&send);
    check_arrival(&status, round, count);
  }
  int bytes;
  MPI_Buffer_detach(&detached, &bytes);
  CHECK(detached == attached && bytes == room);
  free(attached);
}

static void probes(void) {
  for (int round = 0; round < 4; round++) {
    MPI_Request send, receive;
    MPI_Message message;
    MPI_Status status;
    int found = 0, count;
    fill(round);
    MPI_Isend(out, 7, MPI_INT, right, round, WORLD, &send);
    if (round == 0) MPI_Probe(left, round, WORLD, &status);
    while (round == 1 && !found) MPI_Iprobe(left, round, WORLD, &found, &status);
    if (round == 2) MPI_Mprobe(left, round, WORLD, &message, &status);
    while (round == 3 && !found) MPI_Improbe(left, round, WORLD, &found, &message, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    if (round < 2) MPI_Recv(in, count, MPI_INT, left, round, WORLD, &status);
    if (round == 2) MPI_Mrecv(in, count, MPI_INT, &message, &status);
    if (round == 3) MPI_Imrecv(in, count, MPI_INT, &message, &receive), MPI_Wait(&receive, &status);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    check_arrival(&status, round, 7);
  }
}

void messages(void) {
  MPI_Status status, copy;
  MPI_Message message;
  MPI_Fint fortran[sizeof status / sizeof(MPI_Fint)];
  int count;
  modes();
  MPI_Barrier(WORLD);
  probes();
  fill(5);
  MPI_Sendrecv(out, 9, MPI_INT, right, 5, in, 10, MPI_INT, left, 5, WORLD, &status);
  MPI_Status_c2f(&status, fortran);
  MPI_Status_f2c(fortran, &copy);
  check_arrival(&copy, 5, 9);
  MPI_Get_count(&status, MPI_DOUBLE, &count);
  CHECK(count == MPI_UNDEFINED);
  MPI_Sendrecv_replace(out, LARGE, MPI_INT, right, 6, left, 6, WORLD, MPI_STATUS_IGNORE);
  CHECK(out[LARGE - 1] == left * 1000 + 5 + LARGE - 1);
  MPI_Sendrecv(out, 1, MPI_INT, MPI_PROC_NULL, 0, in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &status);
  CHECK(status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG);
  MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &message, &status);
  CHECK(message == MPI_MESSAGE_NO_PROC);
  MPI_Mrecv(in, 1, MPI_INT, &message, &status);
  CHECK(message == MPI_MESSAGE_NULL);
  MPI_Sendrecv(NULL, 0, MPI_INT, 0, 1, NULL, 0, MPI_INT, 0, 1, MPI_COMM_SELF, &status);
  CHECK(status.MPI_TAG == 1);
}

/* Each way of completing must report each of four requests once, and pass over a null one. */
static void complete(int way) {
  MPI_Request all[5] = {MPI_REQUEST_NULL};
  MPI_Status statuses[5];
  int got[2] = {-1, -1}, seen = 0, flag = 0, count = 0, indexes[5];
  for (int i = 0; i < 2; i++) {
    MPI_Irecv(&got[i], 1, MPI_INT, left, i, WORLD, &all[1 + i]);
    MPI_Isend(&rank, 1, MPI_INT, right, i, WORLD, &all[3 + i]);
  }
  if (way == 0) MPI_Waitall(5, all, statuses), seen = 30;
  while (way == 1 && !flag) MPI_Testall(5, all, &flag, statuses), seen = 30;
  if (way < 2) CHECK(statuses[0].MPI_TAG == MPI_ANY_TAG && statuses[2].MPI_TAG == 1 && statuses[1].MPI_SOURCE == left);
  while (way >= 2 && count != MPI_UNDEFINED) {
    if (way == 2) MPI_Waitany(5, all, indexes, statuses), flag = 1;
    if (way == 3) MPI_Testany(5, all, indexes, &flag, statuses);
    if (way <= 3) count = !flag ? 0 : indexes[0] == MPI_UNDEFINED ? MPI_UNDEFINED : 1;
    if (way == 4) MPI_Waitsome(5, all, &count, indexes, statuses);
    if (way == 5) MPI_Testsome(5, all, &count, indexes, statuses);
    for (int i = 0; i < count; i++) {
      seen += 1 << indexes[i];
      CHECK(indexes[i] > 2 || statuses[i].MPI_TAG == indexes[i] - 1);
    }
  }
  CHECK(seen == 30 && got[0] == left && got[1] == left && all[4] == MPI_REQUEST_NULL);
}

void requests(void) {
  MPI_Request pair[2];
  MPI_Status status;
  int flag, sent, got;
  for (int way = 0; way < 6; way++) complete(way);
  MPI_Recv_init(&got, 1, MPI_INT, left, 8, WORLD, &pair[0]);
  MPI_Send_init(&sent, 1, MPI_INT, right, 8, WORLD, &pair[1]);
  MPI_Test(&pair[0], &flag, &status);
  CHECK(flag && status.MPI_SOURCE == MPI_ANY_SOURCE);
  for (sent = 0; sent < 3; sent++) {
    MPI_Startall(2, pair);
    for (flag = 0; !flag;) MPI_Request_get_status(pair[0], &flag, &status);
    CHECK(status.MPI_TAG == 8);
    MPI_Waitall(2, pair, MPI_STATUSES_IGNORE);
    CHECK(got == sent);
  }
  MPI_Request_free(&pair[0]);
  MPI_Request_free(&pair[1]);
  MPI_Irecv(&got, 1, MPI_INT, left, 99, WORLD, &pair[0]);
  MPI_Test(&pair[0], &flag, &status);
  CHECK(!flag);
  MPI_Cancel(&pair[0]);
  MPI_Wait(&pair[0], &status);
  MPI_Test_cancelled(&status, &flag);
  CHECK(flag);
  MPI_Status_set_cancelled(&status, 0);
  MPI_Test_cancelled(&status, &flag);
  CHECK(!flag);
  fill(9);
  MPI_Isend(out, LARGE, MPI_INT, right, 9, WORLD, &pair[0]);
  MPI_Request_free(&pair[0]);
  MPI_Recv(in, LARGE, MPI_INT, left, 9, WORLD, &status);
  check_arrival(&status, 9, LARGE);
}
