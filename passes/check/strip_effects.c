/* Strips the side effects from the instrumented copy of a shader, so that the real shader can run after
 * it. Output stores are removed, and a discard only sets a variable:
 *
 *   discard; h = is_helper; store_output v   ->   discarded = true; h = is_helper || discarded
 */
#include "passes/check/steps.h"

static bool is_own_output(const ir_function *fn, const ir_instr *store, const check_context *context)
{
    return fn->module->info.stage == IR_STAGE_FRAGMENT || context->vertex_outputs >> store->imm[0] & 1;
}

void check_strip_effects(ir_function *fn, const check_context *context)
{
    ir_builder b = check_builder_at_start(fn);
    ir_instr *is_discarded = ir_local(&b, 1, 32), *may_end = ir_local(&b, 1, 32);
    ir_foreach_nested (instr, fn->root) {
        b = ir_builder_before(fn, instr);
        if (instr->op == IR_OP_DISCARD) {
            ir_set(&b, is_discarded, ir_bool(&b, true));
            if (ir_is_kill(instr))
                ir_set(&b, may_end, ir_bool(&b, true));
            ir_remove(instr);
        } else if (instr->op == IR_OP_IS_HELPER) {
            ir_instr *is_helper = ir_emit_array(&b, IR_OP_IS_HELPER, IR_BOOL, 0, NULL);
            ir_replace(instr, ir_or(&b, is_helper, ir_get(&b, IR_BOOL, is_discarded)));
        } else if (instr->op == IR_OP_LOOP && fn->module->info.stage == IR_STAGE_FRAGMENT) {
            /* The shader may rely on a discard for the loop to end. */
            b.cursor = ir_at_start(ir_body(instr));
            ir_break_if(&b, ir_get(&b, IR_BOOL, may_end), fn->root);
        } else if (instr->op == IR_OP_STORE_BUILTIN ||
                   (instr->op == IR_OP_STORE_OUTPUT && is_own_output(fn, instr, context))) {
            ir_remove(instr);
        }
    }
}
