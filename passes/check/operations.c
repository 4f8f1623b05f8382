/* Replaces each annotation by checks, and adds bounds checks to buffer and image accesses.
 *
 * The operands are checked here, against the operation's domain. results.c then checks the result.
 *
 *   annotate[sqrt] r, x   ->   check[sqrt] x < 0
 */
#include <math.h>

#include "passes/check/operation.h"

enum {
    /* Above this, one rounding in a GPU's range reduction is more than the 2^-11 that Vulkan allows sin. */
    LARGE_ANGLE = 8192,
    HASH_GAIN = 1000,
    LARGE_TANH = 44, /* exp(2x) overflows soon after */
};

static ir_instr *is_zero(const operation *o, ir_instr *value)
{
    return ir_alu(o->b, ir_type_is_float(value->type) ? IR_OP_FEQ : IR_OP_IEQ, value, like(o, value, 0),
                  NULL);
}

/* The first component of `value` in which the condition holds, as an f32 or an i32. */
static ir_instr *failing_component(ir_builder *b, ir_instr *value, ir_instr *condition)
{
    unsigned count =
        ir_type_count(value->type) == ir_type_count(condition->type) ? ir_type_count(value->type) : 1;
    ir_instr *chosen = ir_extract(b, value, --count);
    while (count--)
        chosen = ir_select(b, ir_extract(b, condition, count), ir_extract(b, value, count), chosen);
    if (chosen->type == IR_F32 || chosen->type == IR_I32)
        return chosen;
    return ir_type_is_float(chosen->type) ? ir_fconvert(b, IR_F32, chosen) : ir_iconvert(b, IR_I32, chosen);
}

/* The finding shows the operands, or the value that has none. */
static void emit_check(operation *o, check_cause cause, ir_instr *condition)
{
    ir_instr *sources[1 + FINDING_MAX_OPERANDS] = {
        ir_and(o->b, check_any(o->b, condition), ir_not(o->b, o->is_tainted))};
    unsigned count = CLAMP(o->count, 1, FINDING_MAX_OPERANDS);
    for (unsigned i = 0; i < count; i++)
        sources[1 + i] = failing_component(o->b, o->count ? o->operands[i] : o->result, condition);
    ir_emit_array(o->b, IR_OP_CHECK, IR_VOID, 1 + count, sources)->imm[0] = cause;
    o->is_explained = ir_or(o->b, o->is_explained, sources[0]);
}

/* Recognizes the hash idiom fract(value * k), and returns the magnitude of the constant k. Otherwise
 * returns 0. */
static double hash_gain(const ir_instr *value)
{
    ir_foreach_use (use, value) {
        const ir_instr *product = use->user;
        const ir_instr *gain =
            product->op == IR_OP_FMUL ? ir_source(product, use == &product->sources[0] ? 1 : 0) : NULL;
        if (!gain || !ir_is_const(gain))
            continue;
        ir_foreach_use (next, product) {
            if (next->user->op == IR_OP_FFLOOR)
                return fabs(pass_float(gain));
        }
    }
    return 0;
}

/* A GPU's range reduction is off by about |x| / 2^24. A hash multiplies that error by its gain, and the
 * difference is visible once it reaches 1 / 256. */
static void check_angle(operation *o)
{
    double gain = hash_gain(ir_extract(o->b, ir_source(o->annotation, 0), 0));
    if (gain >= HASH_GAIN)
        emit_check(o, CHECK_SINE_HASH, size_above(o, o->x, MAX(M_PI, 0x1p16 / gain)));
    else
        emit_check(o, CHECK_LARGE_ANGLE, size_above(o, o->x, LARGE_ANGLE));
}

static void check_conversion(operation *o, bool is_signed)
{
    double end = ldexp(1, (int)ir_type_bits(o->result->type) - is_signed);
    ir_instr *too_low = is_signed ? below(o, o->x, -end) : at_most(o, o->x, -1);
    emit_check(o, CHECK_CONVERSION, ir_or(o->b, too_low, ir_fle(o->b, like(o, o->x, end), o->x)));
}

static void check_bit_field(operation *o)
{
    ir_builder *b = o->b;
    ir_instr *offset = ir_uconvert(b, IR_I64, o->operands[o->count - 2]);
    ir_instr *end = ir_iadd(b, offset, ir_uconvert(b, IR_I64, o->operands[o->count - 1]));
    emit_check(o, CHECK_BIT_FIELD, ir_ult(b, like(o, end, ir_type_bits(o->x->type)), end));
}

static ir_instr *is_beyond_16_bits(const operation *o, ir_instr *value, bool is_signed)
{
    return ir_ult(o->b, like(o, value, UINT16_MAX),
                  ir_iadd(o->b, value, like(o, value, is_signed ? -INT16_MIN : 0)));
}

static void check_mediump_integer(operation *o, bool is_signed)
{
    ir_builder *b = o->b;
    ir_instr *overflows = is_beyond_16_bits(o, o->result, is_signed);
    for (unsigned i = 0; i < o->count; i++) {
        if (o->operands[i]->type == o->result->type && !ir_is_const(o->operands[i]))
            overflows = ir_and(b, overflows, ir_not(b, is_beyond_16_bits(o, o->operands[i], is_signed)));
    }
    emit_check(o, CHECK_MEDIUMP_INTEGER, overflows);
}

/* Helper lanes may have any index. */
static void check_descriptor_index(operation *o)
{
    ir_builder *b = o->b;
    if (ir_is_const(o->result))
        return;
    ir_instr *is_real = b->fn->module->info.stage == IR_STAGE_FRAGMENT
                            ? ir_not(b, ir_emit_array(b, IR_OP_IS_HELPER, IR_BOOL, 0, NULL))
                            : ir_bool(b, true);
    ir_instr *branch = ir_begin_if(b, ir_and(b, is_real, ir_not(b, o->is_tainted)));
    ir_instr *least = ir_emit(b, IR_OP_REDUCE, IR_I32, o->result);
    least->imm[0] = IR_COMBINE_UMIN;
    emit_check(o, CHECK_NONUNIFORM_INDEX, ir_ine(b, o->result, least));
    ir_end(b, branch);
}

static void check_operands(operation *o, ir_annotation kind)
{
    ir_builder *b = o->b;
    ir_instr *x = o->x, *y = o->y, *z = o->z;
    switch (kind) {
    case IR_ANNOTATION_SQRT:
        emit_check(o, CHECK_SQRT, below(o, x, 0));
        break;
    case IR_ANNOTATION_INVERSE_SQRT:
        emit_check(o, CHECK_INVERSE_SQRT, at_most(o, x, 0));
        break;
    case IR_ANNOTATION_LOG:
        emit_check(o, CHECK_LOG, at_most(o, x, 0));
        break;
    case IR_ANNOTATION_ASIN_ACOS:
        emit_check(o, CHECK_ASIN_ACOS, size_above(o, x, 1));
        break;
    case IR_ANNOTATION_ATAN2:
        emit_check(o, CHECK_ATAN2, ir_and(b, is_zero(o, x), is_zero(o, y)));
        break;
    case IR_ANNOTATION_ACOSH:
        emit_check(o, CHECK_ACOSH, below(o, x, 1));
        break;
    case IR_ANNOTATION_ATANH:
        emit_check(o, CHECK_ATANH, size_reaches(o, x, 1));
        break;
    case IR_ANNOTATION_ANGLE:
        check_angle(o);
        break;
    case IR_ANNOTATION_TANH:
        emit_check(o, CHECK_LARGE_TANH, size_above(o, x, LARGE_TANH));
        break;
    case IR_ANNOTATION_NORMALIZE:
        emit_check(o, CHECK_NORMALIZE, is_zero(o, squared_length(b, x)));
        break;
    case IR_ANNOTATION_FLOAT_CLAMP:
        emit_check(o, CHECK_CLAMP, ir_flt(b, z, y));
        break;
    case IR_ANNOTATION_SIGNED_CLAMP:
        emit_check(o, CHECK_CLAMP, ir_ilt(b, z, y));
        break;
    case IR_ANNOTATION_UNSIGNED_CLAMP:
        emit_check(o, CHECK_CLAMP, ir_ult(b, z, y));
        break;
    case IR_ANNOTATION_FLOAT_MODULO:
        emit_check(o, CHECK_MODULO_ZERO, is_zero(o, y));
        break;
    case IR_ANNOTATION_TO_SIGNED:
        check_conversion(o, /*is_signed=*/true);
        break;
    case IR_ANNOTATION_TO_UNSIGNED:
        check_conversion(o, /*is_signed=*/false);
        break;
    case IR_ANNOTATION_INTEGER_DIVISION:
        emit_check(o, CHECK_DIVISION, is_zero(o, y));
        break;
    case IR_ANNOTATION_SHIFT:
        emit_check(o, CHECK_SHIFT, ir_ule(b, like(o, y, ir_type_bits(x->type)), y));
        break;
    case IR_ANNOTATION_BIT_FIELD:
        check_bit_field(o);
        break;
    case IR_ANNOTATION_INDEX:
        emit_check(o, CHECK_INDEX, ir_ule(b, o->result, x));
        break;
    case IR_ANNOTATION_SIGNED_MEDIUMP:
    case IR_ANNOTATION_UNSIGNED_MEDIUMP:
        check_mediump_integer(o, kind == IR_ANNOTATION_SIGNED_MEDIUMP);
        break;
    case IR_ANNOTATION_DESCRIPTOR_INDEX:
        check_descriptor_index(o);
        break;
    case IR_ANNOTATION_POW:
        emit_check(o, CHECK_POW_OF_NEGATIVE, below(o, x, 0));
        emit_check(o, CHECK_POW_OF_ZERO, ir_and(b, is_zero(o, x), at_most(o, y, 0)));
        break;
    case IR_ANNOTATION_SMOOTHSTEP:
        emit_check(o, CHECK_EQUAL_EDGES, ir_feq(b, x, y));
        emit_check(o, CHECK_REVERSED_EDGES, ir_flt(b, y, x));
        break;
    case IR_ANNOTATION_SIGNED_MODULO:
        emit_check(o, CHECK_DIVISION, is_zero(o, y));
        emit_check_unless_explained(o, CHECK_NEGATIVE_MODULO, ir_ilt(b, ir_or(b, x, y), like(o, x, 0)));
        break;
    default:
        break;
    }
}

/* Returns the same value with its product computed again. Only a product with a single use is fused, so a
 * check that used the original would change the shader's arithmetic. */
static ir_instr *unshared(ir_builder *b, ir_instr *value)
{
    if (value->op != IR_OP_VEC && value->op != IR_OP_FNEG && value->op != IR_OP_FMUL)
        return value;
    ir_instr *sources[IR_MAX_COMPONENTS];
    for (unsigned i = 0; i < value->source_count; i++)
        sources[i] = value->op == IR_OP_FMUL ? ir_source(value, i) : unshared(b, ir_source(value, i));
    ir_instr *copy = ir_emit_array(b, value->op, value->type, value->source_count, sources);
    copy->flags |= value->flags;
    return copy;
}

static void check_annotated(ir_builder *b, const ir_instr *annotation, ir_instr *is_tainted,
                            check_results *waiting)
{
    operation o = {b,
                   annotation,
                   unshared(b, ir_source(annotation, 0)),
                   .count = annotation->source_count - 1,
                   .is_tainted = is_tainted,
                   .is_explained = is_tainted};
    for (unsigned i = 0; i < o.count; i++)
        o.operands[i] = unshared(b, ir_source(annotation, i + 1));
    check_operands(&o, annotation->imm[0]);
    if (annotation->imm[1])
        check_mediump(&o, annotation->imm[0]);
    check_result(&o, waiting);
}

static void check_buffer_access(ir_builder *b, const ir_instr *access)
{
    ir_type type = access->type ? access->type : ir_source(access, 2)->type;
    ir_instr *size = ir_emit(b, IR_OP_BUFFER_SIZE, IR_I32, ir_source(access, 0));
    ir_instr *room = ir_isub(b, size, ir_umin(b, ir_source(access, 1), size));
    check_emit(b, CHECK_BUFFER, ir_ult(b, room, ir_i32(b, ir_type_size(type))));
}

static void check_fetch(ir_builder *b, const ir_instr *fetch)
{
    bool has_samples = fetch->op == IR_OP_FETCH_SAMPLE;
    ir_instr *image = ir_source(fetch, 0), *texel = ir_source(fetch, 1), *index = ir_source(fetch, 2);
    ir_instr *size = ir_emit(b, IR_OP_IMAGE_SIZE, texel->type, image, has_samples ? ir_i32(b, 0) : index);
    size->imm[0] = fetch->imm[0];
    ir_instr *count = ir_emit(b, has_samples ? IR_OP_IMAGE_SAMPLES : IR_OP_IMAGE_LEVELS, IR_I32, image);
    check_emit(b, CHECK_TEXEL, ir_or(b, ir_ule(b, count, index), check_any(b, ir_ule(b, size, texel))));
}

/* Vulkan defines a store outside the image as dropped, so only the ops that return a value are checked. */
static void check_texel_read(ir_builder *b, const ir_instr *read)
{
    ir_instr *image = ir_source(read, 0);
    ir_instr *size = ir_emit(b, IR_OP_IMAGE_SIZE, ir_type_vector(IR_I32, 3), image, ir_i32(b, 0));
    size->imm[0] = IR_IMAGE_3D;
    ir_instr *limits[] = {ir_extract(b, size, 0), ir_extract(b, size, 1), ir_extract(b, size, 2),
                          ir_emit(b, IR_OP_IMAGE_SAMPLES, IR_I32, image)};
    check_emit(b, CHECK_STORED_TEXEL, check_any(b, ir_ule(b, ir_vec(b, 4, limits), ir_source(read, 1))));
}

void check_instrument_operations(ir_function *fn)
{
    check_results waiting = {0};
    ir_instr *is_tainted = NULL;
    ir_foreach_nested (instr, fn->root) {
        ir_builder b = check_builder_before(fn, instr);
        if (check_is_annotation(instr, IR_ANNOTATION_TAINTED)) {
            is_tainted = ir_source(instr, 0);
            ir_remove(instr);
        } else if (instr->op == IR_OP_ANNOTATE && instr->imm[0] != IR_ANNOTATION_CALL) {
            check_annotated(&b, instr, is_tainted ?: ir_bool(&b, false), &waiting);
            is_tainted = NULL;
            ir_remove(instr);
        } else if (instr->op == IR_OP_FETCH || instr->op == IR_OP_FETCH_SAMPLE) {
            check_fetch(&b, instr);
        } else if (instr->op == IR_OP_LOAD_IMAGE || instr->op == IR_OP_ATOMIC_IMAGE) {
            check_texel_read(&b, instr);
        } else if (instr->op >= IR_OP_LOAD_BUFFER && instr->op <= IR_OP_ATOMIC_BUFFER) {
            check_buffer_access(&b, instr);
        }
    }
}
