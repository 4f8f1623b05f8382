/* Scans small triangles, several at once. Coverage and planes are bit for bit those of scan.c, which
 * explains edge functions.
 *
 * A triangle of a few pixels cannot fill a SIMD register with its own pixels. And with a triangle in each
 * lane, all lanes would wait for the largest one. So a group is taken LANES triangles at a time (4, or 8 with
 * AVX2), and those go through two steps:
 *
 *   1. Set-up has a triangle in each lane. It finds each triangle's edge functions, its planes, and how many
 *      cells its bounding box has. A cell is two quads side by side, or with MSAA, one quad.
 *   2. A prefix sum numbers the cells of these LANES triangles in one sequence, and coverage is then tested
 *      with a cell in each lane. A lane finds the triangle that owns its cell, and fetches that triangle's
 *      edge functions with a permute.
 *
 * For example, with 4 lanes and triangles A, B, C and D of 1, 4, 2 and 1 cells, the sequence is
 *
 *   cell:   0 1 2 3   4 5 6 7
 *   owner:  A B B B   B C C D
 *
 * which takes two rounds with every lane busy, where a triangle in each lane would take four. No branch
 * depends on the size or shape of one triangle, and quads still come out in the triangles' order.
 *
 * Only two edge functions are fetched. The three add up to the same value at every pixel, so the third
 * follows by subtraction.
 */
#include "raster/kernel/sample_positions.h"
#include "raster/simd/triangles.h"
#include "raster/tile/depth_bias.h"
#include "raster/tile/scan.h"

enum {
    /* A cell's row is its number divided by the cells in a row, done as a fixed-point multiplication. */
    RECIPROCAL_BITS = 16,
    LEAST_SCAN_QUADS = 6, /* in the average bounding box, for the scan kernel to be quicker */
    /* Coverage bits, for all samples. */
    LEFT_PIXELS = 0x5555,
    RIGHT_PIXELS = 0xaaaa,
    TOP_PIXELS = 0x3333,
    BOTTOM_PIXELS = 0xcccc,
};

_Static_assert(RASTER_SMALL_QUADS *RASTER_SMALL_QUADS <= 1 << RECIPROCAL_BITS, "rows are found exactly");

/* An edge function in each lane: its value in square subpixels, which is negative outside, and its steps
 * from pixel to pixel. */
typedef struct edges {
    ints value, per_x, per_y;
} edges;

/* A triangle in each lane, with the cells to test for it. */
typedef struct cell_ranges {
    edges edges[2];  /* at the first pixel of the first quad */
    ints edge_sum;   /* the three functions add up to this everywhere */
    ints position;   /* of the first quad */
    ints start, end; /* of its cells, in the sequence */
    ints columns;    /* of quads */
    ints reciprocal; /* of the number of cells in a row */
} cell_ranges;

/* The inside is to the right of from -> to, or to the left where `is_reversed`. */
static inline edges make_edges(const vertices *from, const vertices *to, ints is_reversed, ints x, ints y)
{
    ints per_x = ((from->y - to->y) ^ is_reversed) - is_reversed;
    ints per_y = ((to->x - from->x) ^ is_reversed) - is_reversed;
    /* The top-left rule: a sample exactly on an edge is inside only for a left edge (per_x > 0) or a top
     * one (per_x == 0 and per_y > 0). A true vector comparison is -1, so this is -1 for any other edge,
     * and adding it makes the function negative on the edge itself. */
    ints lacks_its_pixels = per_x - (per_y > 0) <= 0;
    return (edges){per_x * (x - from->x) + per_y * (y - from->y) + lacks_its_pixels, per_x * RASTER_SUBPIXELS,
                   per_y * RASTER_SUBPIXELS};
}

static inline ints prefix_sum(ints v)
{
#pragma GCC unroll 4
    for (int32_t step = 1; step < LANES; step *= 2)
        v += permute(v, (LANE_NUMBERS - step) & (LANES - 1)) & (LANE_NUMBERS >= step);
    return v;
}

typedef enum cell_shape {
    ONE_QUAD,
    TWO_QUADS
} cell_shape;

static inline ints cells_across(ints columns, cell_shape shape)
{
    return shape == ONE_QUAD ? columns : (columns + 1) >> 1;
}

static inline cell_ranges number_cells(const vertices v[3], ints area, ints exists,
                                       const raster_tile_scissor *scissor, int32_t reach)
{
    boxes box = intersect(pixel_bounds(v, reach), scissor->bounds);
    ints left = box.left & ~1, top = box.top & ~1;
    ints x = left * RASTER_SUBPIXELS + RASTER_HALF_PIXEL, y = top * RASTER_SUBPIXELS + RASTER_HALF_PIXEL;
    cell_ranges s = {
        .edges = {make_edges(&v[0], &v[1], area < 0, x, y), make_edges(&v[1], &v[2], area < 0, x, y)},
        .position = (top - scissor->y) >> 1 << RASTER_TILE_ROW_SHIFT | (left - scissor->x) >> 1,
        .columns = quads_across(box.left, box.right),
    };
    s.edge_sum = s.edges[0].value + s.edges[1].value + make_edges(&v[2], &v[0], area < 0, x, y).value;
    ints across = cells_across(s.columns, reach ? ONE_QUAD : TWO_QUADS);
    s.reciprocal = __builtin_convertvector((float)(1 << RECIPROCAL_BITS) / to_floats(across), ints) + 1;
    ints count = across * quads_across(box.top, box.bottom) & exists & (box.top <= box.bottom) &
                 (box.left <= box.right);
    s.end = prefix_sum(count);
    s.start = s.end - count;
    return s;
}

/* Returns a bit for each pixel of each lane's quad that is outside the triangle. The point tested is dx
 * and dy sixteenths of a pixel from the pixel's centre. */
static inline ints find_outside(const edges e[3], int32_t dx, int32_t dy)
{
    const int shift = RASTER_SAMPLE_STEP_BITS;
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

static inline ints find_outside_samples(const edges e[3], unsigned count, const raster_sample_shifts *shifts)
{
    ints outside = {0};
#pragma GCC unroll 4
    for (unsigned s = 0; s < count; s++)
        outside |= find_outside(e, raster_sample_offset(count, shifts, s, 0) / RASTER_SAMPLE_STEP,
                                raster_sample_offset(count, shifts, s, 1) / RASTER_SAMPLE_STEP)
                   << RASTER_QUAD_PIXELS * s;
    return outside;
}

static inline bool splits_quads(raster_box bounds)
{
    return (bounds.left | bounds.top | ~bounds.right | ~bounds.bottom) & 1;
}

static inline ints find_outside_scissor(const raster_tile_scissor *scissor, ints position)
{
    ints x = scissor->x + 2 * (position & ((1 << RASTER_TILE_ROW_SHIFT) - 1));
    ints y = scissor->y + 2 * (position >> RASTER_TILE_ROW_SHIFT);
    return ((x < scissor->bounds.left) & LEFT_PIXELS) | ((x >= scissor->bounds.right) & RIGHT_PIXELS) |
           ((y < scissor->bounds.top) & TOP_PIXELS) | ((y >= scissor->bounds.bottom) & BOTTOM_PIXELS);
}

/* For each cell number, the lane of the triangle that owns the cell: the first whose cells end after that
 * number. This counts down from the last lane, by one for each earlier triangle whose cells end after the
 * number. A true vector comparison is -1. */
static inline ints find_owners(const cell_ranges *s, ints number)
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

/* The next LANES cells of the sequence, from number `first` on. */
static inline cells find_cells(const cell_ranges *s, int32_t first, cell_shape shape)
{
    ints number = first + LANE_NUMBERS, owner = find_owners(s, number);
    ints within = number - permute(s->start, owner), columns = permute(s->columns, owner);
    ints row = within * permute(s->reciprocal, owner) >> RECIPROCAL_BITS;
    ints column = (within - row * cells_across(columns, shape)) << (shape == TWO_QUADS);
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

/* These two append the covered quads, with and without MSAA. `first` is the index of the first lane's
 * triangle. */

static inline raster_quad *cover_samples(const cell_ranges *s, const raster_tile_scissor *scissor,
                                         const raster_draw_state *draw, int32_t first, raster_quad *out)
{
    const int32_t sample_mask = (int32_t)draw->sample_mask;
    const bool is_usual = draw->sample_count == 4 && !raster_are_samples_shifted(&draw->sample_shifts);
    const bool cuts_quads = splits_quads(scissor->bounds);
    for (int32_t done = 0; done < s->end[LANES - 1]; done += LANES) {
        cells c = find_cells(s, done, ONE_QUAD);
        ints outside = is_usual ? find_outside_samples(c.edges, 4, NULL)
                                : find_outside_samples(c.edges, draw->sample_count, &draw->sample_shifts);
        if (cuts_quads)
            outside |= find_outside_scissor(scissor, c.position);
        ints coverage = (~outside & sample_mask & c.exists) << RASTER_COVERAGE_SHIFT;
        out = append_pairs(out, (first + c.triangle) | coverage, c.position | coverage, coverage != 0);
    }
    return out;
}

static inline raster_quad *cover(const cell_ranges *s, const raster_tile_scissor *scissor, int32_t first,
                                 raster_quad *out)
{
    const bool cuts_quads = splits_quads(scissor->bounds);
    for (int32_t done = 0; done < s->end[LANES - 1]; done += LANES) {
        cells c = find_cells(s, done, TWO_QUADS);
        ints left = find_outside(c.edges, 0, 0);
#pragma GCC unroll 3
        for (unsigned i = 0; i < 3; i++)
            c.edges[i].value += 2 * c.edges[i].per_x;
        ints right = find_outside(c.edges, 0, 0) | ~c.has_second_quad;
        if (cuts_quads) {
            left |= find_outside_scissor(scissor, c.position);
            right |= find_outside_scissor(scissor, c.position + 1);
        }
        ints sample_mask = c.exists & RASTER_QUAD_MASK, position = c.position & c.exists, triangles[2],
             words[2];
        zip(first + c.triangle, first + c.triangle, triangles);
        zip(position | (~left & sample_mask) << RASTER_COVERAGE_SHIFT,
            (position + 1) | (~right & sample_mask) << RASTER_COVERAGE_SHIFT, words);
        /* A word has the quad's position in its low 16 bits and the coverage above them. So it exceeds
         * UINT16_MAX only if some pixel is covered, and only such quads are kept. */
        out = append_pairs(out, triangles[0], words[0], words[0] > UINT16_MAX);
        out = append_pairs(out, triangles[1], words[1], words[1] > UINT16_MAX);
    }
    return out;
}

/* Leaves the triangles to the scan kernel. Those whose box is empty are passed over. */
static inline raster_scan_box *write_boxes(const vertices v[3], ints area, uint32_t count,
                                           const raster_tile_scissor *scissor, int32_t first,
                                           raster_scan_box *out)
{
    boxes box = intersect(pixel_bounds(v, 0), scissor->bounds);
    ints x = (box.left & ~1) * RASTER_SUBPIXELS + RASTER_HALF_PIXEL,
         y = (box.top & ~1) * RASTER_SUBPIXELS + RASTER_HALF_PIXEL;
    floats values[4] = {[3] = (floats)(first + LANE_NUMBERS)}, per_x[4] = {0}, per_y[4] = {0};
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        edges e = make_edges(&v[i], &v[(i + 1) % 3], area < 0, x, y);
        values[i] = (floats)e.value;
        per_x[i] = (floats)e.per_x;
        per_y[i] = (floats)e.per_y;
    }
    store_rows(out->values, sizeof *out, values);
    store_rows(out->per_x, sizeof *out, per_x);
    store_rows(out->per_y, sizeof *out, per_y);
    store_rows(&out->left, sizeof *out,
               (floats[]){(floats)(box.left - scissor->x), (floats)(box.top - scissor->y),
                          (floats)(box.right - scissor->x), (floats)(box.bottom - scissor->y)});
    unsigned empty = lane_bits((box.left > box.right) | (box.top > box.bottom)) & (unsigned)bit_mask(count);
    for (; empty; count--) {
        unsigned last = 31 - (unsigned)__builtin_clz(empty);
        memmove(&out[last], &out[last + 1], (count - last - 1) * sizeof *out);
        empty ^= 1u << last;
    }
    return out + count;
}

/* Those of one vertex in each lane, divided by its w. */
typedef struct barycentrics {
    floats second, third;
} barycentrics;

/* Triangle set-up, as in scan.c, with a triangle in each lane. It makes four planes: depth, 1/w, and the
 * barycentrics of the second and third vertex divided by w. `to_second` and `to_third` are how much those
 * four change from the first vertex to the other two, and give the change per pixel in x and y. store_rows
 * transposes the results into one raster_triangle for each lane. */
static inline void set_up(const raster_draw_state *draw, const vertices v[3], const barycentrics b[3],
                          ints area, const raster_tile_scissor *scissor, raster_triangle *triangles)
{
    const floats zero = {0}, scale = (float)RASTER_SUBPIXELS / to_floats(area);
    const floats x1 = to_floats(v[1].x - v[0].x), y1 = to_floats(v[1].y - v[0].y),
                 x2 = to_floats(v[2].x - v[0].x), y2 = to_floats(v[2].y - v[0].y);
    floats at_first[4] = {v[0].z, v[0].inverse_w, b[0].second, b[0].third};
    const floats at_second[4] = {v[1].z, v[1].inverse_w, b[1].second, b[1].third};
    const floats at_third[4] = {v[2].z, v[2].inverse_w, b[2].second, b[2].third};
    floats per_x[4], per_y[4];
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++) {
        floats to_second = at_second[i] - at_first[i], to_third = at_third[i] - at_first[i];
        per_x[i] = (to_second * y2 - to_third * y1) * scale;
        per_y[i] = (to_third * x1 - to_second * x2) * scale;
    }
    floats origin[4] = {
        to_floats(v[0].x - (scissor->x * RASTER_SUBPIXELS + RASTER_HALF_PIXEL)) / RASTER_SUBPIXELS,
        to_floats(v[0].y - (scissor->y * RASTER_SUBPIXELS + RASTER_HALF_PIXEL)) / RASTER_SUBPIXELS,
        (floats)((((area > 0) & 1) ^ !draw->front_is_clockwise) | !raster_draws_triangles(draw)), zero};
    _Static_assert(offsetof(raster_triangle, front_facing) == offsetof(raster_triangle, origin[2]) &&
                       offsetof(raster_triangle, varyings) >= offsetof(raster_triangle, origin) + 16,
                   "a triangle's origin and facing are one row");
    store_rows(&triangles->at_origin, sizeof *triangles, at_first);
    store_rows(&triangles->per_x, sizeof *triangles, per_x);
    store_rows(&triangles->per_y, sizeof *triangles, per_y);
    store_rows((uint8_t *)triangles + offsetof(raster_triangle, origin), sizeof *triangles, origin);
}

static inline vertices load_vertex(const raster_small_group *group, uint32_t first, unsigned which)
{
    const void *from[LANES];
#pragma GCC unroll 8
    for (size_t i = 0; i < LANES; i++)
        from[i] = group->vertices[first + i][which];
    return load_vertices(from);
}

static inline const raster_clipped_vertex *as_clipped(const raster_screen_vertex *vertex)
{
    return (const raster_clipped_vertex *)vertex;
}

static inline barycentrics load_barycentrics(const raster_small_group *group, uint32_t first, unsigned which,
                                             floats inverse_w)
{
    const void *from[LANES];
#pragma GCC unroll 8
    for (size_t i = 0; i < LANES; i++)
        from[i] = as_clipped(group->vertices[first + i][which])->barycentrics;
    floats words[4];
    load_rows(from, words);
    return (barycentrics){words[0] * inverse_w, words[1] * inverse_w};
}

/* Whether the triangles are large enough for the scan kernel, which takes one at a time. The first few stand
 * for the group. */
static inline bool suits_scan_kernel(const raster_small_group *group)
{
    vertices v[3] = {load_vertex(group, 0, 0), load_vertex(group, 0, 1), load_vertex(group, 0, 2)};
    boxes box = pixel_bounds(v, 0);
    ints quads = quads_across(box.left, box.right) * quads_across(box.top, box.bottom);
    return prefix_sum(quads)[LANES - 1] >= LEAST_SCAN_QUADS * LANES;
}

__attribute__((flatten)) void RASTER_SIMD_NAME(raster_scan_small)(const raster_draw_state *draw,
                                                                  const raster_tile_scissor *scissor,
                                                                  raster_small_group *group,
                                                                  raster_triangle *triangles, uint32_t first,
                                                                  raster_scan_output *out)
{
    const uint32_t count = group->count;
    const raster_tile_scissor where = *scissor;
    for (uint32_t i = count; i % LANES; i++)
        memcpy(group->vertices[i], group->vertices[0], sizeof group->vertices[0]);

    const bool makes_boxes = out->boxes && suits_scan_kernel(group);
    const bool is_widened = raster_is_widened(draw);
    raster_quad *end = out->quads;
    for (uint32_t i = 0; i < count; i += LANES) {
        vertices v[3] = {load_vertex(group, i, 0), load_vertex(group, i, 1), load_vertex(group, i, 2)};
        ints area = signed_areas(v);
        barycentrics b[3] = {[1].second = v[1].inverse_w, [2].third = v[2].inverse_w};
#pragma GCC unroll 3
        for (unsigned k = 0; is_widened && k < 3; k++)
            b[k] = load_barycentrics(group, i, k, v[k].inverse_w);
        set_up(draw, v, b, area, &where, &triangles[first + i]);
        if (makes_boxes) {
            out->boxes =
                write_boxes(v, area, MIN(count - i, LANES), &where, (int32_t)(first + i), out->boxes);
            continue;
        }
        cell_ranges s =
            number_cells(v, area, LANE_NUMBERS < (int32_t)(count - i), &where, draw->sample_reach);
        end = draw->sample_reach ? cover_samples(&s, &where, draw, (int32_t)(first + i), end)
                                 : cover(&s, &where, (int32_t)(first + i), end);
    }
    for (uint32_t i = 0; raster_has_depth_bias(draw) && i < count; i++)
        raster_bias_depth(draw, group->vertices[i], is_widened ? as_clipped(group->vertices[i][0]) : NULL,
                          &triangles[first + i]);
    out->quads = end;
}
