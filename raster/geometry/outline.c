#include "raster/geometry/outline.h"

#include <math.h>

#include "raster/geometry/edges.h"
#include "raster/geometry/widen.h"

raster_outline raster_begin_outline(const raster_draw_state *job, const raster_vertex_params *shaded,
                                    const uint16_t vertices[3], const raster_polygon *clipped)
{
    /* The polygon's normal, as the sum of those of a fan. */
    double area = 0, per_x = 0, per_y = 0;
    const raster_screen_vertex *a = &clipped->corners[0].screen;
    for (unsigned i = 2; i < clipped->count; i++) {
        const raster_screen_vertex *b = &clipped->corners[i - 1].screen, *c = &clipped->corners[i].screen;
        double to_b = (double)b->z - a->z, to_c = (double)c->z - a->z;
        area += (double)raster_signed_area(a, b, c);
        per_x += to_b * (c->y - a->y) - to_c * (b->y - a->y);
        per_y += to_c * (b->x - a->x) - to_b * (c->x - a->x);
    }
    /* One without area faces backwards. */
    raster_outline outline = {job, shaded, vertices, clipped, .is_clockwise = !job->front_is_clockwise};
    if (area != 0) {
        outline.is_clockwise = area > 0;
        outline.depth_slope =
            (float)(fmax(fabs(per_x), fabs(per_y)) / fabs(area) * (1 << RASTER_SUBPIXEL_BITS));
    }
    return outline;
}

/* Only the triangle's own vertices become points; the corners that clipping makes do not. */
static void make_corner(const raster_outline *outline, unsigned which, raster_polygon *part)
{
    const raster_vertex_params *shaded = outline->shaded;
    uint16_t vertex = outline->vertices[which];
    part->count = 0;
    if (!(shaded->outcodes[vertex] & RASTER_CLIP_BITS))
        raster_widen_point(outline->job, shaded->screen[vertex], shaded->point_sizes[vertex], part);
    for (unsigned i = 0; i < part->count; i++) {
        part->corners[i].weights[0] = which == 1;
        part->corners[i].weights[1] = which == 2;
    }
}

static void wind(raster_polygon *part, bool clockwise)
{
    raster_clipped_vertex *corners = part->corners;
    if ((raster_signed_area(&corners[0].screen, &corners[1].screen, &corners[2].screen) > 0) == clockwise)
        return;
    raster_clipped_vertex second = corners[1];
    corners[1] = corners[3];
    corners[3] = second;
}

bool raster_next_in_outline(raster_outline *outline, raster_polygon *part)
{
    const raster_polygon *clipped = outline->clipped;
    bool draws_corners = outline->job->polygon_mode == VK_POLYGON_MODE_POINT;
    unsigned i = outline->next++;
    if (i >= (draws_corners ? 3 : clipped->count))
        return false;
    if (draws_corners)
        make_corner(outline, i, part);
    else
        raster_widen_line(outline->job, clipped->corners[i], clipped->corners[(i + 1) % clipped->count],
                          part);
    if (part->count)
        wind(part, outline->is_clockwise);
    return true;
}
