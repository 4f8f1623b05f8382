/* The depth test, and the kernel that runs it ahead of shading.
 *
 * That kernel takes one quad at a time. So quads that overlap need no care, and the survivors can be packed
 * as they go, which keeps the waves of the fragment kernel full.
 */
#include "raster/kernel/frame.h"
#include "raster/kernel/pixel.h"
#include "raster/kernel/texel.h"

/* Floats from +0 to 1 are in the order of their bits, so every format compares as integers. */
static ir_instr *depth_bits(ir_builder *b, const raster_format *format, ir_instr *z)
{
    return format->encoding == RASTER_SFLOAT ? ir_bitcast(b, IR_I32, raster_clamp(b, z, 0, 1))
                                             : raster_encode_channel(b, format, z, 0);
}

ir_instr *raster_test_depth(const raster_pixels *p, const raster_depth_key *key, ir_instr *z)
{
    static const struct {
        ir_op op;
        bool swapped;
    } tests[] = {
        [VK_COMPARE_OP_LESS] = {IR_OP_ILT, false},
        [VK_COMPARE_OP_EQUAL] = {IR_OP_IEQ, false},
        [VK_COMPARE_OP_LESS_OR_EQUAL] = {IR_OP_ILE, false},
        [VK_COMPARE_OP_GREATER] = {IR_OP_ILT, true},
        [VK_COMPARE_OP_NOT_EQUAL] = {IR_OP_INE, false},
        [VK_COMPARE_OP_GREATER_OR_EQUAL] = {IR_OP_ILE, true},
    };
    ir_builder *b = p->b;
    if (key->compare == VK_COMPARE_OP_NEVER || key->compare >= VK_COMPARE_OP_ALWAYS)
        return ir_bool(b, key->compare != VK_COMPARE_OP_NEVER);
    const raster_format *format = raster_format_get(key->format);
    ir_instr *stored = raster_load_pixels(p, format, raster_fragment_param(b, IR_I64, depth));
    ir_instr *sides[2] = {depth_bits(b, format, z), ir_uconvert(b, IR_I32, stored)};
    bool swapped = tests[key->compare].swapped;
    return ir_alu(b, tests[key->compare].op, sides[swapped], sides[!swapped], NULL);
}

void raster_write_depth(const raster_pixels *p, const raster_depth_key *key, ir_instr *z, ir_instr *mask)
{
    if (!key->writes)
        return;
    ir_builder *b = p->b;
    const raster_format *format = raster_format_get(key->format);
    ir_instr *texels = ir_uconvert(b, raster_texel_type(format), depth_bits(b, format, z));
    raster_store_pixels(p, raster_fragment_param(b, IR_I64, depth), texels, mask);
}

ir_module *raster_build_depth_kernel(arena *a, arena *scratch, const raster_kernel_source *source)
{
    ir_function *fn = ir_function_create(ir_module_create(a, scratch, IR_STAGE_KERNEL), "depth");
    ir_builder builder = ir_builder_at_end(fn), *b = &builder;
    ir_instr *quads = raster_fragment_param(b, IR_I64, quads), *kept = ir_variable(b, ir_i32(b, 0));

    ir_instr *i = raster_begin_count(b);
    ir_instr *quad =
        ir_load(b, ir_type_vector(IR_I32, 2), quads, raster_mul_imm(b, i, sizeof(raster_quad)), 0, 0);
    raster_pixels p = raster_locate_pixels(b, quad);
    ir_instr *passes = ir_and(b, raster_test_depth(&p, &source->key->depth, p.planes[0]), p.is_covered);
    raster_write_depth(&p, &source->key->depth, p.planes[0], passes);

    ir_instr *coverage = ir_uconvert(b, IR_I32, ir_emit(b, IR_OP_BALLOT, IR_I64, passes));
    ir_instr *words[2] = {ir_extract(b, quad, 0), ir_or(b, p.position, ir_shl(b, coverage, ir_i32(b, 16)))};
    ir_instr *count = ir_get(b, IR_I32, kept);
    ir_store(b, quads, raster_mul_imm(b, count, sizeof(raster_quad)), 0, ir_vec(b, 2, words));
    ir_set(b, kept, ir_iadd(b, count, ir_umin(b, coverage, ir_i32(b, 1))));
    raster_end_count(b, i, ir_i32(b, 1), raster_fragment_param(b, IR_I32, count));

    ir_store(b, raster_fragment_param(b, IR_I64, count_left), NULL, 0, ir_get(b, IR_I32, kept));
    ir_break(b, fn->root);
    return fn->module;
}
