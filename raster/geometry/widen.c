/* Offsets a line's ends, or a point's centre, by half the width. The offset is snapped once and used on
 * both sides, so the shape stays symmetric. */
#include "raster/geometry/widen.h"

#include <math.h>

static raster_clipped_vertex shifted(raster_clipped_vertex corner, int32_t x, int32_t y)
{
    corner.screen.x += x;
    corner.screen.y += y;
    return corner;
}

void raster_widen_line(const raster_draw_state *draw, raster_clipped_vertex from, raster_clipped_vertex to,
                       raster_polygon *out)
{
    double dx = to.screen.x - from.screen.x, dy = to.screen.y - from.screen.y, radius = draw->line_width / 2;
    double across_x = fabs(dx) < fabs(dy), across_y = 1 - across_x;
    if (draw->line_mode == VK_LINE_RASTERIZATION_MODE_RECTANGULAR_EXT) {
        double length = fmax(sqrt(dx * dx + dy * dy), 1);
        across_x = -dy / length;
        across_y = dx / length;
    }
    int32_t x = raster_snap(&draw->uniforms, across_x * radius),
            y = raster_snap(&draw->uniforms, across_y * radius);
    out->count = 4;
    out->vertices[0] = shifted(from, -x, -y);
    out->vertices[1] = shifted(to, -x, -y);
    out->vertices[2] = shifted(to, x, y);
    out->vertices[3] = shifted(from, x, y);
}

void raster_widen_point(const raster_draw_state *draw, raster_screen_vertex centre, float size,
                        raster_polygon *out)
{
    int32_t radius = raster_snap(&draw->uniforms, size / 2.0);
    out->count = 4;
    for (unsigned i = 0; i < out->count; i++) {
        bool right = i == 1 || i == 2, below = i >= 2;
        out->vertices[i] = shifted((raster_clipped_vertex){centre, {right, below}}, right ? radius : -radius,
                                   below ? radius : -radius);
    }
}
