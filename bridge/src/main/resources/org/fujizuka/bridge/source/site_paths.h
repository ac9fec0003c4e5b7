/* Turns the site's paths, such as /local, into the host's. FUJIZUKA_PATHS and FUJIZUKA_NODE say where they lie. */
#ifndef FUJIZUKA_SITE_PATHS_H
#define FUJIZUKA_SITE_PATHS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* Whether a call follows a last link, and whether it needs the directories that Fugaku would have on the way. */
enum { FOLLOWS = 1, MAKES = 2 };

/* Gives the path itself, or else the host's in the room. It leaves errno as it is. */
const char *host_path(int at, const char *path, int how, char room[PATH_MAX]);

/* The same for a program. One that is searched for on the PATH keeps its bare name, unless it is found at the site. */
const char *host_program(const char *name, bool searches, char room[PATH_MAX]);

/* Copies a variable that lists folders, with the host's after each of the site's. Returns whether it has added any. */
bool add_host_folders(const char *variable, char *into, size_t room);

/* After a script could not be run: runs it if that was since its first line names one of the site's paths. */
int run_site_interpreter(const char *script, char *const words[], char *const variables[]);

/* Gives an absolute path of the host the name that the job knows it by. */
void to_site_path(char path[PATH_MAX]);

/* Whether an absolute path is the job's, and not among the host's own libraries, devices and settings. */
bool is_jobs_path(const char *path);

/* The bytes that fit the temporary area of a path of the host, and the area's top; or -1 if it is in none. */
long room_of(const char *host, const char **top);

/* Takes the process there if it can, for the commands that it runs. */
void enter_jobs_directory(const char *site);

/* False on a worker that does not share the submitter's disk. */
bool sees_jobs_files(void);

#endif
