/* Maps IR values to LLVM values. A uniform value is broadcast to a vector only where a user needs one.
 * Without mask registers, a vector of bools is held as i32 lanes of all ones or all zeros. */
#include "jit/lower/value.h"

#include "jit/lower/frame.h"
#include "jit/lower/packed.h"

static bool is_vector_type(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

LLVMTypeRef jit_type(const jit_lowering *l, ir_type type, bool vector)
{
    type = ir_type_scalar(type);
    vector = vector && l->shape.width > 1;
    bool wide_bool = type == IR_BOOL && vector && !l->shape.has_mask_registers;
    LLVMTypeRef element = type == IR_F32   ? LLVMFloatTypeInContext(l->context)
                          : type == IR_F64 ? LLVMDoubleTypeInContext(l->context)
                                           : jit_int_type(l, wide_bool ? 32 : ir_type_bits(type));
    return vector ? LLVMVectorType(element, l->lanes) : element;
}

LLVMTypeRef jit_type_like(LLVMTypeRef element, LLVMValueRef like)
{
    LLVMTypeRef type = LLVMTypeOf(like);
    return is_vector_type(type) ? LLVMVectorType(element, LLVMGetVectorSize(type)) : element;
}

static LLVMValueRef const_splat(LLVMValueRef scalar, unsigned count)
{
    LLVMValueRef lanes[JIT_MAX_PART_LANES];
    for (unsigned i = 0; i < count; i++)
        lanes[i] = scalar;
    return LLVMConstVector(lanes, count);
}

LLVMValueRef jit_const_int(LLVMTypeRef type, uint64_t value)
{
    if (is_vector_type(type))
        return const_splat(jit_const_int(LLVMGetElementType(type), value), LLVMGetVectorSize(type));
    return LLVMConstInt(type, value & bit_mask(LLVMGetIntTypeWidth(type)), /*SignExtend=*/false);
}

LLVMValueRef jit_const_float(LLVMTypeRef type, double value)
{
    if (is_vector_type(type))
        return const_splat(LLVMConstReal(LLVMGetElementType(type), value), LLVMGetVectorSize(type));
    return LLVMConstReal(type, value);
}

LLVMValueRef jit_lane_numbers(const jit_lowering *l, unsigned part, unsigned divisor, unsigned scale)
{
    LLVMValueRef lanes[JIT_MAX_PART_LANES];
    for (unsigned i = 0; i < l->lanes; i++)
        lanes[i] = jit_i32(l, (part * l->lanes + i) / divisor * scale);
    return LLVMConstVector(lanes, l->lanes);
}

jit_component *jit_define(jit_lowering *l, const ir_instr *value)
{
    unsigned count = ir_type_count(value->type);
    jit_component *components = arena_array(l->source->scratch, jit_component, count);
    for (unsigned i = 0; i < count; i++)
        components[i].parts = arena_array(l->source->scratch, LLVMValueRef, jit_part_count(l, value));
    return l->values[value->id] = components;
}

LLVMValueRef *jit_define_quads(const jit_lowering *l, jit_component *component)
{
    return component->quads = arena_array(l->source->scratch, LLVMValueRef, l->shape.width / 4);
}

static LLVMValueRef held_part(const jit_lowering *l, const ir_instr *value, unsigned component, unsigned part)
{
    const jit_component *held = &l->values[value->id][component];
    return jit_load_from_frame(l, value, part) ?: held->parts[part] ?: jit_unpack(l, held->packed, part);
}

LLVMValueRef jit_scalar(const jit_lowering *l, const ir_instr *value, unsigned component)
{
    if (!ir_is_const(value))
        return held_part(l, value, component, 0);
    LLVMValueRef bits =
        jit_const_int(jit_int_type(l, ir_type_bits(value->type)), value->constant->bits[component]);
    return LLVMConstBitCast(bits, jit_type(l, value->type, JIT_SCALAR));
}

LLVMValueRef jit_splat(const jit_lowering *l, LLVMTypeRef type, LLVMValueRef scalar)
{
    static const unsigned first_lane[JIT_MAX_PART_LANES];
    LLVMValueRef seed = LLVMBuildInsertElement(l->builder, LLVMGetPoison(type), scalar, jit_i32(l, 0), "");
    return jit_shuffle(l, seed, NULL, first_lane, l->lanes);
}

/* Broadcasts a scalar right after its definition. Broadcasting an integer takes two instructions, so it
 * should not be repeated in a loop that the value is outside of. */
static LLVMValueRef splat_early(const jit_lowering *l, LLVMTypeRef type, LLVMValueRef scalar)
{
    LLVMBasicBlockRef here = LLVMGetInsertBlock(l->builder);
    LLVMPositionBuilder(l->builder, LLVMGetInstructionParent(scalar), LLVMGetNextInstruction(scalar));
    LLVMValueRef vector = jit_splat(l, type, scalar);
    LLVMPositionBuilderAtEnd(l->builder, here);
    return vector;
}

LLVMValueRef jit_part(const jit_lowering *l, const ir_instr *value, unsigned component, unsigned part,
                      bool vector)
{
    if (jit_is_vector(l, value))
        return held_part(l, value, component, part);
    LLVMValueRef scalar = jit_scalar(l, value, component);
    if (!vector || l->shape.width == 1)
        return scalar;
    LLVMTypeRef type = jit_type(l, value->type, JIT_VECTOR);
    if (ir_type_is_bool(value->type))
        scalar = LLVMBuildSExtOrBitCast(l->builder, scalar, LLVMGetElementType(type), "");
    if (LLVMIsConstant(scalar))
        return const_splat(scalar, l->lanes);
    bool is_early = value->type == IR_I32 && LLVMIsAInstruction(scalar) && !LLVMIsAPHINode(scalar) &&
                    (ir_parent(value) == ir_entry(l->source)->root || ir_loop_depth(value) < l->loop_depth);
    return (is_early ? splat_early : jit_splat)(l, type, scalar);
}

bool jit_has_quads(const jit_lowering *l, const ir_instr *value)
{
    return !jit_is_vector(l, value) || l->values[value->id]->quads;
}

LLVMValueRef jit_quad(const jit_lowering *l, const ir_instr *value, unsigned quad)
{
    if (!jit_is_vector(l, value))
        return jit_scalar(l, value, 0);
    const jit_component *component = l->values[value->id];
    if (component->quads)
        return component->quads[quad];
    if (component->packed)
        return jit_packed_quad(l, component->packed, quad);
    unsigned lane = quad * 4;
    return LLVMBuildExtractElement(l->builder, held_part(l, value, 0, lane / l->lanes),
                                   jit_i32(l, lane % l->lanes), "");
}

static bool is_wide_bool(const jit_lowering *l, LLVMValueRef value)
{
    return !l->shape.has_mask_registers && is_vector_type(LLVMTypeOf(value));
}

LLVMValueRef jit_to_bool(const jit_lowering *l, LLVMValueRef condition)
{
    return is_wide_bool(l, condition)
               ? LLVMBuildSExt(l->builder, condition, jit_type(l, IR_BOOL, JIT_VECTOR), "")
               : condition;
}

LLVMValueRef jit_to_condition(const jit_lowering *l, LLVMValueRef boolean)
{
    /* Blend and mask-move instructions read the sign bit, so this test is free. */
    return is_wide_bool(l, boolean)
               ? LLVMBuildICmp(l->builder, LLVMIntSLT, boolean, LLVMConstNull(LLVMTypeOf(boolean)), "")
               : boolean;
}

LLVMValueRef jit_select(const jit_lowering *l, LLVMValueRef boolean, LLVMValueRef yes, LLVMValueRef no)
{
    return LLVMBuildSelect(l->builder, jit_to_condition(l, boolean), yes, no, "");
}

LLVMValueRef jit_exec(const jit_lowering *l, unsigned part)
{
    LLVMTypeRef type = jit_type(l, IR_BOOL, JIT_VECTOR);
    return l->all_active ? LLVMConstAllOnes(type) : LLVMBuildLoad2(l->builder, type, l->exec.parts[part], "");
}

LLVMValueRef jit_mask_bits(const jit_lowering *l, LLVMValueRef mask)
{
    if (l->shape.width == 1)
        return l->target->ballot(l, mask);
    return LLVMBuildBitCast(l->builder, jit_to_condition(l, mask), jit_int_type(l, l->lanes), "");
}

LLVMValueRef jit_shuffle(const jit_lowering *l, LLVMValueRef first, LLVMValueRef second,
                         const unsigned *indices, unsigned count)
{
    LLVMValueRef order[JIT_MAX_PART_LANES];
    for (unsigned i = 0; i < count; i++)
        order[i] = jit_i32(l, indices[i]);
    return LLVMBuildShuffleVector(l->builder, first, second ? second : LLVMGetPoison(LLVMTypeOf(first)),
                                  LLVMConstVector(order, count), "");
}

LLVMValueRef jit_intrinsic(const jit_lowering *l, const char *name, LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    LLVMValueRef callee =
        LLVMGetIntrinsicDeclaration(l->module, LLVMLookupIntrinsicID(name, strlen(name)), &type, 1);
    return LLVMBuildCall2(l->builder, LLVMGlobalGetValueType(callee), callee, arguments, count, "");
}

void jit_add_attribute(const jit_lowering *l, LLVMValueRef function, LLVMAttributeIndex index,
                       const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, index, LLVMCreateEnumAttribute(l->context, kind, 0));
}

void jit_expect_first(const jit_lowering *l, LLVMValueRef branch)
{
    static const char kind[] = "prof", name[] = "branch_weights";
    LLVMMetadataRef fields[] = {LLVMMDStringInContext2(l->context, name, strlen(name)),
                                LLVMValueAsMetadata(jit_i32(l, 1000)), LLVMValueAsMetadata(jit_i32(l, 1))};
    LLVMMetadataRef weights = LLVMMDNodeInContext2(l->context, fields, COUNT_OF(fields));
    LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(l->context, kind, (unsigned)strlen(kind)),
                    LLVMMetadataAsValue(l->context, weights));
}

LLVMValueRef jit_variable(const jit_lowering *l, LLVMTypeRef type)
{
    return LLVMBuildAlloca(l->prologue, type, "");
}

LLVMTypeRef jit_type_of_call(const jit_lowering *l, LLVMTypeRef result, LLVMValueRef *arguments,
                             unsigned count)
{
    LLVMTypeRef *types = arena_array(l->source->scratch, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    return LLVMFunctionType(result, types, count, /*IsVarArg=*/false);
}

LLVMValueRef jit_assembly(const jit_lowering *l, const char *text, const char *constraints,
                          LLVMTypeRef result, LLVMValueRef *arguments, unsigned count, bool has_effect)
{
    LLVMTypeRef type = jit_type_of_call(l, result, arguments, count);
    LLVMValueRef code =
        LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints), has_effect,
                         /*IsAlignStack=*/false, LLVMInlineAsmDialectATT, /*CanThrow=*/false);
    return LLVMBuildCall2(l->builder, type, code, arguments, count, "");
}
