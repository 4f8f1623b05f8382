/* Keeps a command from overwriting a file that it reads, and from writing two results to one file.
 *
 * The command declares each input and output, in any order, before it writes. Files are identified by
 * device and inode, so a different spelling of the path, a symbolic link or a hard link is still
 * recognized. */
#pragma once

#include "base/error.h"
#include "base/hash.h"

/* A zeroed check has no files. */
typedef struct overwrite_check {
    arena memory;
    hash_map files;
    bool has_existing_output; /* without one, nothing can be lost */
    bool has_refused;         /* the command is to write nothing more */
} overwrite_check;

/* Each fails if a file is now declared as an output and also as an input or a second output. A NULL path,
 * a device and a pipe are ignored. `use` is a clause for the message, such as "the scene reads this file",
 * and must outlive the check. */
bool overwrite_add_input(overwrite_check *check, const char *path, const char *use, tw_error *error);
bool overwrite_add_output(overwrite_check *check, const char *path, tw_error *error);

bool overwrite_add_inputs(overwrite_check *check, const char *const *paths, size_t count, const char *use,
                          tw_error *error);
void overwrite_free(overwrite_check *check);
