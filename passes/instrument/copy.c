/* Strips the side effects from the instrumented copy of a shader, so that the real shader can run after
 * it. Output stores are removed, and a discard only sets a variable:
 *
 *   discard; h = is_helper; store_output v   ->   discarded = true; h = is_helper || discarded
 */
#include "passes/instrument/copy.h"

#include "ir/observation.h"

bool instrument_writes_memory(const ir_function *fn)
{
    ir_foreach_nested (instr, fn->root) {
        if (instr->op == IR_OP_STORE || instr->op == IR_OP_ATOMIC || instr->op == IR_OP_STORE_BUFFER ||
            instr->op == IR_OP_ATOMIC_BUFFER || instr->op == IR_OP_STORE_IMAGE ||
            instr->op == IR_OP_ATOMIC_IMAGE || instr->op == IR_OP_STORE_IO || instr->op == IR_OP_EMIT_VERTEX)
            return true;
    }
    return fn->module->info.stage == IR_STAGE_COMPUTE;
}

ir_instr *instrument_prepend(ir_module *module, const ir_module *instrumented)
{
    ir_builder b = instrument_builder_at_start(ir_entry(module));
    ir_remap remap = {0};
    ir_instr *copy = ir_clone_instr(&b, ir_entry(instrumented)->root, &remap);
    ir_foreach_nested (instr, copy) {
        if (instr->op == IR_OP_TABLE)
            instr->imm[0] += (uint32_t)module->tables.count;
    }
    array_foreach (table, &instrumented->tables)
        array_push(module->arena, &module->tables, *table);
    return copy;
}

void instrument_strip_effects(ir_function *fn, uint64_t own_outputs, bool ends_at_kill)
{
    ir_builder b = instrument_builder_at_start(fn);
    ir_instr *is_discarded = ir_local(&b, 1, 32), *may_end = ir_local(&b, 1, 32);
    ir_foreach_nested (instr, fn->root) {
        b = ir_builder_before(fn, instr);
        if (instr->op == IR_OP_DISCARD) {
            ir_set(&b, is_discarded, ir_bool(&b, true));
            if (ir_is_kill(instr))
                ir_set(&b, may_end, ir_bool(&b, true));
            if (ir_is_kill(instr) && ends_at_kill)
                ir_break_if(&b, ir_bool(&b, true), fn->root);
            ir_remove(instr);
        } else if (instr->op == IR_OP_OBSERVE) {
            ir_observe_only_if(&b, instr, ir_not(&b, ir_get(&b, IR_BOOL, is_discarded)));
        } else if (instr->op == IR_OP_IS_HELPER) {
            ir_instr *is_helper = ir_emit_array(&b, IR_OP_IS_HELPER, IR_BOOL, 0, NULL);
            ir_replace(instr, ir_or(&b, is_helper, ir_get(&b, IR_BOOL, is_discarded)));
        } else if (instr->op == IR_OP_LOOP && fn->module->info.stage == IR_STAGE_FRAGMENT) {
            /* The shader may rely on a discard for the loop to end. */
            b.cursor = ir_at_start(ir_body(instr));
            ir_break_if(&b, ir_get(&b, IR_BOOL, may_end), fn->root);
        } else if (instr->op == IR_OP_STORE_BUILTIN ||
                   (instr->op == IR_OP_STORE_OUTPUT && own_outputs >> instr->imm[0] % 64 & 1)) {
            ir_remove(instr);
        }
    }
}
