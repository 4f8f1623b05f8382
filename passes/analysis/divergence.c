/* Finds how each value differs between lanes, and which constructs lanes may leave at different times.
 *
 * An `if` on a condition that is not uniform is masked, and so is any construct that is broken from inside a
 * masked one within it. The exit phis of a masked construct are varying. A header phi is not, for the lanes
 * that are still in a loop are all in the same iteration. All starts uniform, and only ever rises.
 */
#include "passes/analysis/analyses.h"

typedef struct analysis {
    ir_function *fn;
    unsigned *depths; /* of constructs, by id */
    pass_instrs raised, new_divergent;
} analysis;

/* The ops whose divergence does not follow from their sources. */
static const struct {
    bool is_fixed;
    uint8_t divergence;
} fixed[IR_OP_COUNT] = {
    [IR_OP_BALLOT] = {true, IR_UNIFORM},        [IR_OP_QUAD_ID] = {true, IR_PER_QUAD},
    [IR_OP_DDX_COARSE] = {true, IR_PER_QUAD},   [IR_OP_DDY_COARSE] = {true, IR_PER_QUAD},
    [IR_OP_LANE_ID] = {true, IR_VARYING},       [IR_OP_DDX_FINE] = {true, IR_VARYING},
    [IR_OP_DDY_FINE] = {true, IR_VARYING},      [IR_OP_LOAD_LOCAL] = {true, IR_VARYING},
    [IR_OP_LOAD_QUAD] = {true, IR_VARYING},     [IR_OP_LOAD_INPUT] = {true, IR_VARYING},
    [IR_OP_LOAD_BUILTIN] = {true, IR_VARYING},  [IR_OP_IS_HELPER] = {true, IR_VARYING},
    [IR_OP_SAMPLE] = {true, IR_VARYING},        [IR_OP_REDUCE] = {true, IR_UNIFORM},
    [IR_OP_SCAN] = {true, IR_VARYING},          [IR_OP_INVOKE] = {true, IR_VARYING},
    [IR_OP_ATOMIC] = {true, IR_VARYING},        [IR_OP_INTERPOLATE] = {true, IR_VARYING},
    [IR_OP_ATOMIC_SHARED] = {true, IR_VARYING}, [IR_OP_ATOMIC_BUFFER] = {true, IR_VARYING},
    [IR_OP_QUERY_LOD] = {true, IR_VARYING},     [IR_OP_ATOMIC_IMAGE] = {true, IR_VARYING},
};

static ir_divergence own_divergence(const ir_instr *instr)
{
    if (instr->op == IR_OP_LOAD_BUILTIN &&
        (instr->imm[0] == IR_BUILTIN_WORKGROUP_ID || instr->imm[0] == IR_BUILTIN_WORKGROUP_COUNT ||
         instr->imm[0] == IR_BUILTIN_VIEW_INDEX))
        return IR_UNIFORM;
    return instr->op == IR_OP_REDUCE && instr->imm[1] ? IR_VARYING : fixed[instr->op].divergence;
}

/* A shuffle is the same in all the lanes that name one lane. */
static bool inherits_divergence(const ir_instr *user, const ir_use *use)
{
    return user->op == IR_OP_SHUFFLE ? use == &user->sources[1] : !fixed[user->op].is_fixed;
}

static void raise_to(analysis *a, ir_instr *instr, ir_divergence divergence)
{
    if (instr->divergence < divergence) {
        instr->divergence = divergence;
        pass_push(a->fn, &a->raised, instr);
    }
}

static void make_divergent(analysis *a, ir_instr *construct)
{
    if (!construct->control->is_divergent) {
        construct->control->is_divergent = true;
        pass_push(a->fn, &a->new_divergent, construct);
    }
}

static void reset(analysis *a, ir_instr *instr, unsigned depth)
{
    instr->divergence = IR_UNIFORM;
    raise_to(a, instr, own_divergence(instr));
    if (!ir_has_trait(instr, IR_CONSTRUCT))
        return;
    a->depths[instr->id] = depth;
    instr->control->is_divergent = false;
    array_foreach (phi, &instr->control->header.phis)
        (*phi)->divergence = IR_UNIFORM;
    array_foreach (phi, &instr->control->exit.phis)
        (*phi)->divergence = IR_UNIFORM;
    ir_foreach_block (block, instr) {
        ir_foreach_instr (inner, block)
            reset(a, inner, depth + 1);
    }
}

/* Masks the constructs above `depth` that are broken from in this one. A masked one inside sees to its own.
 */
static void spread_to_break_targets(analysis *a, const ir_instr *construct, unsigned depth)
{
    ir_foreach_block (block, construct) {
        ir_foreach_instr (instr, block) {
            if (instr->op == IR_OP_BREAK && a->depths[instr->join->construct->id] < depth)
                make_divergent(a, instr->join->construct);
            else if (ir_has_trait(instr, IR_CONSTRUCT) && !instr->control->is_divergent)
                spread_to_break_targets(a, instr, depth);
        }
    }
}

static void spread_value(analysis *a, const ir_instr *value)
{
    ir_foreach_use (use, value) {
        ir_instr *phi = pass_phi_of_use(use), *user = phi ? phi : use->user;
        if (user->op == IR_OP_IF)
            make_divergent(a, user);
        else if (inherits_divergence(user, use))
            raise_to(a, user, value->divergence);
    }
}

static void spread_divergent_construct(analysis *a, const ir_instr *construct)
{
    array_foreach (phi, &construct->control->exit.phis)
        raise_to(a, *phi, IR_VARYING);
    spread_to_break_targets(a, construct, a->depths[construct->id]);
}

void pass_analyze_divergence(ir_function *fn)
{
    analysis a = {.fn = fn, .depths = pass_side_table(fn, unsigned)};
    reset(&a, fn->root, 0);
    while (a.raised.count || a.new_divergent.count) {
        if (a.raised.count)
            spread_value(&a, pass_pop(&a.raised));
        else
            spread_divergent_construct(&a, pass_pop(&a.new_divergent));
    }
}
