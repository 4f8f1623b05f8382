/* NaN canonicalization. The bits of the NaN that arithmetic produces depend on the CPU and on later
 * passes. To keep results identical everywhere, this inserts `fcanon` wherever a computed float's bits
 * become visible: at a store, or at a bitcast to an integer.
 *
 *   store (fadd a, b)   ->   store (fcanon (fadd a, b))          store (load p)   stays
 *
 * A float that only passes through keeps its bits, as it may be packed data.
 */
#include "ir/shader/interface.h"
#include "passes/numeric/floats.h"
#include "passes/passes.h"

static bool passes_bits_on(const ir_instr *instr)
{
    return instr->op == IR_OP_VEC || instr->op == IR_OP_EXTRACT || instr->op == IR_OP_SELECT ||
           instr->op == IR_OP_FMIN || instr->op == IR_OP_FMAX || instr->op == IR_OP_FNEG ||
           instr->op == IR_OP_FABS || instr->op == IR_OP_LOAD_LOCAL || instr->op == IR_OP_SHUFFLE;
}

bool pass_computes_float(const ir_instr *instr)
{
    return ir_type_is_float(instr->type) &&
           ir_has_trait(instr, IR_COMPONENTWISE | IR_CONVERGENT | IR_COSTLY) && !passes_bits_on(instr) &&
           instr->op != IR_OP_BITCAST;
}

static bool may_make_nan(const ir_module *module, const ir_instr *instr)
{
    if (instr->op == IR_OP_LOAD_INPUT || instr->op == IR_OP_INTERPOLATE)
        return ir_type_is_float(instr->type) && module->info.stage == IR_STAGE_FRAGMENT &&
               instr->imm[2] != IR_FLAT;
    return pass_computes_float(instr) && instr->op != IR_OP_FCANON && instr->op != IR_OP_I2F &&
           instr->op != IR_OP_U2F;
}

/* The instruction that receives the same bits through this use, or NULL. A local stands for everything
 * that is stored in it. */
static ir_instr *receiver(const ir_use *use)
{
    ir_instr *user = use->user;
    if (user->op == IR_OP_STORE_LOCAL)
        return use == &user->sources[2] ? ir_source(user, 0) : NULL;
    if (passes_bits_on(user) || user->op == IR_OP_BITCAST)
        return ir_type_is_float(user->type) ? user : NULL;
    return pass_phi_of_use(use);
}

/* By id, whether arithmetic may have made the value. */
static bool *find_computed(ir_function *fn)
{
    bool *computed = pass_side_table(fn, bool);
    pass_instrs work = {0};
    ir_foreach_nested (instr, fn->root) {
        computed[instr->id] = may_make_nan(fn->module, instr);
        if (computed[instr->id])
            pass_push(fn, &work, instr);
    }
    for (const ir_instr *value; (value = pass_pop(&work));) {
        ir_foreach_use (use, value) {
            ir_instr *next = receiver(use);
            if (next && !computed[next->id]) {
                computed[next->id] = true;
                pass_push(fn, &work, next);
            }
        }
    }
    return computed;
}

static ir_instr *canonicalize(ir_builder *b, const bool *computed, ir_instr *value)
{
    ir_instr *components[IR_MAX_COMPONENTS];
    unsigned count = ir_type_count(value->type);
    for (unsigned i = 0; i < count; i++) {
        components[i] = ir_extract(b, value, i);
        if (computed[(value->op == IR_OP_VEC ? components[i] : value)->id])
            components[i] = ir_fcanon(b, components[i]);
    }
    return ir_vec(b, count, components);
}

static bool canonicalize_source(ir_function *fn, const bool *computed, ir_instr *instr, unsigned index)
{
    if (!computed[ir_source(instr, index)->id])
        return false;
    ir_builder b = ir_builder_before(fn, instr);
    ir_set_source(instr, index, canonicalize(&b, computed, ir_source(instr, index)));
    return true;
}

bool pass_canonicalize_nans(ir_function *fn)
{
    const bool *computed = find_computed(fn);
    bool progress = false;
    ir_foreach_nested (instr, fn->root) {
        if (instr->op == IR_OP_STORE || instr->op == IR_OP_STORE_BUFFER || instr->op == IR_OP_STORE_QUAD ||
            instr->op == IR_OP_STORE_IO)
            progress |= canonicalize_source(fn, computed, instr, 2);
        else if (instr->op == IR_OP_STORE_SHARED)
            progress |= canonicalize_source(fn, computed, instr, 1);
        else if (instr->op == IR_OP_BITCAST && ir_type_is_int(instr->type))
            progress |= canonicalize_source(fn, computed, instr, 0);
    }
    return progress;
}

void pass_canonicalize_outputs(ir_function *fn, uint64_t locations)
{
    const bool *computed = locations ? find_computed(fn) : NULL;
    ir_foreach_nested (instr, fn->root) {
        if (instr->op != IR_OP_STORE_OUTPUT && instr->op != IR_OP_STORE_BUILTIN)
            continue;
        uint32_t location =
            instr->op == IR_OP_STORE_OUTPUT ? instr->imm[0] : ir_builtin_word(instr->imm[0]) / 4;
        if (computed && locations >> location & 1)
            canonicalize_source(fn, computed, instr, 0);
    }
}
