/* Runs the program of a .program.json for `tilewave test --programs`, and fetches its pictures. */
#pragma once

#include "client/explain/observation.h"
#include "golden/judge.h"
#include "golden/run/plan.h"

/* The latest run, which serves all the tests of one program and profile. The caller sets the first two
 * fields, and zeroes the rest. */
typedef struct program_run {
    arena *memory; /* with `on_failure` */
    const device_options *options;

    const plan_test *test;
    observation observation;
    bool has_failed;
    tw_error failure;
    const char *last_lines; /* that it printed */
    ir_profile_spelling profile;
    hash_map stale_outputs; /* those that the run has not written */
} program_run;

/* Sets the verdict's `actual`. If there is no picture, it sets the message and the explanation and returns
 * false. No device may be open in this process. */
bool program_run_fetch(program_run *run, const plan_test *test, arena *scratch, golden_verdict *v);
void program_run_end(program_run *run);
