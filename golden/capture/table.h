/* A table of comparisons: how near each device's picture is, and what makes it differ. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "base/array.h"
#include "golden/judge.h"

typedef struct comparison_row {
    const char *scene, *device, *causes;
    golden_status status;
    size_t pixels, equal_pixels, really_different_pixels;
} comparison_row;

typedef ARRAY(comparison_row) comparison_table;

/* `explanation` is from explain_difference, or NULL. The names are not copied. The arena must have
 * `on_failure`. */
void comparison_table_add(arena *a, comparison_table *table, const char *scene, const char *device,
                          const golden_verdict *verdict, const json_t *explanation);
void comparison_table_print(const comparison_table *table, FILE *out);
