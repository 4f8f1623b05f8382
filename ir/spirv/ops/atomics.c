/* Atomics and barriers. The IR's atomics are relaxed, so an ordering that one asks for becomes fences. */
#include "ir/spirv/memory.h"

enum {
    RELEASES = SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask |
               SpvMemorySemanticsSequentiallyConsistentMask,
    ACQUIRES = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsAcquireReleaseMask |
               SpvMemorySemanticsSequentiallyConsistentMask,
    DEVICE_MEMORY = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask,
};

static uint64_t literal(spirv_reader *r, uint32_t operand)
{
    return spirv_integer_constant(r, spirv_word(r, operand))->bits[0];
}

/* Who sees the order that the memory scope at `operand`, with the semantics after it, asks for. */
static ir_scope memory_scope(spirv_reader *r, uint32_t operand)
{
    uint64_t scope = literal(r, operand);
    if (scope == SpvScopeSubgroup)
        return IR_SCOPE_WAVE;
    bool is_wide = scope <= SpvScopeDevice || scope == SpvScopeQueueFamily;
    return is_wide && (literal(r, operand + 1) & DEVICE_MEMORY) ? IR_SCOPE_DEVICE : IR_SCOPE_WORKGROUP;
}

/* Only the `orderings` among the semantics count. */
static void annotate_sync(spirv_reader *r, uint32_t scope_operand, uint32_t orderings, uint32_t waits)
{
    uint64_t semantics = literal(r, scope_operand + 1), scope = literal(r, scope_operand);
    uint32_t sync = waits | (semantics & DEVICE_MEMORY ? IR_SYNC_BUFFERS : 0) |
                    (scope <= SpvScopeDevice || scope == SpvScopeQueueFamily ? IR_SYNC_DEVICE : 0);
    sync |= semantics & RELEASES && orderings != ACQUIRES ? IR_SYNC_RELEASE : 0;
    sync |= semantics & ACQUIRES && orderings != RELEASES ? IR_SYNC_ACQUIRE : 0;
    if (waits || semantics & orderings)
        spirv_annotate_point(r, IR_ANNOTATION_SYNC, ir_i32(&r->b, sync));
}

static void fence_if(spirv_reader *r, uint32_t scope_operand, uint32_t orderings)
{
    annotate_sync(r, scope_operand, orderings, 0);
    if (literal(r, scope_operand + 1) & orderings)
        ir_emit_imm(&r->b, IR_OP_FENCE, IR_VOID, memory_scope(r, scope_operand));
}

static void read_memory_barrier(spirv_reader *r)
{
    annotate_sync(r, 0, RELEASES | ACQUIRES, 0);
    ir_emit_imm(&r->b, IR_OP_FENCE, IR_VOID, memory_scope(r, 0));
}

/* A wave is in lockstep, so a barrier for the subgroup only orders memory. */
static void read_control_barrier(spirv_reader *r)
{
    bool waits = literal(r, 0) == SpvScopeWorkgroup;
    ir_stage stage = r->module->info.stage;
    spirv_require(r,
                  waits ? stage == IR_STAGE_COMPUTE || stage == IR_STAGE_TESS_CONTROL
                        : literal(r, 0) == SpvScopeSubgroup,
                  "its scope is not the subgroup, a compute shader's workgroup or a patch");
    annotate_sync(r, 1, RELEASES | ACQUIRES, waits ? IR_SYNC_WORKGROUP : IR_SYNC_SUBGROUP);
    ir_scope scope = memory_scope(r, 1);
    if (scope > (waits ? IR_SCOPE_WORKGROUP : IR_SCOPE_WAVE))
        ir_emit_imm(&r->b, IR_OP_FENCE, IR_VOID, scope);
    if (waits)
        ir_emit_array(&r->b, IR_OP_BARRIER, IR_VOID, 0, NULL);
    else
        ir_emit_imm(&r->b, IR_OP_FENCE, IR_VOID, IR_SCOPE_WAVE);
}

static ir_instr *atomic_operand(spirv_reader *r, uint32_t operand, ir_type type)
{
    return spirv_convert(&r->b, IR_OP_BITCAST, ir_type_as_int(type), spirv_typed(r, operand, type));
}

static ir_instr *value_to_combine(spirv_reader *r, ir_type type)
{
    ir_builder *b = &r->b;
    switch (r->in.code) {
    case SpvOpAtomicLoad:
        return ir_const_bits(b, ir_type_as_int(type), 0);
    case SpvOpAtomicIIncrement:
        return ir_const_bits(b, type, 1);
    case SpvOpAtomicIDecrement:
        return ir_const_bits(b, type, UINT64_MAX);
    case SpvOpAtomicISub:
        return ir_ineg(b, atomic_operand(r, 3, type));
    case SpvOpAtomicCompareExchange:
        return atomic_operand(r, 4, type);
    default:
        return atomic_operand(r, 3, type);
    }
}

static ir_instr *access_atomically(spirv_reader *r, const spirv_pointer *pointer, ir_combiner combiner,
                                   ir_instr *value, ir_instr *expected)
{
    ir_builder *b = &r->b;
    ir_instr *atomic;
    if (pointer->to.space == SPIRV_SHARED) {
        atomic = ir_emit(b, IR_OP_ATOMIC_SHARED, value->type, spirv_offset(r, pointer), value, expected);
    } else if (pointer->to.space == SPIRV_TEXEL) {
        atomic =
            ir_emit(b, IR_OP_ATOMIC_IMAGE, value->type, pointer->base, pointer->dynamic, value, expected);
    } else {
        ir_instr *buffer = spirv_written_buffer(r, pointer);
        bool by_address = pointer->to.space == SPIRV_ADDRESS;
        atomic = ir_emit(b, by_address ? IR_OP_ATOMIC : IR_OP_ATOMIC_BUFFER, value->type, buffer,
                         spirv_offset(r, pointer), value, expected);
        atomic->imm[1] = by_address ? IR_SCOPE_DEVICE : 0;
    }
    atomic->imm[0] = combiner;
    return atomic;
}

/* Arithmetic on floats is a compare-and-swap loop, whose first guess at the old value is zero. An access that
 * is dropped gives zero, and so ends at once. */
static const spirv_value *read_float_atomic(spirv_reader *r)
{
    ir_builder *b = &r->b;
    spirv_pointer pointer = spirv_pointer_operand(r, 0);
    ir_type type = r->in.type->ir, bits = ir_type_as_int(type);
    /* In shared memory, Zink's pointer is to an integer of the float's size. */
    spirv_require(r,
                  (type == IR_F32 || type == IR_F64) && pointer.to.type->kind == SPIRV_NUMBER &&
                      ir_type_as_int(pointer.to.type->ir) == bits,
                  "it is not on a float of 32 or 64 bits");
    ir_instr *operand = spirv_typed(r, 3, type);
    fence_if(r, 1, RELEASES);
    ir_instr *old = ir_variable(b, ir_const_bits(b, bits, 0));
    ir_instr *loop = ir_begin_loop(b), *guess = ir_get(b, bits, old);
    loop->flags = IR_DONT_UNROLL;
    ir_instr *result = ir_alu(b, r->in.op->variant, ir_bitcast(b, type, guess), operand, NULL);
    result->flags |= IR_PRECISE;
    ir_instr *found =
        access_atomically(r, &pointer, IR_COMBINE_COMPARE_EXCHANGE, ir_bitcast(b, bits, result), guess);
    ir_set(b, old, found);
    ir_break_if(b, ir_ieq(b, found, guess), loop);
    ir_end(b, loop);
    fence_if(r, 1, ACQUIRES);
    return spirv_leaf(r, r->in.type, ir_bitcast(b, type, ir_get(b, bits, old)));
}

/* Returns the old value. Loads, stores and exchanges may be of floats. */
static ir_instr *emit_atomic(spirv_reader *r, ir_combiner combiner)
{
    ir_builder *b = &r->b;
    spirv_pointer pointer = spirv_pointer_operand(r, 0);
    ir_type type = pointer.to.type->kind == SPIRV_NUMBER ? pointer.to.type->ir : IR_VOID;
    bool moves_bits = combiner == IR_COMBINE_EXCHANGE || r->in.code == SpvOpAtomicLoad;
    ir_type bits = moves_bits ? ir_type_as_int(type) : type;
    spirv_require(r, bits == IR_I32 || bits == IR_I64, "it is not on an integer of 32 or 64 bits");
    ir_instr *value = value_to_combine(r, type);
    ir_instr *expected =
        combiner == IR_COMBINE_COMPARE_EXCHANGE ? atomic_operand(r, 5, type) : ir_const_bits(b, bits, 0);

    fence_if(r, 1, RELEASES);
    ir_instr *atomic = access_atomically(r, &pointer, combiner, value, expected);
    fence_if(r, 1, ACQUIRES);
    return spirv_convert(b, IR_OP_BITCAST, type, atomic);
}

static const spirv_value *read_atomic(spirv_reader *r)
{
    return spirv_leaf(r, r->in.type, emit_atomic(r, r->in.op->variant));
}

static void read_atomic_store(spirv_reader *r)
{
    emit_atomic(r, IR_COMBINE_EXCHANGE);
}

#define ATOMIC(op, combiner) SPIRV_VALUE(Atomic##op, read_atomic, IR_COMBINE_##combiner)

const spirv_op spirv_atomic_ops[] = {
    SPIRV_STATEMENT(ControlBarrier, read_control_barrier),
    SPIRV_STATEMENT(MemoryBarrier, read_memory_barrier),
    SPIRV_STATEMENT(AtomicStore, read_atomic_store),
    SPIRV_VALUE(AtomicFAddEXT, read_float_atomic, IR_OP_FADD),
    SPIRV_VALUE(AtomicFMinEXT, read_float_atomic, IR_OP_FMIN),
    SPIRV_VALUE(AtomicFMaxEXT, read_float_atomic, IR_OP_FMAX),
    ATOMIC(Load, OR),
    ATOMIC(Exchange, EXCHANGE),
    ATOMIC(CompareExchange, COMPARE_EXCHANGE),
    ATOMIC(IIncrement, IADD),
    ATOMIC(IDecrement, IADD),
    ATOMIC(IAdd, IADD),
    ATOMIC(ISub, IADD),
    ATOMIC(SMin, IMIN),
    ATOMIC(UMin, UMIN),
    ATOMIC(SMax, IMAX),
    ATOMIC(UMax, UMAX),
    ATOMIC(And, AND),
    ATOMIC(Or, OR),
    ATOMIC(Xor, XOR),
    {0},
};
