/* Groups, communicators and grids. */
#include "check.h"

static int size_of(MPI_Group group) {
  int members;
  MPI_Group_size(group, &members);
  return members;
}

static MPI_Group even_ranks(void) {
  MPI_Group world, even, odd, made, first, rest;
  int ranges[1][3] = {{0, size - 1, 2}}, zero = 0, result;
  MPI_Comm_group(WORLD, &world);
  MPI_Group_range_incl(world, 1, ranges, &even);
  MPI_Group_range_excl(world, 1, ranges, &odd);
  MPI_Group_rank(even, &result);
  CHECK(result == (rank % 2 ? MPI_UNDEFINED : rank / 2) && size_of(odd) == size / 2);
  MPI_Group_union(odd, even, &made);
  MPI_Group_compare(made, world, &result);
  CHECK(result == (size == 1 ? MPI_IDENT : MPI_SIMILAR));
  MPI_Group_translate_ranks(even, 1, &zero, made, &result);
  CHECK(result == size / 2);
  MPI_Group_incl(world, 1, &zero, &first);
  MPI_Group_excl(world, 1, &zero, &rest);
  MPI_Group_intersection(first, rest, &made);
  CHECK(made == MPI_GROUP_EMPTY);
  MPI_Group_difference(even, first, &made);
  CHECK(size_of(made) == (size - 1) / 2);
  MPI_Group_free(&world);
  CHECK(world == MPI_GROUP_NULL);
  return even;
}

static void between(MPI_Comm half) {
  MPI_Comm inter, merged;
  MPI_Group others;
  int flag, remote, got = -1, all[MOST_RANKS], odd = rank % 2, root = odd ? 0 : rank == 0 ? MPI_ROOT : MPI_PROC_NULL;
  MPI_Intercomm_create(half, 0, WORLD, !odd, 5, &inter);
  MPI_Comm_test_inter(inter, &flag);
  MPI_Comm_remote_size(inter, &remote);
  MPI_Comm_remote_group(inter, &others);
  CHECK(flag && remote == (size + odd) / 2 && size_of(others) == remote);
  MPI_Allreduce(&odd, &got, 1, MPI_INT, MPI_SUM, inter);
  CHECK(got == (odd ? 0 : remote));
  got = rank + 40;
  MPI_Bcast(&got, 1, MPI_INT, root, inter);
  CHECK(got == (odd ? 40 : rank + 40));
  MPI_Gather(&rank, 1, MPI_INT, all, 1, MPI_INT, root, inter);
  CHECK(rank != 0 || all[remote - 1] == 2 * remote - 1);
  MPI_Intercomm_merge(inter, !odd, &merged);
  MPI_Comm_rank(merged, &got);
  CHECK(got == rank / 2 + (odd ? 0 : remote));
  MPI_Comm_free(&merged);
  MPI_Comm_free(&inter);
}

void communicators(void) {
  MPI_Group even = even_ranks();
  MPI_Comm half, made;
  int result;
  MPI_Comm_split(WORLD, rank % 2, rank, &half);
  for (int way = 0; way < 3; way++) {
    made = MPI_COMM_NULL;
    if (way == 0) MPI_Comm_create(WORLD, even, &made);
    if (way == 1 && rank % 2 == 0) MPI_Comm_create_group(WORLD, even, 3, &made);
    if (way == 2) MPI_Comm_split(WORLD, rank % 2 ? MPI_UNDEFINED : 7, 0, &made);
    CHECK((made == MPI_COMM_NULL) == rank % 2);
    if (made == MPI_COMM_NULL) continue;
    MPI_Comm_compare(made, half, &result);
    CHECK(result == MPI_CONGRUENT);
    MPI_Comm_free(&made);
  }
  MPI_Comm_split_type(WORLD, rank ? MPI_COMM_TYPE_SHARED : MPI_UNDEFINED, 0, MPI_INFO_NULL, &made);
  CHECK((made == MPI_COMM_NULL) == (rank == 0));
  if (rank) MPI_Comm_free(&made);
  if (size > 1) between(half);
  MPI_Comm_free(&half);
}

#define BOTH(name, ...)                                               \
  for (int immediate = 0; immediate < 2; immediate++) {                     \
    MPI_Request request = MPI_REQUEST_NULL;                                 \
    int in[4] = {-1, -1, -1, -1};                                           \
    if (immediate) MPI_Ineighbor_##name(__VA_ARGS__, &request);             \
    else MPI_Neighbor_##name(__VA_ARGS__);                                  \
    MPI_Wait(&request, MPI_STATUS_IGNORE);                                  \
    for (int i = 0; i < 4; i++) CHECK(in[i] == (peers[i] == MPI_PROC_NULL ? -1 : peers[i])); \
  }

static void neighbours(MPI_Comm grid) {
  int peers[4], out[4] = {rank, rank, rank, rank}, ones[4] = {1, 1, 1, 1}, places[4] = {0, 1, 2, 3};
  MPI_Aint bytes[4] = {0, 4, 8, 12};
  MPI_Datatype types[4] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};
  for (int axis = 0; axis < 2; axis++) MPI_Cart_shift(grid, axis, 1, &peers[2 * axis], &peers[2 * axis + 1]);
  BOTH(allgather, out, 1, MPI_INT, in, 1, MPI_INT, grid)
  BOTH(allgatherv, out, 1, MPI_INT, in, ones, places, MPI_INT, grid)
  BOTH(alltoall, out, 1, MPI_INT, in, 1, MPI_INT, grid)
  BOTH(alltoallv, out, ones, places, MPI_INT, in, ones, places, MPI_INT, grid)
  BOTH(alltoallw, out, ones, bytes, types, in, ones, bytes, types, grid)
}

void grids(void) {
  MPI_Comm grid, row;
  int dims[2] = {0, 0}, periods[2] = {1, 0}, keep[2] = {0, 1}, lengths[2], wraps[2], own[2], coords[2], result;
  MPI_Dims_create(size, 2, dims);
  show("grid", dims[0] * 100 + dims[1]);
  MPI_Cart_map(WORLD, 2, dims, periods, &result);
  CHECK(result == rank);
  MPI_Cart_create(WORLD, 2, dims, periods, 0, &grid);
  MPI_Topo_test(grid, &result);
  CHECK(result == MPI_CART);
  MPI_Cartdim_get(grid, &result);
  MPI_Cart_get(grid, result, lengths, wraps, own);
  MPI_Cart_coords(grid, rank, 2, coords);
  CHECK(lengths[1] == dims[1] && wraps[0] && !wraps[1] && own[0] == rank / dims[1] && coords[1] == own[1]);
  coords[0] += dims[0];
  MPI_Cart_rank(grid, coords, &result);
  CHECK(result == rank);
  MPI_Cart_sub(grid, keep, &row);
  MPI_Comm_rank(row, &result);
  CHECK(result == own[1]);
  neighbours(grid);
  MPI_Comm_free(&row);
  MPI_Comm_free(&grid);
}
