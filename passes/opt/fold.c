/* Constant folding and propagation: evaluates ops on constants, loads from constant tables, and branches
 * on constant conditions.
 *
 *   x = if (ilt 1, 2) { break 3 } else { break y }; z = iadd x, 1   ->   z = 4
 *
 * Branches are resolved in the same walk as ops, so a chain through any number of both folds in one run.
 */
#include "passes/opt/fold.h"
#include "ir/eval/eval.h"
#include "passes/numeric/floats.h"
#include "passes/passes.h"

static ir_instr *fold_table_load(ir_function *fn, const ir_instr *load)
{
    const ir_instr *address = ir_source(load, 0), *offset = ir_source(load, 1);
    if (address->op != IR_OP_TABLE || !ir_is_const(offset))
        return NULL;
    const ir_table *table = &fn->module->tables.data[address->imm[0]];
    size_t start = pass_bits(offset) + load->imm[0], size = ir_type_bits(load->type) / 8;
    unsigned count = ir_type_count(load->type);
    if (start + count * size > table->size)
        return NULL;
    ir_value value = {0};
    for (unsigned i = 0; i < count; i++)
        memcpy(&value.bits[i], (const char *)table->data + start + i * size, size);
    return ir_constant(fn, load->type, value);
}

/* The bits of a NaN that the host's arithmetic produces differ between CPUs, so they must not reach the
 * generated code. */
static ir_value canonicalize_nans(const ir_instr *instr, ir_value value)
{
    ir_type type = ir_type_scalar(instr->type);
    for (unsigned i = 0; pass_computes_float(instr) && i < ir_type_count(instr->type); i++)
        value.bits[i] = ir_eval_scalar(IR_OP_FCANON, type, type, (uint64_t[3]){value.bits[i]});
    return value;
}

ir_instr *pass_fold_instr(ir_function *fn, const ir_instr *instr)
{
    if (instr->op == IR_OP_LOAD)
        return fold_table_load(fn, instr);
    if (instr->op == IR_OP_EXTRACT && ir_source(instr, 0)->op == IR_OP_VEC)
        return ir_source(ir_source(instr, 0), instr->imm[0]);
    if (instr->op == IR_OP_SELECT && ir_type_count(instr->type) == 1 && ir_is_const(ir_source(instr, 0)))
        return ir_source(instr, pass_bits(ir_source(instr, 0)) ? 1 : 2);
    if (!pass_can_evaluate(instr))
        return NULL;

    ir_value sources[IR_MAX_COMPONENTS];
    for (unsigned i = 0; i < instr->source_count; i++) {
        if (!ir_is_const(ir_source(instr, i)))
            return NULL;
        sources[i] = *ir_source(instr, i)->constant;
    }
    ir_instr *result = ir_constant(fn, instr->type, canonicalize_nans(instr, ir_eval(instr, sources)));
    /* An op that meets a denormal is left unfolded, so that pass_flush_denormals can still apply to it. */
    bool flushes = fn->module->profile->denormals == IR_DENORMALS_FLUSHED;
    return flushes && pass_meets_denormal(instr, result) ? NULL : result;
}

static bool fold_block(ir_function *fn, const ir_block *block);

static bool fold_construct(ir_function *fn, ir_instr *construct)
{
    bool progress = construct->op == IR_OP_IF && ir_is_const(ir_source(construct, 0));
    if (progress)
        ir_take_branch(construct, pass_bits(ir_source(construct, 0)));
    ir_foreach_block (block, construct)
        progress |= fold_block(fn, block);
    return ir_drop_unreachable(construct) || progress;
}

static bool fold_block(ir_function *fn, const ir_block *block)
{
    bool progress = false;
    for (ir_instr *instr = block->first, *next; instr; instr = next) {
        if (ir_has_trait(instr, IR_CONSTRUCT)) {
            progress |= fold_construct(fn, instr);
            next = instr->next;
            progress |= ir_tidy_construct(instr);
            continue;
        }
        next = instr->next;
        ir_instr *value = pass_fold_instr(fn, instr);
        if (value) {
            ir_replace(instr, value);
            progress = true;
        }
    }
    return progress;
}

bool pass_fold(ir_function *fn)
{
    return fold_block(fn, ir_body(fn->root));
}
