/* Scanning small triangles, with the coverage and the planes that raster/tile/scan.c would give them.
 *
 * Set-up has a triangle in each lane. The cells of all their boxes are then numbered in one sequence, and
 * tested with a cell in each lane. A cell is two quads side by side, or one quad with several samples.
 * So no lane waits for a larger neighbour, and no branch depends on the size
 * or the shape of one triangle.
 */
#include "raster/kernel/sample_positions.h"
#include "raster/simd/triangles.h"
#include "raster/tile/depth_bias.h"

enum {
    RECIPROCAL_BITS = 16
};

_Static_assert(RASTER_SMALL_QUADS *RASTER_SMALL_QUADS <= 1 << RECIPROCAL_BITS, "rows are found exactly");

/* A function that is negative outside, in square subpixels, and its steps from pixel to pixel. */
typedef struct edges {
    ints value, per_x, per_y;
} edges;

/* The cells to test for each triangle. */
typedef struct sweep {
    edges edges[2];  /* at the first pixel of the first quad */
    ints edge_sum;   /* the three functions add up to this everywhere */
    ints position;   /* of the first quad */
    ints start, end; /* in the sequence */
    ints columns;    /* of quads */
    ints reciprocal; /* of the cells in a row */
} sweep;

/* The inside is to the right of from -> to, or to the left where `is_reversed`. */
static inline edges make_edges(const vertices *from, const vertices *to, ints is_reversed, ints x, ints y)
{
    ints per_x = ((from->y - to->y) ^ is_reversed) - is_reversed;
    ints per_y = ((to->x - from->x) ^ is_reversed) - is_reversed;
    ints lacks_its_pixels = per_x - (per_y > 0) <= 0; /* neither a left edge nor a top one */
    return (edges){per_x * (x - from->x) + per_y * (y - from->y) + lacks_its_pixels, per_x * SUBPIXELS,
                   per_y * SUBPIXELS};
}

static inline ints running_sum(ints v)
{
#pragma GCC unroll 4
    for (int32_t step = 1; step < LANES; step *= 2)
        v += permute(v, (LANE_NUMBERS - step) & (LANES - 1)) & (LANE_NUMBERS >= step);
    return v;
}

static inline ints cells_across(ints columns, bool has_samples)
{
    return has_samples ? columns : (columns + 1) >> 1;
}

static inline sweep plan_sweep(const vertices v[3], ints area, ints exists, const raster_tile_scissor *window,
                               int32_t reach)
{
    boxes box = intersect(pixel_bounds(v, reach), window->bounds);
    ints left = box.left & ~1, top = box.top & ~1;
    ints x = left * SUBPIXELS + HALF_PIXEL, y = top * SUBPIXELS + HALF_PIXEL;
    sweep s = {
        .edges = {make_edges(&v[0], &v[1], area < 0, x, y), make_edges(&v[1], &v[2], area < 0, x, y)},
        .position = (top - window->y) >> 1 << RASTER_TILE_ROW_SHIFT | (left - window->x) >> 1,
        .columns = quads_across(box.left, box.right),
    };
    s.edge_sum = s.edges[0].value + s.edges[1].value + make_edges(&v[2], &v[0], area < 0, x, y).value;
    ints across = cells_across(s.columns, reach);
    s.reciprocal = __builtin_convertvector((float)(1 << RECIPROCAL_BITS) / to_floats(across), ints) + 1;
    ints count = across * quads_across(box.top, box.bottom) & exists;
    s.end = running_sum(count);
    s.start = s.end - count;
    return s;
}

/* A bit for each pixel of the quads whose point at (dx, dy) sample steps from the centre is outside. */
static inline ints find_outside(const edges e[3], int32_t dx, int32_t dy)
{
    const int shift = __builtin_ctz(SUBPIXELS / RASTER_SAMPLE_STEP);
    ints signs[4] = {0};
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        ints at = e[i].value + (e[i].per_x >> shift) * dx + (e[i].per_y >> shift) * dy,
             below = at + e[i].per_y;
        signs[0] |= at;
        signs[1] |= at + e[i].per_x;
        signs[2] |= below;
        signs[3] |= below + e[i].per_x;
    }
    return (ints)((uints)signs[0] >> 31) | (signs[1] >> 31 & 2) | (signs[2] >> 31 & 4) | (signs[3] >> 31 & 8);
}

static inline ints find_outside_samples(const edges e[3])
{
    ints outside = {0};
#pragma GCC unroll 4
    for (unsigned s = 0; s < RASTER_MAX_SAMPLES; s++)
        outside |= find_outside(e, raster_sample_offset(s, 0) / RASTER_SAMPLE_STEP,
                                raster_sample_offset(s, 1) / RASTER_SAMPLE_STEP)
                   << 4 * s;
    return outside;
}

static inline bool splits_quads(raster_box bounds)
{
    return (bounds.left | bounds.top | ~bounds.right | ~bounds.bottom) & 1;
}

static inline ints find_outside_window(const raster_tile_scissor *window, ints position)
{
    ints x = window->x + 2 * (position & ((1 << RASTER_TILE_ROW_SHIFT) - 1));
    ints y = window->y + 2 * (position >> RASTER_TILE_ROW_SHIFT);
    return ((x < window->bounds.left) & 0x5555) | ((x >= window->bounds.right) & 0xaaaa) |
           ((y < window->bounds.top) & 0x3333) | ((y >= window->bounds.bottom) & 0xcccc);
}

/* The lane of the triangle that each number in the sequence belongs to. */
static inline ints find_owners(const sweep *s, ints number)
{
    ints owner = splat(LANES - 1);
#pragma GCC unroll 8
    for (unsigned i = 0; i < LANES - 1; i++)
        owner += number < s->end[i];
    return owner;
}

/* A cell in each lane. */
typedef struct cells {
    edges edges[3];
    ints triangle, position;
    ints exists, has_second_quad;
} cells;

/* From `first` on in the sequence. */
static inline cells find_cells(const sweep *s, int32_t first, bool has_samples)
{
    ints number = first + LANE_NUMBERS, owner = find_owners(s, number);
    ints within = number - permute(s->start, owner), columns = permute(s->columns, owner);
    ints row = within * permute(s->reciprocal, owner) >> RECIPROCAL_BITS;
    ints column = (within - row * cells_across(columns, has_samples)) << !has_samples;
    cells c = {
        .edges[2].value = permute(s->edge_sum, owner),
        .triangle = owner,
        .position = permute(s->position, owner) + (row << RASTER_TILE_ROW_SHIFT) + column,
        .exists = number < s->end[LANES - 1],
        .has_second_quad = column + 1 < columns,
    };
#pragma GCC unroll 2
    for (unsigned i = 0; i < 2; i++) {
        edges *e = &c.edges[i], *last = &c.edges[2];
        e->per_x = permute(s->edges[i].per_x, owner);
        e->per_y = permute(s->edges[i].per_y, owner);
        e->value = permute(s->edges[i].value, owner) + 2 * (e->per_x * column + e->per_y * row);
        *last = (edges){last->value - e->value, last->per_x - e->per_x, last->per_y - e->per_y};
    }
    return c;
}

/* In both of these, `first` is the index of the first lane's triangle. */

static inline raster_quad *cover_samples(const sweep *s, const raster_tile_scissor *window, int32_t drawn,
                                         int32_t first, raster_quad *out)
{
    const bool is_ragged = splits_quads(window->bounds);
    for (int32_t done = 0; done < s->end[LANES - 1]; done += LANES) {
        cells c = find_cells(s, done, true);
        ints outside = find_outside_samples(c.edges);
        if (is_ragged)
            outside |= find_outside_window(window, c.position);
        ints coverage = (~outside & drawn & c.exists) << 16;
        out = append_pairs(out, (first + c.triangle) | coverage, c.position | coverage, coverage != 0);
    }
    return out;
}

static inline raster_quad *cover(const sweep *s, const raster_tile_scissor *window, int32_t first,
                                 raster_quad *out)
{
    const bool is_ragged = splits_quads(window->bounds);
    for (int32_t done = 0; done < s->end[LANES - 1]; done += LANES) {
        cells c = find_cells(s, done, false);
        ints left = find_outside(c.edges, 0, 0);
#pragma GCC unroll 3
        for (unsigned i = 0; i < 3; i++)
            c.edges[i].value += 2 * c.edges[i].per_x;
        ints right = find_outside(c.edges, 0, 0) | ~c.has_second_quad;
        if (is_ragged) {
            left |= find_outside_window(window, c.position);
            right |= find_outside_window(window, c.position + 1);
        }
        ints drawn = c.exists & 0xf, position = c.position & c.exists, triangles[2], words[2];
        zip(first + c.triangle, first + c.triangle, triangles);
        zip(position | (~left & drawn) << 16, (position + 1) | (~right & drawn) << 16, words);
        out = append_pairs(out, triangles[0], words[0], words[0] > UINT16_MAX);
        out = append_pairs(out, triangles[1], words[1], words[1] > UINT16_MAX);
    }
    return out;
}

static inline void set_up(const raster_draw_state *job, const vertices v[3], ints area,
                          const raster_tile_scissor *window, raster_triangle *triangles)
{
    const floats zero = {0}, scale = (float)SUBPIXELS / to_floats(area);
    const floats x1 = to_floats(v[1].x - v[0].x), y1 = to_floats(v[1].y - v[0].y),
                 x2 = to_floats(v[2].x - v[0].x), y2 = to_floats(v[2].y - v[0].y);
    const floats to_second[4] = {v[1].z - v[0].z, v[1].inverse_w - v[0].inverse_w, v[1].inverse_w, zero};
    const floats to_third[4] = {v[2].z - v[0].z, v[2].inverse_w - v[0].inverse_w, zero, v[2].inverse_w};
    floats per_x[4], per_y[4];
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++) {
        per_x[i] = (to_second[i] * y2 - to_third[i] * y1) * scale;
        per_y[i] = (to_third[i] * x1 - to_second[i] * x2) * scale;
    }
    floats place[4] = {to_floats(v[0].x - (window->x * SUBPIXELS + HALF_PIXEL)) / SUBPIXELS,
                       to_floats(v[0].y - (window->y * SUBPIXELS + HALF_PIXEL)) / SUBPIXELS,
                       (floats)(((area > 0) & 1) ^ !job->front_is_clockwise), zero};
    _Static_assert(offsetof(raster_triangle, front_facing) == offsetof(raster_triangle, origin[2]) &&
                       offsetof(raster_triangle, varyings) >= offsetof(raster_triangle, origin) + 16,
                   "a triangle's place is one row");
    store_rows(&triangles->at_origin, sizeof *triangles, (floats[]){v[0].z, v[0].inverse_w, zero, zero});
    store_rows(&triangles->per_x, sizeof *triangles, per_x);
    store_rows(&triangles->per_y, sizeof *triangles, per_y);
    store_rows((uint8_t *)triangles + offsetof(raster_triangle, origin), sizeof *triangles, place);
}

static inline vertices load_corner(const raster_small_group *group, uint32_t first, unsigned corner)
{
    const void *from[LANES];
#pragma GCC unroll 8
    for (size_t i = 0; i < LANES; i++)
        from[i] = group->corners[first + i][corner];
    return load_vertices(from);
}

__attribute__((flatten)) uint32_t LANES_NAME(scan)(const raster_draw_state *job,
                                                   const raster_tile_scissor *window,
                                                   raster_small_group *group, raster_triangle *triangles,
                                                   uint32_t first, raster_quad *quads)
{
    const uint32_t count = group->count;
    const raster_tile_scissor where = *window;
    for (uint32_t i = count; i % LANES; i++)
        memcpy(group->corners[i], group->corners[0], sizeof group->corners[0]);

    raster_quad *end = quads;
    for (uint32_t i = 0; i < count; i += LANES) {
        vertices v[3] = {load_corner(group, i, 0), load_corner(group, i, 1), load_corner(group, i, 2)};
        ints area = signed_areas(v);
        sweep s = plan_sweep(v, area, LANE_NUMBERS < (int32_t)(count - i), &where, job->sample_reach);
        set_up(job, v, area, &where, &triangles[first + i]);
        end = job->sample_reach ? cover_samples(&s, &where, job->drawn_samples, (int32_t)(first + i), end)
                                : cover(&s, &where, (int32_t)(first + i), end);
    }
    for (uint32_t i = 0; raster_has_depth_bias(job) && i < count; i++)
        raster_bias_depth(job, group->corners[i], NULL, &triangles[first + i]);
    return (uint32_t)(end - quads);
}
