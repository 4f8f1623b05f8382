/* Lowers structured control flow for SPMD-on-SIMD execution, with execution masks (predication).
 *
 * A uniform construct becomes plain branches, since all the active lanes go the same way. In a divergent
 * construct the lanes part, but there is only one program counter, so the code runs under a mask of the
 * active lanes, `exec`:
 *
 * - A divergent `if` runs its two sides in turn, each with the lanes that take it, and skips a side that
 *   has none.
 * - A break to a divergent construct "parks" the active lanes: it blends their values into the variables
 *   of the exit phis. The code then jumps to `resume`, the next point at which other lanes may have work
 *   to do. That is the end of the current side of a divergent `if`, or the exit of the innermost divergent
 *   construct.
 * - At the exit of a divergent construct, the lanes that entered it reconverge, and the mask of its entry
 *   is restored.
 *
 *   loop { a; if (c) break (x); b }   ->   again: a; result = exec & c ? x : result; exec &= ~c;
 *                                                 if (any(exec)) { b; goto again; }
 *                                          exec = the mask at entry
 *
 * A construct has a non-local exit if a break inside it goes to a divergent construct further out, as the
 * `if` above does. The lanes that took that break must stay off, so the entry mask cannot be restored.
 * Such a construct collects the lanes that reach its own exit in `arrived`, and continues with only those.
 * If there are none, it goes to the enclosing `resume`. So code never runs with an empty mask.
 *
 * Masks and phis are stack variables here, and LLVM's mem2reg puts them back in registers. It needs a phi
 * for a variable at every exit between a break and its target, so those of a construct that is left from
 * deep inside, as in a long `switch` that falls through, stay in the frame (frame.h).
 */
#include "jit/lower/frame.h"
#include "jit/lower/lines.h"
#include "jit/lower/strip_mine.h"
#include "jit/lower/value.h"
#include "passes/analysis/breaks.h"

/* Ordinary kernels stay within both. */
enum {
    MAX_NEAR_BREAK = 12, /* constructs that a break leaves */
    MAX_RUN = 1024,      /* vector ops in a basic block */
};

typedef struct jit_construct {
    LLVMBasicBlockRef header, exit;
    bool has_nonlocal_exit; /* lanes may break to a divergent construct further out, and so miss this exit */
    bool has_far_break;     /* a break to it leaves more than MAX_NEAR_BREAK other constructs */
    bool has_arrival;       /* a break to this construct has already been lowered */
    /* Variables that hold the lanes which have reached the exit. Only a divergent construct with a
     * non-local exit has them. */
    jit_mask arrived;
    LLVMValueRef **variables[2]; /* of the exit's and the header's phis: by phi, then component and part */
} jit_construct;

static void lower_block(jit_lowering *l, const ir_block *block);

/* Without them the code is that of one lane, and the GPU deals with divergence. */
static bool has_masks(const jit_lowering *l)
{
    return l->shape.width > 1 || l->shape.lockstep;
}

static bool is_divergent(const jit_lowering *l, const ir_instr *construct)
{
    return has_masks(l) && construct->control->is_divergent;
}

static jit_construct *state_of(const jit_lowering *l, const ir_instr *construct)
{
    return l->constructs[construct->id];
}

static LLVMBasicBlockRef new_block(const jit_lowering *l, const char *name)
{
    return LLVMCreateBasicBlockInContext(l->context, name);
}

/* Blocks are appended as they are entered, so the code is laid out in source order. */
static void enter_block(jit_lowering *l, LLVMBasicBlockRef block)
{
    l->run_length = 0;
    LLVMAppendExistingBasicBlock(l->function, block);
    LLVMPositionBuilderAtEnd(l->builder, block);
}

/* LLVM selects and schedules instructions a basic block at a time, in more than linear time. So a long run
 * of code is cut into several blocks. Taking a block's address costs nothing, and stops LLVM from merging it
 * with the one before. */
static void count_step(jit_lowering *l)
{
    l->run_length += l->part_count;
    if (l->shape.width == 1 || l->run_length < MAX_RUN)
        return;
    LLVMBasicBlockRef next = new_block(l, "more");
    LLVMBuildBr(l->builder, next);
    enter_block(l, next);
    LLVMBlockAddress(l->function, next);
}

static LLVMValueRef new_variable(const jit_lowering *l, LLVMTypeRef type, bool stays_in_frame)
{
    return stays_in_frame ? jit_take_slot(l, type) : jit_variable(l, type);
}

static jit_mask new_mask_variable(const jit_lowering *l, bool stays_in_frame)
{
    jit_mask variable = {0};
    for (unsigned part = 0; part < l->part_count; part++)
        variable.parts[part] = new_variable(l, jit_type(l, IR_BOOL, JIT_VECTOR), stays_in_frame);
    return variable;
}

static jit_mask load_mask(const jit_lowering *l, const jit_mask *variable)
{
    jit_mask mask = {0};
    for (unsigned part = 0; part < l->part_count; part++)
        mask.parts[part] =
            LLVMBuildLoad2(l->builder, jit_type(l, IR_BOOL, JIT_VECTOR), variable->parts[part], "");
    return mask;
}

static void store_mask(const jit_lowering *l, const jit_mask *variable, const jit_mask *mask)
{
    for (unsigned part = 0; part < l->part_count; part++)
        LLVMBuildStore(l->builder, mask->parts[part], variable->parts[part]);
}

static jit_mask current_mask(const jit_lowering *l)
{
    jit_mask mask = {0};
    for (unsigned part = 0; part < l->part_count; part++)
        mask.parts[part] = jit_exec(l, part);
    return mask;
}

/* Continues with `mask` as the execution mask, or branches to `otherwise` if no lane of it is set. */
static void continue_if_any(jit_lowering *l, const jit_mask *mask, LLVMBasicBlockRef otherwise)
{
    LLVMValueRef all = mask->parts[0];
    for (unsigned part = 1; part < l->part_count; part++)
        all = LLVMBuildOr(l->builder, all, mask->parts[part], "");
    LLVMBasicBlockRef next = new_block(l, "some");
    LLVMBuildCondBr(l->builder, LLVMBuildIsNotNull(l->builder, jit_mask_bits(l, all), ""), next, otherwise);
    enter_block(l, next);
    store_mask(l, &l->exec, mask);
    l->all_active = false;
}

static LLVMValueRef ***phi_variables(const jit_lowering *l, const ir_join *join)
{
    return &state_of(l, join->construct)->variables[join == &join->construct->control->header];
}

static unsigned phi_size(const jit_lowering *l, const ir_instr *phi)
{
    return ir_type_count(phi->type) * jit_part_count(l, phi);
}

static bool stays_in_frame(const jit_lowering *l, const ir_instr *phi)
{
    const ir_instr *construct = phi->join->construct;
    return jit_is_for_frame(l, phi) ||
           (phi->join == &construct->control->exit && state_of(l, construct)->has_far_break);
}

static void declare_phis(jit_lowering *l, const ir_join *join)
{
    LLVMValueRef **variables = arena_array(l->source->scratch, LLVMValueRef *, join->phis.count);
    *phi_variables(l, join) = variables;
    for (size_t i = 0; i < join->phis.count; i++) {
        const ir_instr *phi = join->phis.data[i];
        count_step(l);
        LLVMTypeRef type = jit_type(l, phi->type, jit_is_vector(l, phi));
        variables[i] = arena_array(l->source->scratch, LLVMValueRef, phi_size(l, phi));
        for (unsigned k = 0; k < phi_size(l, phi); k++) {
            variables[i][k] = new_variable(l, type, stays_in_frame(l, phi));
            LLVMBuildStore(l->builder, LLVMConstNull(type), variables[i][k]);
        }
    }
}

static void free_phis(const jit_lowering *l, const ir_join *join)
{
    array_foreach (phi, &join->phis) {
        for (unsigned k = 0; stays_in_frame(l, *phi) && k < phi_size(l, *phi); k++)
            jit_free_slot(l, (*phi_variables(l, join))[(*phi)->imm[0]][k]);
    }
}

/* Stores an edge's values in the phi variables of its join: in the lanes of `mask`, or in all lanes if
 * `mask` is NULL. */
static void write_phis(jit_lowering *l, const ir_instr *edge, const jit_mask *mask)
{
    LLVMValueRef **variables = *phi_variables(l, edge->join);
    for (unsigned i = 0; i < edge->source_count; i++) {
        const ir_instr *phi = edge->join->phis.data[i];
        count_step(l);
        unsigned parts = jit_part_count(l, phi);
        for (unsigned k = 0; k < ir_type_count(phi->type) * parts; k++) {
            LLVMValueRef value = jit_part(l, ir_source(edge, i), k / parts, k % parts, jit_is_vector(l, phi));
            if (mask) {
                LLVMValueRef old = LLVMBuildLoad2(l->builder, LLVMTypeOf(value), variables[i][k], "");
                value = jit_select(l, mask->parts[k % parts], value, old);
            }
            LLVMBuildStore(l->builder, value, variables[i][k]);
        }
    }
}

static void read_phis(jit_lowering *l, const ir_join *join)
{
    LLVMValueRef **variables = *phi_variables(l, join);
    for (size_t i = 0; i < join->phis.count; i++) {
        const ir_instr *phi = join->phis.data[i];
        count_step(l);
        jit_component *components = jit_define(l, phi);
        LLVMTypeRef type = jit_type(l, phi->type, jit_is_vector(l, phi));
        unsigned parts = jit_part_count(l, phi);
        for (unsigned k = 0; k < ir_type_count(phi->type) * parts; k++)
            components[k / parts].parts[k % parts] = LLVMBuildLoad2(l->builder, type, variables[i][k], "");
        jit_keep_in_frame(l, phi);
    }
}

/* Records that the lanes of `mask` take a break to a divergent construct. The first lanes to arrive can
 * overwrite the phi variables whole. Later ones must blend, to keep the values of the lanes that already
 * wait there. */
static void park_lanes(jit_lowering *l, const ir_instr *jump, const jit_mask *mask)
{
    jit_construct *target = state_of(l, jump->join->construct);
    bool others_may_wait = target->has_arrival || pass_jump_can_run_twice(jump);
    write_phis(l, jump, others_may_wait ? mask : NULL);
    target->has_arrival = true;
    if (target->has_nonlocal_exit) {
        jit_mask arrived = load_mask(l, &target->arrived);
        for (unsigned part = 0; part < l->part_count; part++)
            arrived.parts[part] = LLVMBuildOr(l->builder, arrived.parts[part], mask->parts[part], "");
        store_mask(l, &target->arrived, &arrived);
    }
}

static void lower_jump(jit_lowering *l, const ir_instr *jump)
{
    if (jump->op == IR_OP_REPEAT && (jump->join->construct->flags & IR_WATCHED) && l->target->watch)
        l->target->watch(l, jump->join->construct);
    const jit_construct *target = state_of(l, jump->join->construct);
    if (jump->op == IR_OP_BREAK && is_divergent(l, jump->join->construct)) {
        jit_mask mask = current_mask(l);
        park_lanes(l, jump, &mask);
        LLVMBuildBr(l->builder, l->resume);
    } else {
        write_phis(l, jump, NULL);
        LLVMBuildBr(l->builder, jump->op == IR_OP_BREAK ? target->exit : target->header);
    }
}

static void lower_divergent_if(jit_lowering *l, const ir_instr *branch, const jit_mask *entry)
{
    for (unsigned side = 0; side < 2; side++) {
        jit_mask mask = {0};
        for (unsigned part = 0; part < l->part_count; part++) {
            LLVMValueRef taken = jit_part(l, ir_source(branch, 0), 0, part, JIT_VECTOR);
            taken = side ? LLVMBuildNot(l->builder, taken, "") : taken;
            mask.parts[part] = LLVMBuildAnd(l->builder, taken, entry->parts[part], "");
        }
        const ir_block *block = &branch->control->blocks[side];
        if (block->first->op == IR_OP_BREAK) {
            park_lanes(l, block->first, &mask); /* cheaper than a test for whether any lane does */
            continue;
        }
        LLVMBasicBlockRef after = l->resume = new_block(l, "skip");
        continue_if_any(l, &mask, after);
        lower_block(l, block);
        enter_block(l, after);
    }
    LLVMBuildBr(l->builder, state_of(l, branch)->exit);
}

static void lower_uniform_if(jit_lowering *l, const ir_instr *branch)
{
    LLVMBasicBlockRef sides[2] = {new_block(l, "then"), new_block(l, "else")};
    LLVMBuildCondBr(l->builder, jit_scalar(l, ir_source(branch, 0), 0), sides[0], sides[1]);
    bool all_active = l->all_active;
    for (unsigned side = 0; side < 2; side++) {
        enter_block(l, sides[side]);
        l->all_active = all_active;
        lower_block(l, &branch->control->blocks[side]);
    }
}

static void lower_loop(jit_lowering *l, const ir_instr *loop)
{
    jit_construct *state = state_of(l, loop);
    declare_phis(l, &loop->control->header);
    write_phis(l, loop, NULL);
    state->header = new_block(l, "loop");
    LLVMBuildBr(l->builder, state->header);
    enter_block(l, state->header);
    read_phis(l, &loop->control->header);
    l->all_active = l->all_active && !is_divergent(l, loop) && !state->has_nonlocal_exit;
    l->loop_depth++;
    lower_block(l, ir_body(loop));
    l->loop_depth--;
}

static void lower_construct(jit_lowering *l, const ir_instr *construct)
{
    jit_construct *state = state_of(l, construct);
    bool divergent = is_divergent(l, construct), all_active = l->all_active;
    LLVMBasicBlockRef outer_resume = l->resume;
    jit_mask entry = divergent ? current_mask(l) : (jit_mask){0};

    declare_phis(l, &construct->control->exit);
    state->exit = new_block(l, "exit");
    if (divergent)
        l->resume = state->exit;
    if (divergent && state->has_nonlocal_exit) {
        state->arrived = new_mask_variable(l, state->has_far_break);
        for (unsigned part = 0; part < l->part_count; part++)
            LLVMBuildStore(l->builder, LLVMConstNull(jit_type(l, IR_BOOL, JIT_VECTOR)),
                           state->arrived.parts[part]);
    }

    if (construct->op == IR_OP_LOOP)
        lower_loop(l, construct);
    else if (construct->op == IR_OP_SCOPE)
        lower_block(l, ir_body(construct));
    else if (divergent)
        lower_divergent_if(l, construct, &entry);
    else
        lower_uniform_if(l, construct);

    enter_block(l, state->exit);
    l->resume = outer_resume;
    l->all_active = all_active && !state->has_nonlocal_exit;
    if (divergent && state->has_nonlocal_exit) {
        jit_mask arrived = load_mask(l, &state->arrived);
        for (unsigned part = 0; state->has_far_break && part < l->part_count; part++)
            jit_free_slot(l, state->arrived.parts[part]);
        continue_if_any(l, &arrived, outer_resume);
    } else if (divergent) {
        store_mask(l, &l->exec, &entry);
    }
    read_phis(l, &construct->control->exit);
    free_phis(l, &construct->control->header);
    free_phis(l, &construct->control->exit);
}

static void lower_block(jit_lowering *l, const ir_block *block)
{
    ir_foreach_instr (instr, block) {
        jit_set_line(l, instr);
        count_step(l);
        if (jit_can_strip_mine(l, instr))
            jit_strip_mine(l, instr, lower_construct);
        else if (ir_has_trait(instr, IR_CONSTRUCT))
            lower_construct(l, instr);
        else if (ir_has_trait(instr, IR_JUMP))
            lower_jump(l, instr);
        else
            jit_lower_instr(l, instr);
        jit_free_dead_slots(l, instr);
    }
    if (!ir_has_trait(block->last, IR_JUMP))
        LLVMBuildUnreachable(l->builder);
}

static bool is_far(const ir_instr *jump)
{
    unsigned distance = 0;
    for (const ir_instr *left = ir_parent(jump); left != jump->join->construct; left = ir_parent(left))
        distance++;
    return distance > MAX_NEAR_BREAK;
}

static void study_breaks(const jit_lowering *l, const ir_function *fn)
{
    const bool *has_nonlocal_exit = pass_find_nonlocal_exits(fn);
    ir_foreach_nested (instr, fn->root) {
        if (ir_has_trait(instr, IR_CONSTRUCT))
            state_of(l, instr)->has_nonlocal_exit = has_masks(l) && has_nonlocal_exit[instr->id];
        if (instr->op != IR_OP_BREAK)
            continue;
        state_of(l, instr->join->construct)->has_far_break |= l->shape.width > 1 && is_far(instr);
    }
}

/* Only constructs have state, and they are few among a function's ids. */
static void create_states(jit_lowering *l, const ir_function *fn)
{
    l->constructs = arena_array(l->source->scratch, jit_construct *, fn->id_count);
    for (const ir_instr *instr = fn->root; instr; instr = ir_next_nested(instr, fn->root)) {
        if (ir_has_trait(instr, IR_CONSTRUCT))
            l->constructs[instr->id] = arena_new(l->source->scratch, jit_construct);
    }
}

void jit_lower_body(jit_lowering *l, const ir_function *fn)
{
    create_states(l, fn);
    study_breaks(l, fn);
    l->all_active = true;
    l->exec = new_mask_variable(l, /*stays_in_frame=*/false);
    jit_mask full = current_mask(l);
    store_mask(l, &l->exec, &full);
    lower_construct(l, fn->root);
}
