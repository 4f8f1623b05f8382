/* Resolves the paths that one file gives to others, such as a model's textures, and prevents path
 * traversal: a downloaded scene must not read files outside its own folder. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* The part of the file system that such paths may lead to. */
typedef struct path_boundary {
    const char *anchor;  /* the file that the user named: its folder, and those below it, are inside */
    bool allows_outside; /* --allow-outside */
} path_boundary;

/* Resolves `name` against the folder of the file at `from`, into the arena. A backslash separates folders,
 * as on Windows, unless a file exists with exactly that name. Nothing is checked. */
char *path_beside(arena *a, const char *from, const char *name);

/* Like path_beside, for an untrusted name. It refuses a URL. Unless `allows_outside` is set, it also
 * refuses an absolute path, and a path that leaves the boundary through `..` or a symbolic link. A refusal
 * returns NULL, with an error that quotes the name. The file need not exist. */
char *path_follow(arena *a, const path_boundary *boundary, const char *from, const char *name,
                  tw_error *error);
