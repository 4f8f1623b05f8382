/* Tells `tilewave exec` whether its program, or any descendant of that program, has used the driver.
 *
 * The mark is an empty file whose modification time is zero until the driver touches it. We pass its path
 * in an environment variable, because many programs close the descriptors that they inherit. */
#pragma once

#include <limits.h>

#include "base/config.h"
#include "base/error.h"

typedef struct use_mark {
    char path[PATH_MAX];
    char *outer; /* the mark of an enclosing `tilewave exec`, or "" */
} use_mark;

/* Makes a mark in the folder for temporary files, and puts it in force for this process's children. */
bool use_mark_create(use_mark *mark, tw_error *error);
/* Removes the mark, and returns whether it was touched. If it was, the outer mark is touched too. */
bool use_mark_finish(use_mark *mark);

/* Touches the mark that is in force, if there is one. */
void use_mark_touch(const tw_config *config);
