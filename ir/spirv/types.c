/* Reads type declarations, and computes each type's size in a variable and in shared memory. */
#include "ir/spirv/reader.h"

enum {
    MAX_DEPTH = 64,
    UNHOLDABLE = SPIRV_MAX_SLOTS + 1,
    TOO_LARGE = IR_MAX_SHARED_SIZE + 8, /* a size that keeps any alignment */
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
    spirv_require(r, type->kind != SPIRV_POINTER || type->ir,
                  "only a pointer into a storage buffer or shared memory can be a value");
    spirv_require(r, type->slots <= SPIRV_MAX_SLOTS,
                  "an array or struct (type %%%u) has more than the limit of %d components, or no fixed size",
                  type->id, SPIRV_MAX_SLOTS);
}

static const spirv_type *find_shape(spirv_reader *r, const spirv_type *type)
{
    uintptr_t head[] = {type->kind,
                        type->ir,
                        type->length,
                        type->dimension,
                        type->arrayed,
                        type->multisampled,
                        (uintptr_t)(type->element && !spirv_is_address(type) ? type->element->shape : NULL)};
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
        type.alignment = ir_type_is_bool(type.ir) ? sizeof(uint32_t) : ir_type_bits(type.ir) / 8;
        type.size = type.slots * type.alignment;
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
                            .slot_bits = element->slot_bits,
                            .size = (uint32_t)MIN((uint64_t)element->size * length, TOO_LARGE),
                            .alignment = element->alignment});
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
    spirv_type type = {
        .kind = SPIRV_STRUCT, .length = r->in.count - 1, .members = members, .slot_bits = 32, .alignment = 1};
    for (uint32_t i = 0; i < type.length; i++) {
        const spirv_type *member = spirv_type_operand(r, 1 + i);
        members[i] =
            (spirv_member){member, type.slots, (uint32_t)align_up(type.size, MAX(member->alignment, 1))};
        type.size = MIN(members[i].offset + member->size, TOO_LARGE);
        type.alignment = MAX(type.alignment, member->alignment);
        type.slots = MIN(type.slots + member->slots, UNHOLDABLE);
        type.slot_bits = MAX(type.slot_bits, member->slot_bits);
        type.depth = MAX(type.depth, member->depth + 1);
    }
    type.size = (uint32_t)align_up(type.size, type.alignment);
    type.slots = MAX(type.slots, 1); /* so that the slots also bound a tree of empty structs */
    declare(r, type);
}

static void declare_pointer(spirv_reader *r, const spirv_type *pointee)
{
    spirv_type type = {
        .kind = SPIRV_POINTER, .storage = spirv_word(r, 1), .element = pointee, .slots = UNHOLDABLE};
    if (type.storage == SpvStorageClassStorageBuffer || type.storage == SpvStorageClassWorkgroup)
        type.ir = ir_type_vector(IR_I32, 3);
    else if (spirv_is_address(&type))
        type.ir = IR_I64;
    declare(r, type);
}

static void read_forward_pointer(spirv_reader *r)
{
    spirv_require(r, spirv_word(r, 1) == SpvStorageClassPhysicalStorageBuffer, "it is not a buffer address");
    declare_pointer(r, NULL);
}

static void read_pointer(spirv_reader *r)
{
    const spirv_id *id = spirv_slot(r, spirv_word(r, 0));
    const spirv_type *pointee = spirv_type_operand(r, 2);
    /* Structs already hold the type that was declared ahead, so it is completed in place. */
    if (id->kind == SPIRV_ID_TYPE && spirv_is_address(id->type) && !id->type->element)
        ((spirv_type *)id->type)->element = pointee;
    else
        declare_pointer(r, pointee);
}

static void read_image(spirv_reader *r)
{
    declare(r, (spirv_type){.kind = SPIRV_IMAGE,
                            .ir = IR_I64,
                            .dimension = spirv_word(r, 2),
                            .arrayed = spirv_word(r, 4),
                            .multisampled = spirv_word(r, 5),
                            .format = spirv_word(r, 7)});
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
    SPIRV_DECLARATION(TypeForwardPointer, read_forward_pointer),
    SPIRV_DECLARATION(TypeImage, read_image),
    SPIRV_DECLARATION(TypeSampler, read_sampler),
    SPIRV_DECLARATION(TypeSampledImage, read_sampled_image),
    {0},
};
