/* Editing a function. These functions keep uses, edges, phis and parents consistent. */
#pragma once

#include "ir/ir.h"

/* An insertion point between instructions. */
typedef struct ir_cursor {
    ir_block *block;
    ir_instr *before; /* NULL at the end of the block */
} ir_cursor;

static inline ir_cursor ir_before(ir_instr *instr)
{
    return (ir_cursor){instr->block, instr};
}

static inline ir_cursor ir_after(const ir_instr *instr)
{
    return (ir_cursor){instr->block, instr->next};
}

static inline ir_cursor ir_at_start(ir_block *block)
{
    return (ir_cursor){block, block->first};
}

static inline ir_cursor ir_at_end(ir_block *block)
{
    return (ir_cursor){block, NULL};
}

/* An instruction with no sources that is in no block yet. A construct has empty blocks, and a loop is an
 * edge of its own header. */
ir_instr *ir_create(ir_function *fn, ir_op op, ir_type type);
/* Puts an instruction at the cursor, taking it from where it was, with all that it holds. */
void ir_move(ir_instr *instr, ir_cursor cursor);
/* Deletes an instruction with all that it holds. Whatever still uses it must be deleted too. */
void ir_remove(ir_instr *instr);

/* Makes room for that many sources in all, which saves memory where the number is known. */
void ir_reserve_sources(ir_function *fn, ir_instr *instr, unsigned count);
void ir_add_source(ir_function *fn, ir_instr *instr, ir_instr *value);
void ir_set_source(ir_instr *instr, unsigned index, ir_instr *value);
/* Makes every user of `old` use `value`. */
void ir_replace_uses(ir_instr *old, ir_instr *value);
/* Like ir_replace_uses, and then deletes `old`, which may be a phi. */
void ir_replace(ir_instr *old, ir_instr *value);

/* Points a jump at a join. Its sources become a zero for each of that join's phis. */
void ir_set_target(ir_function *fn, ir_instr *jump, ir_join *join);
/* A new phi, which is zero on every edge until ir_set_phi_source says otherwise. */
ir_instr *ir_add_phi(ir_function *fn, ir_join *join, ir_type type);
void ir_set_phi_source(const ir_instr *phi, ir_instr *edge, ir_instr *value);
/* Deletes a phi and its source on each edge. The join's last phi takes its index. */
void ir_remove_phi(ir_instr *phi);
/* Hands all the phis and edges of one exit to another, which has none. */
void ir_move_exit(ir_instr *from, ir_instr *to);
/* Turns a loop with no `repeat`, or an `if` with an empty `else` block, into a scope. */
void ir_make_scope(ir_instr *construct);
