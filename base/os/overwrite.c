/* A hash map from the identity of each declared file to what it has been declared as. */
#include "base/os/overwrite.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file that does not exist yet is known by the nearest folder that does, and the path from there. */
typedef struct file_key {
    uint64_t device, inode;
    char missing[PATH_MAX];
} file_key;

typedef struct declared_file {
    const char *output; /* the path by which it was declared as an output, or NULL if it was not */
    const char *use;    /* the clause that it was first declared with as an input, or NULL if it was not */
} declared_file;

/* Follows one component of a path. `found` is the part of the path so far that exists, and `key->missing`
 * is the rest. Missing folders may be about to be created, so a `..` among them cancels the one before. */
static void follow(const char *name, char found[PATH_MAX], file_key *key)
{
    size_t length = strlen(found);
    if (!*name || strcmp(name, ".") == 0)
        return;
    if (*key->missing && strcmp(name, "..") == 0) {
        *strrchr(key->missing, '/') = '\0';
        return;
    }
    snprintf(found + length, PATH_MAX - length, "/%s", name);
    if (!*key->missing && access(found, F_OK) == 0)
        return;
    found[length] = '\0';
    length = strlen(key->missing);
    snprintf(key->missing + length, sizeof key->missing - length, "/%s", name);
}

/* Returns false for a file that holds no data to lose, such as a device or a pipe. */
static bool identify(const char *path, file_key *key)
{
    char names[PATH_MAX], found[PATH_MAX];
    snprintf(names, sizeof names, "%s", path);
    snprintf(found, sizeof found, "%s", *path == '/' ? "/" : ".");
    *key->missing = '\0';
    for (char *rest = names, *name; (name = strsep(&rest, "/"));)
        follow(name, found, key);
    struct stat info;
    if (stat(found, &info) != 0)
        return false;
    key->device = info.st_dev;
    key->inode = info.st_ino;
    return *key->missing || S_ISREG(info.st_mode);
}

/* `use` is NULL for an output. */
static bool declare(overwrite_check *check, const char *path, const char *use, tw_error *error)
{
    file_key key;
    if (!path || !identify(path, &key) || (use && *key.missing))
        return true;
    void **slot =
        hash_map_slot(&check->memory, &check->files, &key, offsetof(file_key, missing) + strlen(key.missing));
    if (slot && !*slot)
        *slot = arena_new(&check->memory, declared_file);
    declared_file *file = slot ? *slot : NULL;
    if (!file)
        return error_set(error, "%s: out of memory", path);
    if (use) {
        file->use = file->use ? file->use : use;
    } else if (file->output) {
        check->has_refused = true;
        return error_set(error, "%s: two outputs would go to this file", path);
    } else {
        check->has_existing_output |= !*key.missing;
        file->output = arena_strdup(&check->memory, path);
        if (!file->output)
            return error_set(error, "%s: out of memory", path);
    }
    if (!file->output || !file->use)
        return true;
    check->has_refused = true;
    return error_set(error, "%s: %s, so it cannot be the output", file->output, file->use);
}

bool overwrite_add_input(overwrite_check *check, const char *path, const char *use, tw_error *error)
{
    return declare(check, path, use, error);
}

bool overwrite_add_output(overwrite_check *check, const char *path, tw_error *error)
{
    return declare(check, path, NULL, error);
}

bool overwrite_add_inputs(overwrite_check *check, const char *const *paths, size_t count, const char *use,
                          tw_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!overwrite_add_input(check, paths[i], use, error))
            return false;
    }
    return true;
}

void overwrite_free(overwrite_check *check)
{
    arena_free(&check->memory);
    *check = (overwrite_check){0};
}
