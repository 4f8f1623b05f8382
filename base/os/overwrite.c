#include "cli/guard.h"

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

typedef struct guarded_file {
    const char *output; /* its path, if it is one */
    const char *use;    /* if it is an input */
} guarded_file;

/* Follows one name from the key's folder. Folders that do not exist may be about to be made, so a `..` among
 * them leads back out. `found` is the path so far that exists. */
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

/* False for what holds no data to lose. */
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
static bool declare(file_guard *g, const char *path, const char *use, tw_error *error)
{
    file_key key;
    if (!path || !identify(path, &key) || (use && *key.missing))
        return true;
    void **slot =
        hash_map_slot(&g->memory, &g->files, &key, offsetof(file_key, missing) + strlen(key.missing));
    if (slot && !*slot)
        *slot = arena_new(&g->memory, guarded_file);
    guarded_file *file = slot ? *slot : NULL;
    if (!file)
        return error_set(error, "%s: out of memory", path);
    if (use) {
        file->use = file->use ? file->use : use;
    } else if (file->output) {
        g->has_refused = true;
        return error_set(error, "%s: two outputs would go to this file", path);
    } else {
        g->has_existing_output |= !*key.missing;
        file->output = arena_strdup(&g->memory, path);
        if (!file->output)
            return error_set(error, "%s: out of memory", path);
    }
    if (!file->output || !file->use)
        return true;
    g->has_refused = true;
    return error_set(error, "%s: %s, so it cannot be the output", file->output, file->use);
}

bool guard_input(file_guard *g, const char *path, const char *use, tw_error *error)
{
    return declare(g, path, use, error);
}

bool guard_output(file_guard *g, const char *path, tw_error *error)
{
    return declare(g, path, NULL, error);
}

bool guard_inputs(file_guard *g, const char *const *paths, size_t count, const char *use, tw_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!guard_input(g, paths[i], use, error))
            return false;
    }
    return true;
}

bool guard_profile(file_guard *g, const char *spelling, tw_error *error)
{
    return guard_input(g, spelling ? spelling : getenv("TILEWAVE_PROFILE"), "this is the profile", error);
}

void guard_free(file_guard *g)
{
    arena_free(&g->memory);
    *g = (file_guard){0};
}
