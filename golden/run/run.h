/* What test, diff and compare do alike: judge one item after another, and present the verdicts. */
#pragma once

#include <jansson.h>

#include "cli/guard.h"
#include "cli/options.h"
#include "golden/results.h"
#include "golden/suite.h"

typedef struct run_outputs {
    const char *junit, *report;
    bool json;
} run_outputs;

/* --junit, --report and --json. */
extern const option run_option_table[];

/* Declares the files of --junit and --report. The arena must have `on_failure`. */
bool run_guard_outputs(arena *a, file_guard *g, const run_outputs *outputs, tw_error *error);

/* Fills in a zeroed verdict for the name at that index, with memory from `scratch`. */
typedef void run_judge(void *context, size_t index, arena *scratch, golden_verdict *verdict);

typedef struct run {
    run_outputs outputs;
    golden_results results;  /* the caller sets its title, labels and legend */
    const file_guard *guard; /* once it has refused a file, the run ends with the last verdict's message */
    run_judge *judge;
    void *context;
    json_t *details;   /* NULL, or by name an object with more fields for that result */
    bool has_kinds;    /* the verdicts come from golden_judge_devices */
    bool is_single;    /* one verdict, printed with no name, list or totals around it */
    int broken_status; /* the exit status when an item could not be judged */
} run;

#define RUN_HEAT_LEGEND \
    "The difference shows each differing pixel by how visible it is (FLIP): blue, then red, then yellow."

/* Judges and prints each name, writes the outputs, and returns the exit status. */
int run_all(run *r, const golden_names *names);

/* Calls `work` with an arena, and turns that arena's running out of memory into an exit status. */
int run_guarded(int (*work)(void *context, arena *a), void *context);
