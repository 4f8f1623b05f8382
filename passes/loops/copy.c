/* Clones a loop's body one iteration at a time. The values that one copy would pass to `repeat` stand for
 * the header phis in the next copy. */
#include "passes/loops/copy.h"

loop_copier loop_copier_begin(ir_function *fn, ir_instr *loop)
{
    const ir_join *header = &loop->control->header;
    ir_instr *first = ir_body(loop)->first;
    return (loop_copier){
        .loop = loop,
        .original = first,
        .b = ir_builder_before(fn, first),
        .carried =
            arena_copy(fn->module->scratch, header->phis.data, header->phis.count * sizeof(ir_instr *)),
    };
}

void loop_copy_until(loop_copier *c, ir_instr *end)
{
    array_foreach (phi, &c->loop->control->header.phis)
        ir_remap_set(&c->b, &c->remap, *phi, c->carried[(*phi)->imm[0]]);
    ir_clone_range(&c->b, (ir_range){c->original, end}, &c->remap);
}

void loop_copy_iteration(loop_copier *c)
{
    ir_instr *repeat = loop_repeat(c->loop);
    loop_copy_until(c, repeat);
    for (unsigned i = 0; i < repeat->source_count; i++)
        c->carried[i] = ir_remap_get(&c->b, &c->remap, ir_source(repeat, i));
}

void loop_skip_exit(loop_copier *c, const loop_exit *exit)
{
    const loop_branch *last = loop_last_branch(exit);
    ir_set_source(ir_remap_get(&c->b, &c->remap, last->instr), 0, ir_bool(&c->b, !last->taken_when));
}

void loop_take_exit(loop_copier *c, const loop_exit *exit)
{
    array_foreach (branch, &exit->branches)
        ir_take_branch(ir_remap_get(&c->b, &c->remap, branch->instr), branch->taken_when);
    ir_stitch(ir_remap_get(&c->b, &c->remap, loop_last_branch(exit)->instr));
}

void loop_forget_enclosing(const ir_instr *loop)
{
    for (ir_instr *outer = ir_parent(loop); outer; outer = ir_parent(outer))
        outer->control->loop_info = NULL;
}
