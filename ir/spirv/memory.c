/* Loads and stores. A composite is taken apart, down to its scalars and vectors. */
#include "ir/spirv/memory.h"

enum {
    SCOPED_ACCESSES = SpvMemoryAccessMakePointerAvailableMask | SpvMemoryAccessMakePointerVisibleMask
};

static spirv_pointer part(spirv_reader *r, spirv_pointer pointer, uint32_t index)
{
    return spirv_step(r, pointer, ir_i32(&r->b, index));
}

/* Whether it leads to a column of a row-major matrix, whose components lie apart. */
static bool is_scattered(const spirv_pointer *pointer)
{
    return (pointer->to.flags & SPIRV_ROW_MAJOR) && pointer->to.type->length;
}

static uint32_t array_length(const spirv_type *descriptors)
{
    if (descriptors->kind != SPIRV_ARRAY)
        return 1;
    return descriptors->length ? descriptors->length : IR_UNKNOWN_LENGTH;
}

ir_instr *spirv_resource(spirv_reader *r, const spirv_pointer *pointer)
{
    const spirv_variable *variable = pointer->to.variable;
    spirv_require(r, pointer->to.space != SPIRV_TEXEL, "only an atomic can use a pointer into an image");
    if (!variable)
        return spirv_chosen_resource(r, pointer);
    const uint32_t *set = spirv_decoration(r, variable->id, SPIRV_WHOLE, SpvDecorationDescriptorSet);
    ir_instr *handle = ir_emit(&r->b, IR_OP_RESOURCE, IR_I64, pointer->base);
    handle->imm[0] = set ? *set : 0;
    handle->imm[1] = spirv_require_decoration(r, variable->id, SPIRV_WHOLE, SpvDecorationBinding, "Binding");
    handle->imm[2] = array_length(variable->type);
    spirv_note_resource(r, (ir_binding){handle->imm[0], handle->imm[1]}, variable->id);
    for (size_t i = 0; i < r->source->partial_binding_count; i++) {
        ir_binding partial = r->source->partial_bindings[i];
        if (partial.set == handle->imm[0] && partial.binding == handle->imm[1])
            handle->flags = IR_PARTIAL;
    }
    return handle;
}

static void require_layout(spirv_reader *r, const spirv_type *type)
{
    spirv_require(r, spirv_is_numeric(type) && !ir_type_is_bool(type->ir),
                  "the type %%%u cannot be in a buffer", type->id);
}

static ir_instr *load_buffer(spirv_reader *r, const spirv_pointer *pointer)
{
    const unsigned unaliased = SPIRV_NON_WRITABLE | SPIRV_RESTRICT;
    unsigned flags = pointer->to.flags;
    bool by_address = pointer->to.space == SPIRV_ADDRESS;
    ir_instr *buffer = by_address ? pointer->base : spirv_resource(r, pointer);
    ir_instr *load = ir_emit(&r->b, by_address ? IR_OP_LOAD : IR_OP_LOAD_BUFFER, pointer->to.type->ir, buffer,
                             spirv_offset(r, pointer));
    bool is_uniform = !by_address && !(flags & SPIRV_STORAGE);
    bool sees_others = flags & (SPIRV_VOLATILE | SPIRV_NON_PRIVATE);
    if (is_uniform || (!sees_others && (flags & unaliased) == unaliased))
        load->flags = IR_READ_ONLY;
    else if (sees_others)
        load->flags = spirv_volatility(pointer);
    else
        array_push(r->scratch, &r->storage_loads, load);
    return load;
}

static ir_instr *load_slots(spirv_reader *r, const spirv_pointer *pointer, ir_type type)
{
    return ir_emit(&r->b, IR_OP_LOAD_LOCAL, type, pointer->base, spirv_offset(r, pointer));
}

/* This input changes when the invocation is demoted, so it is read where it is used. */
static bool is_helper_flag(const spirv_reader *r, const spirv_variable *variable)
{
    const uint32_t *builtin =
        variable ? spirv_decoration(r, variable->id, SPIRV_WHOLE, SpvDecorationBuiltIn) : NULL;
    return builtin && *builtin == SpvBuiltInHelperInvocation;
}

static ir_instr *load_leaf(spirv_reader *r, const spirv_pointer *pointer)
{
    ir_builder *b = &r->b;
    const spirv_type *type = pointer->to.type;
    if (is_scattered(pointer)) {
        ir_instr *components[IR_MAX_COMPONENTS];
        for (uint32_t i = 0; i < type->length; i++)
            components[i] = spirv_load(r, part(r, *pointer, i))->leaf;
        return ir_vec(b, type->length, components);
    }
    switch (pointer->to.space) {
    case SPIRV_SLOTS:
        if (is_helper_flag(r, pointer->to.variable))
            return ir_emit_array(b, IR_OP_IS_HELPER, IR_BOOL, 0, NULL);
        if (pointer->component)
            return spirv_extract_dynamic(b, load_slots(r, pointer, pointer->vector), pointer->component);
        return load_slots(r, pointer, type->ir);
    case SPIRV_TABLE:
        return spirv_load_table(r, pointer);
    case SPIRV_SHARED:
        return spirv_load_shared(r, pointer);
    case SPIRV_IO:
        return spirv_load_io(r, pointer);
    case SPIRV_OPAQUE:
        return spirv_resource(r, pointer);
    default:
        break;
    }
    require_layout(r, type);
    if (pointer->to.space == SPIRV_PUSH)
        return ir_emit(b, IR_OP_LOAD_PUSH, type->ir, spirv_offset(r, pointer));
    return load_buffer(r, pointer);
}

const spirv_value *spirv_load(spirv_reader *r, spirv_pointer pointer)
{
    const spirv_type *type = pointer.to.type;
    if (type->ir)
        return spirv_leaf(r, type, load_leaf(r, &pointer));
    bool is_combined = type->kind == SPIRV_SAMPLED_IMAGE && pointer.to.space == SPIRV_OPAQUE;
    spirv_value *value = spirv_composite(r, type);
    for (uint32_t i = 0; i < type->length; i++)
        value->parts[i] = i && is_combined ? value->parts[0] : spirv_load(r, part(r, pointer, i));
    return value;
}

ir_instr *spirv_written_buffer(spirv_reader *r, const spirv_pointer *pointer)
{
    r->writes_buffers = true;
    if (pointer->to.space == SPIRV_ADDRESS)
        return pointer->base;
    spirv_require(r, pointer->to.space == SPIRV_BUFFER && (pointer->to.flags & SPIRV_STORAGE),
                  "it writes to read-only memory");
    return spirv_resource(r, pointer);
}

static void store_leaf(spirv_reader *r, const spirv_pointer *pointer, ir_instr *value)
{
    ir_builder *b = &r->b;
    if (pointer->to.space == SPIRV_SLOTS) {
        if (pointer->component)
            value =
                spirv_insert_dynamic(b, load_slots(r, pointer, pointer->vector), pointer->component, value);
        ir_emit(b, IR_OP_STORE_LOCAL, IR_VOID, pointer->base, spirv_offset(r, pointer), value);
        return;
    }
    if (is_scattered(pointer)) {
        for (uint32_t i = 0; i < pointer->to.type->length; i++) {
            spirv_pointer component = part(r, *pointer, i);
            store_leaf(r, &component, ir_extract(b, value, i));
        }
        return;
    }
    if (pointer->to.space == SPIRV_IO) {
        spirv_store_io(r, pointer, value);
        return;
    }
    if (pointer->to.space == SPIRV_SHARED) {
        spirv_store_shared(r, pointer, value);
        return;
    }
    ir_instr *buffer = spirv_written_buffer(r, pointer);
    require_layout(r, pointer->to.type);
    ir_op op = pointer->to.space == SPIRV_ADDRESS ? IR_OP_STORE : IR_OP_STORE_BUFFER;
    ir_emit(b, op, IR_VOID, buffer, spirv_offset(r, pointer), value)->flags = spirv_volatility(pointer);
}

void spirv_store(spirv_reader *r, spirv_pointer pointer, const spirv_value *value)
{
    const spirv_type *type = pointer.to.type;
    spirv_spend(r, 1);
    spirv_require_shape(r, value->type, type);
    spirv_require_holdable(r, type);
    if (pointer.to.space == SPIRV_TABLE)
        return; /* it holds this value already */
    value = spirv_encode_pointer(r, value);
    if (value->leaf) {
        store_leaf(r, &pointer, spirv_use(r, value->leaf));
        return;
    }
    for (uint32_t i = 0; i < type->length; i++)
        spirv_store(r, part(r, pointer, i), value->parts[i]);
}

/* A pointer operand, with what the memory operands from `mask_operand` on say of the access. The Vulkan
 * memory model spells "coherent" as making each access available or visible. */
static spirv_pointer accessed_pointer(spirv_reader *r, uint32_t operand, uint32_t mask_operand)
{
    spirv_pointer pointer = spirv_pointer_operand(r, operand);
    uint32_t mask = mask_operand < r->in.count ? spirv_word(r, mask_operand) : 0;
    if (mask & (SpvMemoryAccessVolatileMask | SCOPED_ACCESSES))
        pointer.to.flags |= SPIRV_VOLATILE;
    if (mask & SpvMemoryAccessNonPrivatePointerMask)
        pointer.to.flags |= SPIRV_NON_PRIVATE;
    return pointer;
}

static const spirv_value *read_load(spirv_reader *r)
{
    return spirv_load(r, accessed_pointer(r, 0, 1));
}

static void read_store(spirv_reader *r)
{
    spirv_pointer pointer = accessed_pointer(r, 0, 2);
    if (!spirv_store_undefined(r, pointer))
        spirv_store(r, pointer, spirv_operand(r, 1));
}

/* The target's memory operands come first. They hold for the source too, unless a second set follows. */
static void read_copy(spirv_reader *r)
{
    const uint32_t first = 2, with_argument = SpvMemoryAccessAlignedMask | SCOPED_ACCESSES;
    uint32_t second =
        first < r->in.count ? first + 1 + __builtin_popcount(spirv_word(r, first) & with_argument) : first;
    const spirv_value *value = spirv_load(r, accessed_pointer(r, 1, second < r->in.count ? second : first));
    spirv_store(r, accessed_pointer(r, 0, first), value);
}

static const spirv_value *read_access_chain(spirv_reader *r)
{
    return spirv_follow_indices(r, spirv_pointer_operand(r, 0), 1);
}

static const spirv_value *read_array_length(spirv_reader *r)
{
    ir_builder *b = &r->b;
    spirv_pointer array = part(r, spirv_pointer_operand(r, 0), spirv_word(r, 1));
    spirv_require(r, array.to.space == SPIRV_BUFFER, "its operand is not a buffer");
    uint32_t stride =
        spirv_require_decoration(r, array.to.type->id, SPIRV_WHOLE, SpvDecorationArrayStride, "ArrayStride");
    ir_instr *start = spirv_offset(r, &array);
    ir_instr *end = ir_umax(b, ir_emit(b, IR_OP_BUFFER_SIZE, IR_I32, spirv_resource(r, &array)), start);
    return spirv_leaf(r, r->in.type, ir_udiv(b, ir_isub(b, end, start), ir_i32(b, stride)));
}

const spirv_op spirv_memory_ops[] = {
    SPIRV_VALUE(Load, read_load, 0),
    SPIRV_STATEMENT(Store, read_store),
    SPIRV_STATEMENT(CopyMemory, read_copy),
    SPIRV_VALUE(AccessChain, read_access_chain, 0),
    SPIRV_VALUE(InBoundsAccessChain, read_access_chain, 0),
    SPIRV_VALUE(ArrayLength, read_array_length, 0),
    {0},
};
