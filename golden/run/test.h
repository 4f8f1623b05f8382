/* Golden-image testing, for `tilewave test`: renders each scene of a suite, and compares the picture with
 * the reference PNG, or golden, that lies beside the scene. */
#pragma once

#include "base/string_list.h"
#include "client/setup/render_settings.h"
#include "golden/run/run.h"

typedef struct golden_test_settings {
    const char *operand; /* a scene, or a folder of scenes */
    render_settings options;
    golden_outputs outputs;
    bool update, prune, list, runs_programs;
    const char *accepted; /* the folder of a report, or NULL */
    string_list filters;
    golden_selection selection; /* the caller sets only the shard */
} golden_test_settings;

/* Prints the results, and returns the exit status. */
int golden_test(const golden_test_settings *settings);
