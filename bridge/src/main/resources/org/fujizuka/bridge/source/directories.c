/* The functions that walk directories. The C library's own versions would bypass our opendir and stat. */
#include <dirent.h>
#include <ftw.h>
#include <glob.h>

#include "files.h"

static DIR *open_directory(int at, const char *path) {
  /* The dot makes the last name one that is on the way, as a group's directory needs. */
  char whole[PATH_MAX + 2];
  snprintf(whole, sizeof whole, *path ? "%s/." : "%s", path);
  int fd = openat(at, whole, O_RDONLY | O_DIRECTORY | O_NONBLOCK | O_CLOEXEC);
  DIR *directory = fd < 0 ? NULL : fdopendir(fd);
  if (fd >= 0 && !directory) close(fd);
  return directory;
}

PUBLIC DIR *opendir(const char *path) { return open_directory(AT_FDCWD, path); }

typedef int (*filter)(const struct dirent *);
typedef int (*order)(const struct dirent **, const struct dirent **);

PUBLIC int scandirat(int at, const char *path, struct dirent ***into, filter wanted, order compare) {
  DIR *directory = open_directory(at, path);
  if (!directory) return -1;
  struct dirent **list = NULL;
  int count = 0;
  for (struct dirent *entry; (entry = readdir(directory));) {
    if (wanted && !wanted(entry)) continue;
    size_t bytes = offsetof(struct dirent, d_name) + strlen(entry->d_name) + 1;
    if ((count & (count - 1)) == 0) list = reallocarray(list, 2 * count + 1, sizeof *list);
    if (!list || !(list[count] = malloc(bytes))) abort();
    memcpy(list[count++], entry, bytes);
  }
  closedir(directory);
  if (compare && list) qsort(list, count, sizeof *list, (__compar_fn_t)compare);
  *into = list;
  return count;
}

PUBLIC int scandir(const char *path, struct dirent ***into, filter wanted, order compare) {
  return scandirat(AT_FDCWD, path, into, wanted, compare);
}

PUBLIC int glob(const char *pattern, int flags, int (*failed)(const char *, int), glob_t *found) {
  if (found && !(flags & GLOB_ALTDIRFUNC)) {
    found->gl_opendir = (void *)opendir;
    found->gl_readdir = (void *)readdir;
    found->gl_closedir = (void *)closedir;
    found->gl_lstat = lstat;
    found->gl_stat = stat;
  }
  return REAL(glob)(pattern, flags | GLOB_ALTDIRFUNC, failed, found);
}

struct tree_walk {
  __nftw_func_t visit;
  int flags;
  /* Whether the caller is ftw, which reports neither links nor the order of a visit. */
  bool is_plain;
  dev_t device;
  int start;
  char path[PATH_MAX];
};

/* The directories above the present one. A link that leads back to one would make a loop. */
struct ancestor {
  const struct stat *status;
  const struct ancestor *parent;
};

static int visit(struct tree_walk *walk, const struct stat *status, int kind, struct FTW place) {
  if (walk->flags & FTW_CHDIR) {
    char parent[PATH_MAX];
    snprintf(parent, sizeof parent, "%.*s.", place.base, walk->path);
    if (fchdir(walk->start) || chdir(parent)) return -1;
  }
  return walk->visit(walk->path, status, walk->is_plain && kind == FTW_SLN ? FTW_NS : kind, &place);
}

static bool skips(const struct tree_walk *walk, int answer, int what) { return walk->flags & FTW_ACTIONRETVAL && answer == what; }

static int descend(struct tree_walk *walk, struct FTW place, const struct ancestor *above) {
  struct stat status = {0};
  if (fstatat(walk->start, walk->path, &status, walk->flags & FTW_PHYS ? AT_SYMLINK_NOFOLLOW : 0)) {
    bool dangles = errno == ENOENT && fstatat(walk->start, walk->path, &status, AT_SYMLINK_NOFOLLOW) == 0;
    return dangles || above ? visit(walk, &status, dangles ? FTW_SLN : FTW_NS, place) : -1;
  }
  if (!above) walk->device = status.st_dev;
  if (walk->flags & FTW_MOUNT && status.st_dev != walk->device) return 0;
  if (!S_ISDIR(status.st_mode)) return visit(walk, &status, S_ISLNK(status.st_mode) ? FTW_SL : FTW_F, place);
  for (const struct ancestor *each = above; each; each = each->parent) {
    if (each->status->st_dev == status.st_dev && each->status->st_ino == status.st_ino) return 0;
  }
  struct dirent **entries;
  int count = scandirat(walk->start, walk->path, &entries, NULL, NULL);
  if (count < 0) return errno == EACCES ? visit(walk, &status, FTW_DNR, place) : -1;
  int answer = walk->flags & FTW_DEPTH ? 0 : visit(walk, &status, FTW_D, place);
  bool has_entered = answer == 0;
  size_t length = strlen(walk->path), base = length + (walk->path[length - 1] != '/');
  for (int i = 0; i < count; free(entries[i++])) {
    const char *name = entries[i]->d_name;
    if (answer || !strcmp(name, ".") || !strcmp(name, "..")) continue;
    bool fits = (size_t)snprintf(walk->path + base - 1, PATH_MAX - base, "/%s", name) < PATH_MAX - base;
    answer = fits ? descend(walk, (struct FTW){base, place.level + 1}, &(struct ancestor){&status, above}) : checked(-ENAMETOOLONG);
    if (skips(walk, answer, FTW_SKIP_SUBTREE)) answer = 0;
    walk->path[length] = 0;
  }
  free(entries);
  if (has_entered && skips(walk, answer, FTW_SKIP_SIBLINGS)) answer = 0;
  return answer == 0 && walk->flags & FTW_DEPTH ? visit(walk, &status, FTW_DP, place) : answer;
}

static int walk_tree(const char *path, __nftw_func_t visitor, int flags, bool is_plain) {
  struct tree_walk walk = {visitor, flags, is_plain, 0, flags & FTW_CHDIR ? open(".", O_PATH | O_CLOEXEC) : AT_FDCWD};
  size_t length = snprintf(walk.path, PATH_MAX, "%s", path);
  if (length >= PATH_MAX) return checked(-ENAMETOOLONG);
  while (length > 1 && walk.path[length - 1] == '/') walk.path[--length] = 0;
  const char *slash = strrchr(walk.path, '/');
  int answer = descend(&walk, (struct FTW){slash ? slash + 1 - walk.path : 0, 0}, NULL);
  if (walk.start >= 0 && (fchdir(walk.start) | close(walk.start))) return -1;
  return skips(&walk, answer, FTW_SKIP_SUBTREE) || skips(&walk, answer, FTW_SKIP_SIBLINGS) ? 0 : answer;
}

PUBLIC int nftw(const char *path, __nftw_func_t visitor, int descriptors, int flags) { return walk_tree(path, visitor, flags, false); }

PUBLIC int ftw(const char *path, __ftw_func_t visitor, int descriptors) { return walk_tree(path, (void *)visitor, 0, true); }

ALIAS(scandir64, scandir);
ALIAS(scandirat64, scandirat);
ALIAS(glob64, glob);
ALIAS(nftw64, nftw);
ALIAS(ftw64, ftw);
