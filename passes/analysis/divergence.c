/* Divergence analysis (also called uniformity analysis). It finds which values are the same in all the
 * lanes of a wave, and which constructs lanes may leave at different times. The lowering keeps a uniform
 * value in a scalar register and gives a uniform `if` a real branch. Only the rest needs vectors and
 * execution masks.
 *
 * A value is uniform, per quad (the same in each group of four lanes) or varying. The analysis is an
 * optimistic fixed point: everything starts uniform, and two work lists raise it by these rules.
 *
 * - Data dependence: an op is as divergent as its most divergent source. A few ops, such as lane_id and
 *   ballot, have a fixed divergence instead.
 * - An `if` whose condition is not uniform is a divergent construct.
 * - A `break` from inside a divergent construct to a construct further out makes that target divergent
 *   too, because only some lanes take the break.
 * - Sync dependence: the exit phis of a divergent construct are varying even if every source is uniform,
 *   because different lanes arrive by different edges or in different iterations.
 *
 *   loop (i = 0) -> (n) {
 *       if (i >= lane_id) break loop (i)
 *       repeat (i + 1)
 *   }
 *
 * Here lane_id makes the condition varying, so the `if` is divergent, and its break makes the loop
 * divergent. So `n` is varying. But the header phi `i` stays uniform: all the lanes that are still in a
 * loop are in the same iteration.
 */
#include "passes/analysis/analyses.h"

typedef struct analysis {
    ir_function *fn;
    unsigned *depths; /* the nesting depth of each construct, by id */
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
    [IR_OP_LOAD_IO] = {true, IR_VARYING},       [IR_OP_LOAD_BUILTIN] = {true, IR_VARYING},
    [IR_OP_IS_HELPER] = {true, IR_VARYING},     [IR_OP_SAMPLE] = {true, IR_VARYING},
    [IR_OP_REDUCE] = {true, IR_UNIFORM},        [IR_OP_SCAN] = {true, IR_VARYING},
    [IR_OP_INVOKE] = {true, IR_VARYING},        [IR_OP_ATOMIC] = {true, IR_VARYING},
    [IR_OP_INTERPOLATE] = {true, IR_VARYING},   [IR_OP_ATOMIC_SHARED] = {true, IR_VARYING},
    [IR_OP_ATOMIC_BUFFER] = {true, IR_VARYING}, [IR_OP_QUERY_LOD] = {true, IR_VARYING},
    [IR_OP_ATOMIC_IMAGE] = {true, IR_VARYING},
};

static ir_divergence own_divergence(const ir_instr *instr)
{
    if (instr->op == IR_OP_LOAD_BUILTIN &&
        (instr->imm[0] == IR_BUILTIN_WORKGROUP_ID || instr->imm[0] == IR_BUILTIN_WORKGROUP_COUNT ||
         instr->imm[0] == IR_BUILTIN_VIEW_INDEX || instr->imm[0] == IR_BUILTIN_LAYER))
        return IR_UNIFORM;
    return instr->op == IR_OP_REDUCE && instr->imm[1] ? IR_VARYING : fixed[instr->op].divergence;
}

/* Whether the divergence of the value in `use` passes to its user. For a shuffle only the lane index
 * counts: lanes that read from the same lane get the same result. */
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

/* Makes divergent every construct that lies outside `depth` and is the target of a break inside
 * `construct`. A nested construct that is divergent itself is skipped, as it gets its own turn on the work
 * list. */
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
