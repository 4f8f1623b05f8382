/* Finds a clipped triangle's facing and depth slope, and then widens its edges or vertices one by one. */
#include "raster/geometry/outline.h"

#include <math.h>

#include "raster/geometry/edges.h"
#include "raster/geometry/widen.h"

raster_outline raster_begin_outline(const raster_draw_state *draw, const raster_vertex_params *shaded,
                                    const uint16_t vertices[3], const raster_polygon *clipped)
{
    /* The polygon's normal in (x, y, depth), summed over a fan of triangles. */
    double area = 0, per_x = 0, per_y = 0;
    const raster_screen_vertex *a = &clipped->vertices[0].screen;
    for (unsigned i = 2; i < clipped->count; i++) {
        const raster_screen_vertex *b = &clipped->vertices[i - 1].screen, *c = &clipped->vertices[i].screen;
        double to_b = (double)b->z - a->z, to_c = (double)c->z - a->z;
        area += (double)raster_signed_area(a, b, c);
        per_x += to_b * (c->y - a->y) - to_c * (b->y - a->y);
        per_y += to_c * (b->x - a->x) - to_b * (c->x - a->x);
    }
    /* A triangle without area counts as back-facing. */
    raster_outline outline = {draw, shaded, vertices, clipped, .is_clockwise = !draw->front_is_clockwise};
    if (area != 0) {
        outline.is_clockwise = area > 0;
        outline.depth_slope = (float)(fmax(fabs(per_x), fabs(per_y)) / fabs(area) * RASTER_SUBPIXELS);
    }
    return outline;
}

/* Only the triangle's own vertices become points; those that clipping makes do not. */
static void make_point(const raster_outline *outline, unsigned which, raster_polygon *part)
{
    const raster_vertex_params *shaded = outline->shaded;
    uint16_t vertex = outline->vertices[which];
    part->count = 0;
    if (!(shaded->outcodes[vertex] & RASTER_CLIP_BITS))
        raster_widen_point(outline->draw, &shaded->screen[vertex], shaded->point_sizes[vertex], part);
    for (unsigned i = 0; i < part->count; i++) {
        part->vertices[i].barycentrics[0] = which == 1;
        part->vertices[i].barycentrics[1] = which == 2;
    }
}

static void wind(raster_polygon *part, bool clockwise)
{
    raster_clipped_vertex *vertices = part->vertices;
    if ((raster_signed_area(&vertices[0].screen, &vertices[1].screen, &vertices[2].screen) > 0) == clockwise)
        return;
    raster_clipped_vertex second = vertices[1];
    vertices[1] = vertices[3];
    vertices[3] = second;
}

bool raster_next_in_outline(raster_outline *outline, raster_polygon *part)
{
    const raster_polygon *clipped = outline->clipped;
    bool draws_points = outline->draw->polygon_mode == VK_POLYGON_MODE_POINT;
    unsigned i = outline->next++;
    if (i >= (draws_points ? 3 : clipped->count))
        return false;
    if (draws_points)
        make_point(outline, i, part);
    else
        raster_widen_line(outline->draw, &clipped->vertices[i],
                          &clipped->vertices[i + 1 < clipped->count ? i + 1 : 0], part);
    if (part->count)
        wind(part, outline->is_clockwise);
    return true;
}
