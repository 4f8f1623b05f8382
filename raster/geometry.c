#include "raster/geometry.h"

#include <stdlib.h>

#include "raster/assemble.h"
#include "raster/edges.h"
#include "raster/outline.h"
#include "raster/widen.h"

enum {
    MAX_TRIANGLES = RASTER_CHUNK_PRIMITIVES * (RASTER_MAX_POLYGON - 2),
    PADDED_VERTICES = RASTER_CHUNK_VERTICES + IR_MAX_WIDTH,
};

_Static_assert(RASTER_CHUNK_OUTLINES *RASTER_MAX_POLYGON * 2 <= MAX_TRIANGLES, "each edge makes two pieces");
_Static_assert(MAX_TRIANGLES < UINT16_MAX, "a run and a primitive can name any piece");

typedef struct tile_range {
    uint8_t left, top, right, bottom;
} tile_range;

_Static_assert(RASTER_MAX_IMAGE_SIZE / RASTER_TILE_SIZE <= UINT8_MAX + 1, "a tile_range holds any tile");

typedef struct bin {
    raster_run *runs;
    uint32_t coming; /* primitives of the chunk at hand */
} bin;

/* The arrays are sized for the worst chunk. Pages that no chunk reaches are never touched. */
struct raster_binner {
    arena arena;
    size_t empty_bytes;
    raster_grid grid;
    bin *bins;
    uint32_t *touched; /* the bins with something coming */

    raster_assembly assembly;
    raster_vec4 clip[PADDED_VERTICES];
    uint32_t outcodes[PADDED_VERTICES];
    float point_sizes[PADDED_VERTICES];

    uint32_t primitive_count, piece_count;
    raster_primitive primitives[MAX_TRIANGLES + 1];
    tile_range ranges[MAX_TRIANGLES + 1];
    raster_piece pieces[MAX_TRIANGLES];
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

bool raster_binner_reset(raster_binner *binner, raster_grid grid)
{
    arena_reset(&binner->arena);
    binner->grid = grid;
    binner->bins = arena_array(&binner->arena, bin, grid.count);
    binner->touched = arena_alloc_raw(&binner->arena, grid.count, sizeof(uint32_t));
    binner->empty_bytes = binner->arena.used;
    return binner->bins && binner->touched;
}

size_t raster_binner_bytes(const raster_binner *binner)
{
    return binner->arena.used - binner->empty_bytes;
}

raster_run *raster_binner_runs(const raster_binner *binner, uint32_t tile)
{
    return binner->bins[tile].runs;
}

/* Keeps a triangle unless it is culled or covers no sample in the job's bounds. */
static inline bool add_triangle(raster_binner *binner, const raster_job *job, raster_primitive primitive,
                                const raster_screen_vertex *a, const raster_screen_vertex *b,
                                const raster_screen_vertex *c)
{
    int64_t area = raster_signed_area(a, b, c);
    if ((area >= 0 && job->culls_clockwise) || (area <= 0 && job->culls_counter_clockwise))
        return false;
    raster_box box = raster_box_intersect(raster_pixel_bounds(a, b, c, job->sample_reach), job->bounds);
    bool is_kept = ((box.right - box.left) | (box.bottom - box.top)) >= 0 && area;
    binner->primitives[binner->primitive_count] = primitive;
    binner->ranges[binner->primitive_count] =
        (tile_range){(uint32_t)box.left / RASTER_TILE_SIZE, (uint32_t)box.top / RASTER_TILE_SIZE,
                     (uint32_t)box.right / RASTER_TILE_SIZE, (uint32_t)box.bottom / RASTER_TILE_SIZE};
    binner->primitive_count += is_kept;
    return is_kept;
}

static void add_polygon(raster_binner *binner, const raster_job *job, const uint16_t *vertices,
                        const raster_polygon *polygon, float depth_slope)
{
    raster_primitive primitive = {
        {vertices[0], vertices[job->corner_count > 1], vertices[job->corner_count - 1]}, 0};
    for (unsigned i = 2; i < polygon->count; i++) {
        raster_piece piece = {{polygon->corners[0], polygon->corners[i - 1], polygon->corners[i]},
                              depth_slope};
        primitive.piece = binner->piece_count + 1;
        if (add_triangle(binner, job, primitive, &piece.corners[0].screen, &piece.corners[1].screen,
                         &piece.corners[2].screen))
            binner->pieces[binner->piece_count++] = piece;
    }
}

static void add_outline(raster_binner *binner, const raster_job *job, const raster_vertex_params *shaded,
                        const uint16_t *vertices, const raster_polygon *clipped)
{
    raster_outline outline = raster_begin_outline(job, shaded, vertices, clipped);
    for (raster_polygon part; raster_next_in_outline(&outline, &part);)
        add_polygon(binner, job, vertices, &part, outline.depth_slope);
}

/* Anything but a filled triangle that needs no clipping. */
static void add_pieces(raster_binner *binner, const raster_job *job, const raster_vertex_params *shaded,
                       const uint16_t *vertices)
{
    raster_polygon polygon;
    if (job->corner_count == 1)
        raster_widen_point(job, shaded->screen[vertices[0]], shaded->point_sizes[vertices[0]], &polygon);
    else
        raster_clip(job, shaded, vertices, &polygon);
    if (job->corner_count == 2 && polygon.count)
        raster_widen_line(job, polygon.corners[0], polygon.corners[1], &polygon);
    if (job->polygon_mode == VK_POLYGON_MODE_FILL)
        add_polygon(binner, job, vertices, &polygon, 0);
    else if (polygon.count)
        add_outline(binner, job, shaded, vertices, &polygon);
}

static void cull_and_clip(raster_binner *binner, const raster_job *job, const raster_vertex_params *shaded)
{
    const uint32_t *outcodes = binner->outcodes;
    const unsigned corners = job->corner_count;
    const uint16_t *v = binner->assembly.corners,
                   *end = v + (size_t)corners * binner->assembly.primitive_count;
    binner->primitive_count = binner->piece_count = 0;
    if (corners < 3 || job->polygon_mode != VK_POLYGON_MODE_FILL) {
        for (; v < end; v += corners) {
            if (!(outcodes[v[0]] & outcodes[v[corners / 2]] & outcodes[v[corners - 1]]))
                add_pieces(binner, job, shaded, v);
        }
        return;
    }
    const raster_screen_vertex *screen = shaded->screen;
    for (; v < end; v += 3) {
        uint32_t a = outcodes[v[0]], b = outcodes[v[1]], c = outcodes[v[2]];
        if (a & b & c)
            continue;
        if ((a | b | c) & RASTER_CLIP_BITS)
            add_pieces(binner, job, shaded, v);
        else
            add_triangle(binner, job, (raster_primitive){{v[0], v[1], v[2]}, 0}, &screen[v[0]], &screen[v[1]],
                         &screen[v[2]]);
    }
}

#define foreach_tile(tile, range, grid)                                                          \
    for (uint32_t row_ = (range).top; row_ <= (range).bottom; row_++)                            \
        for (uint32_t(tile) = (row_ - (grid).top) * (grid).columns + (range).left - (grid).left, \
            last_ = (tile) + (range).right - (range).left;                                       \
             (tile) <= last_; (tile)++)

/* A counting sort: first the size of each tile's run, then its contents. */
static bool sort_into_bins(raster_binner *binner, uint32_t number)
{
    const raster_grid grid = binner->grid;
    bin *bins = binner->bins;
    uint32_t touched_count = 0;
    for (uint32_t i = 0; i < binner->primitive_count; i++) {
        tile_range range = binner->ranges[i];
        foreach_tile (tile, range, grid) {
            if (bins[tile].coming++ == 0)
                binner->touched[touched_count++] = tile;
        }
    }
    for (uint32_t i = 0; i < touched_count; i++) {
        bin *b = &bins[binner->touched[i]];
        raster_run *run =
            arena_alloc_raw(&binner->arena, 1, sizeof *run + b->coming * sizeof run->primitives[0]);
        if (!run)
            return false;
        *run = (raster_run){.next = b->runs, .chunk = number};
        *b = (bin){.runs = run};
    }
    for (uint32_t i = 0; i < binner->primitive_count; i++) {
        tile_range range = binner->ranges[i];
        foreach_tile (tile, range, grid) {
            raster_run *run = bins[tile].runs;
            run->primitives[run->count++] = (uint16_t)i;
        }
    }
    return true;
}

bool raster_bin_chunk(raster_binner *binner, raster_chunk *chunk, uint32_t number)
{
    const raster_job *job = chunk->job;
    arena *a = &binner->arena;
    raster_assemble(chunk, &binner->assembly);
    if (!binner->assembly.primitive_count)
        return true;

    /* Room for the widest wave, so that the size of a batch is the same on every CPU. */
    size_t room = align_up(binner->assembly.vertex_count, IR_MAX_WIDTH);
    raster_screen_vertex *screen = arena_alloc_raw(a, room, sizeof *screen + job->varying_stride);
    if (!screen)
        return false;
    raster_vertex_params params = {
        .uniforms = &job->uniforms,
        .count = binner->assembly.vertex_count,
        .instance = chunk->instance,
        .view = chunk->view,
        .indices = binner->assembly.vertices,
        .screen = screen,
        .clip = binner->clip,
        .outcodes = binner->outcodes,
        .point_sizes = binner->point_sizes,
        .varyings = (uint8_t *)(screen + room),
    };
    raster_run_kernel(job->vertex_kernel, &params);

    bool draws = job->depth_kernel || job->fragment_kernel;
    if (draws)
        cull_and_clip(binner, job, &params);
    if (!draws || !binner->primitive_count) {
        arena_take_back(a, screen);
        return true;
    }
    chunk->screen = screen;
    chunk->varyings = params.varyings;
    chunk->primitives = arena_copy(a, binner->primitives, binner->primitive_count * sizeof(raster_primitive));
    chunk->pieces = arena_copy(a, binner->pieces, binner->piece_count * sizeof(raster_piece));
    return chunk->primitives && chunk->pieces && sort_into_bins(binner, number);
}
