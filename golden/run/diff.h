/* Compares two pictures, or two folders of them, for `tilewave diff`. The pictures may come from any program.
 */
#pragma once

#include "golden/run/run.h"

typedef struct golden_diff_settings {
    const char *sides[2];     /* two pictures, or two folders */
    const char *heat;         /* where the heat map or maps go, or NULL */
    uint32_t levels, pixels;  /* see golden_tolerance */
    bool ignores_transparent; /* the colour of a pixel whose alpha is 0 */
    golden_outputs outputs;
} golden_diff_settings;

/* Prints the results, and returns the exit status. */
int golden_diff(const golden_diff_settings *settings);
