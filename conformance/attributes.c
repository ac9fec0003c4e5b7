/* Attributes, names, hints and error handlers. */
#include "check.h"

static int deleted, handled;

static int copy_next(MPI_Comm comm, int key, void *state, void *in, void *out, int *flag) {
  *(int **)out = (int *)in + *(int *)state;
  return !(*flag = 1);
}

#define COUNTER(name, Handle) \
  static int name(Handle object, int key, void *value, void *state) { return !(deleted += *(int *)value); }

COUNTER(count_comm, MPI_Comm)
COUNTER(count_type, MPI_Datatype)
COUNTER(count_win, MPI_Win)

static int values[] = {1, 10, 100};

static void of_communicators(void) {
  MPI_Comm first, second;
  int key, plain, flag, step = 1, *value, length;
  char name[MPI_MAX_OBJECT_NAME];
  MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &value, &flag);
  CHECK(flag && *value >= 32767);
  MPI_Comm_create_keyval(copy_next, count_comm, &key, &step);
  MPI_Keyval_create(MPI_NULL_COPY_FN, MPI_NULL_DELETE_FN, &plain, NULL);
  MPI_Comm_dup(WORLD, &first);
  MPI_Comm_set_attr(first, key, values);
  MPI_Attr_put(first, plain, values + 2);
  MPI_Comm_dup_with_info(first, MPI_INFO_NULL, &second);
  MPI_Comm_get_attr(second, key, &value, &flag);
  CHECK(flag && *value == 10);
  MPI_Attr_get(second, plain, &value, &flag);
  CHECK(!flag);
  MPI_Attr_delete(first, plain);
  MPI_Comm_delete_attr(first, key);
  MPI_Comm_free_keyval(&key);
  MPI_Keyval_free(&plain);
  MPI_Comm_free(&second);
  CHECK(deleted == 11 && key == MPI_KEYVAL_INVALID);
  MPI_Comm_get_name(WORLD, name, &length);
  CHECK(!strcmp(name, "MPI_COMM_WORLD"));
  MPI_Comm_set_name(first, "first");
  MPI_Comm_get_name(first, name, &length);
  CHECK(!strcmp(name, "first") && length == 5);
  MPI_Comm_free(&first);
}

static void of_types(void) {
  MPI_Datatype first, second;
  int key, flag, *value, length;
  char name[MPI_MAX_OBJECT_NAME];
  MPI_Type_create_keyval(MPI_TYPE_DUP_FN, count_type, &key, NULL);
  MPI_Type_contiguous(2, MPI_INT, &first);
  MPI_Type_set_attr(first, key, values + 2);
  MPI_Type_dup(first, &second);
  MPI_Type_get_attr(second, key, &value, &flag);
  MPI_Type_delete_attr(first, key);
  MPI_Type_free(&second);
  CHECK(flag && *value == 100 && deleted == 211);
  MPI_Type_free_keyval(&key);
  MPI_Type_get_name(MPI_DOUBLE, name, &length);
  CHECK(!strcmp(name, "MPI_DOUBLE"));
  MPI_Type_set_name(first, "two");
  MPI_Type_get_name(first, name, &length);
  CHECK(length == 3);
  MPI_Type_free(&first);
}

static void of_windows(void) {
  MPI_Win win;
  MPI_Info info;
  MPI_Aint *bytes;
  int key, flag, *value, *base, length;
  char name[MPI_MAX_OBJECT_NAME];
  MPI_Win_allocate(16, 4, MPI_INFO_NULL, WORLD, &base, &win);
  MPI_Win_get_attr(win, MPI_WIN_BASE, &value, &flag);
  MPI_Win_get_attr(win, MPI_WIN_SIZE, &bytes, &flag);
  CHECK(flag && value == base && *bytes == 16);
  MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, count_win, &key, NULL);
  MPI_Win_set_attr(win, key, values);
  MPI_Win_delete_attr(win, key);
  MPI_Win_set_attr(win, key, values + 1);
  MPI_Win_free_keyval(&key);
  MPI_Win_set_name(win, "pane");
  MPI_Win_get_name(win, name, &length);
  MPI_Win_get_info(win, &info);
  MPI_Win_set_info(win, info);
  MPI_Info_free(&info);
  MPI_Win_free(&win);
  CHECK(deleted == 222 && !strcmp(name, "pane"));
}

static void hints(void) {
  MPI_Info info, copy;
  char text[MPI_MAX_INFO_VAL + 1];
  int flag, number;
  MPI_Info_create(&info);
  MPI_Info_set(info, "colour", "green");
  MPI_Info_set(info, "shape", "round");
  MPI_Info_dup(info, &copy);
  MPI_Info_delete(info, "colour");
  MPI_Info_get_nkeys(info, &number);
  MPI_Info_get_nthkey(info, 0, text);
  CHECK(number == 1 && !strcmp(text, "shape"));
  MPI_Info_get_valuelen(copy, "colour", &number, &flag);
  MPI_Info_get(copy, "colour", MPI_MAX_INFO_VAL, text, &flag);
  CHECK(flag && number == 5 && !strcmp(text, "green"));
  MPI_Info_get(info, "colour", 9, text, &flag);
  CHECK(!flag);
  MPI_Info_free(&copy);
  MPI_Info_free(&info);
  MPI_Comm_get_info(WORLD, &info);
  MPI_Comm_set_info(WORLD, info);
  MPI_Info_free(&info);
}

void attributes(void) { of_communicators(), of_types(), of_windows(), hints(); }

static int class_of(int code) {
  MPI_Error_class(code, &code);
  return code;
}

#define HANDLER(name, Handle) \
  static void name(Handle *object, int *code, ...) { handled = class_of(*code); }

HANDLER(on_comm, MPI_Comm)
HANDLER(on_win, MPI_Win)
HANDLER(on_file, MPI_File)

static void own_handlers(MPI_Comm comm) {
  MPI_Errhandler handler;
  MPI_Win win;
  MPI_File file;
  void *base;
  MPI_Comm_create_errhandler(on_comm, &handler);
  MPI_Comm_set_errhandler(comm, handler);
  MPI_Errhandler_free(&handler);
  CHECK(class_of(MPI_Send(&rank, 1, MPI_INT, 0, -5, comm)) == MPI_ERR_TAG && handled == MPI_ERR_TAG);
  MPI_Errhandler_create(on_comm, &handler);
  MPI_Errhandler_set(comm, handler);
  MPI_Comm_call_errhandler(comm, MPI_ERR_OTHER);
  CHECK(handled == MPI_ERR_OTHER);
  MPI_Win_allocate(8, 1, MPI_INFO_NULL, WORLD, &base, &win);
  MPI_Win_get_errhandler(win, &handler);
  CHECK(handler == MPI_ERRORS_ARE_FATAL);
  MPI_Win_create_errhandler(on_win, &handler);
  MPI_Win_set_errhandler(win, handler);
  MPI_Win_call_errhandler(win, MPI_ERR_SIZE);
  CHECK(handled == MPI_ERR_SIZE);
  MPI_Win_free(&win);
  CHECK(class_of(MPI_File_open(WORLD, "absent", MPI_MODE_RDONLY, MPI_INFO_NULL, &file)) == MPI_ERR_NO_SUCH_FILE);
  MPI_File_open(WORLD, "handled", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_get_errhandler(file, &handler);
  CHECK(handler == MPI_ERRORS_RETURN);
  MPI_File_create_errhandler(on_file, &handler);
  MPI_File_set_errhandler(file, handler);
  MPI_File_call_errhandler(file, MPI_ERR_IO);
  CHECK(handled == MPI_ERR_IO);
  MPI_File_close(&file);
}

void errors(void) {
  MPI_Comm comm, child;
  MPI_Errhandler handler;
  MPI_Request request;
  MPI_Status status;
  char text[MPI_MAX_ERROR_STRING];
  int two[2] = {0}, length, class, code;
  MPI_Comm_dup(WORLD, &comm);
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  MPI_Comm_dup(comm, &child);
  MPI_Comm_get_errhandler(child, &handler);
  CHECK(handler == MPI_ERRORS_RETURN && MPI_Errhandler_get(WORLD, &handler) == 0 && handler == MPI_ERRORS_ARE_FATAL);
  CHECK(class_of(MPI_Isend(two, 1, MPI_INT, size, 0, child, &request)) == MPI_ERR_RANK);
  CHECK(class_of(MPI_Send(two, -1, MPI_INT, 0, 0, child)) == MPI_ERR_COUNT);
  CHECK(class_of(MPI_Send(two, 1, MPI_DATATYPE_NULL, 0, 0, child)) == MPI_ERR_TYPE);
  CHECK(class_of(MPI_Bcast(two, 1, MPI_INT, size, child)) == MPI_ERR_ROOT);
  for (int several = 0; several < 2 && size > 1; several++) {
    MPI_Irecv(&code, 1, MPI_INT, left, 0, child, &request);
    MPI_Send(two, 2, MPI_INT, right, 0, child);
    /* Open MPI's MPI_Waitall hangs if a request has failed before it. */
    for (int done = class = 0; !done && !class;) {
      class = class_of(several ? MPI_Testall(1, &request, &done, &status) : MPI_Wait(&request, &status));
    }
    CHECK(several ? class == MPI_ERR_IN_STATUS && class_of(status.MPI_ERROR) == MPI_ERR_TRUNCATE : class == MPI_ERR_TRUNCATE);
  }
  MPI_Error_string(MPI_ERR_TRUNCATE, text, &length);
  CHECK(strstr(text, "MPI_ERR_TRUNCATE") != NULL);
  MPI_Add_error_class(&class);
  MPI_Add_error_code(class, &code);
  MPI_Add_error_string(code, "ours");
  MPI_Error_string(code, text, &length);
  CHECK(class_of(code) == class && !strcmp(text, "ours"));
  own_handlers(comm);
  MPI_Comm_free(&child);
  MPI_Comm_free(&comm);
}
