/* Detects a save by polling stat() on each path. Unlike inotify, that follows an editor that saves by
 * renaming a new file, and it works on network folders. */
#include "client/viewer/watch.h"

#include <sys/stat.h>

typedef struct stamp {
    int64_t inode, size, seconds, nanoseconds;
} stamp;

typedef struct watched_file {
    const char *path;
    stamp seen;
} watched_file;

static stamp stamp_of(const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return (stamp){0};
    return (stamp){(int64_t)info.st_ino, info.st_size, info.st_ctim.tv_sec, info.st_ctim.tv_nsec};
}

bool watch_add(watch *w, const char *path)
{
    array_foreach (file, &w->files) {
        if (strcmp(file->path, path) == 0)
            return false;
    }
    const char *copy = arena_strdup(&w->memory, path);
    return copy && array_push(&w->memory, &w->files, (watched_file){copy, stamp_of(path)});
}

bool watch_poll(watch *w)
{
    bool was_unsettled = w->unsettled;
    w->unsettled = false;
    array_foreach (file, &w->files) {
        stamp now = stamp_of(file->path);
        w->unsettled |= memcmp(&now, &file->seen, sizeof now) != 0;
        file->seen = now;
    }
    return was_unsettled && !w->unsettled;
}

void watch_free(watch *w)
{
    arena_free(&w->memory);
    *w = (watch){0};
}
