/* The options of `trace`, `cost` and `check`. */
#pragma once

#include "cli/options/options.h"
#include "golden/explain/explain.h"

/* Into an explain_settings. */
extern const option explain_option_table[]; /* --json and --report */
extern const option explain_open_option_table[];

extern const option check_option_table[]; /* into a check_settings */

option_reader explain_read_pixel, explain_read_invocation; /* explain_place */
