/* A part is a run of primitives with the same target, which is a layer and a viewport. A shader that draws a
 * cube map changes its target with every primitive, so the primitives are first sorted by target, with a
 * stable counting sort. That cannot change the picture, except where viewports overlap, and then only layers
 * are sorted.
 */
#include "raster/geometry/parts.h"

static const uint32_t *vertices_of(const raster_parts *parts, uint32_t primitive)
{
    return &parts->batch->indices[(size_t)primitive * parts->batch->size];
}

static unsigned provoking_vertex(const raster_parts *parts)
{
    return parts->chunk->draw->last_vertex_provokes ? parts->batch->size - 1 : 0;
}

/* A layer or a viewport that does not exist becomes the first. Vulkan leaves that undefined, but OpenGL needs
 * it of a framebuffer without layers. */
static uint32_t read_target(const raster_parts *parts, uint32_t primitive)
{
    const raster_stage_plan *plan = parts->chunk->draw->stages;
    const raster_primitive_batch *batch = parts->batch;
    const uint8_t *vertex = batch->vertices + (size_t)vertices_of(parts, primitive)[provoking_vertex(parts)] *
                                                  raster_io_stride(batch->layout);
    uint32_t layer, viewport;
    memcpy(&layer, vertex + raster_io_offset(batch->layout, IR_LAYER_WORD), sizeof layer);
    memcpy(&viewport, vertex + raster_io_offset(batch->layout, IR_VIEWPORT_WORD), sizeof viewport);
    return (layer < plan->layer_count ? layer : 0) * plan->viewport_count +
           (viewport < plan->viewport_count ? viewport : 0);
}

bool raster_begin_parts(raster_parts *parts, raster_scratch *memory, const raster_chunk *chunk,
                        const raster_primitive_batch *batch)
{
    *parts = (raster_parts){.chunk = chunk, .batch = batch};
    const raster_stage_plan *plan = chunk->draw->stages;
    if (plan->viewport_count == 1 && !raster_writes_builtin(chunk->draw->linkage->last, IR_BUILTIN_LAYER))
        return true;
    const uint32_t key_divisor = plan->viewports_overlap ? plan->viewport_count : 1,
                   key_count = MAX(plan->layer_count, 1) * plan->viewport_count / key_divisor;
    uint32_t *targets =
        raster_scratch_reserve(memory, (2 * (size_t)batch->count + key_count + 1) * sizeof *targets);
    if (!targets)
        return false;
    uint32_t *order = targets + batch->count,
             *starts = memset(order + batch->count, 0, (key_count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < batch->count; i++) {
        targets[i] = read_target(parts, i);
        starts[targets[i] / key_divisor + 1]++;
    }
    for (uint32_t key = 1; key < key_count; key++)
        starts[key] += starts[key - 1];
    for (uint32_t i = 0; i < batch->count; i++)
        order[starts[targets[i] / key_divisor]++] = i;
    parts->targets = targets;
    parts->order = order;
    return true;
}

static uint32_t primitive_at(const raster_parts *parts, uint32_t place)
{
    return parts->order ? parts->order[place] : place;
}

static uint32_t target_at(const raster_parts *parts, uint32_t place)
{
    return parts->targets ? parts->targets[parts->order[place]] : 0;
}

/* The ID travels as a flat varying, so no two primitives may share a vertex. */
static void unshare_vertices(const raster_parts *parts, uint32_t first, raster_assembly *assembly,
                             uint32_t *ids)
{
    assembly->vertex_count = assembly->primitive_count * parts->batch->size;
    for (uint32_t i = 0; i < assembly->vertex_count; i++) {
        assembly->vertices[i] = assembly->indices[i];
        assembly->local_indices[i] = (uint16_t)i;
        ids[i] = parts->batch->ids[primitive_at(parts, first + i / parts->batch->size)];
    }
}

/* Lists the indices of the part that starts at `first`, with each provoking vertex first. */
static void list_indices(const raster_parts *parts, uint32_t first, raster_assembly *assembly)
{
    const unsigned size = parts->batch->size, provoking = provoking_vertex(parts);
    uint32_t *out = assembly->indices;
    if (!parts->order && !provoking) {
        memcpy(out, vertices_of(parts, first), (size_t)assembly->primitive_count * size * sizeof *out);
        return;
    }
    for (uint32_t place = first; place < first + assembly->primitive_count; place++) {
        const uint32_t *vertices = vertices_of(parts, primitive_at(parts, place));
        for (unsigned i = 0; i < size; i++)
            *out++ = vertices[i + provoking < size ? i + provoking : i + provoking - size];
    }
}

bool raster_next_part(raster_parts *parts, raster_chunk *part, raster_reuse_function *reuse_vertices,
                      raster_assembly *assembly, uint32_t *ids)
{
    const raster_stage_plan *plan = parts->chunk->draw->stages;
    while (parts->next < parts->batch->count) {
        const uint32_t first = parts->next, target = target_at(parts, first),
                       layer = target / plan->viewport_count;
        const raster_draw_state *draw = plan->viewports[target % plan->viewport_count];
        const uint32_t end = MIN(parts->batch->count, first + raster_primitives_in_part(draw));
        parts->next = parts->targets ? first : end;
        while (parts->next < end && target_at(parts, parts->next) == target)
            parts->next++;
        if (!raster_draws_pixels(draw))
            continue;

        *part = (raster_chunk){.draw = draw, .view = plan->layer_count ? layer : parts->chunk->view};
        assembly->primitive_count = parts->next - first;
        list_indices(parts, first, assembly);
        if (draw->linkage->needs_primitive_ids)
            unshare_vertices(parts, first, assembly, ids);
        else
            reuse_vertices(assembly, assembly->primitive_count * parts->batch->size, 0);
        raster_fill_last_wave(assembly->vertices, assembly->vertex_count, draw->vertex_kernel->source.width);
        return true;
    }
    return false;
}
