/* Turns the site's paths, such as /local, into the host's. FUJIZUKA_PATHS and FUJIZUKA_NODE say where they lie. */
#ifndef FUJIZUKA_SITE_PATHS_H
#define FUJIZUKA_SITE_PATHS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/*
 * FOLLOWS: the call follows a final symbolic link. MAKES: the directories that would exist on Fugaku are created on the
 * way.
 */
enum { FOLLOWS = 1, MAKES = 2 };

/* Returns the path itself, or else the host's path, written to "room". It leaves errno unchanged. */
const char *host_path(int at, const char *path, int how, char room[PATH_MAX]);

/*
 * The same for a program. One that is searched for on the PATH keeps its bare name, unless it is found under a site's
 * path.
 */
const char *host_program(const char *name, bool searches, char room[PATH_MAX]);

/*
 * Copies a variable that lists directories, adding the host's path after each of the site's. Returns whether it has
 * added any.
 */
bool add_host_folders(const char *variable, char *into, size_t room);

/* After a failed exec, runs the script if the cause was a site's path in its #! line. */
int run_site_interpreter(const char *script, char *const words[], char *const variables[]);

/* Rewrites an absolute path of the host as the job knows it. */
void to_site_path(char path[PATH_MAX]);

/* Whether an absolute path is the job's, and not among the host's own libraries, devices and settings. */
bool is_jobs_path(const char *path);

/*
 * Returns the capacity of the temporary area that holds a host's path, and sets that area's top. Returns -1 if it is in
 * none.
 */
long capacity_of(const char *host, const char **top);

/* Changes the real working directory if that is possible, so that child commands start there. */
void enter_jobs_directory(const char *site);

/* False on a worker that does not share the submitter's disk. */
bool sees_jobs_files(void);

#endif
