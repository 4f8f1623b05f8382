/* The steps of the sanitizer, in the order that check.c runs them, and their shared helpers. Each step
 * works on one function, with calls inlined and arithmetic scalarized. */
#pragma once

#include "ir/annotation.h"
#include "passes/check/check.h"
#include "passes/instrument/copy.h"

/* Wraps each read of a variable in a `shadow` op, which says whether the variable was unwritten. For a
 * vertex shader, this also records the output locations in the context. */
void check_track_writes(ir_function *fn, check_context *context);
/* Once constants have been folded, finds the varyings that every invocation writes. */
void check_note_written_varyings(const ir_function *fn, check_varyings *varyings);
/* Makes an annotation conditional, where a select may drop the result of its operation. */
void check_guard_annotations(ir_function *fn);
/* Adds a probe for each access to memory, and for each barrier and fence. */
void check_add_probes(ir_function *fn, check_context *context);
/* If a read of shared memory cannot race, returns the instruction around it that lies directly between the
 * two barriers, which may be the read itself. Otherwise returns NULL. */
ir_instr *check_find_read_phase(ir_instr *read);
/* Follows the values of `shadow` ops to their uses, checks those uses, and removes the ops. */
void check_propagate_shadows(ir_function *fn);
/* Replaces each `annotate` by its checks, and checks the accesses to buffers and images. */
void check_instrument_operations(ir_function *fn);
/* Checks the derivatives and implicit LODs of a fragment shader. */
void check_instrument_derivatives(ir_function *fn);
/* Notes the facts about a fragment: whether it is discarded, is translucent, or has a NaN. */
void check_note_fragment_facts(ir_function *fn);
/* Gives each `check` a site, and replaces the checks by bits and `report` ops. */
void check_number_sites(ir_function *fn, check_context *context);

/* Emits a check, at the builder's source location, that reports `cause` in the lanes where any component
 * of `condition` is true. Returns that scalar bool. */
ir_instr *check_emit(ir_builder *b, check_cause cause, ir_instr *condition);
/* Emits a probe, at the builder's source location. `base` may be NULL. */
ir_instr *check_emit_probe(ir_builder *b, check_context *context, check_probe probe, ir_instr *condition,
                           ir_instr *base, unsigned count, ir_instr *const *words);
ir_instr *check_any(ir_builder *b, ir_instr *bools);
/* Lists the instructions before which an invocation must report: each discard and each return. */
pass_instrs check_list_ends(ir_function *fn);

static inline bool check_is_annotation(const ir_instr *instr, ir_annotation which)
{
    return instr->op == IR_OP_ANNOTATE && instr->imm[0] == which;
}

/* The builder's float arithmetic is precise, so that no later pass can simplify a test for NaN or infinity
 * away. */
static inline ir_builder check_builder_before(ir_function *fn, ir_instr *instr)
{
    return (ir_builder){fn, ir_before(instr), instr->source_location, IR_PRECISE};
}
