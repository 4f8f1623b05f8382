/* The depth bounds, stencil and depth tests of one sample, and the counting for occlusion queries.
 *
 * The same code is emitted in two places. Early-Z runs it in a kernel of its own before any shading
 * (early_z.c), so that hidden quads are never shaded. Late-Z runs it inside the fragment kernel (fragment.c).
 * A draw needs late-Z when the order would show: for example, if its shader writes depth, or may discard a
 * fragment whose depth would otherwise be written.
 *
 * The work has two steps, so that late-Z can put the shader between them. raster_test_sample reads the tile
 * and computes, without branches, whether the sample passes and what the new depth and stencil would be.
 * raster_apply_test_result then writes those values in the lanes that are still covered:
 *
 *   outcome                 stencil op       depth, and the query's count
 *   outside depth bounds    none             unchanged
 *   stencil test fails      on_fail          unchanged
 *   depth test fails        on_depth_fail    unchanged
 *   all tests pass          on_pass          written and counted, if the key says so
 *
 * The fragment's depth is rounded to the buffer's format before it is compared. With D16_UNORM, z = 0.25
 * becomes round(0.25 * 65535) = 16384, and is compared as an integer with the stored value. If the same
 * triangle was drawn before, that value is 16384 too, so EQUAL passes and LESS fails. An unrounded 0.25 would
 * be less than 16384 / 65535, and would give the opposite answers.
 */
#include "raster/kernel/compare.h"
#include "raster/kernel/pixel/pixel.h"
#include "raster/kernel/texel.h"

/* Converts a depth to what the buffer would store: an f32, or the integer of a UNORM format. */
static ir_instr *quantize(ir_builder *b, const raster_depth_key *key, ir_instr *z)
{
    const raster_format *format = raster_format_get(key->format);
    if (format->encoding != RASTER_SFLOAT)
        return raster_encode_channel(b, format, z, 0);
    return key->is_unrestricted ? ir_fcanon(b, z) : raster_clamp(b, z, 0, 1);
}

/* The stored depth, in the form that quantize gives. */
static ir_instr *load_depth(const raster_pixels *p, const raster_format *format)
{
    ir_builder *b = p->b;
    ir_instr *texel = raster_load_pixels(p, format, raster_fragment_param(b, IR_I64, depth));
    if (format->encoding == RASTER_SFLOAT)
        return ir_bitcast(b, IR_F32, texel);
    return texel->type == IR_I32 ? raster_and_imm(b, texel, bit_mask(format->channels[0].bits))
                                 : ir_uconvert(b, IR_I32, texel);
}

/* Runs the depth bounds and depth tests. It sets every field of `result` except `stencil`, as if there were
 * no stencil test. The bounds apply to the stored depth, not to the fragment's. */
static void test_depth(const raster_pixels *p, const raster_depth_key *key, ir_instr *z,
                       raster_test_result *result)
{
    ir_builder *b = p->b;
    const raster_format *format = raster_format_get(key->format);
    ir_instr *stored = load_depth(p, format);
    if (key->tests_bounds) {
        ir_instr *least = quantize(b, key, raster_uniform(b, IR_F32, depth_bounds[0]));
        ir_instr *greatest = quantize(b, key, raster_uniform(b, IR_F32, depth_bounds[1]));
        ir_instr *is_above = raster_compare(b, VK_COMPARE_OP_LESS_OR_EQUAL, least, stored);
        result->is_in_bounds =
            ir_and(b, is_above, raster_compare(b, VK_COMPARE_OP_LESS_OR_EQUAL, stored, greatest));
    }
    if (key->clamps) {
        z = raster_greater(b, z, raster_uniform(b, IR_F32, depth_range[0]));
        z = raster_lesser(b, z, raster_uniform(b, IR_F32, depth_range[1]));
    }
    z = quantize(b, key, z);
    result->tested_depth = z;
    result->stored_depth = stored;
    result->passes = ir_and(b, raster_compare(b, key->compare, z, stored), result->is_in_bounds);
    result->depth =
        z->type == IR_F32 ? ir_bitcast(b, IR_I32, z) : ir_uconvert(b, raster_texel_type(format), z);
}

/* The new stencil value. Only its low 8 bits are stored, which is what makes the wrapping ops wrap. */
static ir_instr *stencil_op(ir_builder *b, VkStencilOp op, ir_instr *stored, ir_instr *reference)
{
    switch (op) {
    case VK_STENCIL_OP_ZERO:
        return ir_i32(b, 0);
    case VK_STENCIL_OP_REPLACE:
        return reference;
    case VK_STENCIL_OP_INCREMENT_AND_CLAMP:
        return ir_imin(b, raster_add_imm(b, stored, 1), ir_i32(b, UINT8_MAX));
    case VK_STENCIL_OP_DECREMENT_AND_CLAMP:
        return ir_imax(b, raster_add_imm(b, stored, -1), ir_i32(b, 0));
    case VK_STENCIL_OP_INVERT:
        return ir_not(b, stored);
    case VK_STENCIL_OP_INCREMENT_AND_WRAP:
        return raster_add_imm(b, stored, 1);
    case VK_STENCIL_OP_DECREMENT_AND_WRAP:
        return raster_add_imm(b, stored, -1);
    default:
        return stored;
    }
}

/* A field of the raster_stencil_face that applies to each lane's triangle. */
static ir_instr *face_uniform(const raster_pixels *p, size_t field)
{
    ir_builder *b = p->b;
    ir_instr *uniforms = raster_fragment_param(b, IR_I64, uniforms);
    ir_instr *front = raster_read(b, IR_I32, uniforms, NULL, offsetof(raster_uniforms, stencil[0]) + field);
    ir_instr *back = raster_read(b, IR_I32, uniforms, NULL, offsetof(raster_uniforms, stencil[1]) + field);
    return ir_select(b, raster_is_front_facing(p), front, back);
}

/* Runs after test_depth, since the stencil op depends on the depth test. A wave may hold both front and back
 * faces, so the test is emitted for each, and every lane selects its own. If the two faces have the same
 * state, common subexpression elimination leaves only one copy. */
static void test_stencil(const raster_pixels *p, const raster_depth_key *key, ir_instr *reference,
                         raster_test_result *result)
{
    ir_builder *b = p->b;
    ir_instr *texel = raster_load_pixels(p, raster_format_get(VK_FORMAT_S8_UINT),
                                         raster_fragment_param(b, IR_I64, stencil));
    ir_instr *stored = ir_uconvert(b, IR_I32, texel), *passes[2], *new_values[2];
    ir_instr *compare_mask = face_uniform(p, offsetof(raster_stencil_face, compare_mask));
    reference = reference ? reference : face_uniform(p, offsetof(raster_stencil_face, reference));
    ir_instr *left = ir_and(b, reference, compare_mask), *right = ir_and(b, stored, compare_mask);
    for (unsigned i = 0; i < 2; i++) {
        const raster_stencil_key *face = &key->stencil[i];
        ir_instr *on_fail = stencil_op(b, face->on_fail, stored, reference);
        ir_instr *on_depth_fail = stencil_op(b, face->on_depth_fail, stored, reference);
        ir_instr *on_pass = stencil_op(b, face->on_pass, stored, reference);
        passes[i] = raster_compare(b, face->compare, left, right);
        new_values[i] =
            ir_select(b, passes[i], ir_select(b, result->passes, on_pass, on_depth_fail), on_fail);
    }
    ir_instr *is_front = raster_is_front_facing(p);
    ir_instr *change = ir_xor(b, ir_select(b, is_front, new_values[0], new_values[1]), stored);
    change = ir_and(b, change, face_uniform(p, offsetof(raster_stencil_face, write_mask)));
    result->stencil = ir_uconvert(b, IR_I8, ir_xor(b, stored, change));
    result->passes_stencil = ir_select(b, is_front, passes[0], passes[1]);
    result->passes = ir_and(b, result->passes, result->passes_stencil);
}

raster_test_result raster_test_sample(const raster_pixels *p, const raster_depth_key *key, ir_instr *z,
                                      ir_instr *reference)
{
    raster_test_result result = {.is_in_bounds = ir_bool(p->b, true), .passes = ir_bool(p->b, true)};
    if (key->format)
        test_depth(p, key, z ? z : p->planes.values[RASTER_PLANE_Z], &result);
    if (key->tests_stencil)
        test_stencil(p, key, reference, &result);
    return result;
}

ir_instr *raster_apply_test_result(const raster_pixels *p, const raster_depth_key *key,
                                   const raster_test_result *result, ir_instr *mask, ir_instr *count)
{
    ir_builder *b = p->b;
    ir_instr *passes = ir_and(b, result->passes, mask);
    if (raster_writes_stencil(key)) {
        ir_instr *is_tested = ir_and(b, result->is_in_bounds, mask);
        raster_store_pixels(p, raster_fragment_param(b, IR_I64, stencil), result->stencil, is_tested);
    }
    if (key->writes)
        raster_store_pixels(p, raster_fragment_param(b, IR_I64, depth), result->depth, passes);
    if (key->counts_samples)
        ir_set(b, count,
               ir_iadd(b, ir_select(b, passes, ir_i32(b, 1), ir_i32(b, 0)), ir_get(b, IR_I32, count)));
    return passes;
}

void raster_add_samples_passed(ir_builder *b, const raster_depth_key *key, ir_instr *count)
{
    if (!key->counts_samples)
        return;
    ir_instr *sum = ir_emit(b, IR_OP_REDUCE, IR_I32, ir_get(b, IR_I32, count));
    sum->imm[0] = IR_COMBINE_IADD;
    ir_instr *total = raster_fragment_param(b, IR_I64, samples_passed);
    ir_instr *before = ir_load(b, IR_I64, total, NULL, 0, 0);
    ir_store(b, total, NULL, 0, ir_iadd(b, before, ir_uconvert(b, IR_I64, sum)));
}
