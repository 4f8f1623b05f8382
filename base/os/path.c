/* To test whether a path is inside a folder, we make both canonical with realpath, which follows `..` and
 * symbolic links, and compare the prefixes. For a file that does not exist, we resolve the nearest folder
 * above it that does. */
#include "base/os/path.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

char *path_beside(arena *a, const char *from, const char *name)
{
    int folder = *name == '/' ? 0 : folder_length(from);
    char *path = arena_printf(a, "%.*s%s", folder, from, name);
    if (path && strchr(name, '\\') && access(path, F_OK) != 0) {
        for (char *slash = path + folder + 1; (slash = strchr(slash, '\\'));)
            *slash = '/';
    }
    return path;
}

/* From the root, or from a Windows drive. */
static bool is_absolute(const char *name)
{
    return *name == '/' ||
           (isalpha((unsigned char)*name) && name[1] == ':' && name[2] && strchr("/\\", name[2]));
}

static bool is_url(const char *name)
{
    size_t scheme = strcspn(name, ":/");
    return scheme > 1 && strncmp(name + scheme, ":/", 2) == 0;
}

/* Where the first `length` bytes of a path lead, as far as they exist, with a slash at the end. */
static bool resolve(const char *path, size_t length, char real[PATH_MAX + 1])
{
    char existing[PATH_MAX];
    if (length >= sizeof existing)
        return false;
    snprintf(existing, sizeof existing, "%.*s", (int)length, path);
    while (!realpath(*existing ? existing : ".", real)) {
        /* The kernel follows links to places whose names are too long for realpath. */
        if (!*existing || errno == ENAMETOOLONG || errno == ENOMEM)
            return false;
        char *slash = strrchr(existing, '/');
        *(slash ? slash + (slash == existing && slash[1]) : existing) = '\0';
    }
    if (real[1])
        memcpy(real + strlen(real), "/", 2);
    return true;
}

static bool is_inside(const path_boundary *boundary, const char *path)
{
    char folder[PATH_MAX + 1], place[PATH_MAX + 1];
    return resolve(boundary->anchor, (size_t)folder_length(boundary->anchor), folder) &&
           resolve(path, strlen(path), place) && strncmp(place, folder, strlen(folder)) == 0;
}

char *path_follow(arena *a, const path_boundary *boundary, const char *from, const char *name,
                  tw_error *error)
{
    char *path = path_beside(a, from, name);
    if (!path)
        error_format(error, "out of memory");
    else if (is_url(name))
        error_format(error, "'%.256s' is a URL, and only local files are read", name);
    else if (!boundary->allows_outside && is_absolute(name))
        error_format(error, "'%.256s' is an absolute path; pass --allow-outside to read it", name);
    else if (!boundary->allows_outside && !is_inside(boundary, path))
        error_format(error, "'%.256s' leads out of the folder of %s; pass --allow-outside to read it", name,
                     basename(boundary->anchor));
    else
        return path;
    return NULL;
}
