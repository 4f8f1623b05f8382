/* Looks for the pixel among a triangle's quads, and takes the primitive's ID from its provoking vertex. */
#include "raster/tile/trace.h"

bool raster_is_traced_tile(const raster_draw_state *draw, int32_t x, int32_t y)
{
    const uint32_t *pixel = raster_observer_request(draw->uniforms.observing.observer)->traced;
    return pixel[0] - (uint32_t)x < RASTER_TILE_SIZE && pixel[1] - (uint32_t)y < RASTER_TILE_SIZE;
}

void raster_trace_triangle(raster_quad_buffer *buffer, const raster_draw_state *draw, uint32_t count)
{
    const raster_observing *observing = &draw->uniforms.observing;
    int32_t x = (int32_t)observing->traced_pixel % RASTER_TILE_SIZE,
            y = (int32_t)observing->traced_pixel / RASTER_TILE_SIZE;
    const uint32_t every_sample = 0x1111u << (y % 2 * 2 + x % 2);
    raster_triangle *triangle = &buffer->triangles[buffer->triangle_count];
    for (const raster_quad *quad = &buffer->quads[buffer->quad_count], *end = quad + count; quad < end;
         quad++) {
        if (quad->position != raster_quad_position(x, y) || !(quad->coverage & every_sample))
            continue;
        uint32_t primitive;
        size_t varying = draw->linkage->varyings[IR_SCALARS_LOCATION][IR_PRIMITIVE_ID_WORD % 4];
        memcpy(&primitive, triangle->varyings[0] + varying * sizeof primitive, sizeof primitive);
        triangle->event = raster_trace_begin_event(observing, primitive, (uint32_t)buffer->params.layer);
        return;
    }
}
