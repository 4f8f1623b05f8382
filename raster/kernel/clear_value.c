/* Converts a clear value to a texel, on the CPU. It builds the IR that raster_encode emits for a shader's
 * output, and evaluates that IR on constants. So a clear and a shader give the same bits, and each format's
 * conversion is written only once. */
#include "ir/eval/eval.h"
#include "ir/try.h"
#include "raster/kernel/texel.h"
#include "raster/resource/image.h"

typedef struct clear_request {
    const raster_format *format;
    VkClearColorValue color;
    uint8_t *texel;
} clear_request;

static bool encode_clear(arena *a, arena *scratch, void *context, tw_error *error)
{
    (void)error;
    const clear_request *request = context;
    ir_function *fn = ir_function_create(ir_module_create(a, scratch, IR_STAGE_KERNEL), "clear");
    ir_builder b = ir_builder_at_end(fn);
    ir_instr *values[4];
    for (unsigned c = 0; c < 4; c++)
        values[c] = ir_const_bits(&b, raster_value_type(request->format), request->color.uint32[c]);
    const ir_instr *texel = raster_encode(&b, request->format, values, RASTER_ALL_CHANNELS, NULL);

    ir_value *results = arena_array(scratch, ir_value, fn->id_count);
    ir_foreach_instr (instr, ir_body(fn->root)) {
        ir_value sources[IR_MAX_COMPONENTS];
        for (unsigned i = 0; i < instr->source_count; i++) {
            const ir_instr *source = ir_source(instr, i);
            sources[i] = ir_is_const(source) ? *source->constant : results[source->id];
        }
        results[instr->id] = ir_eval(instr, sources);
    }
    size_t size = ir_type_bits(texel->type) / 8;
    for (unsigned i = 0; i < ir_type_count(texel->type); i++)
        memcpy(request->texel + i * size, &results[texel->id].bits[i], size);
    return true;
}

bool raster_encode_texel(VkFormat format, VkClearColorValue color, uint8_t *texel)
{
    arena a = {0};
    tw_error error;
    bool ok = ir_try(&a, encode_clear, &(clear_request){raster_format_get(format), color, texel}, &error);
    arena_free(&a);
    return ok;
}
