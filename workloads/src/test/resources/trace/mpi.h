/* Just enough of MPI to make one rank of patterns.c print its calls instead of making them.
 * The rank and the size come from the variables RANK and SIZE. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef int MPI_Request;
enum { MPI_COMM_WORLD, MPI_BYTE, MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE };

#define nanosleep(pause, rest) printf("compute %ld\n", (pause)->tv_nsec)
#define MPI_Init(argc, argv)
#define MPI_Finalize()
#define MPI_Wtime() 0.0
#define MPI_Abort(comm, status) exit(status)
#define MPI_Comm_rank(comm, rank) (*(rank) = atoi(getenv("RANK")))
#define MPI_Comm_size(comm, size) (*(size) = atoi(getenv("SIZE")))
#define TRACE(call, bytes, peer, tag) printf(call " %d %d %d\n", bytes, peer, tag)
#define MPI_Send(buffer, bytes, type, peer, tag, comm) TRACE("send", bytes, peer, tag)
#define MPI_Recv(buffer, bytes, type, peer, tag, comm, status) TRACE("recv", bytes, peer, tag)
#define MPI_Isend(buffer, bytes, type, peer, tag, comm, request) (*(request) = TRACE("isend", bytes, peer, tag))
#define MPI_Irecv(buffer, bytes, type, peer, tag, comm, request) (*(request) = TRACE("irecv", bytes, peer, tag))
#define MPI_Waitall(count, requests, statuses) printf("awaitAll %d\n", count)
#define MPI_Sendrecv(out, bytes, type, to, tag, in, room, in_type, from, in_tag, comm, status) \
  printf("sendrecv %d %d %d %d %d %d\n", bytes, to, tag, room, from, in_tag)

/* The standard's rule, by brute force: three sides as near to each other as can be, longest first. */
static void MPI_Dims_create(int size, int count, int *dims) {
  dims[0] = size;
  dims[1] = dims[count - 1] = 1;
  for (int x = 1; x <= size; x++)
    for (int y = 1; y <= x; y++) {
      int z = size / x / y;
      if (x * y * z == size && z <= y && x - z < dims[0] - dims[2]) {
        dims[0] = x;
        dims[1] = y;
        dims[2] = z;
      }
    }
}
