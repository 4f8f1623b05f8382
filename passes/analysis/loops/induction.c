/* Finds a loop's invariants and its induction variables, each with one walk in program order.
 *
 *   i = phi 0, i + 1         a basic induction variable: a header phi that one op updates by an invariant
 *   f = phi 1.0, f * 0.5     basic too: the op may multiply, divide or shift, and the type may be a float
 *   j = (i << 2) + base      a derived one: an affine function of a basic one, here 4 * i + base
 *   k = phi 1, k * 3 + 1     neither, as the update takes two ops; simulate.c can still run it
 *
 * For an integer, the scale and the offset of the affine function are tracked as constants where possible.
 * Trip counts and strength reduction build on these results.
 */
#include "passes/analysis/loops/analysis.h"

/* A set of an op's sources is a mask, in which bit i stands for source i. */
enum {
    LEFT = 1 << 0,
    RIGHT = 1 << 1,
    EITHER = LEFT | RIGHT,
    ADDEND = 1 << 2, /* of an ffma */
};

static void find_invariants(const loop_analysis *a, const pass_instrs *own)
{
    array_foreach (entry, own) {
        ir_instr *instr = *entry;
        bool invariant = ir_can_speculate(instr);
        for (unsigned i = 0; invariant && i < instr->source_count; i++)
            invariant = loop_is_invariant(a, ir_source(instr, i));
        a->values[instr->id].is_invariant = invariant;
        if (invariant)
            array_push(a->fn->module->arena, &a->loop->control->loop_info->invariants, instr);
    }
}

static loop_induction *add(const loop_analysis *a, loop_induction facts)
{
    loop_induction *var = arena_copy(a->fn->module->arena, &facts, sizeof facts);
    array_push(a->fn->module->arena, &a->loop->control->loop_info->inductions, var);
    a->values[var->value->id].induction = var;
    return var;
}

/* For each op that can update a basic induction variable, the sources in which the variable may stand. */
static const uint8_t counter_positions[IR_OP_COUNT] = {
    [IR_OP_IADD] = EITHER, [IR_OP_ISUB] = LEFT, [IR_OP_IMUL] = EITHER, [IR_OP_IDIV] = LEFT,
    [IR_OP_UDIV] = LEFT,   [IR_OP_SHL] = LEFT,  [IR_OP_ISHR] = LEFT,   [IR_OP_USHR] = LEFT,
    [IR_OP_FADD] = EITHER, [IR_OP_FSUB] = LEFT, [IR_OP_FMUL] = EITHER, [IR_OP_FDIV] = LEFT,
    [IR_OP_FFMA] = ADDEND,
};

static void find_basic(const loop_analysis *a, ir_instr *phi, ir_instr *update)
{
    unsigned counters = 0;
    for (unsigned i = 0; counter_positions[update->op] && i < update->source_count; i++) {
        if (ir_source(update, i) == phi)
            counters |= 1u << i;
        else if (!loop_is_invariant(a, ir_source(update, i)))
            return;
    }
    if (__builtin_popcount(counters) != 1 || !(counters & counter_positions[update->op]) ||
        ir_type_count(phi->type) > 1)
        return;
    loop_induction *var =
        add(a, (loop_induction){
                   .value = phi,
                   .start = ir_phi_source(phi, a->loop),
                   .update = update,
                   .step = update->op == IR_OP_FFMA ? NULL : ir_source(update, counters == LEFT ? 1 : 0),
                   .has_scale = ir_type_is_int(phi->type),
                   .has_offset = ir_type_is_int(phi->type),
                   .scale = 1,
               });
    var->basis = var;
}

/* Whether an op's result is an affine function of the sources in the set `changing`, if the others are
 * invariant. */
static bool is_affine(ir_op op, unsigned changing)
{
    switch (op) {
    case IR_OP_IADD:
    case IR_OP_ISUB:
    case IR_OP_INEG:
    case IR_OP_FADD:
    case IR_OP_FSUB:
    case IR_OP_FNEG:
    case IR_OP_I2F:
    case IR_OP_U2F:
        return true;
    case IR_OP_IMUL:
    case IR_OP_FMUL:
    case IR_OP_FFMA:
        return (changing & EITHER) != EITHER;
    case IR_OP_SHL:
        return changing == LEFT;
    default:
        return false;
    }
}

/* An operand in the form scale * basis + offset. An invariant has a scale of 0. */
static loop_induction as_term(const loop_analysis *a, const ir_instr *value)
{
    const loop_induction *var = loop_induction_of(a, value);
    bool is_const = ir_is_const(value);
    return var ? *var
               : (loop_induction){
                     .has_scale = true, .has_offset = is_const, .offset = is_const ? pass_bits(value) : 0};
}

static loop_induction scaled(loop_induction x, bool is_known, uint64_t factor)
{
    return (loop_induction){.has_scale = x.has_scale && is_known,
                            .has_offset = x.has_offset && (is_known || !x.offset),
                            .scale = x.scale * factor,
                            .offset = x.offset * factor};
}

static loop_induction integer_coefficients(const loop_analysis *a, const ir_instr *instr)
{
    loop_induction x = as_term(a, ir_source(instr, 0));
    if (instr->op == IR_OP_INEG)
        return scaled(x, /*is_known=*/true, UINT64_MAX);
    loop_induction y = as_term(a, ir_source(instr, 1));
    if (instr->op == IR_OP_SHL)
        return scaled(x, y.has_offset, (uint64_t)1 << (y.offset % ir_type_bits(instr->type)));
    if (instr->op == IR_OP_IMUL)
        return x.basis ? scaled(x, y.has_offset, y.offset) : scaled(y, x.has_offset, x.offset);
    if (instr->op == IR_OP_ISUB)
        y = scaled(y, /*is_known=*/true, UINT64_MAX);
    return (loop_induction){.has_scale = x.has_scale && y.has_scale,
                            .has_offset = x.has_offset && y.has_offset,
                            .scale = x.scale + y.scale,
                            .offset = x.offset + y.offset};
}

static void find_derived(const loop_analysis *a, ir_instr *instr)
{
    if (!ir_has_trait(instr, IR_COMPONENTWISE))
        return;
    const loop_induction *basis = NULL;
    unsigned changing = 0;
    for (unsigned i = 0; i < instr->source_count; i++) {
        if (loop_is_invariant(a, ir_source(instr, i)))
            continue;
        const loop_induction *source = loop_induction_of(a, ir_source(instr, i));
        if (!source || (basis && source->basis != basis))
            return;
        basis = source->basis;
        changing |= 1u << i;
    }
    if (!basis || !is_affine(instr->op, changing))
        return;
    loop_induction facts = ir_type_is_int(instr->type) ? integer_coefficients(a, instr) : (loop_induction){0};
    facts.value = instr;
    facts.basis = basis;
    add(a, facts);
}

void loop_find_inductions(const loop_analysis *a, const pass_instrs *own)
{
    find_invariants(a, own);
    const ir_instr *repeat = loop_repeat(a->loop);
    if (!repeat)
        return;
    array_foreach (phi, &a->loop->control->header.phis)
        find_basic(a, *phi, ir_phi_source(*phi, repeat));
    array_foreach (instr, own)
        find_derived(a, *instr);
}

bool loop_constant_step(const loop_induction *var, uint64_t *step)
{
    const loop_induction *basis = var->basis;
    if (!loop_is_linear(var) || !var->has_scale || !ir_is_const(basis->step))
        return false;
    uint64_t change = var->scale * pass_bits(basis->step);
    *step = (basis->update->op == IR_OP_ISUB ? -change : change) & bit_mask(ir_type_bits(var->value->type));
    return true;
}
