/* Reading whole files, and writing them so that a failure loses nothing. Errors name the file. */
#pragma once

#include <sys/types.h>

#include "base/arena.h"
#include "base/error.h"

#define FILE_MAX_SIZE ((size_t)4 << 30)

/* The file's bytes with a NUL after them, in the arena. NULL on failure. `size` may be NULL. */
char *file_read(arena *a, const char *path, size_t *size, tw_error *error);
/* Like file_read, with a size limit below FILE_MAX_SIZE. The limit is in bytes, and is a multiple of 1
 * MiB. */
char *file_read_at_most(arena *a, const char *path, size_t limit, size_t *size, tw_error *error);

/* A text file in any encoding, as text_decode gives it. NULL on failure. */
char *file_read_text(arena *a, const char *path, tw_error *error);
/* hash_bytes of the file; 0 if it cannot be read. */
uint64_t file_hash(const char *path);

/* Writes a file beside `path` and renames it into place, so `path` holds either its old bytes or the new.
 * A symbolic link is followed, and a device or pipe is written directly. Going past `ulimit -f` is an error,
 * and raises no signal. */
bool file_write(const char *path, const void *data, size_t size, tw_error *error);
/* Adds to the end of a file, which need not exist. It heeds `ulimit -f` in the same way. */
bool file_append(const char *path, const void *data, size_t size, tw_error *error);

/* Creates a file that did not exist, as openat does in `folder`, and returns its descriptor, or -1 with errno
 * set. `name` gets `stem`, 16 random digits and ".tmp". Process and thread ids would not do: they repeat
 * between containers that share a folder. */
int file_create_unique(int folder, const char *stem, mode_t mode, char *name, size_t capacity);

/* The absolute path of the folder for temporary files. */
const char *file_temporary_folder(void);

/* Creates a folder and the folders above it. */
bool file_make_folder(const char *path, tw_error *error);

/* The same for the folder that `path` is to be in. */
bool file_make_parent(const char *path, tw_error *error);

/* Whether both paths lead to one file that exists. */
bool file_is_same(const char *first, const char *second);

/* Whether `path` ends with `extension` (given with its dot), in upper or lower case. */
bool file_has_extension(const char *path, const char *extension);
