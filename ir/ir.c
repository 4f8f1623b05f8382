/* Creating modules, functions and interned constants, and the queries on instructions that ir.h declares. */
#include "ir/ir.h"

#include "ir/edit.h"

ir_module *ir_module_create(arena *a, arena *scratch, ir_stage stage)
{
    ir_module *module = arena_new(a, ir_module);
    module->arena = a;
    module->scratch = scratch;
    module->profile = &ir_portable_profile;
    module->info.stage = stage;
    return module;
}

ir_function *ir_function_create(ir_module *module, const char *name)
{
    ir_function *fn = arena_new(module->arena, ir_function);
    fn->module = module;
    fn->name = arena_strdup(module->arena, name);
    fn->root = ir_create(fn, IR_OP_SCOPE, IR_VOID);
    array_push(module->arena, &module->functions, fn);
    return fn;
}

typedef struct constant_key {
    ir_type type;
    ir_value value;
} constant_key;

static bool is_constant(const void *item, const void *wanted)
{
    const ir_instr *constant = item;
    const constant_key *key = wanted;
    return constant->type == key->type && memcmp(constant->constant, &key->value, sizeof key->value) == 0;
}

ir_instr *ir_constant(ir_function *fn, ir_type type, ir_value value)
{
    constant_key key = {.type = type};
    uint64_t hash = hash_mix(0, type);
    for (unsigned i = 0; i < ir_type_count(type); i++) {
        key.value.bits[i] = value.bits[i] & bit_mask(ir_type_bits(type));
        hash = hash_mix(hash, key.value.bits[i]);
    }

    void **slot = hash_set_slot(fn->module->arena, &fn->constants, hash, is_constant, &key);
    if (!*slot) {
        ir_instr *constant = ir_create(fn, IR_OP_CONST, type);
        constant->constant = arena_copy(fn->module->arena, &key.value, sizeof key.value);
        *slot = constant;
    }
    return *slot;
}

const char *ir_source_location_prefix(const ir_module *module, ir_source_location location)
{
    if (!location.line || location.file >= module->files.count)
        return "";
    return arena_printf(module->scratch, "%s:%u: ", module->files.data[location.file], location.line);
}

ir_block *ir_defining_block(const ir_instr *value)
{
    if (value->op != IR_OP_PHI)
        return value->block;
    const ir_instr *construct = value->join->construct;
    return value->join == &construct->control->header ? ir_body(construct) : construct->block;
}

bool ir_is_inside(const ir_instr *instr, const ir_instr *construct)
{
    for (const ir_block *block = ir_defining_block(instr); block; block = block->construct->block) {
        if (block->construct == construct)
            return true;
    }
    return false;
}

unsigned ir_loop_depth(const ir_instr *instr)
{
    unsigned depth = 0;
    for (const ir_instr *around = ir_parent(instr); around; around = ir_parent(around))
        depth += around->op == IR_OP_LOOP;
    return depth;
}

bool ir_may_be_stale(const ir_instr *descriptor)
{
    return descriptor->op != IR_OP_RESOURCE || (descriptor->flags & IR_PARTIAL);
}

bool ir_can_speculate(const ir_instr *instr)
{
    for (unsigned i = 0; i < ir_descriptor_count(instr->op); i++) {
        if (ir_may_be_stale(ir_source(instr, i)))
            return false;
    }
    return ir_is_pure(instr) && (instr->op != IR_OP_LOAD || (instr->flags & IR_SAFE));
}

ir_instr *ir_next_across_blocks(const ir_instr *instr, const ir_instr *top)
{
    ir_foreach_block (block, instr) {
        if (block->first)
            return block->first;
    }
    for (; instr != top; instr = ir_parent(instr)) {
        if (instr->next)
            return instr->next;
        ir_block *otherwise = &ir_parent(instr)->control->blocks[1];
        if (instr->block != otherwise && otherwise->first)
            return otherwise->first;
    }
    return NULL;
}
