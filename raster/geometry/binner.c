/* raster_bin_chunk assembles a chunk, runs the vertex kernel on it, culls and clips its primitives, and
 * sorts what is left into bins by bounding box. A draw with further stages runs those first, and each batch
 * of primitives that they make is cut into parts, which take the same way from the projection kernel on.
 *
 * Only triangles reach the tiles. A point, a line, or an edge of an outline becomes a rectangle, and a
 * rectangle or a clipped polygon becomes a fan of clipped triangles. Triangle set-up is left to the tiles,
 * so a bin holds just two bytes for each triangle.
 */
#include "raster/geometry/binner.h"

#include <math.h>
#include <stdlib.h>

#include "raster/geometry/cull.h"
#include "raster/geometry/edges.h"
#include "raster/geometry/feedback.h"
#include "raster/geometry/outline.h"
#include "raster/geometry/parts.h"
#include "raster/geometry/stages.h"
#include "raster/geometry/widen.h"

enum {
    MAX_TRIANGLES = RASTER_CHUNK_PRIMITIVES * (RASTER_MAX_POLYGON - 2),
};

_Static_assert(RASTER_CHUNK_OUTLINES *RASTER_MAX_POLYGON * 2 <= MAX_TRIANGLES,
               "each edge makes two triangles");
_Static_assert(MAX_TRIANGLES + 1 <= RASTER_SMALL_TRIANGLE, "16 bits can name any triangle of a chunk");

/* The arrays are sized for the worst chunk. Pages that no chunk reaches are never touched. */
struct raster_binner {
    raster_reuse_function *reuse_vertices;
    raster_cull_function *cull;

    arena arena;
    bool is_open;
    size_t bytes; /* of vertices and primitives */
    raster_bins bins;

    raster_stage_memory stage_memory;
    uint32_t primitive_ids[RASTER_PADDED_VERTICES];
    raster_assembly assembly;
    raster_vec4 clip[RASTER_PADDED_VERTICES];
    uint32_t outcodes[RASTER_PADDED_VERTICES];
    float point_sizes[RASTER_PADDED_VERTICES];
    raster_survivor survivors[RASTER_CHUNK_PRIMITIVES + RASTER_MAX_LANES];

    float stipple_position; /* at the end of the latest line */
    raster_screen_vertex latest_line_end;

    uint32_t primitive_count, clipped_count;
    raster_primitive primitives[MAX_TRIANGLES + 1];
    raster_tile_range ranges[MAX_TRIANGLES + 1];
    uint16_t run_starts[MAX_TRIANGLES + 1];
    raster_clipped_triangle clipped_triangles[MAX_TRIANGLES];
};

raster_binner *raster_binner_create(unsigned register_lanes)
{
    raster_binner *binner = calloc(1, sizeof *binner);
    if (!binner)
        return NULL;
    binner->reuse_vertices = RASTER_SIMD_CHOOSE(raster_reuse_vertices, register_lanes);
    binner->cull = RASTER_SIMD_CHOOSE(raster_cull, register_lanes);
    return binner;
}

void raster_binner_destroy(raster_binner *binner)
{
    if (!binner)
        return;
    arena_free(&binner->arena);
    raster_stage_memory_free(&binner->stage_memory);
    free(binner);
}

bool raster_binner_open(raster_binner *binner, raster_tile_grid grid)
{
    arena_reset(&binner->arena);
    binner->bytes = 0;
    return binner->is_open = raster_bins_init(&binner->bins, &binner->arena, grid);
}

void raster_binner_close(raster_binner *binner)
{
    binner->is_open = false;
}

size_t raster_binner_bytes(const raster_binner *binner)
{
    return binner->is_open ? binner->bytes + binner->bins.bytes : 0;
}

const raster_bins *raster_binner_bins(const raster_binner *binner)
{
    return binner->is_open ? &binner->bins : NULL;
}

/* Keeps a triangle, and returns true, unless it faces the wrong way or its bounding box has no sample
 * within the draw's bounds. */
static inline bool add_triangle(raster_binner *binner, const raster_draw_state *draw,
                                raster_primitive primitive, const raster_screen_vertex *a,
                                const raster_screen_vertex *b, const raster_screen_vertex *c)
{
    int64_t area = raster_signed_area(a, b, c);
    if ((area >= 0 && draw->culls_clockwise) || (area <= 0 && draw->culls_counter_clockwise))
        return false;
    raster_box box = raster_box_intersect(raster_pixel_bounds(a, b, c, draw->sample_reach), draw->bounds);
    bool is_kept = ((box.right - box.left) | (box.bottom - box.top)) >= 0 && area;
    binner->primitives[binner->primitive_count] = primitive;
    binner->ranges[binner->primitive_count] =
        (raster_tile_range){(uint32_t)box.left / RASTER_TILE_SIZE, (uint32_t)box.top / RASTER_TILE_SIZE,
                            (uint32_t)box.right / RASTER_TILE_SIZE, (uint32_t)box.bottom / RASTER_TILE_SIZE};
    binner->primitive_count += is_kept;
    return is_kept;
}

static void add_polygon(raster_binner *binner, const raster_draw_state *draw, const uint16_t *vertices,
                        const raster_polygon *polygon, float depth_slope)
{
    raster_primitive primitive = {
        {vertices[0], vertices[draw->vertices_per_primitive > 1], vertices[draw->vertices_per_primitive - 1]},
        0};
    for (unsigned i = 2; i < polygon->count; i++) {
        raster_clipped_triangle clipped = {
            {polygon->vertices[0], polygon->vertices[i - 1], polygon->vertices[i]},
            depth_slope,
            polygon->line};
        primitive.clipped = binner->clipped_count + 1;
        if (add_triangle(binner, draw, primitive, &clipped.vertices[0].screen, &clipped.vertices[1].screen,
                         &clipped.vertices[2].screen))
            binner->clipped_triangles[binner->clipped_count++] = clipped;
    }
}

static void advance_stipple(raster_binner *binner, const raster_draw_state *draw, raster_line *line)
{
    if (!draw->stipple.factor)
        return;
    line->stipple_start = binner->stipple_position;
    binner->stipple_position =
        fmodf(line->stipple_start + line->length, (float)(RASTER_STIPPLE_BITS * draw->stipple.factor));
}

/* The pattern starts afresh unless the line goes on from where the one before it ended. */
static void stipple_line(raster_binner *binner, const raster_draw_state *draw,
                         const raster_vertex_params *shaded, const uint16_t *vertices, raster_line *line)
{
    const raster_screen_vertex *start = &shaded->screen[vertices[draw->last_vertex_provokes]];
    if (!draw->draws_line_strips || start->x != binner->latest_line_end.x ||
        start->y != binner->latest_line_end.y)
        binner->stipple_position = 0;
    binner->latest_line_end = shaded->screen[vertices[!draw->last_vertex_provokes]];
    advance_stipple(binner, draw, line);
}

static void add_outline(raster_binner *binner, const raster_draw_state *draw,
                        const raster_vertex_params *shaded, const uint16_t *vertices,
                        const raster_polygon *clipped)
{
    raster_outline outline = raster_begin_outline(draw, shaded, vertices, clipped);
    binner->stipple_position = 0;
    for (raster_polygon part = {0}; raster_next_in_outline(&outline, &part);) {
        advance_stipple(binner, draw, &part.line);
        add_polygon(binner, draw, vertices, &part, outline.depth_slope);
    }
}

/* For points, lines, outlines, and filled triangles that need clipping. */
static void add_clipped(raster_binner *binner, const raster_draw_state *draw,
                        const raster_vertex_params *shaded, const uint16_t *vertices)
{
    raster_polygon polygon;
    polygon.line = (raster_line){0};
    if (draw->vertices_per_primitive == 1)
        raster_widen_point(draw, shaded->screen[vertices[0]], shaded->point_sizes[vertices[0]], &polygon);
    else
        raster_clip(draw, shaded, vertices, &polygon);
    if (draw->vertices_per_primitive == 2 && polygon.count) {
        raster_widen_line(draw, polygon.vertices[0], polygon.vertices[1], &polygon);
        stipple_line(binner, draw, shaded, vertices, &polygon.line);
    }
    if (draw->polygon_mode == VK_POLYGON_MODE_FILL)
        add_polygon(binner, draw, vertices, &polygon, 0);
    else if (polygon.count)
        add_outline(binner, draw, shaded, vertices, &polygon);
}

static void add_large_triangle(raster_binner *binner, const raster_draw_state *draw,
                               const raster_vertex_params *shaded, const uint16_t *v)
{
    const raster_screen_vertex *screen = shaded->screen;
    if ((binner->outcodes[v[0]] | binner->outcodes[v[1]] | binner->outcodes[v[2]]) & RASTER_CLIP_BITS)
        add_clipped(binner, draw, shaded, v);
    else
        add_triangle(binner, draw, (raster_primitive){{v[0], v[1], v[2]}, RASTER_LARGE_TRIANGLE},
                     &screen[v[0]], &screen[v[1]], &screen[v[2]]);
}

static void add_filled_triangles(raster_binner *binner, const raster_draw_state *draw,
                                 const raster_vertex_params *shaded)
{
    const raster_survivor *next = binner->survivors,
                          *end = next + binner->cull(draw, shaded, &binner->assembly, binner->survivors);
    const uint16_t *indices = binner->assembly.local_indices;
    while (next < end) {
        size_t count = binner->primitive_count;
        for (; next < end && next->is_small; next++, count++) {
            /* Copy 8 bytes. The fourth index is junk, and is overwritten below. */
            memcpy(&binner->primitives[count], &indices[3 * next->primitive], sizeof(raster_primitive));
            binner->primitives[count].clipped = RASTER_SMALL_TRIANGLE;
            binner->ranges[count] = next->tiles;
        }
        binner->primitive_count = (uint32_t)count;
        for (; next < end && !next->is_small; next++)
            add_large_triangle(binner, draw, shaded, &indices[3 * next->primitive]);
    }
}

static void cull_and_clip(raster_binner *binner, const raster_draw_state *draw,
                          const raster_vertex_params *shaded)
{
    const unsigned vertex_count = draw->vertices_per_primitive;
    binner->primitive_count = binner->clipped_count = 0;
    binner->stipple_position = 0;
    if (vertex_count == 3 && draw->polygon_mode == VK_POLYGON_MODE_FILL) {
        add_filled_triangles(binner, draw, shaded);
        return;
    }
    const uint32_t *outcodes = binner->outcodes;
    const uint16_t *v = binner->assembly.local_indices,
                   *end = v + (size_t)vertex_count * binner->assembly.primitive_count;
    for (; v < end; v += vertex_count) {
        /* Skip a primitive whose vertices are all outside one plane. */
        if (!(outcodes[v[0]] & outcodes[v[vertex_count / 2]] & outcodes[v[vertex_count - 1]]))
            add_clipped(binner, draw, shaded, v);
    }
}

/* Runs the vertex or projection kernel on the binner's assembly, and bins its primitives. `io` has the
 * vertices for a projection kernel. */
static bool bin_assembly(raster_binner *binner, raster_chunk *chunk, uint32_t number, uint8_t *io)
{
    const raster_draw_state *draw = chunk->draw;
    arena *a = &binner->arena;
    size_t room = align_up(binner->assembly.vertex_count, draw->vertex_kernel->source.width),
           vertex_size = sizeof(raster_screen_vertex) + draw->varying_stride;
    raster_screen_vertex *screen = arena_alloc_raw(a, room, vertex_size);
    if (!screen)
        return false;
    raster_vertex_params params = {
        .uniforms = &draw->uniforms,
        .count = binner->assembly.vertex_count,
        .instance = chunk->instance,
        .view = chunk->view,
        .indices = binner->assembly.vertices,
        .instances = binner->assembly.instances,
        .screen = screen,
        .clip = binner->clip,
        .outcodes = binner->outcodes,
        .point_sizes = binner->point_sizes,
        .varyings = (uint8_t *)(screen + room),
        .io = io,
        .primitive_ids = binner->primitive_ids,
    };
    bool is_shaded = raster_run_kernel(draw->vertex_kernel, &params);

    bool draws = is_shaded && raster_draws_pixels(draw);
    if (draws)
        cull_and_clip(binner, draw, &params);
    if (!draws || !binner->primitive_count) {
        arena_take_back(a, screen);
        return true;
    }
    chunk->screen = screen;
    chunk->varyings = params.varyings;
    size_t primitives_size = binner->primitive_count * sizeof(raster_primitive),
           clipped_size = binner->clipped_count * sizeof(raster_clipped_triangle);
    binner->bytes += params.count * vertex_size + primitives_size + clipped_size;
    chunk->primitives = arena_copy(a, binner->primitives, primitives_size);
    chunk->clipped_triangles = clipped_size ? arena_copy(a, binner->clipped_triangles, clipped_size) : NULL;
    return chunk->primitives && (chunk->clipped_triangles || !clipped_size) &&
           raster_bins_add(&binner->bins, a, chunk, number, binner->ranges, binner->primitive_count,
                           binner->run_starts);
}

typedef struct staged_chunk {
    raster_binner *binner;
    raster_chunk *chunk;
    uint32_t number;
    raster_captured **last_captured;
} staged_chunk;

static bool bin_parts(const staged_chunk *staged, const raster_primitive_batch *batch)
{
    raster_binner *binner = staged->binner;
    raster_parts parts;
    if (!raster_begin_parts(&parts, &binner->stage_memory.part_order, staged->chunk, batch))
        return false;
    for (raster_chunk part;
         raster_next_part(&parts, &part, binner->reuse_vertices, &binner->assembly, binner->primitive_ids);) {
        raster_chunk *kept = arena_copy(&binner->arena, &part, sizeof part);
        binner->bytes += sizeof part;
        if (!kept || !bin_assembly(binner, kept, staged->number, batch->vertices))
            return false;
    }
    return true;
}

/* No primitive is counted as clipped away, which Vulkan allows. */
static bool take_batch(void *context, const raster_primitive_batch *batch)
{
    staged_chunk *staged = context;
    const raster_draw_state *draw = staged->chunk->draw;
    const raster_stage_plan *plan = draw->stages;
    if (plan->counters.generated[batch->stream])
        *plan->counters.generated[batch->stream] += batch->count;
    if (plan->feedback) {
        raster_captured *captured = *staged->last_captured = raster_capture(&staged->binner->arena, batch);
        if (!captured)
            return false;
        staged->binner->bytes += captured->size;
        staged->last_captured = &captured->next;
    }
    if (batch->stream != plan->rasterized_stream)
        return true;
    raster_count(draw, RASTER_CLIPPER_INPUTS, batch->count);
    raster_count(draw, RASTER_CLIPPER_OUTPUTS, batch->count);
    return !raster_stages_draw_pixels(plan) || bin_parts(staged, batch);
}

bool raster_bin_chunk(raster_binner *binner, raster_chunk *chunk, uint32_t number)
{
    raster_assemble(chunk, binner->reuse_vertices, &binner->assembly);
    if (!binner->assembly.primitive_count)
        return true;
    if (!chunk->draw->stages)
        return bin_assembly(binner, chunk, number, NULL);
    staged_chunk staged = {binner, chunk, number, &chunk->captured};
    return raster_run_stages(&binner->stage_memory, chunk, &binner->assembly, take_batch, &staged);
}
