/* The MSAA resolve kernel. It combines the samples of each pixel of a tile, by their average (a box
 * filter), their minimum or their maximum, and overwrites sample 0 with the result. */
#include "raster/kernel/pixel/kernels.h"
#include "raster/kernel/stage/builder.h"
#include "raster/kernel/texel.h"

/* Averages four 8-bit UNORM channels as integers, two channels at a time. With every other byte masked off,
 * each channel has a spare byte above it for the carries. Adding half the divisor first rounds to nearest. */
static ir_instr *average_bytes(ir_builder *b, ir_instr *const texels[], unsigned count)
{
    const uint32_t even_bytes = 0x00ff00ff, rounding = count / 2 * 0x00010001;
    ir_instr *result = ir_i32(b, 0);
    for (uint32_t shift = 0; shift <= 8; shift += 8) {
        ir_instr *sum = ir_i32(b, rounding);
        for (unsigned i = 0; i < count; i++)
            sum = ir_iadd(b, sum, raster_and_imm(b, ir_ushr(b, texels[i], ir_i32(b, shift)), even_bytes));
        ir_instr *mean = raster_and_imm(b, ir_ushr(b, sum, ir_i32(b, __builtin_ctz(count))), even_bytes);
        result = ir_or(b, result, ir_shl(b, mean, ir_i32(b, shift)));
    }
    return result;
}

/* Averages in f32, and so in linear light for sRGB. The samples are divided first, so that the sum
 * cannot overflow. They are added in pairs, so that equal samples give exactly their own value. */
static ir_instr *average(ir_builder *b, const raster_format *format, ir_instr *const texels[], unsigned count)
{
    ir_instr *means[4];
    for (unsigned c = 0; c < COUNT_OF(means); c++) {
        ir_instr *parts[RASTER_MAX_SAMPLES] = {0};
        for (unsigned i = 0; i < count; i++)
            parts[i] = ir_fmul(b, raster_decode(b, format, texels[i], c), ir_f32(b, 1.0f / (float)count));
        for (unsigned sums = count / 2; sums; sums /= 2) {
            for (unsigned i = 0; i < sums; i++)
                parts[i] = ir_fadd(b, parts[2 * i], parts[2 * i + 1]);
        }
        means[c] = parts[0];
    }
    return raster_encode(b, format, means, raster_channel_mask(format), NULL);
}

/* The texel with the least or the greatest depth or stencil. */
static ir_instr *extreme(ir_builder *b, const raster_format *format, ir_instr *const texels[], unsigned count,
                         bool is_minimum)
{
    ir_op less = raster_format_is_integer(format) ? IR_OP_ILT : IR_OP_FLT;
    ir_instr *best = texels[0];
    for (unsigned i = 1; i < count; i++) {
        ir_instr *values[] = {raster_decode_unscaled(b, format, best, 0),
                              raster_decode_unscaled(b, format, texels[i], 0)};
        best = ir_select(b, ir_alu(b, less, values[is_minimum], values[!is_minimum], NULL), texels[i], best);
    }
    return best;
}

static ir_instr *combine(ir_builder *b, const raster_resolve_key *key, ir_instr *const texels[])
{
    const raster_format *format = raster_format_get(key->format);
    if (key->mode != VK_RESOLVE_MODE_AVERAGE_BIT)
        return extreme(b, format, texels, key->sample_count, key->mode == VK_RESOLVE_MODE_MIN_BIT);
    return raster_is_four_unorm_bytes(format) ? average_bytes(b, texels, key->sample_count)
                                              : average(b, format, texels, key->sample_count);
}

ir_module *raster_build_resolve_kernel(arena *a, arena *scratch, const raster_kernel_source *source)
{
    const raster_resolve_key *key = &source->key->resolve;
    const raster_format *format = raster_format_get(key->format);
    ir_function *fn = ir_function_create(ir_module_create(a, scratch, IR_STAGE_KERNEL), "resolve");
    ir_builder builder = ir_builder_at_end(fn), *b = &builder;
    ir_instr *tile = raster_param(b, IR_I64, raster_resolve_params, tile);

    ir_instr *first = raster_begin_counted_loop(b), *texels[RASTER_MAX_SAMPLES] = {0};
    ir_instr *quad = ir_iadd(b, first, raster_nullary(b, IR_OP_QUAD_ID));
    ir_instr *offset = raster_mul_imm(b, quad, (size_t)RASTER_QUAD_PIXELS * format->size);
    for (unsigned i = 0; i < key->sample_count; i++) {
        ir_instr *in_sample = raster_add_imm(b, offset, (int32_t)(i * RASTER_TILE_PIXELS * format->size));
        texels[i] = ir_emit(b, IR_OP_LOAD_QUAD, raster_texel_type(format), tile, in_sample);
    }
    ir_instr *result = combine(b, key, texels);
    ir_emit(b, IR_OP_STORE_QUAD, IR_VOID, tile, offset, result, ir_bool(b, true));
    raster_end_counted_loop(b, first, raster_quads_in_wave(b), ir_i32(b, RASTER_TILE_QUADS));

    ir_break(b, fn->root);
    return fn->module;
}
