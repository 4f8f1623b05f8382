/* Back-face, zero-area, scissor and frustum culling, with a triangle in each lane. This also drops a
 * triangle whose bounding box holds no sample. Small triangles are decided here. Those that need clipping,
 * or 64 bits for their area, are passed on for primitive_list.c to decide. */
#include "raster/geometry/cull.h"
#include "raster/kernel/clip_planes.h"
#include "raster/simd/triangles.h"

enum {
    TILE_SHIFT = RASTER_TILE_ROW_SHIFT + 1, /* from pixels to tiles */
    /* A raster_survivor is written as two words. These are the shifts of fields in them. */
    IS_SMALL_SHIFT = 8 * offsetof(raster_survivor, is_small),
    TOP_SHIFT = 8 * offsetof(raster_tile_range, top),
    RIGHT_SHIFT = 8 * offsetof(raster_tile_range, right),
    BOTTOM_SHIFT = 8 * offsetof(raster_tile_range, bottom),
};

static bool has_outcodes(const raster_vertex_params *shaded)
{
    uint32_t any = 0;
    for (size_t i = 0; i < shaded->count; i++)
        any |= shaded->outcodes[i];
    return any;
}

/* Loads the same vertex (first, second or third) of LANES consecutive triangles. */
static inline vertices load_vertex(const raster_screen_vertex *screen, const uint16_t *indices)
{
    const void *from[LANES];
#pragma GCC unroll 8
    for (unsigned i = 0; i < LANES; i++)
        from[i] = &screen[indices[3 * i]];
    return load_vertices(from);
}

static inline ints load_outcodes(const uint32_t *outcodes, const uint16_t *indices)
{
    ints codes = {0};
#pragma GCC unroll 8
    for (unsigned i = 0; i < LANES; i++)
        codes[i] = (int32_t)outcodes[indices[3 * i]];
    return codes;
}

uint32_t RASTER_SIMD_NAME(raster_cull)(const raster_draw_state *draw, const raster_vertex_params *shaded,
                                       raster_assembly *assembly, raster_survivor *survivors)
{
    const int32_t count = (int32_t)assembly->primitive_count, reach = draw->sample_reach;
    const ints keeps_clockwise = splat(-!draw->culls_clockwise),
               keeps_counter_clockwise = splat(-!draw->culls_counter_clockwise);
    /* The scanner for small triangles makes only quads of one record. */
    const int32_t small_quads = raster_draw_quad_records(draw) == 1 ? RASTER_SMALL_QUADS : INT32_MIN;
    const raster_box bounds = draw->bounds;
    const raster_screen_vertex *screen = shaded->screen;
    const uint32_t *outcodes = has_outcodes(shaded) ? shaded->outcodes : NULL;
    memset(&assembly->local_indices[3 * count], 0, sizeof(uint16_t[3 * LANES]));

    raster_survivor *end = survivors;
    for (int32_t first = 0; first < count; first += LANES) {
        const uint16_t *local_indices = &assembly->local_indices[3 * first];
        vertices v[3] = {load_vertex(screen, local_indices), load_vertex(screen, local_indices + 1),
                         load_vertex(screen, local_indices + 2)};
        boxes box = pixel_bounds(v, reach);
        ints is_small = quads_across(box.left, box.right) * quads_across(box.top, box.bottom) <= small_quads;
        ints area = signed_areas(v);
        box = intersect(box, bounds);
        ints is_kept = ((area > 0) & keeps_clockwise) | ((area < 0) & keeps_counter_clockwise) | ~is_small;
        is_kept &= ~((box.left > box.right) | (box.top > box.bottom));
        if (outcodes) {
            ints a = load_outcodes(outcodes, local_indices), b = load_outcodes(outcodes, local_indices + 1),
                 c = load_outcodes(outcodes, local_indices + 2);
            ints is_whole = ((a | b | c) & RASTER_CLIP_BITS) == 0;
            is_small &= is_whole;
            is_kept = (is_kept | ~is_whole) & ((a & b & c) == 0);
        }
        ints number = first + LANE_NUMBERS;
        ints tiles = box.left >> TILE_SHIFT | box.top >> TILE_SHIFT << TOP_SHIFT |
                     box.right >> TILE_SHIFT << RIGHT_SHIFT | box.bottom >> TILE_SHIFT << BOTTOM_SHIFT;
        end = append_pairs(end, number | (is_small & 1 << IS_SMALL_SHIFT), tiles, is_kept & (number < count));
    }
    return (uint32_t)(end - survivors);
}
