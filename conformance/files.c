/* MPI-IO, and the same file through the C library. */
#include "check.h"

static void meet(MPI_File file) {
  MPI_File_sync(file);
  MPI_Barrier(WORLD);
  MPI_File_sync(file);
}

static void settings(MPI_File file) {
  MPI_Info info;
  MPI_Group group;
  MPI_Aint extent;
  MPI_Offset bytes;
  int mode, flag;
  MPI_File_get_amode(file, &mode);
  MPI_File_get_group(file, &group);
  MPI_Group_size(group, &flag);
  MPI_File_get_type_extent(file, MPI_INT, &extent);
  CHECK(mode == (MPI_MODE_CREATE | MPI_MODE_RDWR) && flag == size && extent == 4);
  MPI_File_set_atomicity(file, 0);
  MPI_File_get_atomicity(file, &flag);
  MPI_File_get_info(file, &info);
  MPI_File_set_info(file, info);
  MPI_Info_free(&info);
  MPI_File_preallocate(file, 64);
  MPI_File_set_size(file, 8);
  MPI_File_get_size(file, &bytes);
  CHECK(!flag && bytes == 8);
  MPI_Barrier(WORLD);
}

void files(void) {
  MPI_File file;
  MPI_Datatype turn, element, layout;
  MPI_Status status;
  MPI_Offset place;
  char representation[MPI_MAX_DATAREP_STRING];
  int out[4] = {rank, rank + size, rank + 2 * size, rank + 3 * size}, in[4], count;
  MPI_File_open(WORLD, "numbers", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  settings(file);
  MPI_Type_create_resized(MPI_INT, 0, size * sizeof(int), &turn);
  MPI_Type_commit(&turn);
  MPI_File_set_view(file, rank * sizeof(int), MPI_INT, turn, "native", MPI_INFO_NULL);
  MPI_File_get_view(file, &place, &element, &layout, representation);
  CHECK(place == rank * 4 && element == MPI_INT && !strcmp(representation, "native"));
  MPI_File_write(file, out, 1, MPI_INT, &status);
  MPI_File_write_all(file, out + 1, 1, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_write_at(file, 2, out + 2, 1, MPI_INT, &status);
  MPI_File_write_at_all(file, 3, out + 3, 1, MPI_INT, &status);
  MPI_File_get_position(file, &place);
  CHECK(place == 2);
  meet(file);
  MPI_File_seek(file, -2, MPI_SEEK_CUR);
  MPI_File_read_all(file, in, 1, MPI_INT, &status);
  MPI_File_read(file, in + 1, 1, MPI_INT, &status);
  MPI_File_read_at_all(file, 2, in + 2, 1, MPI_INT, &status);
  MPI_File_read_at(file, 3, in + 3, 1, MPI_INT, &status);
  CHECK(!memcmp(in, out, sizeof in));
  MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
  MPI_File_seek(file, -1, MPI_SEEK_END);
  MPI_File_read(file, in, 4, MPI_INT, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  CHECK(count == 1 && in[0] == 4 * size - 1);
  MPI_File_close(&file);
  MPI_Type_free(&turn);
  FILE *stream = fopen("numbers", "rb");
  for (count = 0; fread(in, sizeof(int), 1, stream) == 1; count++) CHECK(in[0] == count);
  fclose(stream);
  MPI_Barrier(WORLD);
  CHECK(count == 4 * size && (rank > 0 || MPI_File_delete("numbers", MPI_INFO_NULL) == MPI_SUCCESS));
}
