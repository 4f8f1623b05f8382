/* How `tilewave exec` learns whether its program, or any program that that starts, has used the driver.
 *
 * The mark is an empty file whose time is zero until the driver touches it. Its path travels in a variable,
 * since many programs close the descriptors that they inherit. */
#pragma once

#include <limits.h>

#include "base/error.h"

typedef struct use_mark {
    char path[PATH_MAX];
    char *outer; /* the path of the mark that was in force before, or NULL */
} use_mark;

/* Makes a mark in the folder for temporary files, and puts it in force for this process's children. */
bool use_mark_create(use_mark *mark, tw_error *error);
/* Removes it, and says whether it was touched. That counts for the outer mark too. */
bool use_mark_finish(use_mark *mark);

/* Touches the mark that is in force, if there is one. */
void use_mark_touch(void);
