/* Sutherland-Hodgman clipping, in homogeneous coordinates and double precision.
 *
 * Meshes must stay watertight: two triangles that share an edge must get the same points on it, or pixels
 * there would be lost or drawn twice. So every triangle meets the planes in the same order, an edge is
 * always cut from its inner end, and a vertex that survives keeps the screen position that the vertex
 * kernel gave it.
 */
#include "raster/geometry/clip.h"

#include <float.h>
#include <math.h>

typedef struct clip_point {
    double values[6];                   /* x, y, z, w, and the two barycentrics */
    double distances[IR_MAX_DISTANCES]; /* the shader's clip distances */
    const raster_screen_vertex *screen; /* for an original vertex inside every plane, else NULL */
} clip_point;

static double distance(const clip_point *point, unsigned plane)
{
    if (plane >= RASTER_FIXED_PLANES)
        return point->distances[plane - RASTER_FIXED_PLANES];
    const raster_clip_plane *fixed = &raster_clip_planes[plane];
    return fixed->sign * point->values[fixed->axis] + fixed->offset * point->values[3];
}

static void mix(double *out, const double *from, const double *to, size_t count, double t)
{
    for (size_t i = 0; i < count; i++)
        out[i] = from[i] + t * (to[i] - from[i]);
}

static clip_point cut(const clip_point *inner, const clip_point *outer, unsigned plane)
{
    double inside = distance(inner, plane), t = inside / (inside - distance(outer, plane));
    if (inside == 0)
        return *inner;
    clip_point point = {0};
    mix(point.values, inner->values, outer->values, COUNT_OF(point.values), t);
    mix(point.distances, inner->distances, outer->distances, COUNT_OF(point.distances), t);
    return point;
}

/* NaN is outside. An infinity is made finite, so that it can be interpolated. */
static void load_distances(const raster_draw_state *draw, const uint8_t *varyings, clip_point *point)
{
    for (uint32_t left = draw->planes >> RASTER_FIXED_PLANES; left; left &= left - 1) {
        unsigned i = __builtin_ctz(left);
        float value;
        memcpy(&value, varyings + draw->linkage->varyings[IR_CLIP_DISTANCES + i / 4][i % 4] * sizeof value,
               sizeof value);
        point->distances[i] = fminf(fmaxf(value, -FLT_MAX), FLT_MAX);
    }
}

/* False if a coordinate is not finite. */
static bool load_points(const raster_draw_state *draw, const raster_vertex_params *shaded,
                        const uint16_t *vertices, clip_point *points)
{
    for (unsigned i = 0; i < draw->vertices_per_primitive; i++) {
        size_t vertex = vertices[i];
        raster_vec4 p = shaded->clip[vertex];
        points[i] = (clip_point){
            .values = {p[0], p[1], p[2], p[3], i == 1, i == 2},
            .screen = shaded->outcodes[vertex] & RASTER_CLIP_BITS ? NULL : &shaded->screen[vertex]};
        load_distances(draw, shaded->varyings + vertex * draw->varying_stride, &points[i]);
        if (!isfinite(points[i].values[0] + points[i].values[1] + points[i].values[2] + points[i].values[3]))
            return false;
    }
    return true;
}

/* The perspective divide. False for a point at the eye, where w is 0. */
static bool project(const raster_uniforms *uniforms, const clip_point *point, raster_clipped_vertex *vertex)
{
    const double *v = point->values;
    if (!(v[3] > 0))
        return false;
    float z = (float)(v[2] / v[3] * uniforms->viewport_scale[2] + uniforms->viewport_offset[2]);
    vertex->screen = point->screen
                         ? *point->screen
                         : (raster_screen_vertex){raster_snap(uniforms, v[0] / v[3]),
                                                  raster_snap(uniforms, v[1] / v[3]), z, (float)(1 / v[3])};
    vertex->barycentrics[0] = (float)v[4];
    vertex->barycentrics[1] = (float)v[5];
    return true;
}

/* Clips to one plane, and returns the new count. Rounding could make a sliver cross a plane more than
 * twice, and so outgrow the array; such a sliver is dropped. */
static unsigned clip_polygon(clip_point *points, unsigned count, unsigned plane)
{
    unsigned inside_count = 0;
    while (inside_count < count && distance(&points[inside_count], plane) >= 0)
        inside_count++;
    if (inside_count == count)
        return count;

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

static unsigned clip_line(clip_point *points, unsigned plane)
{
    bool inside[2] = {distance(&points[0], plane) >= 0, distance(&points[1], plane) >= 0};
    if (inside[0] != inside[1])
        points[inside[0]] = cut(&points[inside[1]], &points[inside[0]], plane);
    return inside[0] || inside[1] ? 2 : 0;
}

/* Whether clipping would leave a vertex as it is. */
static bool is_inside(const raster_vertex_params *shaded, size_t vertex)
{
    raster_vec4 p = shaded->clip[vertex];
    return !(shaded->outcodes[vertex] & RASTER_CLIP_BITS) && p[3] > 0 && isfinite(p[0] + p[1] + p[2] + p[3]);
}

void raster_clip(const raster_draw_state *draw, const raster_vertex_params *shaded, const uint16_t *vertices,
                 raster_polygon *out)
{
    for (out->count = 0; is_inside(shaded, vertices[out->count]);) {
        unsigned i = out->count++;
        out->vertices[i] =
            (raster_clipped_vertex){shaded->screen[vertices[i]], .barycentrics = {i == 1, i == 2}};
        if (out->count == draw->vertices_per_primitive)
            return;
    }
    clip_point points[RASTER_MAX_POLYGON];
    unsigned count = load_points(draw, shaded, vertices, points) ? draw->vertices_per_primitive : 0;
    for (uint32_t planes = draw->planes; planes && count; planes &= planes - 1) {
        unsigned plane = __builtin_ctz(planes);
        count =
            draw->vertices_per_primitive == 2 ? clip_line(points, plane) : clip_polygon(points, count, plane);
    }
    out->count = count;
    for (unsigned i = 0; i < count; i++) {
        if (!project(shaded->uniforms, &points[i], &out->vertices[i]))
            out->count = 0;
    }
}
