/* Constants. Specialization happens here, so the IR sees only the final values. */
#include "ir/eval/eval.h"
#include "ir/spirv/reader.h"

const ir_value *spirv_integer_constant(spirv_reader *r, uint32_t id)
{
    const spirv_value *value = spirv_value_of(r, id);
    spirv_require(
        r, value->type->kind == SPIRV_NUMBER && ir_type_is_int(value->type->ir) && ir_is_const(value->leaf),
        "%%%u is not an integer constant", id);
    return value->leaf->constant;
}

static uint64_t specialize(const spirv_reader *r, uint64_t otherwise)
{
    const uint32_t *id = spirv_decoration(r, r->in.result, SPIRV_WHOLE, SpvDecorationSpecId);
    for (size_t i = 0; id && i < r->source->specialization_count; i++) {
        if (r->source->specializations[i].id == *id)
            return r->source->specializations[i].bits;
    }
    return otherwise;
}

static const spirv_value *read_bool(spirv_reader *r)
{
    return spirv_leaf(r, r->in.type, ir_bool(&r->b, specialize(r, r->in.op->variant) != 0));
}

static const spirv_value *read_scalar(spirv_reader *r)
{
    const spirv_type *type = r->in.type;
    spirv_require(r, type->kind == SPIRV_NUMBER && !type->length, "its type is not a scalar");
    uint64_t bits = spirv_word(r, 0);
    if (ir_type_bits(type->ir) == 64)
        bits |= (uint64_t)spirv_word(r, 1) << 32;
    return spirv_leaf(r, type, ir_const_bits(&r->b, type->ir, specialize(r, bits)));
}

static const spirv_value *read_composite(spirv_reader *r)
{
    const uint32_t *builtin = spirv_decoration(r, r->in.result, SPIRV_WHOLE, SpvDecorationBuiltIn);
    if (builtin && *builtin == SpvBuiltInWorkgroupSize)
        r->entry.size_constant = r->in.result;
    return spirv_find_op(r, SpvOpCompositeConstruct)->value(r);
}

/* A pointer or runtime array that cannot be a value may still be undefined, so long as nothing uses it. */
static const spirv_value *read_zero(spirv_reader *r)
{
    const spirv_type *type = r->in.type;
    if (type->element && !type->ir && !type->length)
        return arena_copy(r->scratch, &(spirv_value){.type = type}, sizeof(spirv_value));
    return spirv_zero(r, r->in.type);
}

static const spirv_value *read_undef(spirv_reader *r)
{
    spirv_slot(r, r->in.result)->is_undef = true;
    return read_zero(r);
}

static ir_value evaluate(spirv_reader *r, const ir_instr *instr)
{
    if (ir_is_const(instr))
        return *instr->constant;
    spirv_require(r, ir_is_pure(instr), "it cannot make a specialization constant");
    ir_value sources[IR_MAX_COMPONENTS] = {0};
    for (unsigned i = 0; i < instr->source_count; i++)
        sources[i] = evaluate(r, ir_source(instr, i));
    return ir_eval(instr, sources);
}

static const spirv_value *fold(spirv_reader *r, const spirv_value *value)
{
    if (value->leaf)
        return spirv_leaf(r, value->type, ir_constant(r->b.fn, value->type->ir, evaluate(r, value->leaf)));
    spirv_value *folded = spirv_composite(r, value->type);
    for (uint32_t i = 0; i < value->type->length; i++)
        folded->parts[i] = fold(r, value->parts[i]);
    return folded;
}

/* The operation is translated as it would be in a function, and the IR that it gives is evaluated. */
static const spirv_value *read_operation(spirv_reader *r)
{
    uint32_t code = spirv_word(r, 0);
    const spirv_op *op = spirv_find_op(r, code);
    bool rearranges = code == SpvOpVectorShuffle || code == SpvOpCompositeExtract ||
                      code == SpvOpCompositeInsert || code == SpvOpSelect;
    spirv_require(r, op && (op->formula || rearranges), "opcode %u cannot make a constant", code);
    return fold(r, spirv_delegate(r, op, 1));
}

#define CONSTANT(op, handler, which) SPIRV_OP(op, SPIRV_IN_MODULE, .value = (handler), .variant = (which))

const spirv_op spirv_constant_ops[] = {
    CONSTANT(ConstantTrue, read_bool, true),
    CONSTANT(ConstantFalse, read_bool, false),
    CONSTANT(Constant, read_scalar, 0),
    CONSTANT(ConstantComposite, read_composite, 0),
    CONSTANT(ConstantNull, read_zero, 0),
    CONSTANT(SpecConstantTrue, read_bool, true),
    CONSTANT(SpecConstantFalse, read_bool, false),
    CONSTANT(SpecConstant, read_scalar, 0),
    CONSTANT(SpecConstantComposite, read_composite, 0),
    CONSTANT(SpecConstantOp, read_operation, 0),
    SPIRV_OP(Undef, SPIRV_ANYWHERE, .value = read_undef),
    {0},
};
