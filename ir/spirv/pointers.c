/* Access chains: the address arithmetic from a variable to one of its parts, in slots or by an explicit
 * layout. */
#include "ir/spirv/memory.h"

spirv_pointer spirv_pointer_of(spirv_reader *r, const spirv_value *value)
{
    if (!value->pointer)
        return spirv_decode_pointer(r, value);
    spirv_pointer pointer = *value->pointer;
    if (!pointer.to.type)
        return spirv_variable_pointer(r, pointer.to.variable);
    ir_instr **parts[] = {&pointer.base, &pointer.dynamic, &pointer.component};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (*parts[i])
            *parts[i] = spirv_use(r, *parts[i]);
    }
    return pointer;
}

spirv_pointer spirv_pointer_operand(spirv_reader *r, uint32_t operand)
{
    const spirv_value *value = spirv_find(r, spirv_word(r, operand), SPIRV_ID_VALUE)->value;
    spirv_require(r, value->type->kind == SPIRV_POINTER, "%%%u is not a pointer", spirv_word(r, operand));
    return spirv_pointer_of(r, value);
}

const spirv_value *spirv_pointer_value(spirv_reader *r, const spirv_type *type, const spirv_pointer *pointer)
{
    spirv_require(r, type->kind == SPIRV_POINTER && type->element, "the type %%%u is not a pointer",
                  type->id);
    if (pointer->to.type)
        spirv_require_shape(r, pointer->to.type, type->element);
    spirv_value *value = arena_new(r->scratch, spirv_value);
    value->type = type;
    value->pointer = arena_copy(r->scratch, pointer, sizeof *pointer);
    return value;
}

spirv_pointer spirv_slots_pointer(const spirv_type *type, ir_instr *handle)
{
    return (spirv_pointer){.to = {.type = type, .space = SPIRV_SLOTS}, .base = handle};
}

/* An upper bound on an offset that this file has built. */
static uint64_t greatest_value(const ir_instr *offset)
{
    switch (offset->op) {
    case IR_OP_CONST:
        return offset->constant->bits[0];
    case IR_OP_UMIN:
        return greatest_value(ir_source(offset, 1));
    case IR_OP_IMUL:
        return greatest_value(ir_source(offset, 0)) * greatest_value(ir_source(offset, 1));
    case IR_OP_IADD:
        return greatest_value(ir_source(offset, 0)) + greatest_value(ir_source(offset, 1));
    default:
        return UINT32_MAX;
    }
}

/* In a buffer the sum saturates, so that an access far outside cannot wrap around and land inside. */
static ir_instr *add_offsets(ir_builder *b, spirv_space space, ir_instr *x, ir_instr *y)
{
    if (space == SPIRV_BUFFER && greatest_value(x) + greatest_value(y) > UINT32_MAX) {
        x = ir_umin(b, x, ir_i32(b, SPIRV_PAST_ANY_BUFFER));
        y = ir_umin(b, y, ir_i32(b, SPIRV_PAST_ANY_BUFFER));
    }
    return ir_iadd(b, x, y);
}

static void add_constant_offset(spirv_pointer *pointer, uint64_t distance)
{
    uint64_t sum = pointer->offset + distance;
    pointer->offset = (uint32_t)(pointer->to.space == SPIRV_BUFFER ? MIN(sum, SPIRV_PAST_ANY_BUFFER) : sum);
}

ir_instr *spirv_offset(spirv_reader *r, const spirv_pointer *pointer)
{
    ir_instr *fixed = ir_i32(&r->b, pointer->offset);
    if (!pointer->dynamic)
        return fixed;
    return pointer->offset ? add_offsets(&r->b, pointer->to.space, pointer->dynamic, fixed)
                           : pointer->dynamic;
}

bool spirv_has_layout(const spirv_reader *r, const spirv_pointer *pointer)
{
    spirv_space space = pointer->to.space;
    return space == SPIRV_SHARED ? r->has_shared_blocks
                                 : space == SPIRV_BUFFER || space == SPIRV_ADDRESS || space == SPIRV_PUSH;
}

static spirv_pointer step_to_member(spirv_reader *r, spirv_pointer pointer, const ir_instr *index)
{
    const spirv_type *type = pointer.to.type;
    spirv_require(r, ir_is_const(index) && index->constant->bits[0] < type->length,
                  "the type %%%u has no such member", type->id);
    int member = (int)index->constant->bits[0];
    spirv_target *to = &pointer.to;
    if (to->space == SPIRV_IO)
        spirv_step_to_io_member(r, &pointer, member);
    to->type = type->members[member].type;
    if (to->space == SPIRV_IO)
        return pointer;
    if (!spirv_has_layout(r, &pointer)) {
        if (to->space == SPIRV_SLOTS && to->variable && to->variable->type == type)
            spirv_use_interface(r, to->variable, member);
        pointer.offset +=
            to->space == SPIRV_SHARED ? type->members[member].offset : type->members[member].slot;
        return pointer;
    }
    const uint32_t *stride = spirv_decoration(r, type->id, member, SpvDecorationMatrixStride);
    add_constant_offset(&pointer,
                        spirv_require_decoration(r, type->id, member, SpvDecorationOffset, "Offset"));
    to->matrix_stride = stride ? *stride : 0;
    to->flags = (to->flags & ~SPIRV_ROW_MAJOR) | SPIRV_IN_BUFFER | spirv_access_flags(r, type->id, member);
    if (!stride)
        to->flags &= ~SPIRV_ROW_MAJOR;
    return pointer;
}

/* The distance between the parts of an array, matrix or vector. */
static uint32_t stride_of(spirv_reader *r, const spirv_pointer *pointer)
{
    const spirv_type *type = pointer->to.type;
    if (pointer->to.space == SPIRV_IO)
        return spirv_io_stride(r, pointer);
    if (!spirv_has_layout(r, pointer))
        return pointer->to.space == SPIRV_SHARED ? type->element->size : type->element->slots;
    if (type->kind == SPIRV_ARRAY)
        return spirv_require_decoration(r, type->id, SPIRV_WHOLE, SpvDecorationArrayStride, "ArrayStride");
    bool is_matrix = type->kind == SPIRV_MATRIX, is_row_major = pointer->to.flags & SPIRV_ROW_MAJOR;
    spirv_require(r, !is_matrix || pointer->to.matrix_stride, "a matrix lacks its MatrixStride decoration");
    return is_matrix != is_row_major ? pointer->to.matrix_stride : ir_type_bits(type->element->ir) / 8;
}

static ir_instr *clamp_index(ir_builder *b, ir_instr *index, uint32_t length)
{
    if (ir_is_const(index))
        return ir_i32(b, (uint32_t)MIN(index->constant->bits[0], length - 1));
    return ir_umin(b, index, ir_i32(b, length - 1));
}

void spirv_advance(spirv_reader *r, spirv_pointer *pointer, ir_instr *index, uint32_t stride)
{
    ir_builder *b = &r->b;
    if (pointer->to.space == SPIRV_ADDRESS) {
        index = spirv_convert(b, IR_OP_ICONVERT, IR_I64, index);
        pointer->base = ir_iadd(b, pointer->base, ir_imul(b, index, ir_const_bits(b, IR_I64, stride)));
    } else if (ir_is_const(index)) {
        add_constant_offset(pointer, index->constant->bits[0] * stride);
    } else {
        ir_instr *distance = stride == 1 ? index : ir_imul(b, index, ir_i32(b, stride));
        pointer->dynamic =
            pointer->dynamic ? add_offsets(b, pointer->to.space, pointer->dynamic, distance) : distance;
    }
}

void spirv_next_descriptor(spirv_reader *r, spirv_pointer *pointer, ir_instr *count)
{
    ir_builder *b = &r->b;
    if (!pointer->to.variable)
        count = ir_vec(b, 2, (ir_instr *[]){ir_i32(b, 0), count});
    bool is_first = ir_is_const(pointer->base) && count->type == IR_I32 && !pointer->base->constant->bits[0];
    pointer->base = is_first ? count : ir_iadd(b, pointer->base, count);
}

/* The number of parts that an index is clamped to, or 0 for no clamp. A buffer checks its own bounds, so an
 * index there only has to stay small enough that its offset cannot wrap: it stops at the first element that
 * is past any buffer. A negative index is a huge one. */
static uint32_t reachable_length(const spirv_pointer *pointer, uint32_t stride)
{
    const spirv_target *to = &pointer->to;
    bool is_checked = to->space == SPIRV_BUFFER && to->type->kind == SPIRV_ARRAY &&
                      (!to->type->length || (to->flags & SPIRV_STORAGE));
    return is_checked ? SPIRV_PAST_ANY_BUFFER / MAX(stride, 1) + 2 : to->type->length;
}

spirv_pointer spirv_step(spirv_reader *r, spirv_pointer pointer, ir_instr *index)
{
    ir_builder *b = &r->b;
    const spirv_type *type = pointer.to.type;
    spirv_space space = pointer.to.space;
    if (type->kind == SPIRV_STRUCT)
        return step_to_member(r, pointer, index);
    spirv_require(r, type->element && type->kind != SPIRV_POINTER, "the type %%%u has no parts", type->id);
    spirv_annotate_index(r, index, type->length);

    if (space == SPIRV_OPAQUE || (space == SPIRV_BUFFER && !(pointer.to.flags & SPIRV_IN_BUFFER))) {
        if (type->kind == SPIRV_ARRAY)
            spirv_next_descriptor(r, &pointer, type->length ? clamp_index(b, index, type->length) : index);
    } else if (pointer.to.flags & SPIRV_PER_VERTEX) {
        pointer.base = index;
        pointer.to.flags &= ~SPIRV_PER_VERTEX;
    } else if (space == SPIRV_SLOTS && type->ir && !ir_is_const(index)) {
        pointer.component = index;
        pointer.vector = type->ir;
    } else {
        spirv_require(r, type->length || space == SPIRV_BUFFER || space == SPIRV_ADDRESS,
                      "only a buffer can hold a runtime array");
        uint32_t stride = stride_of(r, &pointer), length = reachable_length(&pointer, stride);
        spirv_advance(r, &pointer, length ? clamp_index(b, index, length) : index, stride);
    }
    pointer.to.type = type->element;
    return pointer;
}

const spirv_value *spirv_follow_indices(spirv_reader *r, spirv_pointer pointer, uint32_t operand)
{
    for (; operand < r->in.count; operand++) {
        const spirv_type *type = pointer.to.type;
        /* Behind an address, a runtime array may be longer than an i32 can count. */
        bool is_endless = pointer.to.space == SPIRV_ADDRESS && type->kind == SPIRV_ARRAY && !type->length;
        pointer = spirv_step(r, pointer,
                             is_endless ? spirv_signed_index(r, operand, IR_I64) : spirv_index(r, operand));
    }
    return spirv_pointer_value(r, r->in.type, &pointer);
}

uint32_t spirv_explicit_size(spirv_reader *r, const spirv_pointer *pointer)
{
    const spirv_type *type = pointer->to.type;
    spirv_spend(r, 1);
    if (!type->length)
        return type->size;
    uint64_t end = 0;
    for (uint32_t i = type->kind == SPIRV_STRUCT ? 0 : type->length - 1; i < type->length; i++) {
        spirv_pointer part = {.to = pointer->to};
        uint64_t offset = 0;
        if (type->kind == SPIRV_STRUCT) {
            part = step_to_member(r, part, ir_i32(&r->b, i));
            offset = part.offset;
        } else {
            offset = (uint64_t)i * stride_of(r, pointer);
            part.to.type = type->element;
        }
        uint64_t part_end = offset + spirv_explicit_size(r, &part);
        end = MAX(end, part_end);
    }
    return (uint32_t)MIN(end, UINT32_MAX);
}
