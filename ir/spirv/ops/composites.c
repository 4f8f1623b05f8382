/* Building, taking apart and choosing between vectors, matrices, arrays and structs. */
#include "ir/spirv/reader.h"

enum {
    ANY_KIND = IR_KIND_BOOL | IR_KIND_INT | IR_KIND_FLOAT
};

static ir_type result_vector(spirv_reader *r)
{
    spirv_require(r, r->in.type->kind == SPIRV_NUMBER && r->in.type->length, "its result is not a vector");
    return r->in.type->ir;
}

static ir_instr *vector_operand(spirv_reader *r, uint32_t operand, ir_type like)
{
    ir_instr *vector = spirv_number(r, operand, ANY_KIND);
    return ir_type_scalar(vector->type) == ir_type_scalar(like) ? vector : spirv_typed(r, operand, like);
}

static const spirv_value *construct_vector(spirv_reader *r)
{
    ir_type type = result_vector(r);
    ir_instr *components[IR_MAX_COMPONENTS];
    unsigned count = 0;
    for (uint32_t i = 0; i < r->in.count; i++) {
        ir_instr *part = vector_operand(r, i, type);
        spirv_require(r, count + ir_type_count(part->type) <= ir_type_count(type),
                      "it has too many components");
        for (unsigned k = 0; k < ir_type_count(part->type); k++)
            components[count++] = ir_extract(&r->b, part, k);
    }
    spirv_require(r, count == ir_type_count(type), "it has too few components");
    return spirv_leaf(r, r->in.type, ir_vec(&r->b, count, components));
}

static const spirv_value *read_construct(spirv_reader *r)
{
    const spirv_type *type = r->in.type;
    if (type->ir)
        return construct_vector(r);
    spirv_require(r, r->in.count == type->length, "it has %u parts, not %u", r->in.count, type->length);
    spirv_value *value = spirv_composite(r, type);
    for (uint32_t i = 0; i < type->length; i++) {
        value->parts[i] = spirv_operand(r, i);
        spirv_require_shape(r, value->parts[i]->type, spirv_part_type(type, i));
    }
    return value;
}

static uint32_t literal_index(spirv_reader *r, uint32_t operand, const spirv_value *value)
{
    uint32_t index = spirv_word(r, operand);
    spirv_require(r, index < value->type->length, "the index %u is out of range", index);
    return index;
}

static const spirv_value *part_of(spirv_reader *r, const spirv_value *value, uint32_t index)
{
    if (!value->leaf)
        return value->parts[index];
    return spirv_leaf(r, value->type->element, ir_extract(&r->b, spirv_use(r, value->leaf), index));
}

static const spirv_value *read_extract(spirv_reader *r)
{
    const spirv_value *value = spirv_operand(r, 0);
    for (uint32_t i = 1; i < r->in.count; i++)
        value = part_of(r, value, literal_index(r, i, value));
    return value;
}

/* Returns a copy of `whole` in which the part that the indices from `operand` on select is replaced. */
static const spirv_value *insert(spirv_reader *r, const spirv_value *whole, uint32_t operand)
{
    const spirv_type *type = whole->type;
    if (operand == r->in.count) {
        spirv_require_shape(r, spirv_operand(r, 0)->type, type);
        return spirv_operand(r, 0);
    }
    uint32_t index = literal_index(r, operand, whole);
    const spirv_value *part = insert(r, part_of(r, whole, index), operand + 1);
    if (whole->leaf) {
        ir_instr *vector = spirv_use(r, whole->leaf), *components[IR_MAX_COMPONENTS];
        for (uint32_t i = 0; i < type->length; i++)
            components[i] = i == index ? spirv_use(r, part->leaf) : ir_extract(&r->b, vector, i);
        return spirv_leaf(r, type, ir_vec(&r->b, type->length, components));
    }
    spirv_value *copy = spirv_composite(r, type);
    memcpy(copy->parts, whole->parts, type->length * sizeof *copy->parts);
    copy->parts[index] = part;
    return copy;
}

static const spirv_value *read_insert(spirv_reader *r)
{
    return insert(r, spirv_operand(r, 1), 2);
}

static const spirv_value *read_shuffle(spirv_reader *r)
{
    ir_type type = result_vector(r);
    ir_instr *first = vector_operand(r, 0, type), *second = vector_operand(r, 1, type);
    ir_instr *components[IR_MAX_COMPONENTS];
    unsigned split = ir_type_count(first->type);
    for (unsigned i = 0; i < ir_type_count(type); i++) {
        uint32_t index = spirv_word(r, 2 + i);
        if (index == UINT32_MAX)
            components[i] = ir_const_bits(&r->b, ir_type_scalar(type), 0);
        else if (index < split)
            components[i] = ir_extract(&r->b, first, index);
        else if (index - split < ir_type_count(second->type))
            components[i] = ir_extract(&r->b, second, index - split);
        else
            spirv_fail(r, "the component %u is out of range", index);
    }
    return spirv_leaf(r, r->in.type, ir_vec(&r->b, ir_type_count(type), components));
}

static ir_instr *picks(ir_builder *b, ir_instr *index, unsigned component, ir_type vector)
{
    bool is_last = component == ir_type_count(vector) - 1;
    return ir_alu(b, is_last ? IR_OP_ULE : IR_OP_IEQ, ir_i32(b, component), index, NULL);
}

ir_instr *spirv_extract_dynamic(ir_builder *b, ir_instr *vector, ir_instr *index)
{
    unsigned last = ir_type_count(vector->type) - 1;
    ir_instr *result = ir_extract(b, vector, last);
    for (unsigned i = 0; i < last; i++)
        result = ir_select(b, picks(b, index, i, vector->type), ir_extract(b, vector, i), result);
    return result;
}

ir_instr *spirv_insert_dynamic(ir_builder *b, ir_instr *vector, ir_instr *index, ir_instr *scalar)
{
    ir_instr *components[IR_MAX_COMPONENTS];
    for (unsigned i = 0; i < ir_type_count(vector->type); i++)
        components[i] = ir_select(b, picks(b, index, i, vector->type), scalar, ir_extract(b, vector, i));
    return ir_vec(b, ir_type_count(vector->type), components);
}

static const spirv_value *read_extract_dynamic(spirv_reader *r)
{
    ir_instr *vector = spirv_number(r, 0, ANY_KIND);
    return spirv_leaf(r, r->in.type, spirv_extract_dynamic(&r->b, vector, spirv_index(r, 1)));
}

static const spirv_value *read_insert_dynamic(spirv_reader *r)
{
    ir_instr *vector = spirv_typed(r, 0, result_vector(r));
    ir_instr *scalar = spirv_typed(r, 1, ir_type_scalar(vector->type));
    return spirv_leaf(r, r->in.type, spirv_insert_dynamic(&r->b, vector, spirv_index(r, 2), scalar));
}

/* A value has no layout, so a logical copy is a plain one. */
static const spirv_value *read_copy(spirv_reader *r)
{
    return spirv_operand(r, 0);
}

static const spirv_value *select_value(spirv_reader *r, ir_instr *condition, const spirv_value *x,
                                       const spirv_value *y)
{
    const spirv_type *type = x->type;
    if (x->leaf) {
        if (condition->type == IR_BOOL)
            condition = spirv_splat(&r->b, condition, type->ir);
        spirv_require(r, ir_type_count(condition->type) == ir_type_count(type->ir),
                      "its condition has the wrong size");
        return spirv_leaf(r, type, ir_select(&r->b, condition, spirv_use(r, x->leaf), spirv_use(r, y->leaf)));
    }
    spirv_value *value = spirv_composite(r, type);
    for (uint32_t i = 0; i < type->length; i++)
        value->parts[i] = select_value(r, condition, x->parts[i], y->parts[i]);
    return value;
}

static const spirv_value *read_select(spirv_reader *r)
{
    const spirv_value *x = spirv_operand(r, 1), *y = spirv_operand(r, 2);
    spirv_require_shape(r, y->type, x->type);
    return select_value(r, spirv_number(r, 0, IR_KIND_BOOL), x, y);
}

const spirv_op spirv_composite_ops[] = {
    SPIRV_VALUE(CompositeConstruct, read_construct, 0),
    SPIRV_VALUE(CompositeExtract, read_extract, 0),
    SPIRV_VALUE(CompositeInsert, read_insert, 0),
    SPIRV_VALUE(VectorShuffle, read_shuffle, 0),
    SPIRV_VALUE(VectorExtractDynamic, read_extract_dynamic, 0),
    SPIRV_VALUE(VectorInsertDynamic, read_insert_dynamic, 0),
    SPIRV_VALUE(CopyObject, read_copy, 0),
    SPIRV_VALUE(ExpectKHR, read_copy, 0),
    SPIRV_VALUE(CopyLogical, read_copy, 0),
    SPIRV_VALUE(Select, read_select, 0),
    {0},
};
