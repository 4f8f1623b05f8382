/* The verdict on one picture: against its golden, another file, or another device. */
#pragma once

#include "golden/classify.h"
#include "golden/measure.h"

/* From best to worst. */
typedef enum golden_status {
    GOLDEN_PASSED,
    GOLDEN_UPDATED,
    GOLDEN_PRUNED, /* its scene had gone, and it was deleted */
    GOLDEN_FAILED,
    GOLDEN_BROKEN, /* there was nothing to compare */
    GOLDEN_STATUS_COUNT
} golden_status;

/* The differences that a scene tolerates. Zeroed, it asks for an exact match. */
typedef struct golden_tolerance {
    unsigned levels;     /* a pixel that differs by no more than this does not count */
    size_t pixels;       /* this many may differ by more */
    double flip;         /* if it is not 0, the mean FLIP error may be no larger */
    bool has_flip_alone; /* then any pixel may differ, but not in alpha, which FLIP cannot see */
    const golden_region *ignored;
    size_t ignored_count;
} golden_tolerance;

/* The caller sets the pictures, and a judge the rest. A picture without pixels is absent. */
typedef struct golden_verdict {
    picture expected, actual, difference;
    golden_status status;
    tw_error message; /* empty for an exact match */
    golden_metrics metrics;
    golden_kinds kinds;      /* only from golden_judge_devices */
    const char *explanation; /* lines that say why it differs, or NULL; the caller sets it */
    double seconds;          /* that another process spent on it, or 0 */
} golden_verdict;

/* Each judge keeps the pictures that it makes in the arena. A tolerance with regions needs pictures of one
 * depth. The names say where the two pictures came from, for the message when their sizes differ. */

/* Passes pictures that are equal, but for the tolerance. */
void golden_judge_pixels(arena *a, golden_verdict *v, const golden_tolerance *tolerance,
                         const char *expected_name, const char *actual_name);

/* Passes pictures whose differences are all of the kinds that Vulkan allows, or within the tolerance. */
void golden_judge_devices(arena *a, golden_verdict *v, const golden_tolerance *tolerance,
                          const char *expected_name, const char *actual_name);

/* Reads `expected` from the golden at `path`, unless the caller has, and judges the pixels. */
void golden_judge_file(arena *a, golden_verdict *v, const golden_tolerance *tolerance, const char *path);
/* After golden_judge_file, replaces a golden that did not pass by `actual`. */
void golden_update_file(golden_verdict *v, const char *path);

/* Fails a golden that no test has, or with `prune` deletes it. */
void golden_judge_orphan(golden_verdict *v, const char *path, bool prune);
