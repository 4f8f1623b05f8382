/* The loop report (optimization remarks): each source loop's trip count, its induction variables, and what
 * the optimizer did with it. */
#pragma once

#include <stdio.h>

#include "passes/analysis/loops/loop.h"
#include "passes/passes.h"

/* What can be done to a loop. The copies of one that is inlined twice may fare differently. */
typedef enum loop_action {
    LOOP_REMOVED,
    LOOP_UNROLLED,
    LOOP_PARTLY_UNROLLED,
    LOOP_KEPT,
    LOOP_PEELED,
    LOOP_REDUCED,
    LOOP_HOISTED,
    LOOP_SPLIT,
    LOOP_ACTION_COUNT
} loop_action;

extern const char *const loop_action_names[LOOP_ACTION_COUNT];

typedef struct loop_variable {
    const char *name, *type; /* the name is the author's, or else v0, v1 and so on */
    const char *formula;
    bool is_basic;
    uint32_t line;
} loop_variable;

typedef struct loop_entry {
    ir_source_location source_location;
    bool tests_first; /* a `for` or `while` with a condition, as opposed to a `do` */
    bool is_reached;
    /* The range of the trip count: how often the source's body starts, over all the copies of the loop.
     * LOOP_NEVER means no bound. */
    uint64_t min_trips, max_trips;
    const char *unknown_because; /* NULL when the count is exact, so that min_trips == max_trips */
    ARRAY(loop_variable) inductions;
    const char *reasons[LOOP_ACTION_COUNT]; /* for each action that was taken, why; NULL for the others */
} loop_entry;

/* A report lives in its module's arena. */
typedef struct loop_report {
    ARRAY(loop_entry) entries; /* in the order of the source */
    /* The SIMD registers that a wave spans, if the caller has set it. The lowering runs them side by side
     * through each loop that is left, which is unroll-and-jam of the loop over pixels. */
    unsigned interleaved_registers;
} loop_report;

/* How many registers' instructions are interleaved in the loop, or 0 if it is gone or that is not known. */
static inline unsigned loop_interleaved_registers(const loop_report *report, const loop_entry *entry)
{
    return entry->reasons[LOOP_KEPT] || entry->reasons[LOOP_PARTLY_UNROLLED] ? report->interleaved_registers
                                                                             : 0;
}

/* Runs pass_prepare and pass_optimize on a freshly read module, and reports on its loops. Call it in
 * ir_try. */
bool loop_report_create(ir_module *module, const pass_target *target, loop_report *report, tw_error *error);
/* Only numbers the loops of a freshly read module, and counts their trips. */
bool loop_report_begin(ir_module *module, loop_report *report, tw_error *error);
void loop_report_print(FILE *out, const ir_module *module, const loop_report *report);

/* For passes: records an action and its reason, if the runner is making a report. */
void loop_note(const pass_runner *runner, const ir_instr *loop, loop_action action, const char *format, ...)
    PRINTF_LIKE(4);

/* While a report is made, a loop's first immediate is the number of its entry, from 1. Copies inherit it. */
static inline loop_entry *loop_entry_of(const loop_report *report, const ir_instr *loop)
{
    return &report->entries.data[loop->imm[0] - 1];
}

/* trips.c: fills in the counts and the induction variables of a report whose loops are numbered. */
bool loop_report_count_trips(const ir_module *module, loop_report *report, tw_error *error);
/* The instruction at which the source's body starts, in a loop that has just been read. */
ir_instr *loop_body_start(const ir_instr *loop);
/* describe.c: lists a loop's induction variables in words. The loop may be in a copy of `source`, the
 * module that has the variables' names. */
void loop_report_describe(const ir_module *source, const loop_info *info, loop_entry *entry);
