/* Serializes a module. Packing and unpacking both walk a function in the same order as ir/clone.c, and
 * number the instructions and phis from 1. Numbers are LEB128 varints, with seven bits a byte. A source is
 * its value's number, or 0 followed by a constant. */
#include "ir/text/pack.h"

#include "ir/builder.h"

enum {
    MORE = 0x80, /* set in each byte of a number but the last */
    MAX_NUMBER_SIZE = 10,
};

typedef struct packer {
    arena *memory;
    ARRAY(uint8_t) bytes;
    uint32_t *numbers; /* by id */
    uint32_t count;
} packer;

static void put(packer *p, uint64_t number)
{
    (void)array_reserve(p->memory, &p->bytes, MAX_NUMBER_SIZE);
    for (; number >= MORE; number >>= 7)
        p->bytes.data[p->bytes.count++] = (uint8_t)(number | MORE);
    p->bytes.data[p->bytes.count++] = (uint8_t)number;
}

static void put_bytes(packer *p, const void *data, size_t size)
{
    put(p, size);
    if (size && array_reserve(p->memory, &p->bytes, size))
        memcpy(p->bytes.data + p->bytes.count, data, size);
    p->bytes.count += size;
}

static void put_text(packer *p, const char *text)
{
    put_bytes(p, text, strlen(text) + 1);
}

static void put_value(packer *p, const ir_instr *value)
{
    put(p, p->numbers[value->id]);
    if (!ir_is_const(value))
        return;
    put(p, value->type);
    for (unsigned c = 0; c < ir_type_count(value->type); c++)
        put(p, value->constant->bits[c]);
}

static void put_phis(packer *p, const ir_join *join)
{
    put(p, join->phis.count);
    array_foreach (phi, &join->phis) {
        p->numbers[(*phi)->id] = ++p->count;
        put(p, (*phi)->type);
    }
}

static void put_instr(packer *p, const ir_instr *instr);

/* IR_OP_CONST ends a block, which is unambiguous because no block holds a constant. */
static void put_contents(packer *p, const ir_instr *construct)
{
    put_phis(p, &construct->control->header);
    put_phis(p, &construct->control->exit);
    ir_foreach_block (block, construct) {
        ir_foreach_instr (instr, block)
            put_instr(p, instr);
        put(p, IR_OP_CONST);
    }
}

static void put_instr(packer *p, const ir_instr *instr)
{
    p->numbers[instr->id] = ++p->count;
    const uint32_t fields[] = {instr->op,
                               instr->type,
                               instr->flags,
                               instr->source_location.file,
                               instr->source_location.line,
                               instr->source_count};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        put(p, fields[i]);
    for (size_t i = 0; i < IR_MAX_IMMEDIATES; i++)
        put(p, instr->imm[i]);
    if (ir_has_trait(instr, IR_CONSTRUCT))
        put_contents(p, instr);
    else if (ir_has_trait(instr, IR_JUMP))
        put_value(p, instr->join->construct);
    for (unsigned i = 0; i < instr->source_count; i++)
        put_value(p, ir_source(instr, i));
}

const void *ir_pack(const ir_module *module, size_t *size)
{
    packer packing = {.memory = module->scratch}, *p = &packing;
    put_bytes(p, &module->info, sizeof module->info);
    put_bytes(p, module->globals.data, module->globals.count * sizeof(ir_global));
    put(p, module->tables.count);
    array_foreach (table, &module->tables)
        put_bytes(p, table->data, table->size);
    put(p, module->files.count);
    array_foreach (file, &module->files)
        put_text(p, *file);
    put(p, module->functions.count);
    array_foreach (fn, &module->functions) {
        put_text(p, (*fn)->name);
        p->numbers = arena_array(p->memory, uint32_t, (*fn)->id_count);
        p->numbers[(*fn)->root->id] = p->count = 1;
        put_contents(p, (*fn)->root);
    }
    *size = p->bytes.count;
    return p->bytes.data;
}

typedef struct unpacker {
    ir_module *module;
    const uint8_t *next;
    ir_function *fn;
    ARRAY(ir_instr *) values; /* by number, less one */
} unpacker;

static uint64_t take(unpacker *u)
{
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *u->next++;
        number |= (uint64_t)(byte & ~MORE) << shift;
        if (!(byte & MORE))
            return number;
    }
}

static ir_table take_bytes(unpacker *u)
{
    size_t size = take(u);
    u->next += size;
    return (ir_table){arena_copy(u->module->arena, u->next - size, size), size};
}

static ir_instr *take_value(unpacker *u)
{
    uint64_t number = take(u);
    if (number)
        return u->values.data[number - 1];
    ir_type type = take(u);
    ir_value value = {0};
    for (unsigned c = 0; c < ir_type_count(type); c++)
        value.bits[c] = take(u);
    return ir_constant(u->fn, type, value);
}

static void take_phis(unpacker *u, ir_join *join)
{
    for (uint64_t left = take(u); left; left--)
        array_push(u->module->scratch, &u->values, ir_add_phi(u->fn, join, take(u)));
}

static void take_instr(unpacker *u, ir_block *block, ir_op op);

static void take_contents(unpacker *u, ir_instr *construct)
{
    take_phis(u, &construct->control->header);
    take_phis(u, &construct->control->exit);
    ir_foreach_block (block, construct) {
        for (ir_op op; (op = take(u)) != IR_OP_CONST;)
            take_instr(u, block, op);
    }
}

static void take_instr(unpacker *u, ir_block *block, ir_op op)
{
    ir_instr *instr = ir_create(u->fn, op, take(u));
    ir_move(instr, ir_at_end(block));
    array_push(u->module->scratch, &u->values, instr);
    instr->flags = take(u);
    instr->source_location.file = take(u);
    instr->source_location.line = take(u);
    unsigned source_count = take(u);
    ir_reserve_sources(u->fn, instr, source_count);
    for (size_t i = 0; i < IR_MAX_IMMEDIATES; i++)
        instr->imm[i] = take(u);
    if (ir_has_trait(instr, IR_CONSTRUCT)) {
        take_contents(u, instr);
    } else if (ir_has_trait(instr, IR_JUMP)) {
        ir_control *target = take_value(u)->control;
        ir_set_target(u->fn, instr, op == IR_OP_REPEAT ? &target->header : &target->exit);
    }
    for (unsigned i = 0; i < source_count; i++) {
        if (instr->join)
            ir_set_source(instr, i, take_value(u));
        else
            ir_add_source(u->fn, instr, take_value(u));
    }
}

ir_module *ir_unpack(arena *a, arena *scratch, const void *bytes, const ir_profile *profile)
{
    ir_module *module = ir_module_create(a, scratch, IR_STAGE_KERNEL);
    unpacker unpacking = {.module = module, .next = bytes}, *u = &unpacking;
    module->profile = profile;
    memcpy(&module->info, take_bytes(u).data, sizeof module->info);
    ir_table globals = take_bytes(u);
    for (size_t i = 0; i < globals.size / sizeof(ir_global); i++)
        array_push(a, &module->globals, ((const ir_global *)globals.data)[i]);
    for (uint64_t left = take(u); left; left--)
        array_push(a, &module->tables, take_bytes(u));
    for (uint64_t left = take(u); left; left--)
        array_push(a, &module->files, take_bytes(u).data);
    for (uint64_t left = take(u); left; left--) {
        u->fn = ir_function_create(module, take_bytes(u).data);
        u->values.count = 0;
        array_push(scratch, &u->values, u->fn->root);
        take_contents(u, u->fn->root);
    }
    return module;
}
