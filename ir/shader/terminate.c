/* Guards the code that a terminated lane must not run, or be seen in. */
#include "ir/shader/terminate.h"

#include "ir/shader/wave.h"

/* A discard either only demotes the lane to a helper lane, or also allows it to be terminated. */
static bool is_terminating_discard(const ir_instr *instr)
{
    return instr->op == IR_OP_DISCARD && instr->imm[0];
}

static bool holds_terminating_discard(const ir_instr *construct)
{
    ir_foreach_nested (instr, construct) {
        if (is_terminating_discard(instr))
            return true;
    }
    return false;
}

/* After a terminating discard, a lane runs on as a helper lane to keep its quad's derivatives right. But it
 * leaves the shader at the next loop, or the next load through a buffer address, because the shader may rely
 * on the discard for that loop to end or for that address to be valid. A loop that contains the discard
 * checks at the start of every iteration. */
static void stop_terminated_lanes(ir_function *fn, ir_instr *shader, ir_instr *is_terminated)
{
    bool is_past_discard = false;
    ir_foreach_nested (instr, shader) {
        is_past_discard |= is_terminating_discard(instr);
        if (instr->op != IR_OP_LOOP && (instr->op != IR_OP_LOAD || (instr->flags & IR_SAFE)))
            continue;
        ir_builder b = ir_builder_before(fn, instr);
        if (holds_terminating_discard(instr))
            b.cursor = ir_at_start(ir_body(instr));
        else if (!is_past_discard)
            continue;
        ir_break_if(&b, ir_get(&b, IR_BOOL, is_terminated), shader);
    }
}

/* A lane that runs on after a terminating discard must look inactive to ballots, reductions and scans. So it
 * contributes the operation's identity. */
static void hide_terminated_lanes(ir_function *fn, ir_instr *shader, ir_instr *is_terminated)
{
    ir_foreach_nested (instr, shader) {
        if (instr->op != IR_OP_BALLOT && instr->op != IR_OP_REDUCE && instr->op != IR_OP_SCAN)
            continue;
        ir_builder b = ir_builder_before(fn, instr);
        ir_instr *value = ir_source(instr, 0);
        uint64_t identity = instr->op == IR_OP_BALLOT ? 0 : ir_combiner_identity(instr->imm[0], value->type);
        ir_set_source(instr, 0,
                      ir_select(&b, ir_get(&b, IR_BOOL, is_terminated),
                                ir_const_bits(&b, value->type, identity), value));
    }
}

void ir_terminate_lanes(ir_builder *b, ir_instr *shader)
{
    if (!holds_terminating_discard(shader))
        return;
    ir_instr *is_terminated = ir_variable(b, ir_bool(b, false));
    ir_foreach_nested (instr, shader) {
        ir_builder before = ir_builder_before(b->fn, instr);
        if (is_terminating_discard(instr))
            ir_set(&before, is_terminated, ir_bool(&before, true));
    }
    stop_terminated_lanes(b->fn, shader, is_terminated);
    hide_terminated_lanes(b->fn, shader, is_terminated);
}
