/* Chooses the values for the frame by linear scan, the register allocation of Poletto and Sarkar, for an
 * imaginary machine with MAX_LIVE registers. A value's live range runs from its definition to its last use,
 * in program order, or to the end of a loop that uses it and does not define it. When too many ranges are
 * open, the one that ends last goes to the frame for the whole of its life. LLVM allocates the real registers
 * among the rest.
 */
#include "jit/lower/frame.h"

#include <llvm-c/Target.h>

#include "jit/lower/value.h"

enum {
    MAX_LIVE = 128,
    SLOT_SIZES = 11, /* the powers of two up to a whole wave of i64 */
    MAX_ALIGNMENT = 64,
};

typedef struct live_range {
    const ir_instr *value;
    uint32_t start, end;
    const ir_instr *last_user; /* the instruction or loop at `end` */
    bool is_chosen;
    LLVMValueRef *slots;             /* one for each part, while the value is in the frame */
    struct live_range *dying, *next; /* the list of chosen values whose `last_user` this is */
} live_range;

typedef struct jit_frame {
    live_range *ranges; /* by id */
    ARRAY(LLVMValueRef) free_slots[SLOT_SIZES];
} jit_frame;

typedef struct planner {
    arena *scratch;
    live_range *ranges;
    ARRAY(live_range *) in_order;
    ARRAY(const ir_instr *) loops; /* those around the walk, outermost first */
    uint32_t position;
} planner;

static void define(planner *p, const ir_instr *value)
{
    live_range *range = &p->ranges[value->id];
    range->value = value;
    range->start = ++p->position;
    if (value->type && ir_type_count(value->type) == 1 && value->op != IR_OP_LOCAL)
        array_push(p->scratch, &p->in_order, range);
}

static void use(const planner *p, const ir_instr *value, const ir_instr *user)
{
    live_range *range = &p->ranges[value->id];
    for (size_t i = p->loops.count; i-- > 0 && p->ranges[p->loops.data[i]->id].start > range->start;)
        user = p->loops.data[i];
    range->last_user = user;
}

/* A construct's `end` is the position of the last instruction inside it. Its own sources live until then, as
 * a divergent `if` reads its condition again for its second side. */
static void find_ranges(planner *p, const ir_instr *instr, uint32_t *ends)
{
    define(p, instr);
    if (ir_has_trait(instr, IR_CONSTRUCT)) {
        bool repeats = instr->op == IR_OP_LOOP || (instr->flags & IR_STRIP_MINED);
        if (repeats)
            array_push(p->scratch, &p->loops, instr);
        array_foreach (phi, &instr->control->header.phis)
            define(p, *phi);
        ir_foreach_block (block, instr) {
            ir_foreach_instr (inner, block)
                find_ranges(p, inner, ends);
        }
        p->loops.count -= repeats;
    }
    for (unsigned i = 0; i < instr->source_count; i++)
        use(p, ir_source(instr, i), instr);
    ends[instr->id] = p->position;
    for (size_t i = 0; ir_block_count(instr) && i < instr->control->exit.phis.count; i++)
        define(p, instr->control->exit.phis.data[i]);
}

static void choose(const planner *p, live_range *range)
{
    live_range *user = &p->ranges[range->last_user->id];
    range->is_chosen = true;
    range->next = user->dying;
    user->dying = range;
}

static void scan(const planner *p, const uint32_t *ends)
{
    live_range *open[MAX_LIVE + 1];
    unsigned count = 0;
    array_foreach (entry, &p->in_order) {
        live_range *range = *entry;
        if (!range->last_user)
            continue;
        range->end = ends[range->last_user->id];
        open[count++] = range;
        if (count <= MAX_LIVE)
            continue;
        unsigned kept = 0, longest = 0;
        for (unsigned i = 0; i < count; i++) {
            if (open[i]->end <= range->start)
                continue;
            open[kept] = open[i];
            longest = open[kept]->end > open[longest]->end ? kept : longest;
            kept++;
        }
        count = kept;
        if (count > MAX_LIVE) {
            choose(p, open[longest]);
            open[longest] = open[--count];
        }
    }
}

void jit_plan_frame(jit_lowering *l, const ir_function *fn)
{
    arena *scratch = l->source->scratch;
    l->frame = arena_new(scratch, jit_frame);
    l->frame->ranges = arena_array(scratch, live_range, fn->id_count);
    if (l->shape.width == 1)
        return;
    planner p = {.scratch = scratch, .ranges = l->frame->ranges};
    uint32_t *ends = arena_array(scratch, uint32_t, fn->id_count);
    find_ranges(&p, fn->root, ends);
    scan(&p, ends);
}

bool jit_is_for_frame(const jit_lowering *l, const ir_instr *value)
{
    return l->frame->ranges[value->id].is_chosen && !l->strip;
}

/* A value that the lowering also knows as scalars stays out: its vectors are often dead code. */
void jit_keep_in_frame(const jit_lowering *l, const ir_instr *value)
{
    const jit_component *component = l->values[value->id];
    if (!jit_is_for_frame(l, value) || component->affine || component->quads || component->packed)
        return;
    LLVMValueRef *slots = arena_array(l->source->scratch, LLVMValueRef, jit_part_count(l, value));
    for (unsigned part = 0; part < jit_part_count(l, value); part++) {
        slots[part] = jit_take_slot(l, LLVMTypeOf(component->parts[part]));
        LLVMBuildStore(l->builder, component->parts[part], slots[part]);
    }
    l->frame->ranges[value->id].slots = slots;
}

LLVMValueRef jit_load_from_frame(const jit_lowering *l, const ir_instr *value, unsigned part)
{
    const LLVMValueRef *slots = l->frame->ranges[value->id].slots;
    return slots && !(l->strip && jit_is_vector(l, value))
               ? LLVMBuildLoad2(l->builder, LLVMTypeOf(l->values[value->id]->parts[part]), slots[part], "")
               : NULL;
}

void jit_free_dead_slots(const jit_lowering *l, const ir_instr *instr)
{
    for (live_range *dead = l->frame->ranges[instr->id].dying; dead; dead = dead->next) {
        for (unsigned part = 0; dead->slots && part < jit_part_count(l, dead->value); part++)
            jit_free_slot(l, dead->slots[part]);
        dead->slots = NULL;
    }
}

/* mem2reg leaves the slot alone because it is declared as bytes, and accessed as another type. */
LLVMValueRef jit_take_slot(const jit_lowering *l, LLVMTypeRef type)
{
    unsigned size = (unsigned)LLVMABISizeOfType(LLVMGetModuleDataLayout(l->module), type);
    unsigned order = __builtin_ctz(size);
    if (l->frame->free_slots[order].count)
        return l->frame->free_slots[order].data[--l->frame->free_slots[order].count];
    LLVMValueRef slot = jit_variable(l, LLVMArrayType2(jit_int_type(l, 8), size));
    LLVMSetAlignment(slot, MIN(size, MAX_ALIGNMENT));
    return slot;
}

void jit_free_slot(const jit_lowering *l, LLVMValueRef slot)
{
    unsigned order = __builtin_ctzll(LLVMGetArrayLength2(LLVMGetAllocatedType(slot)));
    array_push(l->source->scratch, &l->frame->free_slots[order], slot);
}
