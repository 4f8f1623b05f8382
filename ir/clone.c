/* Clones instructions in one recursive walk. The map from originals to copies is an open-addressing hash
 * table with double hashing. */
#include "ir/clone.h"

typedef struct ir_remap_entry {
    const ir_instr *original; /* NULL in a free entry */
    ir_instr *copy;
} ir_remap_entry;

/* Finds the entry of `original`, or the free entry where it belongs. The hash is the id itself: code is
 * copied roughly in the order of its ids, so even a large table is read from the cache. On a collision, a
 * second hash gives a stride that jumps out of the dense cluster. */
static ir_remap_entry *probe(const ir_remap *remap, const ir_instr *original)
{
    size_t stride = (uint32_t)(original->id * 0x9e3779b9u) >> 8 | 1;
    for (size_t i = original->id;; i += stride) {
        ir_remap_entry *entry = &remap->entries[i & (remap->capacity - 1)];
        if (!entry->original || entry->original == original)
            return entry;
    }
}

static void grow(arena *a, ir_remap *remap, size_t capacity)
{
    ir_remap grown = {arena_array(a, ir_remap_entry, capacity), remap->count, capacity};
    for (size_t i = 0; i < remap->capacity; i++) {
        if (remap->entries[i].original)
            *probe(&grown, remap->entries[i].original) = remap->entries[i];
    }
    *remap = grown;
}

void ir_remap_set(const ir_builder *b, ir_remap *remap, const ir_instr *original, ir_instr *copy)
{
    if (remap->count * 2 >= remap->capacity)
        grow(b->fn->module->scratch, remap, MAX(remap->capacity * 4, 64));
    ir_remap_entry *entry = probe(remap, original);
    remap->count += !entry->original;
    *entry = (ir_remap_entry){original, copy};
}

ir_instr *ir_remap_get(const ir_builder *b, const ir_remap *remap, ir_instr *original)
{
    if (ir_is_const(original))
        return ir_constant(b->fn, original->type, *original->constant);
    ir_instr *copy = remap->count ? probe(remap, original)->copy : NULL;
    return copy ? copy : original;
}

static void clone_phis(const ir_builder *b, const ir_join *original, ir_join *copy, ir_remap *remap)
{
    array_foreach (phi, &original->phis) {
        ir_instr *added = ir_add_phi(b->fn, copy, (*phi)->type);
        added->name = (*phi)->name;
        ir_remap_set(b, remap, *phi, added);
    }
}

static void clone_contents(const ir_builder *b, const ir_instr *original, ir_instr *copy, ir_remap *remap)
{
    clone_phis(b, &original->control->header, &copy->control->header, remap);
    clone_phis(b, &original->control->exit, &copy->control->exit, remap);
    for (unsigned i = 0; i < ir_block_count(original); i++) {
        ir_builder inside = {.fn = b->fn, .cursor = ir_at_end(&copy->control->blocks[i])};
        ir_foreach_instr (instr, &original->control->blocks[i])
            ir_clone_instr(&inside, instr, remap);
    }
}

ir_instr *ir_clone_instr(ir_builder *b, const ir_instr *original, ir_remap *remap)
{
    ir_instr *copy = ir_emit_array(b, original->op, original->type, 0, NULL);
    copy->flags = original->flags;
    copy->name = original->name;
    copy->source_location = original->source_location;
    memcpy(copy->imm, original->imm, sizeof copy->imm);
    ir_reserve_sources(b->fn, copy, original->source_count);
    ir_remap_set(b, remap, original, copy);

    if (ir_has_trait(original, IR_CONSTRUCT)) {
        clone_contents(b, original, copy, remap);
    } else if (ir_has_trait(original, IR_JUMP)) {
        ir_control *target = ir_remap_get(b, remap, original->join->construct)->control;
        ir_set_target(b->fn, copy, original->op == IR_OP_REPEAT ? &target->header : &target->exit);
    }
    for (unsigned i = 0; i < original->source_count; i++) {
        ir_instr *source = ir_remap_get(b, remap, ir_source(original, i));
        if (copy->join)
            ir_set_source(copy, i, source);
        else
            ir_add_source(b->fn, copy, source);
    }
    return copy;
}

static void clone_body(ir_function *fn, const ir_instr *root)
{
    ir_builder b = ir_builder_at_end(fn);
    ir_remap remap = {0};
    ir_remap_set(&b, &remap, root, fn->root);
    clone_contents(&b, root, fn->root, &remap);
}

void ir_renew_function(ir_function *fn)
{
    const ir_instr *old_root = fn->root;
    *fn = (ir_function){.module = fn->module, .name = fn->name};
    fn->root = ir_create(fn, IR_OP_SCOPE, IR_VOID);
    clone_body(fn, old_root);
}

ir_module *ir_clone_module(arena *a, arena *scratch, const ir_module *original)
{
    ir_module *module = ir_module_create(a, scratch, original->info.stage);
    module->profile = original->profile;
    module->info = original->info;
    array_foreach (global, &original->globals)
        array_push(a, &module->globals, *global);
    array_foreach (table, &original->tables)
        array_push(a, &module->tables, (ir_table){arena_copy(a, table->data, table->size), table->size});
    array_foreach (file, &original->files)
        array_push(a, &module->files, arena_strdup(a, *file));
    array_foreach (fn, &original->functions)
        clone_body(ir_function_create(module, (*fn)->name), (*fn)->root);
    return module;
}
