/* The verdicts of one run, and the files that present them. */
#pragma once

#include "base/array.h"
#include "golden/judge.h"

enum {
    GOLDEN_EXPECTED,
    GOLDEN_ACTUAL,
    GOLDEN_DIFFERENCE,
    GOLDEN_ROLE_COUNT
};

typedef struct golden_png {
    const uint8_t *data;
    size_t size;
} golden_png;

/* A browser multiplies alpha in as it reads pixels. So a translucent picture comes with an opaque one of
 * twice its height, which has its colours above its alpha. */
typedef struct golden_figure {
    golden_png shown, values;
} golden_figure;

typedef struct golden_result {
    const char *name, *message, *explanation;
    golden_status status;
    double seconds;
    golden_metrics metrics; /* of 0 pixels, if nothing was compared */
    golden_kinds kinds;     /* without `of_pixel` */
    golden_figure figures[GOLDEN_ROLE_COUNT];
} golden_result;

/* Zero it and set the first four fields. arena_free on `memory` ends it. */
typedef struct golden_results {
    const char *title;
    const char *labels[GOLDEN_ROLE_COUNT]; /* the captions of the pictures */
    const char *legend;                    /* what the colours of the difference mean */
    bool keep_pictures;                    /* for golden_write_report */

    arena memory;
    ARRAY(golden_result) list;
    size_t counts[GOLDEN_STATUS_COUNT];
} golden_results;

const char *golden_status_name(golden_status status);

/* Copies a verdict. Pictures are kept compressed, and not at all for an exact match. */
bool golden_add_result(golden_results *results, const char *name, const golden_verdict *verdict,
                       double seconds, tw_error *error);

#define GOLDEN_REPORT_NAME "index.html"

/* Both write atomically, as file_write does. */
bool golden_write_junit(const golden_results *results, const char *path, tw_error *error);
/* Writes `folder`/index.html: one page, worst first, that needs no other file. */
bool golden_write_report(const golden_results *results, const char *folder, tw_error *error);
