/* Values as trees of IR values, and their use across the IR's scopes.
 *
 * A SPIR-V value may be used wherever its definition dominates, but an IR value only in its own block. One
 * that must get further goes through a local, which a later pass turns into phis.
 */
#include "ir/spirv/reader.h"

enum {
    MAX_GARBAGE_SLOTS = 256, /* each takes a store */
};

const spirv_value *spirv_leaf(spirv_reader *r, const spirv_type *type, ir_instr *leaf)
{
    spirv_require(r, leaf->type == type->ir, "its operands do not give the type %%%u", type->id);
    return arena_copy(r->scratch, &(spirv_value){.type = type, .leaf = leaf}, sizeof(spirv_value));
}

spirv_value *spirv_composite(spirv_reader *r, const spirv_type *type)
{
    spirv_require_holdable(r, type);
    spirv_require(r, !type->ir, "the type %%%u is not a composite", type->id);
    spirv_value *value = arena_new(r->scratch, spirv_value);
    value->type = type;
    value->parts = arena_array(r->scratch, const spirv_value *, type->length);
    return value;
}

const spirv_value *spirv_pair(spirv_reader *r, ir_instr *first, ir_instr *second)
{
    const spirv_type *type = r->in.type;
    spirv_require(r, type->kind == SPIRV_STRUCT && type->length == 2, "its result is not a struct of two");
    spirv_value *pair = spirv_composite(r, type);
    pair->parts[0] = spirv_leaf(r, type->members[0].type, first);
    pair->parts[1] = spirv_leaf(r, type->members[1].type, second);
    return pair;
}

/* A value whose every component is this number, or for an integer its whole part. */
static const spirv_value *filled(spirv_reader *r, const spirv_type *type, double number)
{
    if (ir_type_is_float(type->ir))
        return spirv_leaf(r, type, ir_const_float(&r->b, type->ir, number));
    if (type->ir)
        return spirv_leaf(r, type, ir_const_bits(&r->b, type->ir, (uint64_t)number));
    spirv_value *value = spirv_composite(r, type);
    for (uint32_t i = 0; i < type->length; i++)
        value->parts[i] = i && type->element ? value->parts[0] : filled(r, spirv_part_type(type, i), number);
    return value;
}

const spirv_value *spirv_zero(spirv_reader *r, const spirv_type *type)
{
    return filled(r, type, 0);
}

const spirv_value *spirv_uninitialised(spirv_reader *r, const spirv_type *type)
{
    bool is_spoilt =
        r->module->profile->uninitialised != IR_UNINITIALISED_ZERO && type->slots <= MAX_GARBAGE_SLOTS;
    return is_spoilt ? filled(r, type, IR_GARBAGE) : NULL;
}

const spirv_value *spirv_value_of(spirv_reader *r, uint32_t id)
{
    const spirv_id *slot = spirv_find(r, id, SPIRV_ID_VALUE);
    const spirv_value *value = spirv_encode_pointer(r, slot->value);
    return slot->is_undef ? spirv_annotate_undef(r, value) : value;
}

const spirv_value *spirv_operand(spirv_reader *r, uint32_t operand)
{
    return spirv_value_of(r, spirv_word(r, operand));
}

ir_instr *spirv_number(spirv_reader *r, uint32_t operand, unsigned kinds)
{
    const spirv_value *value = spirv_operand(r, operand);
    spirv_require(r, spirv_is_numeric(value->type) && value->leaf && (value->type->ir & kinds),
                  "%%%u has the wrong type", spirv_word(r, operand));
    return spirv_use(r, value->leaf);
}

ir_instr *spirv_typed(spirv_reader *r, uint32_t operand, ir_type type)
{
    ir_instr *number = spirv_number(r, operand, type);
    spirv_require(r, number->type == type, "%%%u has the wrong type", spirv_word(r, operand));
    return number;
}

ir_instr *spirv_saturate_to_i32(ir_builder *b, ir_instr *value)
{
    if (ir_type_bits(value->type) > 32)
        value = ir_imin(b, ir_imax(b, value, ir_const_bits(b, value->type, (uint64_t)INT32_MIN)),
                        ir_const_bits(b, value->type, INT32_MAX));
    return spirv_convert(b, IR_OP_ICONVERT, ir_type_vector(IR_I32, ir_type_count(value->type)), value);
}

/* A 64-bit index saturates, so that one which is out of range stays so. */
static ir_instr *resized_index(spirv_reader *r, uint32_t operand, ir_op resize, ir_type type)
{
    ir_instr *index = spirv_number(r, operand, IR_KIND_INT);
    spirv_require(r, ir_type_count(index->type) == 1, "%%%u is not a scalar", spirv_word(r, operand));
    bool narrows = ir_type_bits(index->type) > ir_type_bits(type);
    if (!ir_is_const(index))
        return narrows ? spirv_saturate_to_i32(&r->b, index) : spirv_convert(&r->b, resize, type, index);
    int64_t number = resize == IR_OP_ICONVERT
                         ? sign_extend(index->constant->bits[0], ir_type_bits(index->type))
                         : (int64_t)index->constant->bits[0];
    return ir_const_bits(&r->b, type, (uint64_t)(narrows ? CLAMP(number, INT32_MIN, INT32_MAX) : number));
}

ir_instr *spirv_index(spirv_reader *r, uint32_t operand)
{
    return resized_index(r, operand, IR_OP_UCONVERT, IR_I32);
}

ir_instr *spirv_signed_index(spirv_reader *r, uint32_t operand, ir_type type)
{
    return resized_index(r, operand, IR_OP_ICONVERT, type);
}

static ir_instr *local_at_top(const spirv_reader *r, uint32_t slots, uint32_t slot_bits)
{
    ir_builder top = {.fn = r->b.fn, .cursor = ir_at_start(ir_body(r->b.fn->root))};
    return ir_local(&top, slots, slot_bits);
}

ir_instr *spirv_local(spirv_reader *r, const spirv_type *type)
{
    spirv_require_holdable(r, type);
    return local_at_top(r, type->slots, type->slot_bits);
}

/* The cursor is always at the end of its block, so all that its blocks hold comes before it. */
static bool is_visible(const spirv_reader *r, const ir_instr *value)
{
    for (const ir_block *block = r->b.cursor.block; block; block = block->construct->block) {
        if (block == value->block)
            return true;
    }
    return false;
}

static ir_instr *spill(spirv_reader *r, ir_instr *value)
{
    void **slot = hash_map_slot(r->scratch, &r->body.spills, &value->id, sizeof value->id);
    if (!*slot) {
        *slot = local_at_top(r, ir_type_count(value->type), MAX(32, ir_type_bits(value->type)));
        ir_builder after = {
            .fn = r->b.fn, .cursor = ir_after(value), .source_location = value->source_location};
        ir_set(&after, *slot, value);
    }
    return *slot;
}

ir_instr *spirv_use(spirv_reader *r, ir_instr *value)
{
    if (ir_is_const(value))
        return ir_constant(r->b.fn, value->type, *value->constant);
    if (is_visible(r, value))
        return value;
    if (value->op != IR_OP_GLOBAL && value->op != IR_OP_RESOURCE)
        return ir_get(&r->b, value->type, spill(r, value));

    /* Rematerialize a handle instead of spilling it, so that its users still see which variable or binding
     * it is. */
    ir_instr *element = value->source_count ? spirv_use(r, ir_source(value, 0)) : NULL;
    ir_instr *handle = ir_emit_array(&r->b, value->op, value->type, value->source_count, &element);
    memcpy(handle->imm, value->imm, sizeof handle->imm);
    handle->flags = value->flags;
    return handle;
}
