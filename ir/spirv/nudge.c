/* Uses the freedom that Vulkan gives to a GPU's arithmetic, so that `tilewave check` can see which lines a
 * picture hangs on. In the chosen lines, each result that need not be correctly rounded moves by a few units
 * in the last place, all toward zero or all away from it. Ties in `round` go the same way, multiply-adds are
 * not fused on the way down, and a mediump sampler gives fp16.
 *
 * Results that every GPU gets exactly are left alone: a quotient by a power of two, and a function that
 * gives 1. */
#include <spirv/unified1/GLSL.std.450.h>

#include "ir/spirv/memory.h"

enum {
    FILE_BITS = 10,  /* of a line's key */
    DEPTH_STEPS = 31 /* ways to move a position's depth */
};

static const double nudge_size = 0x1p-22; /* from 2 to 4 units in the last place */

typedef enum freedom {
    NONE,
    CONTRACTION,
    DIVISION,
    MODULO,
    FUNCTION,
    TIE,
    INTERPOLATION,
    SAMPLING,
    POSITION,
} freedom;

static const char *const freedom_names[] = {[CONTRACTION] = "fused multiply-add",
                                            [DIVISION] = "division",
                                            [MODULO] = "mod",
                                            [FUNCTION] = "a built-in function",
                                            [TIE] = "a tie in round",
                                            [INTERPOLATION] = "interpolation",
                                            [SAMPLING] = "a texel's border or precision",
                                            [POSITION] = "a position that is not invariant"};

static bool is_interpolated(spirv_reader *r, const spirv_variable *variable)
{
    if (r->module->info.stage != IR_STAGE_FRAGMENT || !variable || variable->storage != SpvStorageClassInput)
        return false;
    const spirv_type *type = variable->type;
    for (uint32_t i = 0; type->kind == SPIRV_STRUCT && i < type->length; i++) {
        if (spirv_decoration(r, type->id, (int)i, SpvDecorationFlat))
            return false;
    }
    return !spirv_decoration(r, variable->id, SPIRV_WHOLE, SpvDecorationFlat) &&
           !spirv_decoration(r, variable->id, SPIRV_WHOLE, SpvDecorationBuiltIn);
}

static freedom freedom_of_function(uint32_t function)
{
    if (function == GLSLstd450Round)
        return TIE;
    bool is_inexact = (function >= GLSLstd450Sin && function <= GLSLstd450InverseSqrt) ||
                      function == GLSLstd450Length || function == GLSLstd450Distance ||
                      function == GLSLstd450Normalize;
    return is_inexact                                                  ? FUNCTION
           : function == GLSLstd450FMix || function == GLSLstd450Cross ? CONTRACTION
                                                                       : NONE;
}

/* The operands still start with the result's type and id. */
static freedom freedom_of(spirv_reader *r)
{
    uint32_t code = r->in.code;
    if (r->in.type->kind != SPIRV_NUMBER || ir_type_scalar(r->in.type->ir) != IR_F32)
        return NONE;
    if (code == SpvOpExtInst)
        return freedom_of_function(spirv_word(r, 3));
    if (code == SpvOpLoad)
        return is_interpolated(r, spirv_slot(r, spirv_word(r, 2))->variable) ? INTERPOLATION : NONE;
    if (code >= SpvOpImageSampleImplicitLod && code <= SpvOpImageSampleProjDrefExplicitLod)
        return SAMPLING;
    if (code == SpvOpFDiv || code == SpvOpFMod)
        return code == SpvOpFDiv ? DIVISION : MODULO;
    if (r->b.flags & IR_PRECISE)
        return NONE;
    bool is_product = code == SpvOpMatrixTimesVector || code == SpvOpVectorTimesMatrix;
    if (is_product && ir_is_pre_rasterization(r->module->info.stage) && ir_type_count(r->in.type->ir) == 4)
        return POSITION;
    return is_product || code == SpvOpFAdd || code == SpvOpFSub || code == SpvOpDot ? CONTRACTION : NONE;
}

static int direction(const spirv_reader *r)
{
    return r->source->observations->request->nudge;
}

static ir_instr *nudged(spirv_reader *r, ir_instr *x)
{
    return ir_fmul(&r->b, x, ir_const_float(&r->b, x->type, 1 + direction(r) * nudge_size));
}

static ir_instr *nudged_quotient(spirv_reader *r, ir_instr *quotient, ir_instr *divisor)
{
    ir_builder *b = &r->b;
    ir_type bits = ir_type_as_int(divisor->type);
    ir_instr *fraction = ir_and(b, ir_bitcast(b, bits, divisor), ir_const_bits(b, bits, bit_mask(23)));
    return ir_select(b, ir_ieq(b, fraction, ir_const_bits(b, bits, 0)), quotient, nudged(r, quotient));
}

/* Two shaders may compute one position differently, so each line has a shift of its own. The far plane stays
 * where it is. */
static ir_instr *nudged_depth(spirv_reader *r, ir_instr *position, uint32_t key)
{
    ir_builder *b = &r->b;
    uint64_t steps = 1 + hash_bytes((int32_t[]){(int32_t)key, direction(r)}, 2 * sizeof key) % DEPTH_STEPS;
    ir_instr *z = ir_extract(b, position, 2), *w = ir_extract(b, position, 3),
             *moved = ir_fmul(b, z, ir_f32(b, 1 - (float)steps * 0x1p-24f));
    return ir_vec(b, 4,
                  (ir_instr *[]){ir_extract(b, position, 0), ir_extract(b, position, 1),
                                 ir_select(b, ir_feq(b, z, w), z, moved), w});
}

static ir_instr *nudged_result(spirv_reader *r, freedom kind, ir_instr *result, uint32_t key)
{
    ir_builder *b = &r->b;
    ir_type type = result->type;
    ir_instr *x = kind == MODULO || kind == TIE ? spirv_typed(r, 0, type) : NULL;
    ir_instr *y = kind == MODULO || kind == DIVISION ? spirv_typed(r, 1, type) : NULL;
    switch (kind) {
    case DIVISION:
        return nudged_quotient(r, result, y);
    case MODULO:
        return ir_fsub(b, x, ir_fmul(b, y, ir_ffloor(b, nudged_quotient(r, ir_fdiv(b, x, y), y))));
    case FUNCTION:
        return ir_select(b, ir_feq(b, ir_fabs(b, result), ir_const_float(b, type, 1)), result,
                         nudged(r, result));
    case TIE:
        return ir_select(b, ir_feq(b, ir_fabs(b, ir_fsub(b, result, x)), ir_const_float(b, type, 0.5)),
                         ir_fadd(b, x, ir_const_float(b, type, 0.5 * direction(r))), result);
    case INTERPOLATION:
        return nudged(r, result);
    case SAMPLING:
        return spirv_decoration(r, r->in.result, SPIRV_WHOLE, SpvDecorationRelaxedPrecision)
                   ? spirv_through_half(b, result)
                   : result;
    case POSITION:
        return nudged_depth(r, result, key);
    default:
        return result;
    }
}

/* The op finds its coordinates by their id, so that id has another value for a moment. */
static const spirv_value *sample_beside(spirv_reader *r, const spirv_op *op)
{
    spirv_id *slot = spirv_find(r, spirv_word(r, 3), SPIRV_ID_VALUE);
    const spirv_value *exact = slot->value;
    if (exact->type->kind == SPIRV_NUMBER && ir_type_scalar(exact->type->ir) == IR_F32)
        slot->value = spirv_leaf(r, exact->type, nudged(r, spirv_use(r, exact->leaf)));
    const spirv_value *texel = spirv_delegate(r, op, 2);
    slot->value = exact;
    return texel;
}

const spirv_value *spirv_nudge(spirv_reader *r, const spirv_op *op)
{
    ir_observations *o = r->source->observations;
    ir_source_location location = r->b.source_location;
    const char *file = location.line ? r->module->files.data[location.file] : NULL;
    freedom kind = file && !observe_is_built_in(file) ? freedom_of(r) : NONE;
    if (!kind)
        return spirv_delegate(r, op, 2);
    uint32_t key =
        location.line << FILE_BITS | (uint32_t)(hash_bytes(file, strlen(file)) & bit_mask(FILE_BITS));
    if (key < o->request->nudged_keys[0] || key > o->request->nudged_keys[1])
        return spirv_delegate(r, op, 2);
    r->b.flags |= direction(r) < 0 ? IR_PRECISE : 0;
    const spirv_value *value = kind == SAMPLING ? sample_beside(r, op) : spirv_delegate(r, op, 2);
    if (!value)
        return NULL;
    ir_add_site(&r->b, o, (observe_site){OBSERVE_NUDGE, .name = freedom_names[kind], .weight = key});
    r->b.flags = IR_PRECISE;
    return spirv_leaf(r, value->type, nudged_result(r, kind, spirv_use(r, value->leaf), key));
}
