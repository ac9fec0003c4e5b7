/* Fujitsu's extensions. It prints the line of each check that fails. */
#include <mpi-ext.h>
#include <stdio.h>
#include <string.h>

#define CHECK(condition) (void)((condition) || printf("rank %d fails line %d\n", rank, __LINE__))
#define WORLD MPI_COMM_WORLD
enum { MOST = 32 };
static int rank, size, out[MOST], plain[MOST], kept[MOST], ones[MOST], places[MOST], bytes[MOST];
static MPI_Aint offsets[MOST];
static MPI_Datatype types[MOST];

static void fill(int round) {
  for (int i = 0; i < MOST; i++) out[i] = 1000 * round + 37 * rank + i, plain[i] = kept[i] = rank ? -1 : round;
}

/* A persistent request gives what the blocking call does, each time and for the data of that time. */
#define SAME(NAME, ...)                                           \
  do {                                                            \
    MPI_Request request;                                          \
    int *in = kept;                                               \
    MPIX_##NAME##_init(__VA_ARGS__, MPI_INFO_NULL, &request);     \
    MPI_Wait(&request, MPI_STATUS_IGNORE);                        \
    in = plain;                                                   \
    for (int round = 0; round < 3; round++) {                     \
      fill(round);                                                \
      MPI_Start(&request);                                        \
      MPI_##NAME(__VA_ARGS__);                                    \
      MPI_Wait(&request, MPI_STATUS_IGNORE);                      \
      CHECK(!memcmp(in, kept, sizeof kept));                      \
    }                                                             \
    MPI_Request_free(&request);                                   \
    CHECK(request == MPI_REQUEST_NULL);                           \
  } while (0)

static void persistent(MPI_Comm grid) {
  for (int i = 0; i < MOST; i++) ones[i] = 1, places[i] = MOST - 1 - i, offsets[i] = bytes[i] = 4 * i, types[i] = MPI_INT;
  SAME(Barrier, WORLD);
  SAME(Bcast, in, 3, MPI_INT, 0, WORLD);
  SAME(Gather, out, 1, MPI_INT, in, 1, MPI_INT, 2, WORLD);
  SAME(Gatherv, out, 1, MPI_INT, in, ones, places, MPI_INT, 2, WORLD);
  SAME(Scatter, out, 1, MPI_INT, in, 1, MPI_INT, 2, WORLD);
  SAME(Scatterv, out, ones, places, MPI_INT, in, 1, MPI_INT, 2, WORLD);
  SAME(Allgather, out, 1, MPI_INT, in, 1, MPI_INT, WORLD);
  SAME(Allgatherv, out, 1, MPI_INT, in, ones, places, MPI_INT, WORLD);
  SAME(Alltoall, out, 1, MPI_INT, in, 1, MPI_INT, WORLD);
  SAME(Alltoallv, out, ones, places, MPI_INT, in, ones, places, MPI_INT, WORLD);
  SAME(Alltoallw, out, ones, bytes, types, in, ones, bytes, types, WORLD);
  SAME(Reduce, out, in, 5, MPI_INT, MPI_SUM, 1, WORLD);
  SAME(Allreduce, out, in, 5, MPI_INT, MPI_MAX, WORLD);
  SAME(Allreduce, MPI_IN_PLACE, in, 5, MPI_INT, MPI_SUM, WORLD);
  SAME(Reduce_scatter, out, in, ones, MPI_INT, MPI_SUM, WORLD);
  SAME(Reduce_scatter_block, out, in, 1, MPI_INT, MPI_SUM, WORLD);
  SAME(Scan, out, in, 2, MPI_INT, MPI_SUM, WORLD);
  SAME(Exscan, out, in, 2, MPI_INT, MPI_SUM, WORLD);
  SAME(Neighbor_allgather, out, 1, MPI_INT, in, 1, MPI_INT, grid);
  SAME(Neighbor_allgatherv, out, 1, MPI_INT, in, ones, places, MPI_INT, grid);
  SAME(Neighbor_alltoall, out, 1, MPI_INT, in, 1, MPI_INT, grid);
  SAME(Neighbor_alltoallv, out, ones, places, MPI_INT, in, ones, places, MPI_INT, grid);
  SAME(Neighbor_alltoallw, out, ones, offsets, types, in, ones, offsets, types, grid);

  MPI_Request two[2];
  int most, least;
  MPIX_Allreduce_init(&rank, &most, 1, MPI_INT, MPI_MAX, WORLD, MPI_INFO_NULL, &two[rank % 2]);
  MPIX_Allreduce_init(&rank, &least, 1, MPI_INT, MPI_MIN, WORLD, MPI_INFO_NULL, &two[1 - rank % 2]);
  MPI_Startall(2, two);
  MPI_Waitall(2, two, MPI_STATUSES_IGNORE);
  CHECK(most == size - 1 && least == 0);
}

static void child(MPI_Comm parent) {
  int x, codes[3] = {FJMPI_Topology_get_dimension(&x), FJMPI_Topology_get_shape(&x, &x, &x)};
  FJMPI_Topology_get_coords(MPI_COMM_WORLD, 0, FJMPI_LOGICAL, 1, &codes[2]);
  MPI_Send(codes, 3, MPI_INT, 0, 0, parent);
}

/* One node is free, and a child has it until it ends. */
static void spawn(char *program) {
  MPI_Comm children;
  int class, length, flag, codes[3], x;
  char text[MPI_MAX_ERROR_STRING];
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  int code = MPI_Comm_spawn(program, MPI_ARGV_NULL, 2, MPI_INFO_NULL, 1, WORLD, &children, MPI_ERRCODES_IGNORE);
  MPI_Error_class(code, &class);
  MPI_Error_string(code, text, &length);
  CHECK(code == FJMPI_ERR_SPAWN_NO_AVAILABLE_NODES && class == MPI_ERR_SPAWN && strstr(text, "NO_AVAILABLE_NODES"));
  CHECK(!MPI_Comm_spawn(program, MPI_ARGV_NULL, 1, MPI_INFO_NULL, 1, WORLD, &children, MPI_ERRCODES_IGNORE));
  CHECK(FJMPI_Topology_cart_reorder(children, &flag) == FJMPI_ERR_TOPOLOGY_INVALID_COMM);
  if (rank > 0) return;
  MPI_Recv(codes, 3, MPI_INT, 0, 0, children, MPI_STATUS_IGNORE);
  CHECK(codes[0] == FJMPI_ERR_TOPOLOGY_INVALID_COMM && codes[1] == codes[0]);
  int here[6], there[6];
  FJMPI_Topology_get_coords(WORLD, 0, FJMPI_TOFU_SYS, 6, here);
  FJMPI_Topology_get_coords(children, 0, FJMPI_TOFU_SYS, 6, there);
  CHECK(memcmp(here, there, sizeof here));
  CHECK(FJMPI_Topology_get_ranks(WORLD, FJMPI_TOFU_SYS, there, 1, &x, &flag) == FJMPI_ERR_TOPOLOGY_NO_PROCESS);
  CHECK(FJMPI_Topology_get_ranks(children, FJMPI_TOFU_SYS, there, 1, &x, &flag) == FJMPI_SUCCESS && flag == 0);
}

static void grids(void) {
  MPI_Comm grid;
  int at[2], reordered, in_grid;
  MPI_Cart_create(WORLD, 2, (int[]){2, 3}, (int[]){1, 0}, 1, &grid);
  FJMPI_Topology_get_coords(WORLD, rank, FJMPI_LOGICAL, 2, at);
  MPI_Comm_rank(grid, &in_grid);
  CHECK(FJMPI_Topology_cart_reorder(grid, &reordered) == FJMPI_SUCCESS && reordered == 1);
  CHECK(in_grid == at[0] * 3 + at[1]);
  CHECK(FJMPI_Topology_cart_reorder(WORLD, &reordered) == FJMPI_ERR_TOPOLOGY_INVALID_COMM);
  CHECK(FJMPI_ERR_TOPOLOGY_NODE_SHARED_JOB != FJMPI_SUCCESS);
  persistent(grid);
}

int main(int argc, char **argv) {
  MPI_Comm parent;
  FJMPI_Collection_start();
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  MPI_Comm_get_parent(&parent);
  if (parent != MPI_COMM_NULL) {
    child(parent);
  } else if (argc > 1) {
    spawn(argv[0]);
  } else {
    grids();
  }
  if (rank == 0 && parent == MPI_COMM_NULL) puts("checked");
  MPI_Finalize();
  FJMPI_Collection_stop();
  return 0;
}
