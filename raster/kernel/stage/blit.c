/* Builds the blit kernel: nearest, linear, bilinear or trilinear filtering, then format conversion. The
 * caller has already worked out the source offsets and weights for each axis, so a lane only loads up to
 * eight texels and interpolates along x, then y, then z. */
#include "raster/kernel/stage/blit.h"

#include "raster/kernel/stage/builder.h"
#include "raster/kernel/texel.h"

#define PARAM(type, field) raster_param(b, type, raster_blit_params, field)

enum {
    COORDINATE_WORDS = sizeof(raster_blit_coordinate) / sizeof(uint32_t),
    WEIGHT_WORD = offsetof(raster_blit_coordinate, weight) / sizeof(uint32_t),
};

typedef struct footprint {
    ir_builder *b;
    const raster_format *format;
    unsigned dimensions;      /* that are filtered */
    ir_instr *coordinates[3]; /* for x, y and z */
    ir_instr *corners[8];     /* texels, with x varying fastest */
} footprint;

static void load_corners(footprint *f)
{
    ir_builder *b = f->b;
    for (unsigned corner = 0; corner < 1u << f->dimensions; corner++) {
        ir_instr *offsets[3];
        for (unsigned d = 0; d < 3; d++)
            offsets[d] = ir_extract(b, f->coordinates[d], corner >> d & 1);
        ir_instr *row =
            ir_iadd(b, PARAM(IR_I64, source), ir_uconvert(b, IR_I64, ir_iadd(b, offsets[1], offsets[2])));
        f->corners[corner] = raster_read(b, raster_texel_type(f->format), row, offsets[0], 0);
    }
}

/* Linear interpolation. In a float format, a second texel of weight zero must not affect the result, even if
 * it is infinite or NaN. */
static ir_instr *mix(const footprint *f, ir_instr *first, ir_instr *second, ir_instr *weight)
{
    ir_builder *b = f->b;
    if (!raster_format_is_float(f->format))
        return ir_ffma(b, ir_fsub(b, second, first), weight, first);
    ir_instr *sum = ir_ffma(b, second, weight, ir_fmul(b, first, ir_fsub(b, ir_f32(b, 1), weight)));
    return ir_select(b, ir_feq(b, weight, ir_f32(b, 0)), first, sum);
}

static ir_instr *filter_channel(const footprint *f, unsigned channel)
{
    ir_builder *b = f->b;
    if (!f->dimensions || !f->format->channels[channel].bits)
        return raster_decode(b, f->format, f->corners[0], channel);
    ir_instr *values[COUNT_OF(f->corners)] = {0};
    size_t count = 1u << f->dimensions;
    for (size_t i = 0; i < count; i++)
        values[i] = raster_decode_unscaled(b, f->format, f->corners[i], channel);
    for (unsigned d = 0; d < f->dimensions; d++) {
        ir_instr *weight = ir_bitcast(b, IR_F32, ir_extract(b, f->coordinates[d], WEIGHT_WORD));
        count /= 2;
        for (size_t i = 0; i < count; i++)
            values[i] = mix(f, values[2 * i], values[2 * i + 1], weight);
    }
    return ir_fmul(b, values[0], ir_f32(b, raster_decode_scale(f->format, channel)));
}

static ir_instr *convert(const footprint *f, const raster_format *to)
{
    if (to == f->format && !f->dimensions)
        return f->corners[0];
    ir_instr *values[4];
    for (unsigned c = 0; c < 4; c++)
        values[c] = filter_channel(f, c);
    return raster_encode(f->b, to, values, RASTER_ALL_CHANNELS, NULL);
}

/* The offset of the first of a quad's elements, in a wave that starts at element `first`. */
static ir_instr *quad_offset(ir_builder *b, ir_instr *first, size_t size)
{
    return raster_mul_imm(
        b, ir_iadd(b, first, raster_mul_imm(b, raster_nullary(b, IR_OP_QUAD_ID), RASTER_QUAD_PIXELS)), size);
}

/* `store_quad` cannot take three components, so such texels are stored a lane at a time. */
static void store_texels(ir_builder *b, ir_instr *first, ir_instr *texel)
{
    ir_instr *texels = PARAM(IR_I64, texels);
    size_t size = ir_type_size(texel->type);
    if (ir_type_count(texel->type) == 3)
        ir_store(b, texels, raster_mul_imm(b, ir_iadd(b, first, raster_nullary(b, IR_OP_LANE_ID)), size), 0,
                 texel);
    else
        ir_emit(b, IR_OP_STORE_QUAD, IR_VOID, texels, quad_offset(b, first, size), texel, ir_bool(b, true));
}

ir_module *raster_build_blit_kernel(arena *a, arena *scratch, const raster_kernel_source *source)
{
    const raster_blit_key *key = &source->key->blit;
    ir_function *fn = ir_function_create(ir_module_create(a, scratch, IR_STAGE_KERNEL), "blit");
    ir_builder builder = ir_builder_at_end(fn), *b = &builder;
    ir_type coordinate = ir_type_vector(IR_I32, COORDINATE_WORDS);
    footprint f = {b, raster_format_get(key->from), .dimensions = key->filtered_dimensions};
    f.coordinates[1] = raster_read(b, coordinate, PARAM(IR_I64, row), NULL, 0);
    f.coordinates[2] = raster_read(b, coordinate, PARAM(IR_I64, slice), NULL, 0);

    ir_instr *first = raster_begin_counted_loop(b);
    f.coordinates[0] = ir_emit(b, IR_OP_LOAD_QUAD, coordinate, PARAM(IR_I64, columns),
                               quad_offset(b, first, sizeof(raster_blit_coordinate)));
    load_corners(&f);
    store_texels(b, first, convert(&f, raster_format_get(key->to)));
    raster_end_counted_loop(b, first, raster_nullary(b, IR_OP_WAVE_WIDTH), PARAM(IR_I32, count));
    ir_break(b, fn->root);
    return fn->module;
}
