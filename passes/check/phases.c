/* Finds the reads of shared memory that cannot race: those between two barriers that have no write to it
 * between them. Most reads of a tiled kernel are such, as in `write; barrier; for (...) read; barrier`. */
#include "passes/check/steps.h"

static bool is_barrier(const ir_instr *instr)
{
    return check_is_annotation(instr, IR_ANNOTATION_SYNC) &&
           pass_bits(ir_source(instr, 0)) & IR_SYNC_WORKGROUP;
}

/* Whether it writes shared memory, or jumps out of `top` and so may miss the barrier. */
static bool spoils_phase(const ir_instr *instr, const ir_instr *top)
{
    const ir_instr *target = instr->join ? instr->join->construct : top;
    return instr->op == IR_OP_STORE_SHARED || instr->op == IR_OP_ATOMIC_SHARED ||
           (target != top && !ir_is_inside(target, top));
}

static bool only_reads(const ir_instr *top)
{
    bool is_so = !spoils_phase(top, top);
    if (ir_block_count(top)) {
        ir_foreach_nested (instr, top)
            is_so &= !spoils_phase(instr, top);
    }
    return is_so;
}

static bool only_reads_until_barrier(const ir_instr *from, bool goes_forward)
{
    const ir_instr *at = from;
    while (at && !is_barrier(at) && only_reads(at))
        at = goes_forward ? at->next : at->previous;
    return at && is_barrier(at);
}

ir_instr *check_find_read_phase(ir_instr *read)
{
    ir_instr *at = read;
    while (at && !(only_reads_until_barrier(at, /*goes_forward=*/false) &&
                   only_reads_until_barrier(at, /*goes_forward=*/true)))
        at = ir_parent(at);
    return at;
}
