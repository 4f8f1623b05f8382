/* Keeps a command from writing over a file that it reads, or writing two results to one file.
 *
 * The command declares each input and output, in any order, before it writes. Files are told apart by device
 * and inode, so no other spelling, symbolic link or hard link gets past. */
#pragma once

#include "base/error.h"
#include "base/hash.h"

/* A zeroed guard is empty. */
typedef struct file_guard {
    arena memory;
    hash_map files;
    bool has_existing_output; /* without one, nothing can be lost */
    bool has_refused;         /* the command is to write nothing more */
} file_guard;

/* Each is false if the file is an output and also something else. A NULL path, a device and a pipe are let
 * be. `use` is a lasting clause for the message, such as "the scene reads this file". */
bool guard_input(file_guard *g, const char *path, const char *use, tw_error *error);
bool guard_output(file_guard *g, const char *path, tw_error *error);

bool guard_inputs(file_guard *g, const char *const *paths, size_t count, const char *use, tw_error *error);
/* The file, if any, of the profile that --profile (which may be NULL) or else TILEWAVE_PROFILE names. */
bool guard_profile(file_guard *g, const char *spelling, tw_error *error);

void guard_free(file_guard *g);
