/* Offsets a line's ends, or a point's centre, by half the width. The offset is snapped once and used on
 * both sides, so the shape stays symmetric. */
#include "raster/geometry/widen.h"

#include <math.h>

/* The side of a pixel, along the major axis, at which a Bresenham line through `point` starts or ends. By the
 * diamond-exit rule, a pixel belongs to the line that leaves the diamond around its centre. */
static double pixel_boundary(const double point[2], unsigned major, bool is_forward)
{
    bool is_in_diamond =
        fabs(point[0] - floor(point[0]) - 0.5) + fabs(point[1] - floor(point[1]) - 0.5) < 0.5;
    return is_in_diamond ? floor(point[major]) + !is_forward : ceil(point[major] - 0.5);
}

/* Its direction is that in which it was drawn, and the provoking vertex comes first. A Bresenham line is
 * measured along its major axis, in the pixels that it has there. */
static raster_line describe_line(const raster_draw_state *draw, raster_screen_vertex from,
                                 raster_screen_vertex to)
{
    bool is_reversed = draw->last_vertex_provokes && !raster_draws_triangles(draw);
    double start[] = {from.x, from.y}, end[] = {to.x, to.y}, delta[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        delta[axis] = (end[axis] - start[axis]) / (is_reversed ? -RASTER_SUBPIXELS : RASTER_SUBPIXELS);
        start[axis] = (is_reversed ? end : start)[axis] / RASTER_SUBPIXELS;
    }
    if (draw->line_mode == VK_LINE_RASTERIZATION_MODE_BRESENHAM) {
        unsigned major = fabs(delta[0]) < fabs(delta[1]);
        bool is_forward = delta[major] > 0;
        start[!major] -=
            (fmax(roundf(draw->line_width), 1) - 1) / 2; /* a wide line repeats the thin one here */
        double last = pixel_boundary((double[]){start[0] + delta[0], start[1] + delta[1]}, major, is_forward);
        start[major] = pixel_boundary(start, major, is_forward);
        delta[major] = last - start[major];
        delta[!major] = 0;
    }
    double length = sqrt(delta[0] * delta[0] + delta[1] * delta[1]), scale = length > 0 ? 1 / length : 0;
    return (raster_line){{(float)start[0], (float)start[1]},
                         {(float)(delta[0] * scale), (float)(delta[1] * scale)},
                         (float)length,
                         .radius = draw->line_width / 2};
}

/* A smooth line fades out over half a pixel on every side of its rectangle. */
static void make_room_to_fade(const raster_draw_state *draw, raster_clipped_vertex *from,
                              raster_clipped_vertex *to, double along_x, double along_y)
{
    int32_t x = raster_snap(&draw->uniforms, along_x / 2), y = raster_snap(&draw->uniforms, along_y / 2);
    raster_shift_vertex(from, from, -x, -y);
    raster_shift_vertex(to, to, x, y);
}

void raster_widen_line(const raster_draw_state *draw, const raster_clipped_vertex *start,
                       const raster_clipped_vertex *end, raster_polygon *out)
{
    raster_clipped_vertex from, to; /* copies, since the ends may be in `out` */
    raster_shift_vertex(&from, start, 0, 0);
    raster_shift_vertex(&to, end, 0, 0);
    double dx = to.screen.x - from.screen.x, dy = to.screen.y - from.screen.y, radius = draw->line_width / 2;
    double across_x = fabs(dx) < fabs(dy), across_y = 1 - across_x;
    bool is_smooth = draw->line_mode == VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH;
    if (raster_describes_lines(draw))
        out->line = describe_line(draw, from.screen, to.screen);
    if (is_smooth || draw->line_mode == VK_LINE_RASTERIZATION_MODE_RECTANGULAR) {
        double length = fmax(sqrt(dx * dx + dy * dy), 1);
        across_x = -dy / length;
        across_y = dx / length;
    }
    if (is_smooth) {
        make_room_to_fade(draw, &from, &to, across_y, -across_x);
        radius += 0.5;
    }
    int32_t x = raster_snap(&draw->uniforms, across_x * radius),
            y = raster_snap(&draw->uniforms, across_y * radius);
    out->count = RASTER_CORNERS;
    raster_shift_vertex(&out->vertices[0], &from, -x, -y);
    raster_shift_vertex(&out->vertices[1], &to, -x, -y);
    raster_shift_vertex(&out->vertices[2], &to, x, y);
    raster_shift_vertex(&out->vertices[3], &from, x, y);
}

void raster_widen_point(const raster_draw_state *draw, const raster_screen_vertex *centre, float size,
                        raster_polygon *out)
{
    out->count = RASTER_CORNERS;
    raster_make_square(centre, raster_point_radius(draw, size), out->vertices);
}
