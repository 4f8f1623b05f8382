/* Runs the geometry kernel on a group of invocations at a time, and joins the vertices that they emit into
 * points, lines or triangles. Each stream's primitives are a batch of their own. */
#include "raster/geometry/stages.h"

enum {
    GROUP_VERTICES = 4096 /* the room for a group's output, unless one wave of the widest needs more */
};

/* Lists the primitives of one stream, and returns their end. Every other triangle of a strip has two vertices
 * swapped to keep its winding, and the provoking vertex stays in its place. */
static uint32_t *join_vertices(const raster_draw_state *draw, const raster_stage_params *emitted,
                               uint32_t row_length, uint32_t stream, uint32_t *out)
{
    const uint32_t size = draw->vertices_per_primitive;
    const bool is_last = draw->last_vertex_provokes;
    for (uint32_t lane = 0; lane < emitted->count; lane++) {
        uint32_t length = 0; /* of the strip so far */
        for (uint32_t vertex = lane * row_length, end = vertex + emitted->emit_counts[lane]; vertex < end;
             vertex++) {
            uint32_t tag = emitted->emit_tags[vertex];
            length = tag & RASTER_STARTS_STRIP ? 1 : length + 1;
            if ((tag & ~RASTER_STARTS_STRIP) != stream || length < size)
                continue;
            uint32_t first = vertex + 1 - size, odd = size == 3 && length % 2 == 0;
            /* All three are written, and the next primitive overwrites those that this one lacks. */
            out[0] = first + (is_last ? odd : 0);
            out[1] = is_last ? first + 1 - odd : first + 1 + odd;
            out[2] = first + 2 - (is_last ? 0 : odd);
            out += size;
        }
    }
    return out;
}

bool raster_run_geometry_stage(void *context, const raster_primitive_batch *batch)
{
    const raster_stage *stage = context;
    const raster_draw_state *draw = stage->chunk->draw;
    const raster_kernel *kernel = draw->stages->kernels[IR_STAGE_GEOMETRY];
    const raster_shader *shader = kernel->source.shader;
    const uint32_t *modes = shader->module->info.modes, row_length = modes[IR_MODE_OUTPUT_VERTICES];
    const uint32_t total = batch->count * MAX(modes[IR_MODE_INVOCATIONS], 1);
    /* A group is whole waves at any width, so the CPU does not decide which invocations share a subgroup. */
    const size_t group = align_up(CLAMP(GROUP_VERTICES / MAX(row_length, 1), 1, total), IR_MAX_WIDTH),
                 room = group * row_length;

    raster_stage_params params = raster_stage_inputs(stage, batch);
    raster_primitive_batch out = {.layout = shader->output_layout, .size = draw->vertices_per_primitive};
    params.outputs = out.vertices = raster_scratch_reserve(&stage->memory->vertices[IR_STAGE_GEOMETRY],
                                                           room * raster_io_stride(out.layout));
    params.emit_counts = raster_scratch_reserve(&stage->memory->connectivity[IR_STAGE_GEOMETRY],
                                                (group + room + 3 * room) * sizeof(uint32_t));
    if (!params.outputs || !params.emit_counts)
        return false;
    params.emit_tags = params.emit_counts + group;
    uint32_t *indices = params.emit_tags + room;
    out.indices = indices;

    raster_count(draw, RASTER_GEOMETRY_INVOCATIONS, total);
    for (; params.first < total; params.first += group) {
        params.count = MIN(group, total - params.first);
        if (!raster_run_kernel(kernel, &params))
            return true;
        for (uint32_t streams = shader->streams; streams; streams &= streams - 1) {
            out.stream = (uint32_t)__builtin_ctz(streams);
            out.count = (uint32_t)(join_vertices(draw, &params, row_length, out.stream, indices) - indices) /
                        out.size;
            raster_count(draw, RASTER_GEOMETRY_PRIMITIVES, out.count);
            if (out.count && !stage->sink(stage->context, &out))
                return false;
        }
    }
    return true;
}
