/* Variable pointers and buffer device addresses: pointers that are chosen at run time, and so must pass as
 * plain values through phis, selects and memory.
 *
 * A buffer address is an i64. A variable pointer is three i32: the id of the buffer's variable, the
 * element in its array of descriptors, and a byte offset. Any three numbers give a bounds-checked access,
 * so neither a null pointer nor the garbage in an inactive lane can fault.
 */
#include "ir/spirv/memory.h"

/* A stand-in for the `resource` that a variable pointer leads into. */
typedef struct spirv_choice {
    ir_function *fn;
    ir_instr *stand_in, *base;
} spirv_choice;

static spirv_space space_of(const spirv_type *type)
{
    return spirv_is_address(type)                      ? SPIRV_ADDRESS
           : type->storage == SpvStorageClassWorkgroup ? SPIRV_SHARED
                                                       : SPIRV_BUFFER;
}

static ir_instr *encode(spirv_reader *r, const spirv_pointer *pointer)
{
    ir_builder *b = &r->b;
    ir_instr *offset = spirv_offset(r, pointer);
    spirv_variable *variable = pointer->to.variable;
    if (pointer->to.space == SPIRV_ADDRESS)
        return ir_iadd(b, pointer->base, ir_uconvert(b, IR_I64, offset));
    if (pointer->to.space == SPIRV_SHARED)
        return ir_vec(b, 3, (ir_instr *[]){ir_i32(b, 1), ir_i32(b, 0), offset});
    if (!variable)
        return ir_vec(
            b, 3, (ir_instr *[]){ir_extract(b, pointer->base, 0), ir_extract(b, pointer->base, 1), offset});
    spirv_require(r, pointer->to.flags & SPIRV_STORAGE, "%%%u is not a storage buffer", variable->id);
    if (!variable->can_be_chosen)
        array_push(r->scratch, &r->candidates, variable);
    variable->can_be_chosen = true;
    return ir_vec(b, 3, (ir_instr *[]){ir_i32(b, variable->id), pointer->base, offset});
}

const spirv_value *spirv_encode_pointer(spirv_reader *r, const spirv_value *value)
{
    if (!value->pointer || value->leaf || !value->type->ir || !r->body.fn)
        return value;
    spirv_pointer pointer = spirv_pointer_of(r, value);
    spirv_require(r, pointer.to.space == space_of(value->type), "a pointer has the wrong storage class");
    spirv_value *encoded = arena_copy(r->scratch, value, sizeof *value);
    encoded->leaf = encode(r, &pointer);
    return encoded;
}

spirv_pointer spirv_decode_pointer(spirv_reader *r, const spirv_value *value)
{
    const spirv_type *type = value->type;
    spirv_require(r, type->element, "the type %%%u is declared but never defined", type->id);
    spirv_require(r, value->leaf, "its pointer is undefined");
    ir_instr *leaf = spirv_use(r, value->leaf);
    spirv_pointer pointer = {.to = {.type = type->element, .space = space_of(type)}};
    pointer.to.flags = r->declares_volatile ? SPIRV_VOLATILE : 0;
    if (pointer.to.space == SPIRV_ADDRESS) {
        pointer.base = leaf;
        return pointer;
    }
    pointer.dynamic = ir_extract(&r->b, leaf, 2);
    if (pointer.to.space == SPIRV_BUFFER) {
        const spirv_type *inner = type->element->kind == SPIRV_ARRAY ? type->element->element : type->element;
        bool is_whole = spirv_decoration(r, inner->id, SPIRV_WHOLE, SpvDecorationBlock);
        pointer.to.flags |= SPIRV_STORAGE | (is_whole ? 0 : SPIRV_IN_BUFFER);
        pointer.base = spirv_slice(&r->b, leaf, 0, 2);
    }
    return pointer;
}

ir_instr *spirv_chosen_resource(spirv_reader *r, const spirv_pointer *pointer)
{
    spirv_choice choice = {r->b.fn, ir_uconvert(&r->b, IR_I64, ir_extract(&r->b, pointer->base, 0)),
                           pointer->base};
    array_push(r->scratch, &r->choices, arena_copy(r->scratch, &choice, sizeof choice));
    return choice.stand_in;
}

static void resolve(spirv_reader *r, const spirv_choice *choice)
{
    ir_builder *b = &r->b;
    *b = ir_builder_before(choice->fn, choice->stand_in);
    ir_instr *id = ir_extract(b, choice->base, 0), *chosen = NULL;
    array_foreach (candidate, &r->candidates) {
        spirv_pointer pointer = spirv_variable_pointer(r, *candidate);
        if ((*candidate)->type->kind == SPIRV_ARRAY)
            pointer.base = ir_extract(b, choice->base, 1);
        ir_instr *handle = spirv_resource(r, &pointer);
        chosen = chosen ? ir_select(b, ir_ieq(b, id, ir_i32(b, (*candidate)->id)), handle, chosen) : handle;
    }
    if (chosen) {
        ir_replace(choice->stand_in, chosen);
        return;
    }
    /* The pointer can only be null. */
    ir_foreach_use (use, choice->stand_in)
        ir_replace(use->user, use->user->type ? ir_const_bits(b, use->user->type, 0) : NULL);
}

void spirv_resolve_choices(spirv_reader *r)
{
    array_foreach (choice, &r->choices)
        resolve(r, *choice);
}

static ir_instr *encoded_operand(spirv_reader *r, uint32_t operand)
{
    const spirv_value *value = spirv_operand(r, operand);
    spirv_require(r, value->type->kind == SPIRV_POINTER && value->leaf,
                  "%%%u is neither a buffer address nor a variable pointer", spirv_word(r, operand));
    spirv_require_shape(r, value->type, spirv_operand(r, 0)->type);
    return spirv_use(r, value->leaf);
}

/* OpPtrEqual and OpPtrNotEqual, which compare the encoded pointers. `variant`, from the op's row in
 * spirv_pointer_ops, is true for OpPtrEqual. */
static const spirv_value *read_comparison(spirv_reader *r)
{
    ir_builder *b = &r->b;
    ir_instr *x = encoded_operand(r, 0), *y = encoded_operand(r, 1);
    ir_instr *differ = spirv_reduce(b, IR_OP_OR, ir_ine(b, x, y));
    return spirv_leaf(r, r->in.type, r->in.op->variant ? ir_not(b, differ) : differ);
}

/* The distance between the elements of the array that operand 0 is taken to point into. */
static uint32_t element_stride(spirv_reader *r, const spirv_pointer *pointer)
{
    uint32_t type = spirv_find(r, spirv_word(r, 0), SPIRV_ID_VALUE)->value->type->id;
    if (!spirv_has_layout(r, pointer))
        return pointer->to.type->size;
    const uint32_t *stride = spirv_decoration(r, type, SPIRV_WHOLE, SpvDecorationArrayStride);
    return stride ? *stride : spirv_explicit_size(r, pointer);
}

static const spirv_value *read_difference(spirv_reader *r)
{
    ir_builder *b = &r->b;
    ir_type type = r->in.type->ir;
    spirv_require(r, ir_type_is_int(type) && ir_type_count(type) == 1, "its result is not an integer");
    ir_instr *x = encoded_operand(r, 0), *y = encoded_operand(r, 1);
    ir_instr *bytes = ir_extract(b, ir_isub(b, x, y), ir_type_count(x->type) - 1);
    spirv_pointer pointer = spirv_pointer_operand(r, 0);
    ir_instr *count = ir_idiv(b, bytes, ir_const_bits(b, bytes->type, element_stride(r, &pointer)));
    return spirv_leaf(r, r->in.type, spirv_convert(b, IR_OP_ICONVERT, type, count));
}

/* The count is signed, and so is the offset here, so that a pointer may step before its buffer and back. */
static void move_in_buffer(spirv_reader *r, spirv_pointer *pointer, ir_instr *count)
{
    ir_builder *b = &r->b;
    ir_instr *distance =
        ir_imul(b, ir_iconvert(b, IR_I64, count), ir_const_bits(b, IR_I64, element_stride(r, pointer)));
    ir_instr *offset = ir_iadd(b, ir_iconvert(b, IR_I64, spirv_offset(r, pointer)), distance);
    pointer->dynamic = spirv_saturate_to_i32(b, offset);
    pointer->offset = 0;
}

static const spirv_value *read_element_chain(spirv_reader *r)
{
    spirv_pointer pointer = spirv_pointer_operand(r, 0);
    spirv_space space = pointer.to.space;
    spirv_require(r, space == SPIRV_BUFFER || space == SPIRV_ADDRESS || space == SPIRV_SHARED,
                  "its base is in neither a buffer nor shared memory");
    if (space != SPIRV_BUFFER)
        spirv_advance(r, &pointer, spirv_signed_index(r, 1, space == SPIRV_ADDRESS ? IR_I64 : IR_I32),
                      element_stride(r, &pointer));
    else if (pointer.to.flags & SPIRV_IN_BUFFER)
        move_in_buffer(r, &pointer, spirv_signed_index(r, 1, IR_I32));
    else
        spirv_next_descriptor(r, &pointer, spirv_signed_index(r, 1, IR_I32));
    return spirv_follow_indices(r, pointer, 2);
}

const spirv_value *spirv_cast_pointer(spirv_reader *r)
{
    spirv_require(r, r->body.fn, "it casts a pointer outside a function");
    spirv_pointer pointer = spirv_pointer_operand(r, 0);
    const spirv_type *from = pointer.to.type, *to = r->in.type->element;
    spirv_require(r, pointer.to.space == SPIRV_BUFFER || pointer.to.space == SPIRV_SHARED,
                  "its pointer is in neither a buffer nor shared memory");
    spirv_require(r,
                  to && from->kind == SPIRV_NUMBER && to->kind == SPIRV_NUMBER && !pointer.component &&
                      ir_type_as_int(from->ir) == ir_type_as_int(to->ir) && ir_type_bits(to->ir) >= 32,
                  "its pointers are not to numbers of one size");
    pointer.to.type = to;
    return spirv_pointer_value(r, r->in.type, &pointer);
}

const spirv_op spirv_pointer_ops[] = {
    SPIRV_VALUE(PtrAccessChain, read_element_chain, 0),
    SPIRV_VALUE(PtrEqual, read_comparison, true),
    SPIRV_VALUE(PtrNotEqual, read_comparison, false),
    SPIRV_VALUE(PtrDiff, read_difference, 0),
    {0},
};
