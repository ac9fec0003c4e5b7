/* The files of code that are loaded into the process, and which of their functions the wrappers built. */
#include "objects.h"

#include <link.h>
#include <string.h>

#include "description.h"

enum { MARK_BYTES = sizeof COUNTED_MARK - 1 };

static int find_segment(struct dl_phdr_info *file, size_t size, void *given) {
  struct object *object = given;
  for (int i = 0; i < file->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &file->dlpi_phdr[i];
    const char *start = (const char *)file->dlpi_addr + segment->p_vaddr, *end = start + segment->p_filesz;
    if (segment->p_type == PT_LOAD && segment->p_flags & PF_R && start <= object->start && object->start < end) {
      *object = (struct object){file->dlpi_name, start, end, file->dlpi_adds};
      return 1;
    }
  }
  return 0;
}

struct object object_at(const void *address) {
  struct object object = {.start = address};
  return dl_iterate_phdr(find_segment, &object) ? object : (struct object){0};
}

struct code next_counted_code(const char *from, const char *end) {
  unsigned length;
  const char *mark =
      end - from > (long)sizeof length ? memmem(from, end - from - sizeof length, COUNTED_MARK, MARK_BYTES) : NULL;
  if (!mark) return (struct code){0};
  memcpy(&length, mark + MARK_BYTES, sizeof length);
  return (struct code){mark - length, length ? mark + MARK_BYTES : end};
}
