/* The steps of the sanitizer, in the order that check.c runs them, and what they share. They work on one
 * function, inlined and with scalar arithmetic. */
#pragma once

#include "passes/check/check.h"
#include "passes/passes.h"

typedef enum check_cause {
#define CAUSE(id, kind, message) CHECK_##id,
#include "passes/check/causes.def"
} check_cause;

/* Wraps each read of a variable in a `suspect`. A vertex shader notes its outputs in the context. */
void check_track_writes(ir_function *fn, check_context *context);
/* Guards the uses of what a `suspect` gives, and removes those. */
void check_propagate_shadows(ir_function *fn);
/* Replaces each `mark` by its guards, and guards the accesses to buffers and images. */
void check_instrument_operations(ir_function *fn);
/* Guards a fragment shader's derivatives. */
void check_instrument_derivatives(ir_function *fn);
/* Gives each `guard` a site, and turns them into `report`s. */
void check_number_sites(ir_function *fn, check_context *context);
/* Leaves a shader no effect but its reports, and the flags that go with its varyings. */
void check_strip_effects(ir_function *fn, const check_context *context);

/* Finds `cause`, at the builder's place, in the lanes where any component of `condition` holds. Returns the
 * bool that says so. */
ir_instr *check_emit(ir_builder *b, check_cause cause, ir_instr *condition);
ir_instr *check_any(ir_builder *b, ir_instr *bools);
/* The last places where an invocation counts: each discard, and the function's end. */
pass_instrs check_list_ends(ir_function *fn);

static inline ir_builder check_builder_at_start(ir_function *fn)
{
    return (ir_builder){.fn = fn, .cursor = ir_at_start(ir_body(fn->root))};
}

/* Its float arithmetic is precise, so no later pass takes a shortcut through a guard. */
static inline ir_builder check_builder_before(ir_function *fn, ir_instr *instr)
{
    return (ir_builder){fn, ir_before(instr), instr->source_location, IR_PRECISE};
}
