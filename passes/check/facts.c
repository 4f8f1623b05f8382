/* Notes what the host needs to know of each fragment. It tells from the first two facts whether the fragment
 * has given its pixel a defined value, and from the third whether a finding reaches the picture. */
#include "passes/check/steps.h"

static void note_output(ir_builder *b, const ir_instr *store)
{
    ir_instr *value = ir_source(store, 0);
    unsigned last = ir_type_count(value->type) - 1;
    check_emit(b, CHECK_OUTPUTS_NAN, ir_fne(b, value, value));
    if (store->imm[0] == 0 && store->imm[1] + last == 3)
        check_emit(b, CHECK_IS_TRANSLUCENT,
                   ir_flt(b, ir_extract(b, value, last), ir_const_float(b, ir_type_scalar(value->type), 1)));
}

void check_note_fragment_facts(ir_function *fn)
{
    ir_foreach_nested (instr, fn->root) {
        ir_builder b = check_builder_before(fn, instr);
        if (instr->op == IR_OP_DISCARD)
            check_emit(&b, CHECK_IS_DISCARDED, ir_bool(&b, true));
        else if (instr->op == IR_OP_STORE_OUTPUT && ir_type_is_float(ir_source(instr, 0)->type))
            note_output(&b, instr);
    }
}
