/* Notices when files are saved. */
#pragma once

#include "base/array.h"

/* A zeroed watch is empty. */
typedef struct watch {
    arena memory;
    ARRAY(struct watched_file) files;
    bool unsettled;
} watch;

/* The file need not exist. One that is watched already keeps its record. True if it is new. */
bool watch_add(watch *w, const char *path);

/* Looks at the files. True once after a change, at the first look that finds no further one, so that a file
 * is not read while it is being written. */
bool watch_poll(watch *w);

void watch_free(watch *w);
