#include "raster/geometry/binner.h"

#include <stdlib.h>

#include "raster/geometry/edges.h"
#include "raster/geometry/outline.h"
#include "raster/geometry/widen.h"
#include "raster/simd/simd.h"

enum {
    MAX_TRIANGLES = RASTER_CHUNK_PRIMITIVES * (RASTER_MAX_POLYGON - 2),
};

_Static_assert(RASTER_CHUNK_OUTLINES *RASTER_MAX_POLYGON * 2 <= MAX_TRIANGLES, "each edge makes two pieces");
_Static_assert(MAX_TRIANGLES + 1 <= RASTER_SMALL, "a run and a primitive can name any piece");

/* The arrays are sized for the worst chunk. Pages that no chunk reaches are never touched. */
struct raster_binner {
    arena arena;
    bool is_open;
    size_t bytes; /* of vertices and primitives */
    raster_bins bins;

    raster_assembly assembly;
    raster_vec4 clip[RASTER_PADDED_VERTICES];
    uint32_t outcodes[RASTER_PADDED_VERTICES];
    float point_sizes[RASTER_PADDED_VERTICES];
    raster_survivor survivors[RASTER_CHUNK_PRIMITIVES + RASTER_MAX_LANES];

    uint32_t primitive_count, piece_count;
    raster_primitive primitives[MAX_TRIANGLES + 1];
    raster_tile_range ranges[MAX_TRIANGLES + 1];
    uint16_t stretches[MAX_TRIANGLES + 1];
    raster_clipped_triangle pieces[MAX_TRIANGLES];
};

raster_binner *raster_binner_create(void)
{
    return calloc(1, sizeof(raster_binner));
}

void raster_binner_destroy(raster_binner *binner)
{
    if (binner)
        arena_free(&binner->arena);
    free(binner);
}

bool raster_binner_open(raster_binner *binner, raster_grid grid)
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

/* Keeps a triangle unless it is culled or covers no sample in the job's bounds. */
static inline bool add_triangle(raster_binner *binner, const raster_draw_state *job,
                                raster_primitive primitive, const raster_screen_vertex *a,
                                const raster_screen_vertex *b, const raster_screen_vertex *c)
{
    int64_t area = raster_signed_area(a, b, c);
    if ((area >= 0 && job->culls_clockwise) || (area <= 0 && job->culls_counter_clockwise))
        return false;
    raster_box box = raster_box_intersect(raster_pixel_bounds(a, b, c, job->sample_reach), job->bounds);
    bool is_kept = ((box.right - box.left) | (box.bottom - box.top)) >= 0 && area;
    binner->primitives[binner->primitive_count] = primitive;
    binner->ranges[binner->primitive_count] =
        (raster_tile_range){(uint32_t)box.left / RASTER_TILE_SIZE, (uint32_t)box.top / RASTER_TILE_SIZE,
                            (uint32_t)box.right / RASTER_TILE_SIZE, (uint32_t)box.bottom / RASTER_TILE_SIZE};
    binner->primitive_count += is_kept;
    return is_kept;
}

static void add_polygon(raster_binner *binner, const raster_draw_state *job, const uint16_t *vertices,
                        const raster_polygon *polygon, float depth_slope)
{
    raster_primitive primitive = {
        {vertices[0], vertices[job->vertices_per_primitive > 1], vertices[job->vertices_per_primitive - 1]},
        0};
    for (unsigned i = 2; i < polygon->count; i++) {
        raster_clipped_triangle piece = {{polygon->corners[0], polygon->corners[i - 1], polygon->corners[i]},
                                         depth_slope};
        primitive.piece = binner->piece_count + 1;
        if (add_triangle(binner, job, primitive, &piece.corners[0].screen, &piece.corners[1].screen,
                         &piece.corners[2].screen))
            binner->pieces[binner->piece_count++] = piece;
    }
}

static void add_outline(raster_binner *binner, const raster_draw_state *job,
                        const raster_vertex_params *shaded, const uint16_t *vertices,
                        const raster_polygon *clipped)
{
    raster_outline outline = raster_begin_outline(job, shaded, vertices, clipped);
    for (raster_polygon part; raster_next_in_outline(&outline, &part);)
        add_polygon(binner, job, vertices, &part, outline.depth_slope);
}

/* Anything but a filled triangle that needs no clipping. */
static void add_pieces(raster_binner *binner, const raster_draw_state *job,
                       const raster_vertex_params *shaded, const uint16_t *vertices)
{
    raster_polygon polygon;
    if (job->vertices_per_primitive == 1)
        raster_widen_point(job, shaded->screen[vertices[0]], shaded->point_sizes[vertices[0]], &polygon);
    else
        raster_clip(job, shaded, vertices, &polygon);
    if (job->vertices_per_primitive == 2 && polygon.count)
        raster_widen_line(job, polygon.corners[0], polygon.corners[1], &polygon);
    if (job->polygon_mode == VK_POLYGON_MODE_FILL)
        add_polygon(binner, job, vertices, &polygon, 0);
    else if (polygon.count)
        add_outline(binner, job, shaded, vertices, &polygon);
}

static void add_large_triangle(raster_binner *binner, const raster_draw_state *job,
                               const raster_vertex_params *shaded, const uint16_t *v)
{
    const raster_screen_vertex *screen = shaded->screen;
    if ((binner->outcodes[v[0]] | binner->outcodes[v[1]] | binner->outcodes[v[2]]) & RASTER_CLIP_BITS)
        add_pieces(binner, job, shaded, v);
    else
        add_triangle(binner, job, (raster_primitive){{v[0], v[1], v[2]}, 0}, &screen[v[0]], &screen[v[1]],
                     &screen[v[2]]);
}

static void add_filled_triangles(raster_binner *binner, const raster_draw_state *job,
                                 const raster_vertex_params *shaded)
{
    const raster_survivor *next = binner->survivors,
                          *end = next + job->lanes->cull(job, shaded, &binner->assembly, binner->survivors);
    const uint16_t *corners = binner->assembly.corners;
    while (next < end) {
        size_t count = binner->primitive_count;
        for (; next < end && next->is_small; next++, count++) {
            /* In one move, with the next corner standing in for the piece. */
            memcpy(&binner->primitives[count], &corners[3 * next->primitive], sizeof(raster_primitive));
            binner->primitives[count].piece = RASTER_SMALL;
            binner->ranges[count] = next->tiles;
        }
        binner->primitive_count = (uint32_t)count;
        for (; next < end && !next->is_small; next++)
            add_large_triangle(binner, job, shaded, &corners[3 * next->primitive]);
    }
}

static void cull_and_clip(raster_binner *binner, const raster_draw_state *job,
                          const raster_vertex_params *shaded)
{
    const unsigned corners = job->vertices_per_primitive;
    binner->primitive_count = binner->piece_count = 0;
    if (corners == 3 && job->polygon_mode == VK_POLYGON_MODE_FILL) {
        add_filled_triangles(binner, job, shaded);
        return;
    }
    const uint32_t *outcodes = binner->outcodes;
    const uint16_t *v = binner->assembly.corners,
                   *end = v + (size_t)corners * binner->assembly.primitive_count;
    for (; v < end; v += corners) {
        if (!(outcodes[v[0]] & outcodes[v[corners / 2]] & outcodes[v[corners - 1]]))
            add_pieces(binner, job, shaded, v);
    }
}

bool raster_bin_chunk(raster_binner *binner, raster_chunk *chunk, uint32_t number)
{
    const raster_draw_state *job = chunk->job;
    arena *a = &binner->arena;
    raster_assemble(chunk, &binner->assembly);
    if (!binner->assembly.primitive_count)
        return true;

    size_t room = align_up(binner->assembly.vertex_count, job->vertex_kernel->source.width),
           vertex_size = sizeof(raster_screen_vertex) + job->varying_stride;
    raster_screen_vertex *screen = arena_alloc_raw(a, room, vertex_size);
    if (!screen)
        return false;
    raster_vertex_params params = {
        .uniforms = &job->uniforms,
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
    };
    bool is_shaded = raster_run_kernel(job->vertex_kernel, &params);

    bool draws = is_shaded && (job->depth_kernel || job->fragment_kernel);
    if (draws)
        cull_and_clip(binner, job, &params);
    if (!draws || !binner->primitive_count) {
        arena_take_back(a, screen);
        return true;
    }
    chunk->screen = screen;
    chunk->varyings = params.varyings;
    size_t primitives_size = binner->primitive_count * sizeof(raster_primitive),
           pieces_size = binner->piece_count * sizeof(raster_clipped_triangle);
    binner->bytes += params.count * vertex_size + primitives_size + pieces_size;
    chunk->primitives = arena_copy(a, binner->primitives, primitives_size);
    chunk->pieces = pieces_size ? arena_copy(a, binner->pieces, pieces_size) : NULL;
    return chunk->primitives && (chunk->pieces || !pieces_size) &&
           raster_bins_add(&binner->bins, a, number, binner->ranges, binner->primitive_count,
                           binner->stretches);
}
