/* Type declarations, with the room that each takes in a variable. */
#include "ir/spirv/reader.h"

enum {
    MAX_DEPTH = 64,
    UNHOLDABLE = SPIRV_MAX_SLOTS + 1,
};

const spirv_type *spirv_type_operand(spirv_reader *r, uint32_t operand)
{
    return spirv_find(r, spirv_word(r, operand), SPIRV_ID_TYPE)->type;
}

const spirv_type *spirv_part_type(const spirv_type *type, uint32_t index)
{
    return type->kind == SPIRV_STRUCT ? type->members[index].type : type->element;
}

void spirv_require_shape(spirv_reader *r, const spirv_type *type, const spirv_type *expected)
{
    spirv_require(r, type->shape == expected->shape, "the type %%%u does not match %%%u", type->id,
                  expected->id);
}

void spirv_require_holdable(spirv_reader *r, const spirv_type *type)
{
    spirv_require(r, type->kind != SPIRV_POINTER, "there is no support for variable pointers");
    spirv_require(r, type->slots <= SPIRV_MAX_SLOTS,
                  "the type %%%u has no fixed size, or more than %d components", type->id, SPIRV_MAX_SLOTS);
}

static const spirv_type *find_shape(spirv_reader *r, const spirv_type *type)
{
    uintptr_t head[] = {type->kind,
                        type->ir,
                        type->length,
                        type->dimension,
                        type->arrayed,
                        type->multisampled,
                        (uintptr_t)(type->element ? type->element->shape : NULL)};
    size_t member_count = type->kind == SPIRV_STRUCT ? type->length : 0;
    size_t count = COUNT_OF(head) + member_count;
    uintptr_t *key = memcpy(arena_array(r->scratch, uintptr_t, count), head, sizeof head);
    for (size_t i = 0; i < member_count; i++)
        key[COUNT_OF(head) + i] = (uintptr_t)type->members[i].type->shape;

    void **slot = hash_map_slot(r->scratch, &r->shapes, key, count * sizeof *key);
    if (!*slot)
        *slot = (void *)type;
    return *slot;
}

static void declare(spirv_reader *r, spirv_type type)
{
    spirv_require(r, type.depth <= MAX_DEPTH, "types are nested more than %d deep", MAX_DEPTH);
    type.id = spirv_word(r, 0);
    if (type.ir) {
        type.slots = ir_type_count(type.ir);
        type.slot_bits = MAX(32, ir_type_bits(type.ir));
    }
    spirv_type *copy = arena_copy(r->scratch, &type, sizeof type);
    copy->shape = find_shape(r, copy);
    spirv_define(r, type.id, SPIRV_ID_TYPE)->type = copy;
}

static void declare_repeated(spirv_reader *r, spirv_kind kind, const spirv_type *element, uint32_t length)
{
    uint64_t slots = length ? (uint64_t)element->slots * length : UNHOLDABLE;
    declare(r, (spirv_type){.kind = kind,
                            .element = element,
                            .length = length,
                            .depth = element->depth + 1,
                            .slots = (uint32_t)MIN(slots, UNHOLDABLE),
                            .slot_bits = element->slot_bits});
}

/* Function types too: a function's own instructions give the types of its parameters and result. */
static void read_void(spirv_reader *r)
{
    declare(r, (spirv_type){.kind = SPIRV_VOID, .slots = UNHOLDABLE});
}

static void read_bool(spirv_reader *r)
{
    declare(r, (spirv_type){.kind = SPIRV_NUMBER, .ir = IR_BOOL});
}

static void read_scalar(spirv_reader *r)
{
    bool is_int = r->in.code == SpvOpTypeInt;
    uint32_t bits = spirv_word(r, 1);
    spirv_require(r, bits == 16 || bits == 32 || bits == 64 || (is_int && bits == 8),
                  "a width of %u bits is not supported", bits);
    spirv_require(r, is_int || r->in.count == 2, "only IEEE 754 floats are supported");
    declare(r, (spirv_type){.kind = SPIRV_NUMBER,
                            .ir = (is_int ? IR_KIND_INT : IR_KIND_FLOAT) | bits,
                            .is_signed = is_int && spirv_word(r, 2)});
}

static uint32_t read_count(spirv_reader *r)
{
    uint32_t count = spirv_word(r, 2);
    spirv_require(r, count >= 2 && count <= IR_MAX_COMPONENTS, "the count %u is not 2, 3 or 4", count);
    return count;
}

static void read_vector(spirv_reader *r)
{
    const spirv_type *scalar = spirv_type_operand(r, 1);
    uint32_t count = read_count(r);
    spirv_require(r, scalar->kind == SPIRV_NUMBER && !scalar->length, "its component is not a scalar");
    declare(r, (spirv_type){.kind = SPIRV_NUMBER,
                            .ir = ir_type_vector(scalar->ir, count),
                            .is_signed = scalar->is_signed,
                            .length = count,
                            .element = scalar});
}

static void read_matrix(spirv_reader *r)
{
    const spirv_type *column = spirv_type_operand(r, 1);
    spirv_require(r, ir_type_is_float(column->ir) && column->length, "its column is not a vector of floats");
    declare_repeated(r, SPIRV_MATRIX, column, read_count(r));
}

static void read_array(spirv_reader *r)
{
    uint64_t length = spirv_integer_constant(r, spirv_word(r, 2))->bits[0];
    spirv_require(r, length && length <= INT32_MAX, "its length is out of range");
    declare_repeated(r, SPIRV_ARRAY, spirv_type_operand(r, 1), (uint32_t)length);
}

static void read_runtime_array(spirv_reader *r)
{
    declare_repeated(r, SPIRV_ARRAY, spirv_type_operand(r, 1), 0);
}

static void read_struct(spirv_reader *r)
{
    spirv_word(r, 0);
    spirv_member *members = arena_array(r->scratch, spirv_member, r->in.count - 1);
    spirv_type type = {.kind = SPIRV_STRUCT, .length = r->in.count - 1, .members = members, .slot_bits = 32};
    for (uint32_t i = 0; i < type.length; i++) {
        const spirv_type *member = spirv_type_operand(r, 1 + i);
        members[i] = (spirv_member){member, type.slots};
        type.slots = MIN(type.slots + member->slots, UNHOLDABLE);
        type.slot_bits = MAX(type.slot_bits, member->slot_bits);
        type.depth = MAX(type.depth, member->depth + 1);
    }
    type.slots = MAX(type.slots, 1); /* so that the slots also bound a tree of empty structs */
    declare(r, type);
}

static void read_pointer(spirv_reader *r)
{
    declare(r, (spirv_type){.kind = SPIRV_POINTER, .element = spirv_type_operand(r, 2), .slots = UNHOLDABLE});
}

static void read_image(spirv_reader *r)
{
    declare(r, (spirv_type){.kind = SPIRV_IMAGE,
                            .ir = IR_I64,
                            .dimension = spirv_word(r, 2),
                            .arrayed = spirv_word(r, 4),
                            .multisampled = spirv_word(r, 5)});
}

static void read_sampler(spirv_reader *r)
{
    declare(r, (spirv_type){.kind = SPIRV_SAMPLER, .ir = IR_I64});
}

static void read_sampled_image(spirv_reader *r)
{
    const spirv_type *image = spirv_type_operand(r, 1);
    spirv_require(r, image->kind == SPIRV_IMAGE, "%%%u is not an image type", image->id);
    declare_repeated(r, SPIRV_SAMPLED_IMAGE, image, 2);
}

const spirv_op spirv_type_ops[] = {
    SPIRV_DECLARATION(TypeVoid, read_void),
    SPIRV_DECLARATION(TypeFunction, read_void),
    SPIRV_DECLARATION(TypeBool, read_bool),
    SPIRV_DECLARATION(TypeInt, read_scalar),
    SPIRV_DECLARATION(TypeFloat, read_scalar),
    SPIRV_DECLARATION(TypeVector, read_vector),
    SPIRV_DECLARATION(TypeMatrix, read_matrix),
    SPIRV_DECLARATION(TypeArray, read_array),
    SPIRV_DECLARATION(TypeRuntimeArray, read_runtime_array),
    SPIRV_DECLARATION(TypeStruct, read_struct),
    SPIRV_DECLARATION(TypePointer, read_pointer),
    SPIRV_DECLARATION(TypeImage, read_image),
    SPIRV_DECLARATION(TypeSampler, read_sampler),
    SPIRV_DECLARATION(TypeSampledImage, read_sampled_image),
    {0},
};
