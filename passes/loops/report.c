/* Builds the loop report. Each source loop gets a number, which its copies inherit, and the loop passes
 * record their decisions under that number while the shader is optimized. */
#include "passes/loops/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const char *const loop_action_names[LOOP_ACTION_COUNT] = {
    [LOOP_REMOVED] = "removed",
    [LOOP_UNROLLED] = "unrolled",
    [LOOP_PARTLY_UNROLLED] = "partly unrolled",
    [LOOP_KEPT] = "kept",
    [LOOP_PEELED] = "peeled",
    [LOOP_REDUCED] = "strength reduced",
    [LOOP_HOISTED] = "invariants hoisted",
    [LOOP_SPLIT] = "split",
};

void loop_note(const pass_runner *runner, const ir_instr *loop, loop_action action, const char *format, ...)
{
    if (!runner->report)
        return;
    char reason[200];
    va_list args;
    va_start(args, format);
    vsnprintf(reason, sizeof reason, format, args);
    va_end(args);
    loop_entry_of(runner->report, loop)->reasons[action] = arena_strdup(runner->module->arena, reason);
}

typedef struct source_loop {
    ir_instr *loop;
    size_t ordinal;  /* among its function's loops */
    size_t function; /* the first one with that name; a function may have been read more than once */
} source_loop;

static int compare_source_loops(const void *left, const void *right)
{
    const source_loop *x = left, *y = right;
    size_t keys[][2] = {{x->loop->source_location.file, y->loop->source_location.file},
                        {x->loop->source_location.line, y->loop->source_location.line},
                        {x->function, y->function},
                        {x->ordinal, y->ordinal}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    }
    return 0;
}

static void number_loops(const ir_module *module, loop_report *report)
{
    ARRAY(source_loop) loops = {0};
    hash_map first_by_name = {0};
    array_foreach (fn, &module->functions) {
        void **first = hash_map_slot(module->scratch, &first_by_name, (*fn)->name, strlen((*fn)->name) + 1);
        if (!*first)
            *first = fn;
        size_t ordinal = 0;
        ir_foreach_nested (instr, (*fn)->root) {
            /* Without source lines, two functions of the same name cannot be assumed to be the same
             * function. */
            ir_function **identity = instr->source_location.line ? *first : fn;
            if (instr->op == IR_OP_LOOP)
                array_push(module->scratch, &loops,
                           (source_loop){instr, ordinal++, identity - module->functions.data});
        }
    }
    if (loops.count)
        qsort(loops.data, loops.count, sizeof loops.data[0], compare_source_loops);
    array_foreach (source, &loops) {
        if (source == loops.data || compare_source_loops(source - 1, source) != 0)
            array_push(module->arena, &report->entries,
                       (loop_entry){.source_location = source->loop->source_location});
        source->loop->imm[0] = (uint32_t)report->entries.count;
    }
}

/* Unrolling may refuse a loop in one round and take it in the next, so which loops were kept is known only
 * at the end. */
static void finish_actions(const ir_module *module, const loop_report *report)
{
    bool *survives = arena_array(module->scratch, bool, report->entries.count);
    ir_foreach_loop_inner_first (loop, ir_entry(module))
        survives[loop->imm[0] - 1] = true;
    array_foreach (entry, &report->entries) {
        const char **reasons = entry->reasons;
        bool is_left = survives[entry - report->entries.data];
        if (!is_left || reasons[LOOP_PARTLY_UNROLLED])
            reasons[LOOP_KEPT] = NULL;
        else if (!reasons[LOOP_KEPT])
            reasons[LOOP_KEPT] = "unrolling did not get to it";
        if (!is_left && !reasons[LOOP_UNROLLED] && !reasons[LOOP_PARTLY_UNROLLED])
            reasons[LOOP_REMOVED] = !entry->is_reached     ? "it is never reached"
                                    : entry->max_trips > 1 ? "nothing uses its results"
                                                           : "it never repeats";
    }
}

bool loop_report_begin(ir_module *module, loop_report *report, tw_error *error)
{
    *report = (loop_report){0};
    number_loops(module, report);
    return loop_report_count_trips(module, report, error);
}

bool loop_report_create(ir_module *module, const pass_target *target, loop_report *report, tw_error *error)
{
    if (!loop_report_begin(module, report, error) || !pass_prepare(module, error))
        return false;
    pass_runner runner = pass_runner_begin(module, target, error);
    runner.report = report;
    if (!pass_optimize_with(&runner))
        return false;
    finish_actions(module, report);
    return true;
}
