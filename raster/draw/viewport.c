/* Whole pixels outside the viewport are dropped through the draw's bounds. Only with MSAA and a viewport
 * at a fractional position do samples need testing one by one. */
#include "raster/draw/viewport.h"

#include <math.h>

#include "raster/kernel/sample_positions.h"

static int32_t first_subpixel_from(float side)
{
    return (int32_t)ceilf(fminf(fmaxf(side, 0), RASTER_MAX_IMAGE_SIZE) * RASTER_SUBPIXELS);
}

/* The pixels whose centres are within `reach` subpixels of a box of subpixels. */
static raster_box pixels_near(raster_box box, int32_t reach)
{
    const int shift = RASTER_SUBPIXEL_BITS;
    return (raster_box){(box.left - reach + RASTER_HALF_PIXEL - 1) >> shift,
                        (box.top - reach + RASTER_HALF_PIXEL - 1) >> shift,
                        (box.right + reach - RASTER_HALF_PIXEL) >> shift,
                        (box.bottom + reach - RASTER_HALF_PIXEL) >> shift};
}

raster_box raster_plan_viewport_sides(const raster_fixed_state *state, raster_draw_state *draw)
{
    const VkViewport *v = &state->viewports[draw->uniforms.viewport_index];
    draw->viewport = (raster_box){
        first_subpixel_from(v->x), first_subpixel_from(fminf(v->y, v->y + v->height)),
        first_subpixel_from(v->x + v->width) - 1, first_subpixel_from(fmaxf(v->y, v->y + v->height)) - 1};
    int32_t reach = raster_sample_reach(state->samples_log2, &state->sample_shifts);
    raster_box touched = pixels_near(draw->viewport, reach), whole = pixels_near(draw->viewport, -reach);
    draw->viewport_splits_pixels = memcmp(&touched, &whole, sizeof whole) != 0;
    return touched;
}

/* The samples inside the viewport, as the coverage of the quad whose first pixel is (x, y). */
static uint32_t samples_inside(const raster_draw_state *draw, int32_t x, int32_t y)
{
    const raster_box box = draw->viewport;
    const unsigned count = draw->sample_count;
    uint32_t inside = 0;
    for (int32_t bit = 0; bit < RASTER_QUAD_PIXELS * (int32_t)count; bit++) {
        int32_t sample = bit / RASTER_QUAD_PIXELS, pixel = bit % RASTER_QUAD_PIXELS;
        int32_t sample_x = (x + pixel % 2) * RASTER_SUBPIXELS + RASTER_HALF_PIXEL +
                           raster_sample_offset(count, &draw->sample_shifts, sample, 0);
        int32_t sample_y = (y + pixel / 2) * RASTER_SUBPIXELS + RASTER_HALF_PIXEL +
                           raster_sample_offset(count, &draw->sample_shifts, sample, 1);
        if (sample_x >= box.left && sample_x <= box.right && sample_y >= box.top && sample_y <= box.bottom)
            inside |= 1u << bit;
    }
    return inside;
}

raster_quad *raster_trim_to_viewport(const raster_draw_state *draw, int32_t x, int32_t y, raster_quad *quads,
                                     const raster_quad *end)
{
    const raster_box whole = pixels_near(draw->viewport, -draw->sample_reach);
    const unsigned records = raster_draw_quad_records(draw);
    raster_quad *kept = quads;
    for (const raster_quad *quad = quads; quad < end; quad += records) {
        int32_t left = x + raster_quad_x(quad->position), top = y + raster_quad_y(quad->position);
        uint32_t coverage = raster_quad_coverage(quad, records);
        if (left < whole.left || left >= whole.right || top < whole.top || top >= whole.bottom)
            coverage &= samples_inside(draw, left, top);
        kept = raster_append_quad(kept, records, quad->triangle, quad->position, coverage);
    }
    return kept;
}
