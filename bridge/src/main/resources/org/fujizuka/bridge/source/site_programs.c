/* The kernel and the loader find a program, its interpreter and its libraries by themselves, so they need the host's paths. */
#include <sys/syscall.h>

#include "files.h"

const char *host_program(const char *name, bool searches, char room[PATH_MAX]) {
  if (!name || !searches || strchr(name, '/')) return host_path(AT_FDCWD, name, FOLLOWS, room);
  char path[PATH_MAX];
  for (const char *folder = getenv("PATH"), *end; folder; folder = *end ? end + 1 : NULL) {
    end = strchrnul(folder, ':');
    snprintf(path, sizeof path, "%.*s%s%s", (int)(end - folder), folder, end > folder ? "/" : "", name);
    const char *host = host_path(AT_FDCWD, path, FOLLOWS, room);
    if (syscall(SYS_faccessat, AT_FDCWD, host, X_OK) == 0) return host == path ? name : host;
  }
  return name;
}

bool add_host_folders(const char *variable, char *into, size_t room) {
  const char *list = strchr(variable, '=') + 1;
  char *next = mempcpy(into, variable, list - variable), folder[PATH_MAX], mapped[PATH_MAX];
  size_t spare = room - strlen(variable) - 1, had = spare;
  for (const char *end; list; list = *end ? end + 1 : NULL) {
    end = strchrnul(list, ':');
    next = mempcpy(next, list, end - list);
    snprintf(folder, sizeof folder, "%.*s", (int)(end - list), list);
    const char *host = *folder == '/' && sees_jobs_files() ? host_path(AT_FDCWD, folder, FOLLOWS, mapped) : folder;
    if (host != folder && !strstr(variable, host) && strlen(host) < spare) {
      next += sprintf(next, ":%s", host);
      spare -= strlen(host) + 1;
    }
    *next++ = *end;
  }
  return spare < had;
}

int run_site_interpreter(const char *script, char *const words[], char *const variables[]) {
  char line[256] = "", room[PATH_MAX], *rest;
  int failure = errno, fd = failure == ENOENT ? syscall(SYS_openat, AT_FDCWD, script, O_RDONLY | O_CLOEXEC) : -1;
  if (fd >= 0) syscall(SYS_read, fd, line, sizeof line - 1), syscall(SYS_close, fd);
  line[strcspn(line, "\n")] = 0;
  char *interpreter = strncmp(line, "#!", 2) ? NULL : strtok_r(line + 2, " \t", &rest);
  const char *host = host_path(AT_FDCWD, interpreter, FOLLOWS, room);
  if (host == interpreter) return checked(-failure);
  long count = 0;
  while (words[count]) count++;
  char *all[count + 4], **next = all;
  *next++ = interpreter;
  rest += strspn(rest, " \t");
  if (*rest) *next++ = rest;
  *next++ = (char *)script;
  memcpy(next, words + (count > 0), (count ?: 1) * sizeof *words);
  return syscall(SYS_execve, host, all, variables);
}
