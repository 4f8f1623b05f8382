/* The taps through which the pixel kernels tell a trace what the fixed-function stages have done. */
#include "raster/kernel/pixel/pixel.h"

raster_traced_lanes raster_find_traced_lanes(const raster_pixels *p)
{
    ir_builder *b = p->b;
    ir_instr *pixel = ir_iadd(b, p->x, raster_mul_imm(b, p->y, RASTER_TILE_SIZE));
    return (raster_traced_lanes){
        ir_ieq(b, pixel, raster_uniform(b, IR_I32, observing.traced_pixel)),
        raster_read(b, IR_I32, p->triangles, p->triangle, offsetof(raster_triangle, event))};
}

void raster_tap_test(const raster_pixels *p, const raster_test_result *result, ir_instr *mask)
{
    ir_builder *b = p->b;
    raster_traced_lanes traced = raster_find_traced_lanes(p);
    ir_instr *values[] = {result->passes_stencil ?: ir_bool(b, true), result->passes, result->tested_depth,
                          result->stored_depth};
    raster_build_report(b, ir_and(b, traced.is_traced, mask), RASTER_TAP_TEST, traced.event,
                        result->tested_depth ? 4 : 2, values);
}

ir_instr *raster_pack_masks(ir_builder *b, ir_instr *const *masks, unsigned count, ir_instr *first)
{
    ir_instr *bits = ir_i32(b, 0);
    for (unsigned s = 0; s < count; s++)
        bits = ir_or(b, bits, ir_select(b, masks[s], ir_i32(b, 1u << s), ir_i32(b, 0)));
    return first ? ir_shl(b, bits, first) : bits;
}
