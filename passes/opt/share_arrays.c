/* Moves a local array whose contents are the same in every lane to shared memory, where the wave has one
 * copy.
 *
 *   store_local spheres, 0, 1.5; ...; r = load_local spheres, i
 *     ->   store_shared 64, 1.5; ...; r = load_shared 64 + 4 * min(i, last)
 *
 * Ray tracers keep their scenes in such arrays. Filling one then takes scalar stores, and a load with a
 * uniform index is uniform, as is all that follows from it. The waves that share the memory must run one
 * after another.
 *
 * An array qualifies if each store has a uniform index and value, and is made by all the lanes that could
 * load from the array later.
 */
#include "ir/signature.h"
#include "passes/passes.h"

enum {
    WORD = sizeof(uint32_t),
    MOST_BYTES = PASS_TABLE_SIZE / 2, /* the rest is for pass_fission */
    ZEROED_AT_ONCE = 4 * WORD,
    MOST_SLOTS = 1024, /* as the stores that zero them are not a loop */
};

static bool is_within(const ir_instr *instr, const ir_block *block)
{
    while (instr->block && instr->block != block)
        instr = ir_parent(instr);
    return instr->block;
}

/* The innermost block that holds all the accesses, and runs at most once in the array's life. A lane that is
 * not in it, or has left it, cannot see the array. */
static const ir_block *find_home(const ir_instr *local)
{
    const ir_block *home = local->uses->user->block;
    ir_foreach_use (use, local) {
        while (!is_within(use->user, home))
            home = home->construct->block;
    }
    for (const ir_block *around = home; around != local->block; around = around->construct->block) {
        if (around->construct->op == IR_OP_LOOP)
            home = around->construct->block;
    }
    return home;
}

static bool is_uniform_store(const ir_instr *store, const ir_block *home)
{
    for (const ir_block *around = store->block; around != home; around = around->construct->block) {
        if (around->construct->control->is_divergent)
            return false;
    }
    return ir_source(store, 1)->divergence == IR_UNIFORM && ir_source(store, 2)->divergence == IR_UNIFORM;
}

static bool can_share(const ir_instr *local)
{
    if (!local->uses || local->imm[0] > MOST_SLOTS)
        return false;
    const ir_block *home = find_home(local);
    ir_foreach_use (use, local) {
        if (ir_type_bits(ir_data_type(use->user)) != 32 ||
            (use->user->op == IR_OP_STORE_LOCAL && !is_uniform_store(use->user, home)))
            return false;
    }
    return true;
}

static void move_access(ir_function *fn, ir_instr *access, uint32_t start)
{
    ir_builder b = ir_builder_before(fn, access);
    ir_type type = ir_data_type(access);
    ir_instr *last = ir_i32(&b, ir_source(access, 0)->imm[0] - 1), *slot = ir_source(access, 1);
    ir_instr *loaded[IR_MAX_COMPONENTS];
    for (unsigned c = 0; c < ir_type_count(type); c++) {
        slot = ir_umin(&b, c ? ir_iadd(&b, slot, ir_i32(&b, 1)) : slot, last);
        ir_instr *offset = ir_iadd(&b, ir_imul(&b, slot, ir_i32(&b, WORD)), ir_i32(&b, start));
        if (access->op == IR_OP_LOAD_LOCAL)
            loaded[c] = ir_emit(&b, IR_OP_LOAD_SHARED, ir_type_scalar(type), offset);
        else
            ir_emit(&b, IR_OP_STORE_SHARED, IR_VOID, offset, ir_extract(&b, ir_source(access, 2), c));
    }
    ir_replace(access, access->op == IR_OP_LOAD_LOCAL ? ir_vec(&b, ir_type_count(type), loaded) : NULL);
}

static bool share(ir_function *fn, ir_instr *local)
{
    uint32_t start = (uint32_t)align_up(MAX(fn->module->info.shared_size, PASS_TABLE_HEADER), ZEROED_AT_ONCE);
    uint32_t end = start + (uint32_t)align_up((uint64_t)local->imm[0] * WORD, ZEROED_AT_ONCE);
    if (end > MOST_BYTES)
        return false;
    fn->module->info.shared_size = end;
    ir_builder b = ir_builder_before(fn, local);
    ir_instr *zeros = ir_const_bits(&b, ir_type_vector(IR_I32, ZEROED_AT_ONCE / WORD), 0);
    for (uint32_t offset = start; offset < end; offset += ZEROED_AT_ONCE)
        ir_emit(&b, IR_OP_STORE_SHARED, IR_VOID, ir_i32(&b, offset), zeros);
    ir_foreach_use (use, local)
        move_access(fn, use->user, start);
    ir_remove(local);
    return true;
}

bool pass_share_arrays(ir_function *fn)
{
    pass_instrs arrays = {0};
    ir_foreach_nested (instr, fn->root) {
        if (instr->op == IR_OP_LOCAL && can_share(instr))
            pass_push(fn, &arrays, instr);
    }
    bool progress = false;
    array_foreach (local, &arrays)
        progress |= share(fn, *local);
    return progress;
}
