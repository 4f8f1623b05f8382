/* The LLVM form of the IR's types, values and masks. */
#pragma once

#include "jit/lower/lower.h"

/* The values of a `vector` argument: whether to use one scalar for the wave, or a vector with an element a
 * lane. */
enum {
    JIT_SCALAR = false,
    JIT_VECTOR = true
};

/* Whether a value is held as vectors. */
static inline bool jit_is_vector(const jit_lowering *l, const ir_instr *value)
{
    return l->shape.width > 1 && value->divergence != IR_UNIFORM;
}

/* How many LLVM values make up one of its components. */
static inline unsigned jit_part_count(const jit_lowering *l, const ir_instr *value)
{
    return jit_is_vector(l, value) ? l->part_count : 1;
}

static inline LLVMTypeRef jit_int_type(const jit_lowering *l, unsigned bits)
{
    return LLVMIntTypeInContext(l->context, bits);
}

static inline LLVMValueRef jit_i32(const jit_lowering *l, unsigned value)
{
    return LLVMConstInt(jit_int_type(l, 32), value, /*SignExtend=*/false);
}

/* One component, as a scalar or as a part, which at width 1 is a scalar too. An f16 is held as an i16. */
LLVMTypeRef jit_type(const jit_lowering *l, ir_type type, bool vector);
/* `element`, or a vector of it if `like` is a vector. */
LLVMTypeRef jit_type_like(LLVMTypeRef element, LLVMValueRef like);

/* A constant with the same value in every lane of a scalar or vector type. */
LLVMValueRef jit_const_int(LLVMTypeRef type, uint64_t value);
LLVMValueRef jit_const_float(LLVMTypeRef type, double value);
/* A part of i32 that holds (lane / divisor) * scale in each lane. */
LLVMValueRef jit_lane_numbers(const jit_lowering *l, unsigned part, unsigned divisor, unsigned scale);

/* Makes room for a value's components, for the caller to fill in. */
jit_component *jit_define(jit_lowering *l, const ir_instr *value);
/* Makes room for a component's `quads` too. */
LLVMValueRef *jit_define_quads(const jit_lowering *l, jit_component *component);

/* A component of a uniform value. */
LLVMValueRef jit_scalar(const jit_lowering *l, const ir_instr *value, unsigned component);
/* A component of any value as a vector, or as a scalar if `vector` is false. */
LLVMValueRef jit_part(const jit_lowering *l, const ir_instr *value, unsigned component, unsigned part,
                      bool vector);
/* A scalar value as it is in one quad's first lane. */
LLVMValueRef jit_quad(const jit_lowering *l, const ir_instr *value, unsigned quad);
/* Whether jit_quad can answer without extracting from a vector. */
bool jit_has_quads(const jit_lowering *l, const ir_instr *value);

/* Between LLVM's i1 conditions and the IR's bools, scalar or vector. */
LLVMValueRef jit_to_bool(const jit_lowering *l, LLVMValueRef condition);
LLVMValueRef jit_to_condition(const jit_lowering *l, LLVMValueRef boolean);
LLVMValueRef jit_select(const jit_lowering *l, LLVMValueRef boolean, LLVMValueRef yes, LLVMValueRef no);
/* One part of the execution mask. */
LLVMValueRef jit_exec(const jit_lowering *l, unsigned part);
/* A part of bools as an integer with a bit a lane. At width 1, the lanes are the wave's threads. */
LLVMValueRef jit_mask_bits(const jit_lowering *l, LLVMValueRef mask);

/* A part of `type` with the scalar in every lane. */
LLVMValueRef jit_splat(const jit_lowering *l, LLVMTypeRef type, LLVMValueRef scalar);
/* `second` may be NULL. */
LLVMValueRef jit_shuffle(const jit_lowering *l, LLVMValueRef first, LLVMValueRef second,
                         const unsigned *indices, unsigned count);
/* Calls an intrinsic that is overloaded on the type of its first argument. */
LLVMValueRef jit_intrinsic(const jit_lowering *l, const char *name, LLVMValueRef *arguments, unsigned count);
/* The type of a function that takes these arguments. */
LLVMTypeRef jit_type_of_call(const jit_lowering *l, LLVMTypeRef result, LLVMValueRef *arguments,
                             unsigned count);
/* Inline assembly. Without `has_effect`, LLVM may move or drop it. */
LLVMValueRef jit_assembly(const jit_lowering *l, const char *text, const char *constraints,
                          LLVMTypeRef result, LLVMValueRef *arguments, unsigned count, bool has_effect);
/* Adds one of LLVM's attributes that have no value. */
void jit_add_attribute(const jit_lowering *l, LLVMValueRef function, LLVMAttributeIndex index,
                       const char *name);
/* Says that a conditional branch nearly always takes its first side. */
void jit_expect_first(const jit_lowering *l, LLVMValueRef branch);
/* Stack memory that lives as long as the function. */
LLVMValueRef jit_variable(const jit_lowering *l, LLVMTypeRef type);
