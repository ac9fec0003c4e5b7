/* One-sided calls. */
#include "check.h"

enum { COUNTER = 8, OWNER, TOTAL, CELLS };

static void fenced(MPI_Win win, const long *cells) {
  MPI_Datatype strided;
  long out[3] = {rank, rank + 10, rank + 20}, in[3];
  MPI_Type_vector(3, 1, 2, MPI_LONG, &strided);
  MPI_Type_commit(&strided);
  MPI_Win_fence(MPI_MODE_NOPRECEDE, win);
  MPI_Put(out, 3, MPI_LONG, right, 1, 1, strided, win);
  MPI_Accumulate(out + 1, 1, MPI_LONG, 0, TOTAL, 1, MPI_LONG, MPI_SUM, win);
  MPI_Win_fence(0, win);
  CHECK(cells[1] == left && cells[2] == 0 && cells[5] == left + 20);
  show("total", cells[TOTAL]);
  MPI_Get(in, 3, MPI_LONG, right, 1, 1, strided, win);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
  CHECK(!memcmp(in, out, sizeof in));
  MPI_Type_free(&strided);
}

static void locked(MPI_Win win) {
  long one = 1, zero = 0, own = rank + 1, ticket, before, counts[2];
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
  MPI_Fetch_and_op(&one, &ticket, MPI_LONG, 0, COUNTER, MPI_SUM, win);
  MPI_Win_flush(0, win);
  MPI_Compare_and_swap(&own, &zero, &before, MPI_LONG, 0, OWNER, win);
  MPI_Win_flush_local(0, win);
  MPI_Win_unlock(0, win);
  CHECK((before == 0) == (ticket == 0));
  MPI_Allreduce((long[]){1L << ticket, before == 0}, counts, 2, MPI_LONG, MPI_SUM, WORLD);
  CHECK(counts[0] == (1L << size) - 1 && counts[1] == 1);
  MPI_Win_lock_all(0, win);
  MPI_Get_accumulate(NULL, 0, MPI_LONG, &before, 1, MPI_LONG, 0, COUNTER, 1, MPI_LONG, MPI_NO_OP, win);
  MPI_Win_flush_all(win);
  MPI_Get_accumulate(&own, 1, MPI_LONG, &ticket, 1, MPI_LONG, right, 1, 1, MPI_LONG, MPI_REPLACE, win);
  MPI_Win_flush_local_all(win);
  MPI_Win_sync(win);
  MPI_Win_unlock_all(win);
  CHECK(before == size && ticket == rank);
}

void windows(void) {
  for (int allocates = size == 1; allocates < 2; allocates++) {
    long own[CELLS], *cells = own;
    MPI_Win win;
    MPI_Group group;
    int members;
    if (allocates) MPI_Win_allocate(sizeof own, sizeof(long), MPI_INFO_NULL, WORLD, &cells, &win);
    if (!allocates) MPI_Win_create(own, sizeof own, sizeof(long), MPI_INFO_NULL, WORLD, &win);
    memset(cells, 0, sizeof own);
    MPI_Win_get_group(win, &group);
    MPI_Group_size(group, &members);
    CHECK(members == size);
    fenced(win, cells);
    locked(win);
    MPI_Win_free(&win);
    CHECK(win == MPI_WIN_NULL);
  }
}
