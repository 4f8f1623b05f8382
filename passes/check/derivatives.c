/* Checks each derivative and implicit LOD for a neighbour in the quad that is inactive or has been
 * discarded.
 *
 * A lane learns about its neighbours through fine derivatives, which the IR defines as zero unless both
 * lanes are active. For example, ddx(frag_coord.x) is nonzero exactly when the horizontal neighbour is
 * active. A ballot would also work, but would tie the shader to the profile's wave width.
 */
#include "ir/sampling.h"
#include "passes/check/steps.h"

static ir_instr *across(ir_builder *b, ir_instr *x)
{
    return ir_emit(b, IR_OP_DDX_FINE, IR_F32, x);
}

static ir_instr *down(ir_builder *b, ir_instr *x)
{
    return ir_emit(b, IR_OP_DDY_FINE, IR_F32, x);
}

static ir_instr *is_quad_split(ir_builder *b)
{
    ir_instr *at = ir_emit_imm(b, IR_OP_LOAD_BUILTIN, ir_type_vector(IR_F32, 4), IR_BUILTIN_FRAG_COORD);
    ir_instr *zero = ir_f32(b, 0), *row = across(b, ir_extract(b, at, 0));
    ir_instr *lacks_next = ir_or(b, ir_feq(b, row, zero), ir_feq(b, down(b, ir_extract(b, at, 1)), zero));
    return ir_or(b, lacks_next, ir_fne(b, down(b, row), zero));
}

/* Sets the bool `variable` in every active lane of each quad in which one lane has it set, and returns the
 * new value. */
static ir_instr *spread(ir_builder *b, ir_instr *variable)
{
    ir_instr *zero = ir_f32(b, 0), *is_set = ir_get(b, IR_BOOL, variable);
    for (unsigned axis = 0; axis < 2; axis++) {
        ir_instr *number = ir_select(b, is_set, ir_f32(b, 1), zero);
        is_set = ir_or(b, is_set, ir_fne(b, axis ? down(b, number) : across(b, number), zero));
    }
    ir_set(b, variable, is_set);
    return is_set;
}

static bool needs_quad(const ir_instr *instr)
{
    return instr->op == IR_OP_SAMPLE || instr->op == IR_OP_QUERY_LOD ||
           (instr->op >= IR_OP_DDX_COARSE && instr->op <= IR_OP_DDY_FINE);
}

void check_instrument_derivatives(ir_function *fn)
{
    bool discards = false;
    ir_foreach_nested (instr, fn->root)
        discards |= ir_is_kill(instr);

    ir_builder b = instrument_builder_at_start(fn);
    ir_instr *has_lost_lane = ir_local(&b, 1, 32);
    ir_foreach_nested (instr, fn->root) {
        b = check_builder_before(fn, instr);
        if (ir_is_kill(instr)) {
            ir_set(&b, has_lost_lane, ir_bool(&b, true));
        } else if (discards && (instr->op == IR_OP_LOOP || instr->op == IR_OP_REPEAT)) {
            spread(&b, has_lost_lane); /* before the discarded lanes end there */
        } else if (needs_quad(instr)) {
            bool samples = ir_takes_sampler(instr);
            ir_instr *is_lost = discards ? spread(&b, has_lost_lane) : ir_bool(&b, false);
            check_emit(&b, samples ? CHECK_DISCARDED_SAMPLE : CHECK_DISCARDED, is_lost);
            check_emit(&b, samples ? CHECK_DIVERGENT_SAMPLE : CHECK_DIVERGENT,
                       ir_and(&b, is_quad_split(&b), ir_not(&b, is_lost)));
        }
    }
}
