/* The files of code that are loaded into the process, and which of their functions the wrappers built. */
#ifndef FUJIZUKA_OBJECTS_H
#define FUJIZUKA_OBJECTS_H

/* An object file's segment of code. The program's own path is empty. */
struct object {
  const char *path, *start, *end;
  /* How many files the process has loaded so far. */
  unsigned long loads;
};

struct code {
  const char *start, *end;
};

/* The result is all null if no object has the address. */
struct object object_at(const void *address);

/* Returns the first counted function that ends between these addresses, or nulls. */
struct code next_counted_code(const char *from, const char *end);

#endif
