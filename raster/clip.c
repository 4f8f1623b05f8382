/* Two triangles that share an edge must get the same points on it, or pixels there would be lost or doubled.
 * So every triangle meets all the planes in one order, an edge is always cut from its inner end, and a vertex
 * that survives keeps the screen position that the vertex kernel gave it. */
#include "raster/clip.h"

#include <math.h>
#include <stdlib.h>

enum {
    PLANE_COUNT = 6,
    SUBPIXELS = 1 << RASTER_SUBPIXEL_BITS,
    LOW = -RASTER_GUARD_BAND,
    HIGH = RASTER_MAX_IMAGE_SIZE + RASTER_GUARD_BAND,
};

typedef struct clip_point {
    double values[6];                   /* x, y, z, w, and the two weights */
    const raster_screen_vertex *screen; /* of a vertex that is inside every plane */
} clip_point;

static double distance(const clip_point *point, unsigned plane)
{
    static const double planes[PLANE_COUNT][4] = {
        {0, 0, 1, 0}, {0, 0, -1, 1}, {1, 0, 0, -LOW}, {-1, 0, 0, HIGH}, {0, 1, 0, -LOW}, {0, -1, 0, HIGH},
    };
    double sum = 0;
    for (unsigned i = 0; i < 4; i++)
        sum += planes[plane][i] * point->values[i];
    return sum;
}

static clip_point cut(const clip_point *inner, const clip_point *outer, unsigned plane)
{
    double reach = distance(inner, plane), t = reach / (reach - distance(outer, plane));
    if (reach == 0)
        return *inner;
    clip_point point = {0};
    for (size_t i = 0; i < COUNT_OF(point.values); i++)
        point.values[i] = inner->values[i] + t * (outer->values[i] - inner->values[i]);
    return point;
}

/* False if a coordinate is not finite. */
static bool load_points(const raster_vertex_params *shaded, const uint16_t *vertices, unsigned count,
                        clip_point *points)
{
    for (unsigned i = 0; i < count; i++) {
        raster_vec4 p = shaded->clip[vertices[i]];
        points[i] = (clip_point){{p[0], p[1], p[2], p[3], i == 1, i == 2},
                                 shaded->outcodes[vertices[i]] ? NULL : &shaded->screen[vertices[i]]};
        if (!isfinite(points[i].values[0] + points[i].values[1] + points[i].values[2] + points[i].values[3]))
            return false;
    }
    return true;
}

static int32_t snap(const raster_uniforms *uniforms, double pixels)
{
    unsigned bits = uniforms->subpixel_bits;
    return (int32_t)lrint(CLAMP(pixels, LOW, HIGH) * (1 << bits)) * (SUBPIXELS >> bits);
}

/* False for a point at the eye. */
static bool project(const raster_uniforms *uniforms, const clip_point *point, raster_corner *corner)
{
    const double *v = point->values;
    if (!(v[3] > 0))
        return false;
    float z = (float)(v[2] / v[3] * uniforms->viewport_scale[2] + uniforms->viewport_offset[2]);
    corner->screen = point->screen
                         ? *point->screen
                         : (raster_screen_vertex){snap(uniforms, v[0] / v[3]), snap(uniforms, v[1] / v[3]), z,
                                                  (float)(1 / v[3])};
    corner->weights[0] = (float)v[4];
    corner->weights[1] = (float)v[5];
    return true;
}

/* Returns the new count. Rounding could make a sliver cross a plane more than twice; that is dropped. */
static unsigned clip_polygon(clip_point *points, unsigned count, unsigned plane)
{
    clip_point kept[2 * RASTER_MAX_POLYGON];
    unsigned kept_count = 0;
    for (unsigned i = 0; i < count; i++) {
        const clip_point *here = &points[i], *next = &points[(i + 1) % count];
        bool here_inside = distance(here, plane) >= 0, next_inside = distance(next, plane) >= 0;
        if (here_inside)
            kept[kept_count++] = *here;
        if (here_inside != next_inside)
            kept[kept_count++] = here_inside ? cut(here, next, plane) : cut(next, here, plane);
    }
    if (kept_count > RASTER_MAX_POLYGON)
        return 0;
    memcpy(points, kept, kept_count * sizeof kept[0]);
    return kept_count;
}

void raster_clip_triangle(const raster_vertex_params *shaded, const uint16_t vertices[3], raster_polygon *out)
{
    clip_point points[RASTER_MAX_POLYGON];
    unsigned count = load_points(shaded, vertices, 3, points) ? 3 : 0;
    for (unsigned plane = 0; plane < PLANE_COUNT; plane++)
        count = clip_polygon(points, count, plane);
    out->count = count;
    for (unsigned i = 0; i < count; i++) {
        if (!project(shaded->uniforms, &points[i], &out->corners[i]))
            out->count = 0;
    }
}

static raster_corner shifted(raster_corner corner, int32_t x, int32_t y)
{
    corner.screen.x += x;
    corner.screen.y += y;
    return corner;
}

void raster_expand_line(const raster_vertex_params *shaded, const uint16_t vertices[2], raster_polygon *out)
{
    out->count = 0;
    clip_point points[2];
    if (!load_points(shaded, vertices, 2, points))
        return;
    for (unsigned plane = 0; plane < PLANE_COUNT; plane++) {
        bool inside[2] = {distance(&points[0], plane) >= 0, distance(&points[1], plane) >= 0};
        if (!inside[0] && !inside[1])
            return;
        if (inside[0] != inside[1])
            points[inside[0]] = cut(&points[inside[1]], &points[inside[0]], plane);
    }
    raster_corner from, to;
    if (!project(shaded->uniforms, &points[0], &from) || !project(shaded->uniforms, &points[1], &to))
        return;
    bool is_x_major = abs(to.screen.x - from.screen.x) >= abs(to.screen.y - from.screen.y);
    int32_t x = is_x_major ? 0 : SUBPIXELS / 2, y = SUBPIXELS / 2 - x;
    *out = (raster_polygon){
        4, {shifted(from, -x, -y), shifted(to, -x, -y), shifted(to, x, y), shifted(from, x, y)}};
}

void raster_expand_point(const raster_vertex_params *shaded, uint16_t vertex, raster_polygon *out)
{
    out->count = shaded->outcodes[vertex] ? 0 : 4;
    int32_t radius = snap(shaded->uniforms, shaded->point_sizes[vertex] / 2.0);
    for (unsigned i = 0; i < out->count; i++) {
        bool right = i == 1 || i == 2, below = i >= 2;
        out->corners[i] = shifted((raster_corner){shaded->screen[vertex], {right, below}},
                                  right ? radius : -radius, below ? radius : -radius);
    }
}
