/* The pass manager: runs passes, keeps their analyses up to date, and does what TILEWAVE_DEBUG asks for.
 * Call all of this in ir_try. Running a pass empties the module's scratch arena. */
#pragma once

#include "passes/analysis/analyses.h"
#include "passes/pipeline.h"

typedef enum pass_id {
#define PASS(id, name, takes, role, needs, summary) PASS_##id,
#include "passes/passes.def"
    PASS_COUNT
} pass_id;

typedef struct pass_info {
    const char *name, *summary;
    bool optional; /* it changes no value, and `skip=` can leave it out */
} pass_info;

extern const pass_info pass_table[PASS_COUNT];

/* A series of passes over one module. After a failure it runs nothing more. */
typedef struct pass_runner {
    ir_module *module;
    const pass_target *target; /* NULL where nothing may depend on it; then `skip=` has no effect either */
    tw_error *error;
    bool failed;
    bool validate, is_timed;
    bool is_at_fixed_point[PASS_COUNT]; /* the pass has found nothing to do since the module last changed */
    double seconds[PASS_COUNT];
    uint64_t unrolled;          /* the cost that unrolling has added */
    unsigned split_loops;       /* that have a place in the header of pass_fission's table */
    struct loop_report *report; /* where loop passes note what they do, or NULL */
} pass_runner;

pass_runner pass_runner_begin(ir_module *module, const pass_target *target, tw_error *error);
/* Runs a pass on each function, after the analyses that it needs. Says whether it changed anything. */
bool pass_run(pass_runner *runner, pass_id id);
/* Brings these pass_analysis results up to date. */
void pass_require(pass_runner *runner, unsigned wanted);
/* False, with the error set, if a pass has failed. `title` heads the times, if they are asked for. */
bool pass_runner_end(const pass_runner *runner, const char *title);

/* pass_optimize, with a runner that the caller has begun. */
bool pass_optimize_with(pass_runner *r);

/* Runs one pass of pass_table, or `divergence`, or the stage `prepare`, `optimize` or `finish`, and validates
 * the result. False for an unknown name, or a pass that fails. `changed` may be NULL. */
bool pass_run_named(ir_module *module, const char *name, const pass_target *target, bool *changed,
                    tw_error *error);
