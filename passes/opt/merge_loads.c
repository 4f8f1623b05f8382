/* Load coalescing: merges loads of neighbouring words into one load of a vector. Where each lane has its
 * own address, that is one access a lane instead of up to four.
 *
 *   a = load p, i, 0; ...; b = load p, i, 4   ->   v = load.x2 p, i, 0; a = v[0]; b = v[1]; ...
 */
#include "passes/passes.h"

enum {
    WORD_SIZE = 4,
    LOOK_AHEAD = 64, /* instructions to look ahead, which keeps the pass linear */
};

/* Finds the loads of the words that follow the first's, before anything can change them. */
static unsigned find_neighbours(ir_instr **loads)
{
    const ir_instr *first = loads[0];
    ir_instr *next = first->next;
    for (unsigned left = LOOK_AHEAD;
         left && next && !ir_has_side_effect(next) && !ir_has_trait(next, IR_CONSTRUCT);
         left--, next = next->next) {
        uint32_t distance = next->imm[0] - first->imm[0];
        if (next->op == IR_OP_LOAD && next->type == first->type && next->flags == first->flags &&
            ir_source(next, 0) == ir_source(first, 0) && ir_source(next, 1) == ir_source(first, 1) &&
            distance && distance % WORD_SIZE == 0 && distance / WORD_SIZE < IR_MAX_COMPONENTS)
            loads[distance / WORD_SIZE] = next;
    }
    return !loads[1] ? 1 : loads[2] && loads[3] ? 4 : 2;
}

/* Returns the load that now stands first. */
static ir_instr *merge(ir_function *fn, ir_instr *first)
{
    ir_instr *loads[IR_MAX_COMPONENTS] = {first};
    unsigned count = find_neighbours(loads);
    if (count == 1)
        return first;
    ir_builder b = ir_builder_before(fn, first);
    ir_instr *vector = ir_load(&b, ir_type_vector(first->type, count), ir_source(first, 0),
                               ir_source(first, 1), first->imm[0], first->flags);
    for (unsigned c = count; c-- > 0;)
        ir_replace(loads[c], ir_extract(&b, vector, c));
    return vector;
}

bool pass_merge_loads(ir_function *fn)
{
    uint32_t id_count = fn->id_count;
    for (ir_instr *instr = fn->root; instr; instr = ir_next_nested(instr, fn->root)) {
        if (instr->op == IR_OP_LOAD && (instr->type == IR_F32 || instr->type == IR_I32))
            instr = merge(fn, instr);
    }
    return fn->id_count != id_count;
}
