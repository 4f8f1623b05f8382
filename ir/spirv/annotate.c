/* Emits the sanitizer's annotations (ir/annotation.h): one for each operation that can go wrong, with the
 * operands as the shader gave them. */
#include "ir/spirv/memory.h"

enum {
    NON_UNIFORM_REACH = 4 /* instructions, from an access chain on */
};

typedef struct annotated_op {
    uint32_t code;
    ir_annotation annotation;
} annotated_op;

/* clang-format off */
#define CORE(op, annotation) {SpvOp##op, IR_ANNOTATION_##annotation}
static const annotated_op core_ops[] = {
    CORE(FAdd, ARITHMETIC), CORE(FSub, ARITHMETIC), CORE(FMul, ARITHMETIC), CORE(FDiv, ARITHMETIC),
    CORE(Dot, ARITHMETIC), CORE(OuterProduct, ARITHMETIC), CORE(VectorTimesScalar, ARITHMETIC),
    CORE(VectorTimesMatrix, ARITHMETIC), CORE(MatrixTimesScalar, ARITHMETIC),
    CORE(MatrixTimesVector, ARITHMETIC), CORE(MatrixTimesMatrix, ARITHMETIC),
    CORE(FConvert, ARITHMETIC), CORE(ConvertSToF, ARITHMETIC), CORE(ConvertUToF, ARITHMETIC),
    CORE(FRem, FLOAT_MODULO), CORE(FMod, FLOAT_MODULO),
    CORE(ConvertFToS, TO_SIGNED), CORE(ConvertFToU, TO_UNSIGNED),
    CORE(UDiv, INTEGER_DIVISION), CORE(SDiv, INTEGER_DIVISION), CORE(UMod, INTEGER_DIVISION),
    CORE(SRem, SIGNED_MODULO), CORE(SMod, SIGNED_MODULO),
    CORE(ShiftLeftLogical, SHIFT), CORE(ShiftRightLogical, SHIFT), CORE(ShiftRightArithmetic, SHIFT),
    CORE(BitFieldInsert, BIT_FIELD), CORE(BitFieldSExtract, BIT_FIELD), CORE(BitFieldUExtract, BIT_FIELD),
};

#define GLSL(op, annotation) {GLSLstd450##op, IR_ANNOTATION_##annotation}
static const annotated_op glsl_ops[] = {
    GLSL(Fma, ARITHMETIC), GLSL(Fract, ARITHMETIC), GLSL(FMix, ARITHMETIC), GLSL(Degrees, ARITHMETIC),
    GLSL(Exp, ARITHMETIC), GLSL(Exp2, ARITHMETIC), GLSL(Ldexp, ARITHMETIC), GLSL(Sinh, ARITHMETIC),
    GLSL(Cosh, ARITHMETIC), GLSL(Asinh, ARITHMETIC), GLSL(Cross, ARITHMETIC), GLSL(Reflect, ARITHMETIC),
    GLSL(Refract, ARITHMETIC), GLSL(Determinant, ARITHMETIC), GLSL(MatrixInverse, ARITHMETIC),
    GLSL(Pow, POW), GLSL(Sqrt, SQRT), GLSL(InverseSqrt, INVERSE_SQRT), GLSL(Log, LOG), GLSL(Log2, LOG),
    GLSL(Asin, ASIN_ACOS), GLSL(Acos, ASIN_ACOS), GLSL(Atan2, ATAN2), GLSL(Acosh, ACOSH), GLSL(Atanh, ATANH),
    GLSL(Sin, ANGLE), GLSL(Cos, ANGLE), GLSL(Tan, ANGLE), GLSL(Tanh, TANH),
    GLSL(Normalize, NORMALIZE), GLSL(Length, LENGTH), GLSL(Distance, LENGTH), GLSL(SmoothStep, SMOOTHSTEP),
    GLSL(FClamp, FLOAT_CLAMP), GLSL(NClamp, FLOAT_CLAMP), GLSL(SClamp, SIGNED_CLAMP),
    GLSL(UClamp, UNSIGNED_CLAMP),
};
/* clang-format on */

static const annotated_op *find_annotated(const spirv_instr *in)
{
    bool is_glsl = in->code == SpvOpExtInst;
    const annotated_op *ops = is_glsl ? glsl_ops : core_ops;
    for (size_t i = 0; i < (is_glsl ? COUNT_OF(glsl_ops) : COUNT_OF(core_ops)); i++) {
        if (ops[i].code == in->op->code)
            return &ops[i];
    }
    return NULL;
}

bool spirv_is_arithmetic(const spirv_reader *r)
{
    return find_annotated(&r->in) &&
           ir_type_is_float((r->in.type->ir ? r->in.type : r->in.type->element)->ir);
}

static bool is_mediump(const spirv_reader *r, uint32_t id)
{
    return spirv_decoration(r, id, SPIRV_WHOLE, SpvDecorationRelaxedPrecision);
}

static ir_instr *emit_annotation(spirv_reader *r, ir_annotation which, ir_instr *first, bool mediump)
{
    ir_instr *annotation = ir_emit(&r->b, IR_OP_ANNOTATE, IR_VOID, first);
    annotation->imm[0] = which;
    annotation->imm[1] = mediump && ir_type_scalar(first->type) == IR_F32;
    return annotation;
}

/* A matrix has one for each column, and any other number is its own. */
static unsigned column_count(const spirv_value *value)
{
    return value->type->kind == SPIRV_MATRIX ? value->type->length : 1;
}

static ir_instr *column(spirv_reader *r, const spirv_value *value, unsigned index)
{
    return spirv_use(r, value->leaf ? value->leaf : value->parts[index]->leaf);
}

static void annotate_operation(spirv_reader *r, ir_annotation which, ir_instr *result)
{
    uint32_t count = r->in.op->formula            ? (uint32_t)strlen(spirv_operand_letters(r->in.op))
                     : r->in.code == SpvOpExtInst ? 1
                                                  : 2;
    ir_instr *annotation = emit_annotation(r, which, result, is_mediump(r, r->in.result));
    for (uint32_t i = 0; i < count; i++) {
        const spirv_value *operand = spirv_operand(r, i);
        for (unsigned k = 0; k < column_count(operand); k++)
            ir_add_source(r->b.fn, annotation, column(r, operand, k));
    }
    ir_move(annotation, r->b.cursor); /* after any loads that spirv_use has just emitted for the operands */
}

void spirv_annotate_point(spirv_reader *r, ir_annotation which, ir_instr *source)
{
    if (r->source->wants_annotations && r->body.fn)
        emit_annotation(r, which, source, /*mediump=*/false);
}

static ir_annotation mediump_annotation(const spirv_type *type)
{
    return (type->element ?: type)->is_signed ? IR_ANNOTATION_SIGNED_MEDIUMP : IR_ANNOTATION_UNSIGNED_MEDIUMP;
}

static bool may_overflow_mediump(const spirv_reader *r)
{
    uint32_t code = r->in.code;
    return (code == SpvOpIAdd || code == SpvOpISub || code == SpvOpIMul || code == SpvOpShiftLeftLogical) &&
           ir_type_scalar(r->in.type->ir) == IR_I32 && is_mediump(r, r->in.result);
}

/* Compilers put NonUniform on the index, on the access chain, or on what is loaded from it just afterwards.
 */
static bool is_marked_non_uniform(spirv_reader *r)
{
    const ir_spirv_source *source = r->source;
    bool is_marked = spirv_decoration(r, spirv_word(r, 1), SPIRV_WHOLE, SpvDecorationNonUniform);
    for (size_t at = r->in.offset, left = NON_UNIFORM_REACH; left-- && at + 2 < source->word_count;
         at = spirv_next_offset(source, at))
        is_marked |= spirv_decoration(r, source->words[at + 2], SPIRV_WHOLE, SpvDecorationNonUniform) != NULL;
    return is_marked;
}

static void annotate_descriptor_index(spirv_reader *r)
{
    const spirv_variable *variable = spirv_slot(r, spirv_word(r, 0))->variable;
    if (r->in.count > 1 && variable && variable->id == spirv_word(r, 0) &&
        variable->type->kind == SPIRV_ARRAY &&
        spirv_decoration(r, variable->id, SPIRV_WHOLE, SpvDecorationBinding) && !is_marked_non_uniform(r))
        spirv_annotate_point(r, IR_ANNOTATION_DESCRIPTOR_INDEX, spirv_index(r, 1));
}

ir_instr *spirv_mark_undefined(spirv_reader *r, ir_instr *value, ir_instr *condition, ir_undefined why)
{
    ir_instr *components[IR_MAX_COMPONENTS];
    unsigned count = ir_type_count(value->type);
    for (unsigned c = 0; c < count; c++) {
        components[c] =
            ir_emit(&r->b, IR_OP_SHADOW, ir_type_scalar(value->type), ir_extract(&r->b, value, c), condition);
        components[c]->imm[0] = why;
    }
    return ir_vec(&r->b, count, components);
}

const spirv_value *spirv_annotate_undef(spirv_reader *r, const spirv_value *zero)
{
    if (!r->source->wants_annotations || !r->body.fn || zero->type->kind != SPIRV_NUMBER)
        return zero;
    return spirv_leaf(
        r, zero->type,
        spirv_mark_undefined(r, spirv_use(r, zero->leaf), ir_bool(&r->b, true), IR_UNDEFINED_VALUE));
}

static void annotate_narrowing(spirv_reader *r, const spirv_value *value)
{
    if (value->type->kind == SPIRV_NUMBER && ir_type_scalar(value->type->ir) == IR_I32)
        spirv_annotate_point(r, mediump_annotation(value->type), spirv_use(r, value->leaf));
    if (ir_type_scalar(value->type->ir) == IR_F32)
        emit_annotation(r, IR_ANNOTATION_MEDIUMP, spirv_use(r, value->leaf), /*mediump=*/true);
}

/* Whether a variable's value comes from outside the shader. The shader's own variables are annotated where
 * they are written instead. */
static bool comes_from_outside(const spirv_variable *variable)
{
    return variable && variable->storage != SpvStorageClassFunction &&
           variable->storage != SpvStorageClassPrivate && variable->storage != SpvStorageClassOutput;
}

void spirv_annotate_index(spirv_reader *r, ir_instr *index, uint32_t length)
{
    if (r->source->wants_annotations && length && !(ir_is_const(index) && index->constant->bits[0] < length))
        ir_add_source(r->b.fn,
                      emit_annotation(r, IR_ANNOTATION_INDEX, ir_i32(&r->b, length), /*mediump=*/false),
                      index);
}

void spirv_annotate(spirv_reader *r, const spirv_value *result)
{
    uint32_t code = r->in.code;
    if (!r->source->wants_annotations || !r->body.fn)
        return;
    if (code == SpvOpStore) {
        const spirv_variable *variable = spirv_slot(r, spirv_word(r, 0))->variable;
        if (variable && is_mediump(r, variable->id) && !is_mediump(r, spirv_word(r, 1)) &&
            !spirv_slot(r, spirv_word(r, 1))->is_undef)
            annotate_narrowing(r, spirv_operand(r, 1));
    } else if (code == SpvOpLoad) {
        if (is_mediump(r, r->in.result) && comes_from_outside(spirv_slot(r, spirv_word(r, 0))->variable))
            annotate_narrowing(r, result);
    } else if (code == SpvOpVectorExtractDynamic || code == SpvOpVectorInsertDynamic) {
        spirv_annotate_index(r, spirv_index(r, code == SpvOpVectorInsertDynamic ? 2 : 1),
                             spirv_operand(r, 0)->type->length);
    } else if (code == SpvOpAccessChain || code == SpvOpInBoundsAccessChain) {
        annotate_descriptor_index(r);
    } else if (result) {
        if (may_overflow_mediump(r))
            annotate_operation(r, mediump_annotation(r->in.type), result->leaf);
        const annotated_op *annotated = find_annotated(&r->in);
        for (unsigned i = 0; annotated && i < column_count(result); i++)
            annotate_operation(r, annotated->annotation, column(r, result, i));
    }
}
