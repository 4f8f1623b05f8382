/* A line on standard error that says how far a long job is, and how long the rest will take. It shows only on
 * a terminal. */
#pragma once

#include "base/util.h"

typedef struct progress {
    size_t total;
    double start;
    bool enabled, showing;
} progress;

progress progress_start(size_t total);
/* `done` items are finished, and `label` is the next. */
void progress_show(progress *p, size_t done, const char *label);
/* Call it before printing anything else. */
void progress_clear(progress *p);
