/* The driver of the loop analysis, which has these steps:
 *
 *   1. One walk records each loop's instructions and exits.
 *   2. computable.c finds the values that follow from constants and iteration numbers alone.
 *   3. find_arrays finds the local arrays that such values index.
 *   4. From the outermost loop inwards, induction.c finds the invariants and induction variables, and exits.c
 *      the trip count.
 *   5. From the innermost loop outwards, each loop's size and cost are summed.
 *
 * An instruction is studied only for its innermost loop, which keeps the time linear.
 */
#include "passes/analysis/loops/analysis.h"

typedef struct open_loop {
    ir_instr *loop;
    pass_instrs own; /* the instructions whose innermost loop this is */
} open_loop;

typedef struct walker {
    loop_analysis *analysis;
    ARRAY(open_loop *) loops; /* an outer loop comes before the loops inside it */
    open_loop *open[IR_MAX_NESTING + 1];
    uint32_t position;
} walker;

pass_instrs loop_list(ir_function *fn)
{
    pass_instrs constructs = pass_list_constructs(fn), loops = {0};
    array_foreach (construct, &constructs) {
        if ((*construct)->op == IR_OP_LOOP)
            pass_push(fn, &loops, *construct);
    }
    return loops;
}

static void set_phi_depths(const loop_analysis *a, const ir_join *join, unsigned depth)
{
    array_foreach (phi, &join->phis)
        a->values[(*phi)->id].depth = depth;
}

/* Records a break as an exit of every loop that it leaves. */
static void note_exit(arena *a, ir_instr *jump)
{
    for (const ir_instr *left = jump; left != jump->join->construct;) {
        left = left->block->construct;
        if (left->op == IR_OP_LOOP)
            array_push(a, &left->control->loop_info->exits, (loop_exit){.jump = jump});
    }
}

static void gather(walker *w, ir_instr *instr, unsigned depth)
{
    const loop_analysis *a = w->analysis;
    const ir_module *module = a->fn->module;
    a->values[instr->id] = (loop_value){.depth = depth, .position = w->position++};
    if (depth)
        pass_push(a->fn, &w->open[depth]->own, instr);
    if (instr->op == IR_OP_BREAK && depth)
        note_exit(module->arena, instr);
    if (!ir_has_trait(instr, IR_CONSTRUCT))
        return;

    set_phi_depths(a, &instr->control->exit, depth);
    if (instr->op == IR_OP_LOOP) {
        instr->control->loop_info = arena_new(module->arena, loop_info);
        w->open[++depth] = arena_copy(module->scratch, &(open_loop){.loop = instr}, sizeof(open_loop));
        array_push(module->scratch, &w->loops, w->open[depth]);
        set_phi_depths(a, &instr->control->header, depth);
    }
    ir_foreach_block (block, instr) {
        ir_foreach_instr (inner, block)
            gather(w, inner, depth);
    }
}

static bool would_fold(const loop_analysis *a, const ir_instr *instr)
{
    switch (instr->op) {
    case IR_OP_IF:
        return loop_is_computable(a, ir_source(instr, 0));
    case IR_OP_BREAK:
        return ir_parent(instr)->op == IR_OP_IF && would_fold(a, ir_parent(instr));
    case IR_OP_LOAD:
        return ir_source(instr, 0)->op == IR_OP_TABLE && loop_is_computable(a, ir_source(instr, 1));
    default:
        return loop_is_computable(a, instr);
    }
}

/* The loops inside must have been measured. */
static void measure(const loop_analysis *a, const open_loop *open)
{
    loop_info *info = open->loop->control->loop_info;
    array_foreach (entry, &open->own) {
        const ir_instr *instr = *entry;
        info->size++;
        info->cost += pass_cost(instr);
        if (instr->op == IR_OP_LOOP) {
            info->size += instr->control->loop_info->size;
            info->cost += instr->control->loop_info->cost;
        } else if (would_fold(a, instr)) {
            info->constant_cost += pass_cost(instr);
        }
    }
}

/* `slot` is an index into a local array. Adds the array to each loop that must be unrolled for that index
 * to become a constant: the loops around the index, out to the outermost one whose iteration number it
 * needs. An index that is constant already, or that needs run-time data, adds it to none. */
static void note_array(const loop_analysis *a, const ir_instr *slot, loop_array array)
{
    unsigned outermost = loop_computable_from(a, slot);
    if (!outermost || outermost == LOOP_CONSTANT)
        return;
    for (const ir_instr *loop = ir_defining_block(slot)->construct;
         a->values[loop->id].depth + 1u >= outermost && loop->block; loop = ir_parent(loop)) {
        loop_info *info = loop->op == IR_OP_LOOP ? loop->control->loop_info : NULL;
        if (info && (!info->arrays.count || info->arrays.data[info->arrays.count - 1].local != array.local))
            array_push(a->fn->module->arena, &info->arrays, array);
    }
}

static void find_arrays(const loop_analysis *a)
{
    ir_foreach_nested (local, a->fn->root) {
        if (local->op != IR_OP_LOCAL)
            continue;
        loop_array array = {local, true};
        ir_foreach_use (use, local) {
            if (use->user->op == IR_OP_CALL || !loop_computable_from(a, ir_source(use->user, 1)))
                array.only_by_counters = false;
        }
        ir_foreach_use (use, local) {
            if (use->user->op != IR_OP_CALL)
                note_array(a, ir_source(use->user, 1), array);
        }
    }
}

static void select_loop(loop_analysis *a, ir_instr *loop)
{
    a->loop = loop;
    a->depth = a->values[loop->id].depth + 1;
}

void loop_analyze_with(ir_function *fn, uint64_t extra_effort)
{
    loop_analysis a = {.fn = fn, .values = pass_side_table(fn, loop_value), .extra_effort = extra_effort};
    walker w = {.analysis = &a};
    gather(&w, fn->root, 0);
    if (!w.loops.count)
        return;
    loop_find_computable(&a);
    find_arrays(&a);
    array_foreach (open, &w.loops) {
        select_loop(&a, (*open)->loop);
        loop_find_inductions(&a, &(*open)->own);
        loop_time_exits(&a);
    }
    for (size_t i = w.loops.count; i-- > 0;) {
        select_loop(&a, w.loops.data[i]->loop);
        measure(&a, w.loops.data[i]);
    }
}

void loop_analyze(ir_function *fn)
{
    loop_analyze_with(fn, 0);
}
