/* Every collective: blocking and not, in place and not, with short and with long blocks. */
#include <complex.h>

#include "check.h"

enum { LONGEST = 3000, ROOM = 2 * MOST_RANKS * LONGEST };

static int out[ROOM], in[ROOM], counts[MOST_RANKS], places[MOST_RANKS];
static int immediate, in_place, n, root;

#define RUN(Name, name, ...)                          \
  do {                                                \
    MPI_Request request;                              \
    if (!immediate) {                                 \
      MPI_##Name(__VA_ARGS__);                        \
    } else {                                          \
      MPI_I##name(__VA_ARGS__, &request);             \
      MPI_Wait(&request, MPI_STATUS_IGNORE);          \
    }                                                 \
  } while (0)

static int value(int from, int to, int i) { return from * 100000 + to * 4000 + i; }

static void put(int *block, int count, int from, int to) {
  for (int i = 0; i < count; i++) block[i] = value(from, to, i);
}

static int has(const int *block, int count, int from, int to) {
  for (int i = 0; i < count; i++) {
    if (block[i] != value(from, to, i)) return 0;
  }
  return 1;
}

/* The v forms get uneven blocks, with gaps and in reverse order. */
static void lay_out(int uneven) {
  memset(in, -1, sizeof(int) * 2 * size * n);
  for (int r = 0; r < size; r++) counts[r] = uneven ? n - r % 2 : n, places[r] = uneven ? 2 * n * (size - 1 - r) : n * r;
}

static void gathers(int uneven) {
  for (int all = 0; all < 2; all++) {
    int receives = all || rank == root;
    lay_out(uneven);
    void *own = in_place && receives ? MPI_IN_PLACE : out;
    put(own == out ? out : in + places[rank], counts[rank], rank, 0);
    MPI_Datatype type = receives ? MPI_INT : MPI_DATATYPE_NULL;
    if (!all && !uneven) RUN(Gather, gather, own, n, MPI_INT, receives ? in : NULL, n, type, root, WORLD);
    if (!all && uneven) RUN(Gatherv, gatherv, own, counts[rank], MPI_INT, in, receives ? counts : NULL, places, type, root, WORLD);
    if (all && !uneven) RUN(Allgather, allgather, own, n, MPI_INT, in, n, MPI_INT, WORLD);
    if (all && uneven) RUN(Allgatherv, allgatherv, own, counts[rank], MPI_INT, in, counts, places, MPI_INT, WORLD);
    for (int r = 0; receives && r < size; r++) CHECK(has(in + places[r], counts[r], r, 0) && (!uneven || in[places[r] + n] == -1));
  }
}

static void scatters(int uneven) {
  lay_out(uneven);
  for (int r = 0; r < size; r++) put(out + places[r], counts[r], rank, r);
  void *own = in_place && rank == root ? MPI_IN_PLACE : in;
  if (!uneven) RUN(Scatter, scatter, rank == root ? out : NULL, n, MPI_INT, own, n, MPI_INT, root, WORLD);
  if (uneven) RUN(Scatterv, scatterv, out, counts, places, MPI_INT, own, counts[rank], MPI_INT, root, WORLD);
  CHECK(own == MPI_IN_PLACE || has(in, counts[rank], root, rank));
}

static void exchanges(int form) {
  MPI_Datatype types[MOST_RANKS];
  int bytes[MOST_RANKS];
  lay_out(form);
  for (int r = 0; r < size; r++) {
    counts[r] = form ? n - (r + rank) % 2 : n, types[r] = MPI_INT, bytes[r] = places[r] * sizeof(int);
    put((in_place ? in : out) + places[r], counts[r], rank, r);
  }
  void *sent = in_place ? MPI_IN_PLACE : out;
  if (form == 0) RUN(Alltoall, alltoall, sent, n, MPI_INT, in, n, MPI_INT, WORLD);
  if (form == 1) RUN(Alltoallv, alltoallv, sent, counts, places, MPI_INT, in, counts, places, MPI_INT, WORLD);
  if (form == 2) RUN(Alltoallw, alltoallw, sent, counts, bytes, types, in, counts, bytes, types, WORLD);
  for (int r = 0; r < size; r++) CHECK(has(in + places[r], counts[r], r, rank));
}

/* The sum of element i over so many ranks. */
static int sum(int ranks, int i) { return 100000 * ranks * (ranks - 1) / 2 + ranks * i; }

static void sums(int form) {
  void *sent = in_place && (form > 0 || rank == root) ? MPI_IN_PLACE : out;
  lay_out(0);
  put(sent == out ? out : in, n * size, rank, 0);
  if (form == 0) RUN(Reduce, reduce, sent, rank == root ? in : NULL, n, MPI_INT, MPI_SUM, root, WORLD);
  if (form == 1) RUN(Allreduce, allreduce, sent, in, n, MPI_INT, MPI_SUM, WORLD);
  if (form == 2) RUN(Scan, scan, sent, in, n, MPI_INT, MPI_SUM, WORLD);
  if (form == 3) RUN(Exscan, exscan, sent, in, n, MPI_INT, MPI_SUM, WORLD);
  if (form == 4) RUN(Reduce_scatter, reduce_scatter, sent, in, counts, MPI_INT, MPI_SUM, WORLD);
  if (form == 5) RUN(Reduce_scatter_block, reduce_scatter_block, sent, in, n, MPI_INT, MPI_SUM, WORLD);
  int ranks = form == 2 ? rank + 1 : form == 3 ? rank : size, first = form > 3 ? rank * n : 0;
  CHECK(ranks == 0 || (form == 0 && rank != root) || (in[0] == sum(ranks, first) && in[n - 1] == sum(ranks, first + n - 1)));
}

void collectives(void) {
  for (int round = 0; round < 8; round++) {
    immediate = round & 1, in_place = round >> 1 & 1, n = round & 4 ? LONGEST : 2, root = round % size;
    RUN(Barrier, barrier, WORLD);
    put(in, n, rank, 0);
    RUN(Bcast, bcast, in, n, MPI_INT, root, WORLD);
    CHECK(has(in, n, root, 0));
    for (int uneven = 0; uneven < 2; uneven++) gathers(uneven), scatters(uneven);
    for (int form = 0; form < 3; form++) exchanges(form);
    for (int form = 0; form < 6; form++) sums(form);
  }
}

#define ARITHMETIC(Type, datatype, ops)                          \
  for (int op = 0; op < ops; op++) {                             \
    Type own = (Type)(rank % 3 == 1 ? -1 : 1 + (rank == 2)), all; \
    MPI_Allreduce(&own, &all, 1, datatype, operations[op], WORLD); \
    digest = digest * 31 % 1000003 + (unsigned char)(long)all;   \
  }

#define LOCATION(Value, Index, datatype)                                         \
  {                                                                              \
    struct { Value value; Index index; } own[2] = {{rank % 2, rank}, {-rank, rank}}, all[2]; \
    MPI_Allreduce(own, all, 2, datatype, MPI_MAXLOC, WORLD);                     \
    CHECK(all[0].index == (size > 1) && all[1].index == 0);                      \
    MPI_Allreduce(own, all, 2, datatype, MPI_MINLOC, WORLD);                     \
    CHECK(all[0].index == 0 && all[1].value == 1 - size && all[1].index == size - 1); \
  }

/* Composes maps x -> a x + b, whose order matters. A gap lies between a and b. */
static void compose(void *first, void *second, int *count, MPI_Datatype *type) {
  int bytes;
  MPI_Type_size(*type, &bytes);
  for (int i = 0, *f = first, *g = second; i < *count && bytes == 8; i++, f += 3, g += 3) {
    g[2] = (g[0] * f[2] + g[2]) % 10007;
    g[0] = g[0] * f[0] % 10007;
  }
}

static void user_operation(void) {
  MPI_Datatype map;
  MPI_Op op;
  MPI_Request request;
  int commutes, own[6] = {rank + 2, -1, rank, 3, -1, 2 * rank}, all[6] = {0, 7, 0, 0, 7, 0};
  MPI_Type_vector(2, 1, 2, MPI_INT, &map);
  MPI_Type_commit(&map);
  MPI_Op_create(compose, 0, &op);
  MPI_Op_commutative(op, &commutes);
  MPI_Allreduce(own, all, 2, map, op, WORLD);
  CHECK(!commutes && all[1] == 7);
  show("composed", all[2] * 10007L + all[5]);
  MPI_Ireduce(own, all, 2, map, op, 0, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Reduce_local(own, all, 2, map, op);
  show("and locally", all[0] * 10007L + all[5]);
  MPI_Op_free(&op);
  MPI_Type_free(&map);
  CHECK(op == MPI_OP_NULL);
}

void reductions(void) {
  MPI_Op operations[] = {MPI_SUM, MPI_PROD, MPI_MAX, MPI_MIN, MPI_LAND, MPI_LOR, MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR};
  long digest = 0;
  ARITHMETIC(signed char, MPI_SIGNED_CHAR, 10)
  ARITHMETIC(short, MPI_SHORT, 10)
  ARITHMETIC(int, MPI_INT, 10)
  ARITHMETIC(long long, MPI_LONG_LONG, 10)
  show("signed", digest);
  ARITHMETIC(uint8_t, MPI_UINT8_T, 10)
  ARITHMETIC(unsigned short, MPI_UNSIGNED_SHORT, 10)
  ARITHMETIC(unsigned, MPI_UNSIGNED, 10)
  ARITHMETIC(uint64_t, MPI_UINT64_T, 10)
  show("unsigned", digest);
  ARITHMETIC(float, MPI_FLOAT, 4)
  ARITHMETIC(double, MPI_DOUBLE, 4)
  ARITHMETIC(long double, MPI_LONG_DOUBLE, 4)
  ARITHMETIC(float complex, MPI_C_FLOAT_COMPLEX, 2)
  ARITHMETIC(double complex, MPI_C_DOUBLE_COMPLEX, 2)
  ARITHMETIC(long double complex, MPI_C_LONG_DOUBLE_COMPLEX, 2)
  show("floating", digest);
  LOCATION(int, int, MPI_2INT)
  LOCATION(short, int, MPI_SHORT_INT)
  LOCATION(long, int, MPI_LONG_INT)
  LOCATION(float, int, MPI_FLOAT_INT)
  LOCATION(double, int, MPI_DOUBLE_INT)
  LOCATION(long double, int, MPI_LONG_DOUBLE_INT)
  LOCATION(float, float, MPI_2REAL)
  LOCATION(double, double, MPI_2DOUBLE_PRECISION)
  user_operation();
}
