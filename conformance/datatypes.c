/* Derived datatypes: their bounds, what they select, and what they were made from. */
#include <stddef.h>

#include "check.h"

enum { ROOM = 400, MIDDLE = 100 };

/* Prints the bounds and a digest of the selection, and checks that a message and a pack agree on that. */
static void try(const char *name, MPI_Datatype type) {
  int out[ROOM], in[ROOM], packed[ROOM], back[ROOM] = {0}, bytes, count, room, position = 0, counts[3], combiner;
  MPI_Aint lower, extent, first, span;
  MPI_Count wide[5];
  MPI_Status status;
  MPI_Type_commit(&type);
  MPI_Type_size(type, &bytes);
  MPI_Type_get_extent(type, &lower, &extent);
  MPI_Type_get_true_extent(type, &first, &span);
  MPI_Type_size_x(type, wide);
  MPI_Type_get_extent_x(type, wide + 1, wide + 2);
  MPI_Type_get_true_extent_x(type, wide + 3, wide + 4);
  CHECK(wide[0] == bytes && wide[1] == lower && wide[2] == extent && wide[3] == first && wide[4] == span);
  for (int i = 0; i < ROOM; i++) out[i] = i + 1;
  MPI_Sendrecv(out + MIDDLE, 2, type, right, 0, in, ROOM, MPI_INT, left, 0, WORLD, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  MPI_Pack_size(2, type, WORLD, &room);
  MPI_Pack(out + MIDDLE, 2, type, packed, sizeof packed, &position, WORLD);
  CHECK(count * 4 == 2 * bytes && position <= room && !memcmp(in, packed, position));
  position = 0;
  MPI_Unpack(packed, sizeof packed, &position, back + MIDDLE, 2, type, WORLD);
  long digest = 0;
  for (int i = 0; i < count; i++) digest = (digest * 31 + in[i] + back[in[i] - 1]) % 1000003;
  MPI_Type_get_envelope(type, counts, counts + 1, counts + 2, &combiner);
  if (rank == 0) {
    printf("  %s size %d bounds %ld %ld true %ld %ld digest %ld arguments %d %d %d\n", name, bytes, (long)lower,
           (long)extent, (long)first, (long)span, digest, counts[0], counts[1], counts[2]);
  }
  MPI_Type_free(&type);
  CHECK(type == MPI_DATATYPE_NULL);
}

#define TRY(constructor, ...) (MPI_Type_##constructor(__VA_ARGS__, &type), try(#constructor, type))

static void constructors(void) {
  MPI_Datatype type, pair, fields[3] = {MPI_INT, MPI_INT, MPI_INT};
  int lengths[3] = {2, 0, 3}, places[3] = {7, 1, -4}, ones[3] = {1, 1, 1};
  int sizes[2] = {5, 7}, parts[2] = {2, 3}, starts[2] = {1, 2}, grid[2] = {2, 2};
  int ways[2] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC}, blocks[2] = {MPI_DISTRIBUTE_DFLT_DARG, 2};
  MPI_Aint bytes[3] = {28, 4, -16}, marks[3] = {-8, 4, 24}, bound;
  MPI_Type_vector(2, 1, 2, MPI_INT, &pair);
  TRY(contiguous, 3, pair);
  TRY(vector, 3, 2, -4, MPI_INT);
  TRY(create_hvector, 2, 2, 40, pair);
  TRY(hvector, 2, 1, 12, MPI_INT);
  TRY(indexed, 3, lengths, places, pair);
  TRY(create_indexed_block, 3, 2, places, MPI_INT);
  TRY(create_hindexed, 3, lengths, bytes, MPI_INT);
  TRY(hindexed, 3, lengths, bytes, MPI_INT);
  TRY(create_hindexed_block, 3, 2, bytes, MPI_INT);
  TRY(create_struct, 3, lengths, bytes, fields);
  TRY(struct, 3, ones, marks, fields);
  TRY(create_subarray, 2, sizes, parts, starts, MPI_ORDER_C, MPI_INT);
  TRY(create_subarray, 2, sizes, parts, starts, MPI_ORDER_FORTRAN, MPI_INT);
  TRY(create_darray, 4, 1, 2, sizes, ways, blocks, grid, MPI_ORDER_C, MPI_INT);
  TRY(create_darray, 4, 2, 2, sizes, ways, blocks, grid, MPI_ORDER_FORTRAN, MPI_INT);
  TRY(create_resized, pair, -4, 20);
  TRY(dup, pair);
  MPI_Type_extent(pair, &bound);
  CHECK(bound == 12 && MPI_Type_lb(pair, &bound) == MPI_SUCCESS && bound == 0);
  MPI_Type_ub(pair, &bound);
  MPI_Type_get_contents(pair, 3, 0, 1, lengths, bytes, fields);
  CHECK(bound == 12 && lengths[0] == 2 && lengths[2] == 2 && fields[0] == MPI_INT);
  MPI_Type_free(&pair);
#ifdef MPI_UB /* Debian's Open MPI has no such marks, so this is neither counted nor printed. */
  MPI_Type_struct(3, ones, marks, (MPI_Datatype[]){MPI_LB, MPI_INT, MPI_UB}, &type);
  MPI_Type_get_extent(type, bytes, bytes + 1);
  if (bytes[0] != -8 || bytes[1] != 32) CHECK(!"MPI_LB and MPI_UB");
#endif
}

static double far_away;

/* A record with padding, part of one, and absolute addresses. */
static void records(void) {
  struct record { char letter; double number; short small; } out[2] = {{'a', rank, 1}, {'b', 2.5, 2}}, in[2];
  MPI_Datatype type, fields[3] = {MPI_CHAR, MPI_DOUBLE, MPI_SHORT};
  MPI_Aint places[3] = {offsetof(struct record, letter), offsetof(struct record, number), offsetof(struct record, small)};
  MPI_Status status;
  MPI_Count wide;
  int ones[3] = {1, 1, 1}, count;
  MPI_Type_create_struct(3, ones, places, fields, &type);
  MPI_Type_commit(&type);
  MPI_Sendrecv(out, 2, type, right, 0, in, 2, type, left, 0, WORLD, &status);
  MPI_Get_elements(&status, type, &count);
  CHECK(count == 6 && in[0].number == left && in[1].letter == 'b' && in[1].small == 2);
  MPI_Sendrecv(out, 1, MPI_CHAR, right, 0, in, 2, type, left, 0, WORLD, &status);
  MPI_Get_elements_x(&status, type, &wide);
  MPI_Get_count(&status, type, &count);
  CHECK(wide == 1 && count == MPI_UNDEFINED);
  MPI_Type_free(&type);
  char letter = rank ? 0 : 'x';
  far_away = rank ? 0 : 1.5;
  MPI_Get_address(&letter, &places[0]);
  MPI_Get_address(&far_away, &places[1]);
  MPI_Type_create_struct(2, ones, places, fields, &type);
  MPI_Type_commit(&type);
  MPI_Bcast(MPI_BOTTOM, 1, type, 0, WORLD);
  CHECK(letter == 'x' && far_away == 1.5);
  MPI_Type_free(&type);
}

/* Each rank's row becomes a column. */
static void columns(void) {
  MPI_Datatype strided, column;
  int row[3] = {rank, rank + 100, rank + 200}, matrix[3 * MOST_RANKS];
  MPI_Type_vector(3, 1, size, MPI_INT, &strided);
  MPI_Type_create_resized(strided, 0, sizeof(int), &column);
  MPI_Type_free(&strided);
  MPI_Type_commit(&column);
  MPI_Allgather(row, 3, MPI_INT, matrix, 1, column, WORLD);
  for (int i = 0; i < 3 * size; i++) CHECK(matrix[i] == i / size * 100 + i % size);
  MPI_Type_free(&column);
}

static int spans(MPI_Datatype type, MPI_Aint lower, MPI_Aint extent) {
  MPI_Aint found[2];
  MPI_Type_get_extent(type, &found[0], &found[1]);
  return found[0] == lower && found[1] == extent;
}

static MPI_Datatype pair_of(MPI_Datatype first, MPI_Aint at, MPI_Datatype second) {
  MPI_Datatype made;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, at}, (MPI_Datatype[]){first, second}, &made);
  return made;
}

/* Bounds that were set by hand hold in every type that is built on them. Others are padded. */
static void bounds(void) {
  MPI_Datatype wide, spaced, type;
  MPI_Type_create_resized(MPI_DOUBLE, 0, 12, &wide);
  MPI_Type_create_resized(MPI_INT, 0, 8, &spaced);
  MPI_Type_create_struct(1, (int[]){1}, (MPI_Aint[]){0}, &wide, &type);
  CHECK(spans(type, 0, 12));
  CHECK(spans(pair_of(spaced, 16, MPI_INT), 0, 8));
  CHECK(spans(pair_of(MPI_DOUBLE, 16, spaced), 16, 8));
  CHECK(spans(pair_of(pair_of(spaced, 16, MPI_INT), 32, MPI_DOUBLE), 0, 8));
  CHECK(spans(pair_of(wide, 14, wide), 0, 26));
  CHECK(spans(pair_of(pair_of(MPI_DOUBLE, 8, MPI_CHAR), 16, MPI_CHAR), 0, 24));
  CHECK(spans(pair_of(MPI_DOUBLE_INT, 16, MPI_CHAR), 0, 24));
  CHECK(spans(pair_of(MPI_LONG_DOUBLE, 16, MPI_CHAR), 0, 32));
  MPI_Type_create_hvector(2, 1, 12, MPI_DOUBLE, &type);
  CHECK(spans(type, 0, 24));
  MPI_Type_create_hvector(2, 1, 13, wide, &type);
  CHECK(spans(type, 0, 25));
  MPI_Type_create_hindexed(2, (int[]){1, 1}, (MPI_Aint[]){4, 13}, MPI_INT, &type);
  CHECK(spans(type, 4, 16));
  MPI_Type_dup(wide, &type);
  MPI_Type_contiguous(3, type, &type);
  CHECK(spans(pair_of(type, 100, MPI_DOUBLE), 0, 36));
  MPI_Type_create_subarray(1, (int[]){5}, (int[]){2}, (int[]){1}, MPI_ORDER_C, MPI_INT, &type);
  CHECK(spans(pair_of(type, 40, MPI_DOUBLE), 0, 20));
  int out[8] = {0, 1, 2, 3, 4, 5, 6, 7}, in[4];
  type = pair_of(spaced, 16, MPI_INT);
  MPI_Type_commit(&type);
  MPI_Sendrecv(out, 2, type, right, 0, in, 4, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
  CHECK(in[0] == 0 && in[1] == 4 && in[2] == 2 && in[3] == 6);
}

void datatypes(void) {
  MPI_Datatype type;
  int bytes;
  constructors();
  records();
  columns();
  bounds();
  MPI_Type_size(MPI_DOUBLE_INT, &bytes);
  show("pair", bytes);
  MPI_Type_match_size(MPI_TYPECLASS_REAL, 8, &type);
  MPI_Type_size(type, &bytes);
  CHECK(bytes == 8);
}
