/* Following the names that one file gives to others, without letting it read what lies elsewhere. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* How far such names may lead. */
typedef struct path_fence {
    const char *anchor; /* the file that the user named: its folder, and those below it, are inside */
    bool is_open;       /* --allow-outside */
} path_fence;

/* `name` as seen from the folder of the file at `from`, in the arena. A backslash parts folders, as on
 * Windows, unless a file has just that name. Nothing is checked. */
char *path_beside(arena *a, const char *from, const char *name);

/* The same as path_beside for a name that is read from a file. NULL, with an error that quotes the name, for
 * a URL and, unless the fence is open, for a path that is absolute or that leaves the fence through `..` or a
 * symbolic link. The file need not exist. */
char *path_follow(arena *a, const path_fence *fence, const char *from, const char *name, tw_error *error);
