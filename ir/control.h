/* Editing control flow. Like the functions of edit.h, these keep uses, edges, phis and parents consistent.
 *
 * Nothing here splits a block: blocks nest, so the builder can insert a construct at any cursor.
 */
#pragma once

#include "ir/clone.h"

/* The instructions of one block from `first` up to, but without, `end`, which is NULL for the block's end. */
typedef struct ir_range {
    ir_instr *first, *end;
} ir_range;

/* All of a block but its last instruction. */
static inline ir_range ir_before_last(const ir_block *block)
{
    return (ir_range){block->first, block->last};
}

void ir_move_range(ir_range range, ir_cursor cursor);
/* Takes a range out of its function, into a block in the scratch arena. Its uses and edges stay as they
 * are, so it must be put back with ir_insert_block or deleted with ir_clear_block. */
ir_block *ir_extract_range(ir_function *fn, ir_range range);
/* Moves a block's instructions to the cursor, and then calls ir_stitch on the last of them. */
void ir_insert_block(ir_block *block, ir_cursor cursor);
/* Copies a range to the builder's cursor, as ir_clone_instr does. */
void ir_clone_range(ir_builder *b, ir_range range, ir_remap *remap);
void ir_clear_block(ir_block *block);

/* If control cannot pass `instr`, deletes what follows it, with the phi sources of the jumps there. Says
 * whether it deleted anything. */
bool ir_drop_unreachable(ir_instr *instr);
/* Calls ir_drop_unreachable on `instr` and then on each enclosing construct, which may have lost its last
 * break. */
void ir_stitch(ir_instr *instr);

/* The join's edge if it has exactly one, or else NULL. */
ir_instr *ir_only_edge(const ir_join *join);
/* Replaces each phi of a join by its source on that edge. */
void ir_resolve_phis(const ir_join *join, const ir_instr *edge);
/* Replaces each phi that can only be one value from outside its construct. Says whether there was one. */
bool ir_remove_trivial_phis(const ir_join *join);

/* Resolves an `if` whose condition is known: turns it into a scope that holds only the side taken. */
void ir_take_branch(ir_instr *branch, bool condition);
/* Simplifies a construct after jumps inside it have been removed. Its trivial phis and any unreachable
 * code after it are deleted, a loop that never repeats becomes a scope, and a scope that is left only at
 * its end is replaced by its contents. Returns whether anything changed. The enclosing constructs are left
 * to the caller. */
bool ir_tidy_construct(ir_instr *construct);
