/* raster_bin_chunk assembles a chunk, runs the vertex kernel on it, culls and clips its primitives, and
 * sorts what is left into bins by bounding box. A draw with further stages runs those first, and each batch
 * of primitives that they make is cut into parts, which take the same way from the projection kernel on.
 */
#include "raster/geometry/binner.h"

#include <stdlib.h>

#include "raster/geometry/feedback.h"
#include "raster/geometry/parts.h"
#include "raster/geometry/primitive_list.h"
#include "raster/geometry/stages.h"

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
    raster_primitive_list list;
    uint16_t run_starts[RASTER_MAX_LISTED + 1];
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

/* Copies an array into the batch's memory. NULL if it is empty. */
static const void *keep(raster_binner *binner, const void *items, size_t size)
{
    binner->bytes += size;
    return size ? arena_copy(&binner->arena, items, size) : NULL;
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
    raster_primitive_list *list = &binner->list;
    if (draws)
        raster_list_primitives(list, draw, &params, &binner->assembly, binner->cull);
    if (!draws || !list->count) {
        arena_take_back(a, screen);
        return true;
    }
    chunk->screen = screen;
    chunk->varyings = params.varyings;
    binner->bytes += params.count * vertex_size;
    chunk->primitives = keep(binner, list->primitives, list->count * sizeof *list->primitives);
    chunk->clipped_vertices =
        keep(binner, list->clipped_vertices, list->clipped_count * sizeof *list->clipped_vertices);
    chunk->lines = keep(binner, list->lines, list->line_count * sizeof *list->lines);
    return chunk->primitives && (chunk->clipped_vertices || !list->clipped_count) &&
           (chunk->lines || !list->line_count) &&
           raster_bins_add(&binner->bins, a, chunk, number, list->ranges, list->count, binner->run_starts);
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
