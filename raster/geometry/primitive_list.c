/* Culls, clips and widens primitives, and finds the tiles that each triangle's bounding box touches. Triangle
 * set-up is left to the tiles, so a bin holds just two bytes for each triangle. */
#include "raster/geometry/primitive_list.h"

#include <math.h>
#include <stdlib.h>

#include "raster/geometry/edges.h"
#include "raster/geometry/outline.h"
#include "raster/geometry/widen.h"

_Static_assert(RASTER_CHUNK_OUTLINES *RASTER_MAX_POLYGON * 2 <= RASTER_MAX_LISTED - RASTER_SPARE_ENTRIES &&
                   RASTER_CHUNK_OUTLINES * RASTER_MAX_POLYGON * RASTER_CORNERS <= RASTER_MAX_CLIPPED_VERTICES,
               "each edge of an outline makes a rectangle");
_Static_assert(RASTER_MAX_LISTED < UINT16_MAX, "16 bits can name any entry");
_Static_assert(RASTER_SMALL_TRIANGLE - RASTER_MAX_CLIPPED_VERTICES >= 0,
               "the index of a clipped vertex is below RASTER_SMALL_TRIANGLE");

static inline raster_tile_range tiles_of(raster_box box)
{
    return (raster_tile_range){(uint32_t)box.left / RASTER_TILE_SIZE, (uint32_t)box.top / RASTER_TILE_SIZE,
                               (uint32_t)box.right / RASTER_TILE_SIZE,
                               (uint32_t)box.bottom / RASTER_TILE_SIZE};
}

/* Keeps the entry unless its box is empty, without a branch. */
static inline void append(raster_primitive_list *list, raster_primitive primitive, raster_box box)
{
    list->primitives[list->count] = primitive;
    list->ranges[list->count] = tiles_of(box);
    list->count += !raster_box_is_empty(box);
}

static inline bool is_culled(const raster_draw_state *draw, int64_t area)
{
    return !area || (area > 0 ? draw->culls_clockwise : draw->culls_counter_clockwise);
}

/* Cuts the sides of a box to the part of a triangle that lies in the box's rows. It errs outwards. */
static raster_box narrow_to_triangle(raster_box box, const raster_screen_vertex *const v[3])
{
    const double top = box.top * RASTER_SUBPIXELS, bottom = (box.bottom + 1) * RASTER_SUBPIXELS;
    double left = INT32_MAX, right = INT32_MIN;
    for (unsigned i = 0; i < 3; i++) {
        const raster_screen_vertex *from = v[i], *to = v[(i + 1) % 3];
        double first = MAX(MIN(from->y, to->y), top), last = MIN(MAX(from->y, to->y), bottom);
        if (first > last || from->y == to->y) /* the other edges have the ends of a level one */
            continue;
        double slope = (double)(to->x - from->x) / (to->y - from->y);
        double a = from->x + slope * (first - from->y), b = from->x + slope * (last - from->y);
        left = MIN(left, MIN(a, b));
        right = MAX(right, MAX(a, b));
    }
    box.left = MAX(box.left, ((int32_t)left >> RASTER_SUBPIXEL_BITS) - 1);
    box.right = MIN(box.right, ((int32_t)right >> RASTER_SUBPIXEL_BITS) + 1);
    return box;
}

/* Whether a triangle's bounding box has many tiles that it does not touch, as that of a long line does. */
static inline bool is_sliver(raster_box box, int64_t doubled_area)
{
    int64_t width = box.right - box.left, height = box.bottom - box.top;
    return width > 2 * RASTER_TILE_SIZE && height > RASTER_TILE_SIZE &&
           llabs(doubled_area) < width * height * RASTER_SUBPIXELS * RASTER_SUBPIXELS / 4;
}

/* Keeps a triangle unless it faces the wrong way or its bounding box has no sample within the draw's bounds.
 * A sliver gets an entry for each row of tiles. */
static inline void add_triangle(raster_primitive_list *list, const raster_draw_state *draw,
                                raster_primitive primitive, const raster_screen_vertex *const v[3])
{
    int64_t area = raster_signed_area(v[0], v[1], v[2]);
    if (is_culled(draw, area))
        return;
    raster_box box =
        raster_box_intersect(raster_pixel_bounds(v[0], v[1], v[2], draw->sample_reach), draw->bounds);
    for (bool splits = is_sliver(box, area); splits && list->spare_entries; list->spare_entries--) {
        raster_box row = box;
        row.bottom = MIN(box.top | (RASTER_TILE_SIZE - 1), box.bottom);
        append(list, primitive, narrow_to_triangle(row, v));
        box.top = row.bottom + 1;
        splits = box.top <= box.bottom;
    }
    append(list, primitive, box);
}

/* The scanner for small triangles does not stipple, and tests every sample. It also gives the quads in
 * another order, which must not show. */
static bool may_group_rectangles(const raster_draw_state *draw)
{
    return raster_is_widened(draw) && raster_draw_quad_records(draw) == 1 && !draw->stipple.factor &&
           !draw->observes_wave &&
           (draw->sample_count == 1 || draw->line_mode != VK_LINE_RASTERIZATION_MODE_BRESENHAM);
}

/* Returns false if the rectangle is not small. Its two triangles have the same area, and share its tiles. */
static inline bool add_small_rectangle(raster_primitive_list *list, const raster_draw_state *draw,
                                       raster_primitive primitive, const raster_clipped_vertex *corners)
{
    const raster_screen_vertex *a = &corners[0].screen, *b = &corners[1].screen, *c = &corners[2].screen,
                               *d = &corners[3].screen;
    raster_box box = raster_box_join(raster_pixel_bounds(a, b, c, draw->sample_reach),
                                     raster_pixel_bounds(d, d, d, draw->sample_reach));
    int32_t columns = (box.right >> 1) - (box.left >> 1) + 1, rows = (box.bottom >> 1) - (box.top >> 1) + 1;
    if (columns * rows > RASTER_SMALL_QUADS ||
        list->clipped_count + RASTER_CORNERS + RASTER_SMALL_TRIANGLE > UINT16_MAX)
        return false;
    if (is_culled(draw, raster_signed_area(a, b, c)))
        return true;
    box = raster_box_intersect(box, draw->bounds);
    for (unsigned last = 2; last < RASTER_CORNERS; last++) {
        primitive.clipped = (uint16_t)(RASTER_SMALL_TRIANGLE + list->clipped_count + last);
        append(list, primitive, box);
    }
    return true;
}

static void add_polygon(raster_primitive_list *list, const raster_draw_state *draw, const uint16_t *vertices,
                        const raster_polygon *polygon, float depth_slope)
{
    raster_primitive primitive = {
        {vertices[0], vertices[draw->vertices_per_primitive > 1], vertices[draw->vertices_per_primitive - 1]},
        .clipped = 0};
    const raster_clipped_vertex *fan = polygon->vertices;
    const uint32_t count_before = list->count;
    if (!polygon->count)
        return;
    if (!may_group_rectangles(draw) || !add_small_rectangle(list, draw, primitive, fan)) {
        for (unsigned last = 2; last < polygon->count; last++) {
            primitive.clipped = (uint16_t)(list->clipped_count + last);
            add_triangle(
                list, draw, primitive,
                (const raster_screen_vertex *[]){&fan[0].screen, &fan[last - 1].screen, &fan[last].screen});
        }
    }
    if (list->count == count_before)
        return;
    raster_clipped_vertex *kept = &list->clipped_vertices[list->clipped_count];
    list->clipped_count += polygon->count;
    for (unsigned i = 0, count = polygon->count; i < count; i++, kept++) {
        kept->screen = fan[i].screen;
        memcpy(kept->barycentrics, fan[i].barycentrics, sizeof kept->barycentrics);
        kept->depth_slope = depth_slope;
        kept->index_in_fan = i;
    }
    if (raster_describes_lines(draw))
        list->lines[list->line_count++] = polygon->line;
}

static void advance_stipple(raster_primitive_list *list, const raster_draw_state *draw, raster_line *line)
{
    if (!draw->stipple.factor)
        return;
    line->stipple_start = list->stipple_position;
    list->stipple_position =
        fmodf(line->stipple_start + line->length, (float)(RASTER_STIPPLE_BITS * draw->stipple.factor));
}

/* The pattern starts afresh unless the line goes on from where the one before it ended. */
static void stipple_line(raster_primitive_list *list, const raster_draw_state *draw,
                         const raster_vertex_params *shaded, const uint16_t *vertices, raster_line *line)
{
    const raster_screen_vertex *start = &shaded->screen[vertices[draw->last_vertex_provokes]];
    if (!draw->draws_line_strips || start->x != list->latest_line_end.x ||
        start->y != list->latest_line_end.y)
        list->stipple_position = 0;
    list->latest_line_end = shaded->screen[vertices[!draw->last_vertex_provokes]];
    advance_stipple(list, draw, line);
}

static void add_outline(raster_primitive_list *list, const raster_draw_state *draw,
                        const raster_vertex_params *shaded, const uint16_t *vertices,
                        const raster_polygon *clipped)
{
    raster_outline outline = raster_begin_outline(draw, shaded, vertices, clipped);
    list->stipple_position = 0;
    for (raster_polygon part = {0}; raster_next_in_outline(&outline, &part);) {
        advance_stipple(list, draw, &part.line);
        add_polygon(list, draw, vertices, &part, outline.depth_slope);
    }
}

/* For points, lines, outlines, and filled triangles that need clipping. */
static void add_clipped(raster_primitive_list *list, const raster_draw_state *draw,
                        const raster_vertex_params *shaded, const uint16_t *vertices)
{
    raster_polygon polygon;
    polygon.line = (raster_line){0};
    if (draw->vertices_per_primitive == 1)
        raster_widen_point(draw, &shaded->screen[vertices[0]], shaded->point_sizes[vertices[0]], &polygon);
    else
        raster_clip(draw, shaded, vertices, &polygon);
    if (draw->vertices_per_primitive == 2 && polygon.count) {
        raster_widen_line(draw, &polygon.vertices[0], &polygon.vertices[1], &polygon);
        if (draw->stipple.factor)
            stipple_line(list, draw, shaded, vertices, &polygon.line);
    }
    if (draw->polygon_mode == VK_POLYGON_MODE_FILL)
        add_polygon(list, draw, vertices, &polygon, 0);
    else if (polygon.count)
        add_outline(list, draw, shaded, vertices, &polygon);
}

static void add_large_triangle(raster_primitive_list *list, const raster_draw_state *draw,
                               const raster_vertex_params *shaded, const uint16_t *v)
{
    const raster_screen_vertex *screen = shaded->screen;
    if ((shaded->outcodes[v[0]] | shaded->outcodes[v[1]] | shaded->outcodes[v[2]]) & RASTER_CLIP_BITS)
        add_clipped(list, draw, shaded, v);
    else
        add_triangle(list, draw, (raster_primitive){{v[0], v[1], v[2]}, .clipped = RASTER_LARGE_TRIANGLE},
                     (const raster_screen_vertex *[]){&screen[v[0]], &screen[v[1]], &screen[v[2]]});
}

static void add_filled_triangles(raster_primitive_list *list, const raster_draw_state *draw,
                                 const raster_vertex_params *shaded, raster_assembly *assembly,
                                 raster_cull_function *cull)
{
    const raster_survivor *next = list->survivors,
                          *end = next + cull(draw, shaded, assembly, list->survivors);
    const uint16_t *indices = assembly->local_indices;
    while (next < end) {
        size_t count = list->count;
        for (; next < end && next->is_small; next++, count++) {
            /* Copy 8 bytes. The fourth index is junk, and is overwritten below. */
            memcpy(&list->primitives[count], &indices[3 * next->primitive], sizeof(raster_primitive));
            list->primitives[count].clipped = RASTER_SMALL_TRIANGLE;
            list->ranges[count] = next->tiles;
        }
        list->count = (uint32_t)count;
        for (; next < end && !next->is_small; next++)
            add_large_triangle(list, draw, shaded, &indices[3 * next->primitive]);
    }
}

static void add_whole_points(raster_primitive_list *list, const raster_draw_state *draw,
                             const raster_vertex_params *shaded, const raster_assembly *assembly)
{
    _Static_assert(RASTER_MAX_POINT_SIZE / 2 * RASTER_SUBPIXELS <= UINT16_MAX,
                   "a primitive holds any radius");
    for (uint32_t i = 0; i < assembly->primitive_count; i++) {
        uint16_t v = assembly->local_indices[i];
        if (shaded->outcodes[v])
            continue;
        int32_t radius = raster_point_radius(draw, shaded->point_sizes[v]);
        append(list, (raster_primitive){{v, v, v}, .radius = (uint16_t)radius},
               raster_box_intersect(raster_point_bounds(&shaded->screen[v], radius), draw->bounds));
    }
}

void raster_list_primitives(raster_primitive_list *list, const raster_draw_state *draw,
                            const raster_vertex_params *shaded, raster_assembly *assembly,
                            raster_cull_function *cull)
{
    const unsigned vertex_count = draw->vertices_per_primitive;
    list->count = list->clipped_count = list->line_count = 0;
    list->spare_entries = RASTER_SPARE_ENTRIES;
    list->stipple_position = 0;
    if (!raster_is_widened(draw)) {
        add_filled_triangles(list, draw, shaded, assembly, cull);
        return;
    }
    if (raster_keeps_points_whole(draw)) {
        add_whole_points(list, draw, shaded, assembly);
        return;
    }
    const uint32_t *outcodes = shaded->outcodes;
    const uint16_t *v = assembly->local_indices, *end = v + (size_t)vertex_count * assembly->primitive_count;
    for (; v < end; v += vertex_count) {
        /* Skip a primitive whose vertices are all outside one plane. */
        if (!(outcodes[v[0]] & outcodes[v[vertex_count / 2]] & outcodes[v[vertex_count - 1]]))
            add_clipped(list, draw, shaded, v);
    }
}
