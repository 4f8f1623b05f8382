/* Scalarization: splits vector arithmetic into one op for each component. The machine's SIMD runs across
 * lanes and not across components, so nothing is lost, and each component can be optimized alone.
 *
 *   v = fadd a, b   ->   v = vec (fadd a.x, b.x), (fadd a.y, b.y)
 *
 * Accesses to locals are split too. Other loads and stores, and texture results, stay whole.
 */
#include "passes/lower/scalarize.h"
#include "passes/passes.h"

static bool is_per_component(const ir_instr *instr)
{
    return ir_has_trait(instr, IR_COMPONENTWISE) || instr->op == IR_OP_DDX_COARSE ||
           instr->op == IR_OP_DDY_COARSE || instr->op == IR_OP_DDX_FINE || instr->op == IR_OP_DDY_FINE;
}

static void split_arithmetic(ir_function *fn, ir_instr *instr)
{
    ir_builder b = ir_builder_before(fn, instr);
    ir_instr *components[IR_MAX_COMPONENTS];
    unsigned count = ir_type_count(instr->type);
    for (unsigned i = 0; i < count; i++) {
        ir_instr *sources[3];
        for (unsigned s = 0; s < instr->source_count; s++)
            sources[s] = ir_extract(&b, ir_source(instr, s), i);
        components[i] =
            ir_emit_array(&b, instr->op, ir_type_scalar(instr->type), instr->source_count, sources);
        components[i]->flags = instr->flags;
    }
    ir_replace(instr, ir_vec(&b, count, components));
}

/* The slot of a component. The first slot is clamped before the addition, which then cannot wrap. */
static ir_instr *component_slot(ir_builder *b, const ir_instr *access, unsigned component)
{
    const ir_instr *variable = ir_source(access, 0);
    ir_instr *first = ir_source(access, 1);
    uint32_t last = variable->op == IR_OP_LOCAL ? variable->imm[0] - 1 : INT32_MAX;
    if (component == 0)
        return first;
    if (ir_is_const(first))
        return ir_i32(b, (uint32_t)MIN(pass_bits(first), last) + component);
    return ir_iadd(b, ir_umin(b, first, ir_i32(b, last)), ir_i32(b, component));
}

void pass_split_local_access(ir_function *fn, ir_instr *access)
{
    bool is_load = access->op == IR_OP_LOAD_LOCAL;
    ir_instr *variable = ir_source(access, 0), *value = is_load ? access : ir_source(access, 2);
    ir_builder b = ir_builder_before(fn, access);
    ir_instr *components[IR_MAX_COMPONENTS];
    unsigned count = ir_type_count(value->type);
    for (unsigned i = 0; i < count; i++) {
        ir_instr *slot = component_slot(&b, access, i);
        if (is_load)
            components[i] = ir_emit(&b, IR_OP_LOAD_LOCAL, ir_type_scalar(value->type), variable, slot);
        else
            ir_emit(&b, IR_OP_STORE_LOCAL, IR_VOID, variable, slot, ir_extract(&b, value, i));
    }
    if (is_load)
        ir_replace_uses(access, ir_vec(&b, count, components));
    ir_remove(access);
}

bool pass_scalarize(ir_function *fn)
{
    bool progress = false;
    ir_foreach_nested (instr, fn->root) {
        const ir_instr *value = instr->op == IR_OP_STORE_LOCAL ? ir_source(instr, 2) : instr;
        if (ir_type_count(value->type) == 1)
            continue;
        if (instr->op == IR_OP_LOAD_LOCAL || instr->op == IR_OP_STORE_LOCAL)
            pass_split_local_access(fn, instr);
        else if (is_per_component(instr))
            split_arithmetic(fn, instr);
        else
            continue;
        progress = true;
    }
    return progress;
}
