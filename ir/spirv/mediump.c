/* Narrows mediump (RelaxedPrecision) integers, varyings and texels to 16 bits, where the profile says so.
 * Each is converted to 16 bits and back. This needs what only SPIR-V knows, such as an integer's signedness.
 * Float arithmetic is only flagged by the reader, and left to pass_narrow_mediump. */
#include "ir/spirv/reader.h"

ir_instr *spirv_through_half(ir_builder *b, ir_instr *x)
{
    return ir_fconvert(b, x->type, ir_fconvert(b, ir_type_vector(IR_F16, ir_type_count(x->type)), x));
}

static ir_instr *through_short(ir_builder *b, ir_instr *x, bool is_signed)
{
    ir_instr *low = ir_uconvert(b, ir_type_vector(IR_I16, ir_type_count(x->type)), x);
    return is_signed ? ir_iconvert(b, x->type, low) : ir_uconvert(b, x->type, low);
}

/* The opcodes of the samples, fetches, gathers and reads are consecutive. */
static bool reads_texels(const spirv_reader *r)
{
    return r->in.code >= SpvOpImageSampleImplicitLod && r->in.code <= SpvOpImageRead;
}

const spirv_value *spirv_narrow_result(spirv_reader *r, const spirv_value *value)
{
    const ir_profile *profile = r->module->profile;
    if (!r->body.fn || !value || value->type->kind != SPIRV_NUMBER)
        return value;
    ir_type scalar = ir_type_scalar(value->type->ir);
    if (scalar == IR_I32 && profile->mediump_integers == IR_MEDIUMP_INT16)
        return spirv_leaf(r, value->type,
                          through_short(&r->b, spirv_use(r, value->leaf), r->in.type->is_signed));
    if (scalar == IR_F32 && profile->mediump_samples == IR_MEDIUMP_FP16 && reads_texels(r))
        return spirv_leaf(r, value->type, spirv_through_half(&r->b, value->leaf));
    return value;
}

ir_instr *spirv_narrow_varying(spirv_reader *r, ir_instr *value)
{
    bool narrows = r->module->profile->mediump_varyings == IR_MEDIUMP_FP16;
    return narrows && ir_type_scalar(value->type) == IR_F32 ? spirv_through_half(&r->b, value) : value;
}
