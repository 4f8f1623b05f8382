/* Scans one triangle in one tile with edge functions (Pineda's half-space method), in exact integer
 * arithmetic.
 *
 * Each edge has a function per_x * x + per_y * y + constant, of a pixel's position in the tile, that is
 * negative outside. The vertices' subpixel positions and the top-left fill rule are folded into the
 * constant, and with MSAA each sample has a constant of its own. A pixel is covered where no function is
 * negative, so OR-ing the three leaves the answer in the sign bit.
 *
 * The work is hierarchical. For a large triangle, the tile's 8x8 blocks are first classified as outside,
 * inside, or crossed by an edge. The crossed blocks, or all of a smaller triangle's bounding box, are then
 * tested a 4x4 stamp at a time. A stamp is four quads, and coming out in stamps keeps the quads of a wave
 * close together.
 *
 * set_up makes the planes from which the fragment kernel gets depth and perspective-correct barycentrics.
 */
#include "raster/tile/scan.h"

#include <stdlib.h>

#include "raster/geometry/edges.h"
#include "raster/geometry/widen.h"
#include "raster/kernel/sample_positions.h"
#include "raster/tile/blocks.h"
#include "raster/tile/depth_bias.h"

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

enum {
    STAMP_SIZE = 4,
    FEW_BLOCKS = 4,
    /* Classifying blocks pays once the width and height of a bounding box add up to more than this. */
    LARGE_EXTENT = 3 * RASTER_BLOCK_SIZE,
    /* An edge function changes by less than this across a tile, so a larger constant need not be exact. */
    FAR_FROM_EDGE = 1 << 30,
};

_Static_assert((RASTER_MAX_IMAGE_SIZE + 2 * RASTER_GUARD_BAND + RASTER_MAX_POINT_SIZE) *
                       (int64_t)RASTER_SUBPIXELS * 2 * RASTER_TILE_SIZE <
                   FAR_FROM_EDGE,
               "edge functions fit in 32 bits");

/* The four pixels of a quad. Unsigned, because the values of a stamp that hangs over the tile's side may
 * wrap. */
typedef uint32_t lanes __attribute__((vector_size(16)));

typedef struct edge {
    int32_t per_x, per_y, constant;
    int32_t fraction; /* the subpixel part that the constant drops, which samples need */
} edge;

/* The inside is to the right of from -> to. The constant is for the tile's first pixel. */
static inline edge make_edge(const raster_screen_vertex *from, const raster_screen_vertex *to,
                             const raster_tile_scissor *scissor)
{
    int32_t per_x = from->y - to->y, per_y = to->x - from->x;
    int32_t x = scissor->x * RASTER_SUBPIXELS + RASTER_HALF_PIXEL - from->x,
            y = scissor->y * RASTER_SUBPIXELS + RASTER_HALF_PIXEL - from->y;
    bool owns_its_pixels = (per_x ? per_x : per_y) > 0; /* a left edge, or a top one */
    int64_t exact = (int64_t)per_x * x + (int64_t)per_y * y - !owns_its_pixels;
    int64_t constant = exact >> RASTER_SUBPIXEL_BITS;
    return (edge){per_x, per_y, (int32_t)CLAMP(constant, -FAR_FROM_EDGE, FAR_FROM_EDGE),
                  (int32_t)(exact & (RASTER_SUBPIXELS - 1))};
}

/* An edge function's extremes in a box of the tile, which are at corners. */

static int32_t greatest_in(edge e, raster_box box)
{
    return e.constant + e.per_x * (e.per_x > 0 ? box.right : box.left) +
           e.per_y * (e.per_y > 0 ? box.bottom : box.top);
}

static int32_t least_in(edge e, raster_box box)
{
    return e.constant + e.per_x * (e.per_x > 0 ? box.left : box.right) +
           e.per_y * (e.per_y > 0 ? box.top : box.bottom);
}

typedef struct overlap {
    raster_blocks inside;
    raster_blocks touched; /* all that are not known to be outside */
} overlap;

/* Classifies the blocks of `box` by their pixels' centres. With MSAA, a margin allows for the samples,
 * which lie at most half a pixel from the centre. */
static overlap classify(const edge edges[3], raster_box box, bool has_samples)
{
    overlap o = {raster_blocks_within(box), raster_blocks_touching(box)};
    for (const edge *e = edges; e < edges + 3; e++) {
        int32_t margin = has_samples ? (abs(e->per_x) + abs(e->per_y)) / 2 + 1 : 0;
        if (greatest_in(*e, box) < -margin)
            return (overlap){0};
        if (least_in(*e, box) >= margin)
            continue;
        o.inside &= raster_blocks_on_side(least_in(*e, raster_box_of_block(0)) - margin, e->per_x, e->per_y);
        o.touched &=
            raster_blocks_on_side(greatest_in(*e, raster_box_of_block(0)) + margin, e->per_x, e->per_y);
    }
    return o;
}

static inline int32_t extent(raster_box box)
{
    return box.right - box.left + box.bottom - box.top;
}

/* An edge function in the four lanes of the quad at (x, y), less its constant. */
static inline lanes in_quad(edge e, int32_t x, int32_t y)
{
    lanes per_x = (lanes){0} + (uint32_t)e.per_x, per_y = (lanes){0} + (uint32_t)e.per_y;
    return (uint32_t)(e.per_x * x + e.per_y * y) + (per_x & (lanes){0, ~0u, 0, ~0u}) +
           (per_y & (lanes){0, 0, ~0u, ~0u});
}

/* The sign bits of four quads, four bits each. */
static inline unsigned sign_bits(const lanes quads[4])
{
#if defined(__x86_64__)
    __m128i top = _mm_packs_epi32((__m128i)quads[0], (__m128i)quads[1]);
    __m128i bottom = _mm_packs_epi32((__m128i)quads[2], (__m128i)quads[3]);
    return (unsigned)_mm_movemask_epi8(_mm_packs_epi16(top, bottom));
#else
    lanes bits = quads[0] >> 31 | quads[1] >> 31 << 4 | quads[2] >> 31 << 8 | quads[3] >> 31 << 12;
    bits <<= (lanes){0, 1, 2, 3};
    return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

/* The coverage bits of a stamp's pixels from column i on, and from row i on. A stamp's quads are in the
 * order top left, top right, bottom left, bottom right. */
static const uint16_t from_column[STAMP_SIZE + 1] = {0xffff, 0xfafa, 0xf0f0, 0xa0a0, 0};
static const uint16_t from_row[STAMP_SIZE + 1] = {0xffff, 0xffcc, 0xff00, 0xcc00, 0};

/* The pixels in columns, or rows, `first` to `last`. The stamp starts at `start`, and overlaps that range. */
static inline unsigned between(const uint16_t *from, int32_t start, int32_t first, int32_t last)
{
    return from[MAX(first - start, 0)] & ~from[MIN(last + 1 - start, STAMP_SIZE)];
}

/* Writes all four quads, but advances only past those that have coverage, which avoids a branch. */
static inline raster_quad *emit_quads(raster_quad *out, uint32_t triangle, uint32_t position,
                                      unsigned coverage)
{
#pragma GCC unroll 4
    for (unsigned quad = 0; quad < 4; quad++) {
        uint64_t bits = coverage >> RASTER_QUAD_PIXELS * quad & RASTER_QUAD_MASK;
        uint64_t quad_position = position + quad % 2 + (quad / 2 << RASTER_TILE_ROW_SHIFT);
        uint64_t record = triangle | quad_position << 8 * offsetof(raster_quad, position) |
                          bits << 8 * offsetof(raster_quad, coverage);
        memcpy(out, &record, sizeof record);
        out += bits != 0;
    }
    return out;
}

static inline raster_quad *test_box(const edge edges[3], raster_box box, uint32_t triangle, raster_quad *out)
{
    int32_t left = box.left & ~1, top = box.top & ~1;
    lanes row[3], right[3], down[3]; /* at the row's first quad, and the steps to the next quads */
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        row[i] = in_quad(edges[i], left, top) + (uint32_t)edges[i].constant;
        right[i] = (lanes){0} + 2 * (uint32_t)edges[i].per_x;
        down[i] = (lanes){0} + 2 * (uint32_t)edges[i].per_y;
    }
    for (int32_t y = top; y <= box.bottom; y += STAMP_SIZE) {
        unsigned rows = between(from_row, y, box.top, box.bottom);
        lanes at[3] = {row[0], row[1], row[2]};
        for (int32_t x = left; x <= box.right; x += STAMP_SIZE) {
            lanes outside[4] = {0};
#pragma GCC unroll 3
            for (unsigned i = 0; i < 3; i++) {
                lanes next = at[i] + right[i];
                outside[0] |= at[i];
                outside[1] |= next;
                outside[2] |= at[i] + down[i];
                outside[3] |= next + down[i];
                at[i] = next + right[i];
            }
            unsigned coverage = ~sign_bits(outside) & rows & between(from_column, x, box.left, box.right);
            out = emit_quads(out, triangle, raster_quad_position(x, y), coverage);
        }
#pragma GCC unroll 3
        for (unsigned i = 0; i < 3; i++)
            row[i] += down[i] + down[i];
    }
    return out;
}

/* What the quads of one triangle share. */
typedef struct quad_model {
    uint16_t triangle;
    unsigned sample_count;
    uint32_t sample_mask;
    bool tests_centres; /* with MSAA, a pixel's centre decides for all its samples */
    const raster_sample_shifts *shifts;
} quad_model;

/* An edge's constants for the samples of one record of a quad. */
static inline lanes sample_constants(edge e, quad_model model, unsigned record)
{
    raster_ivec4 dx = {0}, dy = {0};
#pragma GCC unroll 4
    for (unsigned s = 0; s < RASTER_RECORD_SAMPLES; s++) {
        unsigned sample = (record * RASTER_RECORD_SAMPLES + s) & (model.sample_count - 1);
        dx[s] = model.tests_centres ? 0 : raster_sample_offset(model.sample_count, model.shifts, sample, 0);
        dy[s] = model.tests_centres ? 0 : raster_sample_offset(model.sample_count, model.shifts, sample, 1);
    }
    return (lanes)(e.constant + ((e.fraction + e.per_x * dx + e.per_y * dy) >> RASTER_SUBPIXEL_BITS));
}

/* The coverage bits of one record that are outside the triangle. */
static inline uint32_t samples_outside(const lanes at[3], const lanes constants[3])
{
    lanes outside[RASTER_RECORD_SAMPLES] = {0};
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
#pragma GCC unroll 4
        for (unsigned s = 0; s < RASTER_RECORD_SAMPLES; s++)
            outside[s] |= at[i] + constants[i][s];
    }
    return sign_bits(outside);
}

/* With MSAA, a quad is tested at a time. */
static inline raster_quad *test_samples(const edge edges[3], raster_box box, quad_model model,
                                        raster_quad *out)
{
    const unsigned records = raster_quad_records(model.sample_count);
    lanes constants[2][3];
    for (unsigned r = 0; r < records; r++) {
#pragma GCC unroll 3
        for (unsigned i = 0; i < 3; i++)
            constants[r][i] = sample_constants(edges[i], model, r);
    }
    int32_t left = box.left & ~1;
    for (int32_t y = box.top & ~1; y <= box.bottom; y += 2) {
        unsigned rows = between(from_row, y, box.top, box.bottom) & RASTER_QUAD_MASK;
        lanes at[3] = {in_quad(edges[0], left, y), in_quad(edges[1], left, y), in_quad(edges[2], left, y)};
        for (int32_t x = left; x <= box.right; x += 2) {
            unsigned pixels = rows & between(from_column, x, box.left, box.right);
            uint32_t coverage = pixels * RASTER_LANE_SAMPLES & model.sample_mask;
            for (unsigned r = 0; r < records; r++)
                coverage &= ~(samples_outside(at, constants[r]) << RASTER_RECORD_BITS * r);
            out = raster_append_quad(out, records, model.triangle, raster_quad_position(x, y), coverage);
#pragma GCC unroll 3
            for (unsigned i = 0; i < 3; i++)
                at[i] += 2 * (uint32_t)edges[i].per_x;
        }
    }
    return out;
}

static inline void write_box(const edge edges[3], raster_box box, uint32_t triangle, raster_scan_box *out)
{
    *out = (raster_scan_box){.triangle = triangle, .left = box.left, box.top, box.right, box.bottom};
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        out->values[i] =
            edges[i].constant + edges[i].per_x * (box.left & ~1) + edges[i].per_y * (box.top & ~1);
        out->per_x[i] = edges[i].per_x;
        out->per_y[i] = edges[i].per_y;
    }
}

/* `box` is in the tile's coordinates. The usual case of MSAA gets a copy with constant sample positions. */
static inline void test(const edge edges[3], raster_box box, quad_model model, raster_scan_output *out)
{
    if (out->boxes)
        write_box(edges, box, model.triangle, out->boxes++);
    else if (model.sample_count == 1)
        out->quads = test_box(edges, box, model.triangle, out->quads);
    else if (model.sample_count == 4 && !model.tests_centres && !raster_are_samples_shifted(model.shifts))
        out->quads = test_samples(edges, box, (quad_model){model.triangle, 4, model.sample_mask, false, NULL},
                                  out->quads);
    else
        out->quads = test_samples(edges, box, model, out->quads);
}

/* Returns the fully covered blocks, and tests only the blocks that an edge crosses. For the scan kernel,
 * those that lie below each other go in one box, and a few covered blocks are not worth a path of their own.
 */
static __attribute__((noinline, flatten)) raster_blocks cover_large(const edge edges[3], raster_box box,
                                                                    quad_model model, bool makes_blocks,
                                                                    raster_scan_output *out)
{
    overlap o = classify(edges, box, model.sample_count > 1 && !model.tests_centres);
    if (!makes_blocks) {
        if (o.touched)
            test(edges, box, model, out);
        return 0;
    }
    if (out->boxes && __builtin_popcountll(o.inside) < FEW_BLOCKS)
        o.inside = 0;
    for (raster_blocks crossed = o.touched & ~o.inside; crossed;) {
        raster_blocks next = crossed & -crossed;
        raster_box part = raster_box_of_block(raster_first_block(crossed));
        for (crossed ^= next; out->boxes && (crossed & (next <<= RASTER_BLOCKS_ACROSS)); crossed ^= next)
            part.bottom += RASTER_BLOCK_SIZE;
        test(edges, raster_box_intersect(box, part), model, out);
    }
    return o.inside;
}

/* Triangle set-up. Depth, 1/w and the barycentrics divided by w are linear on screen, so each is a plane:
 * its value at the first vertex, and its change per pixel in x and y. */
static inline void set_up(const raster_draw_state *draw, const raster_screen_vertex *const v[3],
                          const raster_clipped_vertex *const clipped[3], int64_t area,
                          const raster_tile_scissor *scissor, raster_triangle *triangle)
{
    raster_vec4 values[3];
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        float q = v[i]->inverse_w;
        values[i] = clipped[0] ? (raster_vec4){v[i]->z, q, clipped[i]->barycentrics[0] * q,
                                               clipped[i]->barycentrics[1] * q}
                               : (raster_vec4){v[i]->z, q, i == 1 ? q : 0, i == 2 ? q : 0};
    }
    float scale = RASTER_SUBPIXELS / (float)area;
    raster_vec4 to_second = values[1] - values[0], to_third = values[2] - values[0];
    triangle->at_origin = values[0];
    triangle->per_x =
        (to_second * (float)(v[2]->y - v[0]->y) - to_third * (float)(v[1]->y - v[0]->y)) * scale;
    triangle->per_y =
        (to_third * (float)(v[1]->x - v[0]->x) - to_second * (float)(v[2]->x - v[0]->x)) * scale;
    triangle->origin[0] =
        (float)(v[0]->x - scissor->x * RASTER_SUBPIXELS - RASTER_HALF_PIXEL) / RASTER_SUBPIXELS;
    triangle->origin[1] =
        (float)(v[0]->y - scissor->y * RASTER_SUBPIXELS - RASTER_HALF_PIXEL) / RASTER_SUBPIXELS;
    triangle->front_facing = (area > 0) == draw->front_is_clockwise || !raster_draws_triangles(draw);
    if (raster_has_depth_bias(draw))
        raster_bias_depth(draw, v, clipped[0], triangle);
}

/* Cuts a box to the scissor, and moves it to the tile's coordinates. */
static inline raster_box within_tile(raster_box box, const raster_tile_scissor *scissor)
{
    box = raster_box_intersect(box, scissor->bounds);
    return (raster_box){box.left - scissor->x, box.top - scissor->y, box.right - scissor->x,
                        box.bottom - scissor->y};
}

/* Inlined twice, so that a draw without MSAA pays nothing for it. */
static inline raster_blocks scan(const raster_chunk *chunk, raster_primitive primitive,
                                 const raster_tile_scissor *scissor, raster_triangle *triangle,
                                 uint32_t triangle_index, raster_scan_output *out, unsigned sample_count)
{
    const raster_draw_state *draw = chunk->draw;
    const raster_clipped_vertex *clipped[3] = {0};
    if (primitive.clipped != RASTER_LARGE_TRIANGLE) {
        clipped[2] = &chunk->clipped_vertices[primitive.clipped];
        clipped[1] = clipped[2] - 1;
        clipped[0] = clipped[2] - clipped[2]->index_in_fan;
    }
    const raster_screen_vertex *v[3];
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++)
        v[i] = clipped[0] ? &clipped[i]->screen : &chunk->screen[primitive.vertices[i]];

    int64_t area = raster_signed_area(v[0], v[1], v[2]);
    const raster_screen_vertex *second = area > 0 ? v[1] : v[2], *third = area > 0 ? v[2] : v[1];
    edge edges[3] = {make_edge(v[0], second, scissor), make_edge(second, third, scissor),
                     make_edge(third, v[0], scissor)};
    int32_t reach = sample_count > 1 ? draw->sample_reach : 0;
    raster_box box = within_tile(raster_pixel_bounds(v[0], v[1], v[2], reach), scissor);

    /* A Bresenham line covers all of a pixel's samples or none. */
    quad_model model = {triangle_index, sample_count, draw->sample_mask,
                        .tests_centres = draw->line_mode == VK_LINE_RASTERIZATION_MODE_BRESENHAM,
                        &draw->sample_shifts};
    const raster_scan_output before = *out;
    raster_blocks blocks = 0;
    if (raster_box_is_empty(box))
        return 0;
    if (extent(box) > LARGE_EXTENT)
        blocks = cover_large(edges, box, model, draw->makes_blocks, out);
    else
        test(edges, box, model, out);
    if (out->quads != before.quads || out->boxes != before.boxes || blocks) {
        set_up(draw, v, clipped, area, scissor, triangle);
        triangle->line = chunk->lines ? &chunk->lines[primitive.clipped / RASTER_CORNERS] : NULL;
#pragma GCC unroll 3
        for (unsigned i = 0; i < 3; i++)
            triangle->varyings[i] = chunk->varyings + primitive.vertices[i] * draw->varying_stride;
    }
    return blocks;
}

__attribute__((flatten)) raster_blocks raster_scan(const raster_chunk *chunk, raster_primitive primitive,
                                                   const raster_tile_scissor *scissor,
                                                   raster_triangle *triangle, uint32_t triangle_index,
                                                   raster_scan_output *out)
{
    unsigned sample_count = chunk->draw->sample_count;
    return sample_count > 1 ? scan(chunk, primitive, scissor, triangle, triangle_index, out, sample_count)
                            : scan(chunk, primitive, scissor, triangle, triangle_index, out, 1);
}

/* A point covers all of its box, as if no edge were near. Its planes are those of its upper right half. */
__attribute__((flatten)) raster_blocks raster_scan_point(const raster_chunk *chunk, raster_primitive point,
                                                         const raster_tile_scissor *scissor,
                                                         raster_triangle *triangle, uint32_t triangle_index,
                                                         raster_scan_output *out)
{
    const raster_draw_state *draw = chunk->draw;
    const raster_screen_vertex *centre = &chunk->screen[point.vertices[0]];
    const raster_box box = within_tile(raster_point_bounds(centre, point.radius), scissor);
    if (raster_box_is_empty(box))
        return 0;
    raster_clipped_vertex corners[RASTER_CORNERS];
    raster_make_square(centre, point.radius, corners);
    set_up(draw, (const raster_screen_vertex *[]){&corners[0].screen, &corners[1].screen, &corners[2].screen},
           (const raster_clipped_vertex *[]){&corners[0], &corners[1], &corners[2]},
           4 * (int64_t)point.radius * point.radius, scissor, triangle);
    for (unsigned i = 0; i < 3; i++)
        triangle->varyings[i] = chunk->varyings + point.vertices[0] * draw->varying_stride;

    static const edge none[3];
    const quad_model model = {triangle_index, .sample_count = 1};
    if (extent(box) > LARGE_EXTENT)
        return cover_large(none, box, model, draw->makes_blocks, out);
    out->quads = test_box(none, box, triangle_index, out->quads);
    return 0;
}
