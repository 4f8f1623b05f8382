/* What `test`, `diff` and `compare` have in common: they judge one item after another, and present the
 * verdicts. */
#pragma once

#include <jansson.h>

#include "base/os/overwrite.h"
#include "golden/results.h"
#include "golden/suite.h"

typedef struct golden_outputs {
    const char *junit, *report;
    bool json;
} golden_outputs;

/* Declares the files of --junit and --report. The arena must have `on_failure`. */
bool golden_declare_outputs(arena *a, overwrite_check *check, const golden_outputs *outputs, tw_error *error);

/* Fills in a zeroed verdict for the name at that index, with memory from `scratch`. */
typedef void golden_judge_item(void *context, size_t index, arena *scratch, golden_verdict *verdict);

typedef struct golden_run {
    golden_outputs outputs;
    golden_results results;            /* the caller sets its title, labels and legend */
    const overwrite_check *overwrites; /* if it refuses a file, the run ends with that message */
    golden_judge_item *judge;
    void (*print_summary)(void *context); /* before the totals; may be NULL */
    void *context;
    json_t *details;   /* NULL, or by name an object with more fields for that result */
    bool has_kinds;    /* the verdicts come from golden_judge_devices */
    bool is_single;    /* one verdict, printed with no name, list or totals around it */
    int broken_status; /* the exit status when an item could not be judged */
} golden_run;

#define GOLDEN_HEAT_LEGEND \
    "The difference shows each differing pixel by how visible it is (FLIP): blue, then red, then yellow."

/* Judges and prints each name, writes the outputs, and returns the exit status. */
int golden_run_all(golden_run *r, const golden_names *names);
