/* Culling by facing, by size and by the job's bounds. What needs clipping or 64 bits is passed on undecided.
 */
#include "raster/kernel/clip_planes.h"
#include "raster/simd/triangles.h"

enum {
    TILE_SHIFT = RASTER_TILE_ROW_SHIFT + 1
};

static bool has_outcodes(const raster_vertex_params *shaded)
{
    uint32_t any = 0;
    for (size_t i = 0; i < shaded->count; i++)
        any |= shaded->outcodes[i];
    return any;
}

static inline vertices load_corner(const raster_screen_vertex *screen, const uint16_t *corner)
{
    const void *from[LANES];
#pragma GCC unroll 8
    for (unsigned i = 0; i < LANES; i++)
        from[i] = &screen[corner[3 * i]];
    return load_vertices(from);
}

static inline ints load_outcodes(const uint32_t *outcodes, const uint16_t *corner)
{
    ints codes = {0};
#pragma GCC unroll 8
    for (unsigned i = 0; i < LANES; i++)
        codes[i] = (int32_t)outcodes[corner[3 * i]];
    return codes;
}

uint32_t LANES_NAME(cull)(const raster_draw_state *job, const raster_vertex_params *shaded,
                          raster_assembly *assembly, raster_survivor *survivors)
{
    const int32_t count = (int32_t)assembly->primitive_count, reach = job->sample_reach;
    const ints keeps_clockwise = splat(-!job->culls_clockwise),
               keeps_counter_clockwise = splat(-!job->culls_counter_clockwise);
    const raster_box bounds = job->bounds;
    const raster_screen_vertex *screen = shaded->screen;
    const uint32_t *outcodes = has_outcodes(shaded) ? shaded->outcodes : NULL;
    memset(&assembly->corners[3 * count], 0, sizeof(uint16_t[3 * LANES]));

    raster_survivor *end = survivors;
    for (int32_t first = 0; first < count; first += LANES) {
        const uint16_t *corners = &assembly->corners[3 * first];
        vertices v[3] = {load_corner(screen, corners), load_corner(screen, corners + 1),
                         load_corner(screen, corners + 2)};
        boxes box = pixel_bounds(v, reach);
        ints is_small =
            quads_across(box.left, box.right) * quads_across(box.top, box.bottom) <= RASTER_SMALL_QUADS;
        ints area = signed_areas(v);
        box = intersect(box, bounds);
        ints is_kept = ((area > 0) & keeps_clockwise) | ((area < 0) & keeps_counter_clockwise) | ~is_small;
        is_kept &= ~((box.left > box.right) | (box.top > box.bottom));
        if (outcodes) {
            ints a = load_outcodes(outcodes, corners), b = load_outcodes(outcodes, corners + 1),
                 c = load_outcodes(outcodes, corners + 2);
            ints is_whole = ((a | b | c) & RASTER_CLIP_BITS) == 0;
            is_small &= is_whole;
            is_kept = (is_kept | ~is_whole) & ((a & b & c) == 0);
        }
        ints number = first + LANE_NUMBERS;
        ints tiles = box.left >> TILE_SHIFT | box.top >> TILE_SHIFT << 8 | box.right >> TILE_SHIFT << 16 |
                     box.bottom >> TILE_SHIFT << 24;
        end = append_pairs(end, number | (is_small & 1 << 16), tiles, is_kept & (number < count));
    }
    return (uint32_t)(end - survivors);
}
