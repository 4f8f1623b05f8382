/* A sample's place in the pattern is its distance along the line. The samples of a Bresenham or a smooth
 * line's pixel all go by its centre. */
#include "raster/tile/stipple.h"

#include <math.h>

#include "raster/kernel/sample_positions.h"

static bool is_drawn(const raster_draw_state *draw, const raster_line *line, int32_t x, int32_t y,
                     unsigned sample)
{
    bool at_sample = draw->sample_reach && draw->line_mode != VK_LINE_RASTERIZATION_MODE_BRESENHAM &&
                     draw->line_mode != VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH;
    double along = 0;
    for (unsigned axis = 0; axis < 2; axis++) {
        double offset =
            at_sample ? (double)raster_sample_offset(draw->sample_count, &draw->sample_shifts, sample, axis) /
                            RASTER_SUBPIXELS
                      : 0;
        along += ((axis ? y : x) + 0.5 + offset - line->start[axis]) * line->direction[axis];
    }
    uint32_t step = (uint32_t)(line->stipple_start + fmax(along, 0)) / draw->stipple.factor;
    return draw->stipple.pattern >> step % RASTER_STIPPLE_BITS & 1;
}

uint32_t raster_stipple_quads(const raster_draw_state *draw, const raster_line *line,
                              const raster_tile_scissor *tile, raster_quad *quads, uint32_t count)
{
    const unsigned records = raster_draw_quad_records(draw);
    raster_quad *kept = quads;
    for (const raster_quad *quad = quads; quad < quads + count; quad += records) {
        int32_t x = tile->x + raster_quad_x(quad->position), y = tile->y + raster_quad_y(quad->position);
        uint32_t coverage = raster_quad_coverage(quad, records);
        for (uint32_t left = coverage; left; left &= left - 1) {
            int bit = __builtin_ctz(left), pixel = bit % RASTER_QUAD_PIXELS;
            if (!is_drawn(draw, line, x + pixel % 2, y + pixel / 2, (unsigned)bit / RASTER_QUAD_PIXELS))
                coverage &= ~(1u << bit);
        }
        kept = raster_append_quad(kept, records, quad->triangle, quad->position, coverage);
    }
    return (uint32_t)(kept - quads);
}
