/* Runs the vertex stage, and chains the later stages behind it. */
#include "raster/geometry/stages.h"

void raster_stage_memory_free(raster_stage_memory *memory)
{
    for (size_t stage = 0; stage < IR_STAGE_FRAGMENT; stage++) {
        free(memory->vertices[stage].data);
        free(memory->connectivity[stage].data);
    }
    free(memory->part_order.data);
}

raster_stage_params raster_stage_inputs(const raster_stage *stage, const raster_primitive_batch *batch)
{
    return (raster_stage_params){.uniforms = &stage->chunk->draw->uniforms,
                                 .view = stage->chunk->view,
                                 .inputs = batch->vertices,
                                 .input_size = batch->size,
                                 .indices = batch->indices,
                                 .primitive_ids = batch->ids};
}

static bool run_vertex_stage(const raster_stage *stage, const raster_assembly *assembly)
{
    const raster_chunk *chunk = stage->chunk;
    const raster_kernel *kernel = chunk->draw->stages->kernels[IR_STAGE_VERTEX];
    raster_primitive_batch batch = {.layout = kernel->source.shader->output_layout,
                                    .count = assembly->primitive_count,
                                    .size = chunk->draw->shape.vertex_count};
    size_t index_count = (size_t)batch.count * batch.size;
    batch.vertices = raster_scratch_reserve(&stage->memory->vertices[IR_STAGE_VERTEX],
                                            align_up(assembly->vertex_count, IR_MAX_WIDTH) *
                                                raster_io_stride(batch.layout));
    uint32_t *indices = raster_scratch_reserve(&stage->memory->connectivity[IR_STAGE_VERTEX],
                                               (index_count + batch.count) * sizeof *indices);
    if (!batch.vertices || !indices)
        return false;
    uint32_t *ids = indices + index_count;
    for (size_t i = 0; i < index_count; i++)
        indices[i] = assembly->local_indices[i];
    for (uint32_t i = 0; i < batch.count; i++)
        ids[i] = chunk->first_id + i;
    batch.indices = indices;
    batch.ids = ids;

    raster_vertex_params params = {.uniforms = &chunk->draw->uniforms,
                                   .count = assembly->vertex_count,
                                   .instance = chunk->instance,
                                   .view = chunk->view,
                                   .indices = assembly->vertices,
                                   .io = batch.vertices};
    raster_count(chunk->draw, RASTER_INPUT_PRIMITIVES, batch.count);
    raster_count(chunk->draw, RASTER_VERTEX_INVOCATIONS, params.count);
    return !raster_run_kernel(kernel, &params) || stage->sink(stage->context, &batch);
}

bool raster_run_stages(raster_stage_memory *memory, const raster_chunk *chunk,
                       const raster_assembly *assembly, raster_batch_sink *sink, void *context)
{
    raster_kernel *const *kernels = chunk->draw->stages->kernels;
    raster_stage geometry = {memory, chunk, sink, context}, tessellation = geometry;
    if (kernels[IR_STAGE_GEOMETRY])
        tessellation = (raster_stage){memory, chunk, raster_run_geometry_stage, &geometry};
    raster_stage vertex = tessellation;
    if (kernels[IR_STAGE_TESS_CONTROL])
        vertex = (raster_stage){memory, chunk, raster_run_tessellation_stage, &tessellation};
    return run_vertex_stage(&vertex, assembly);
}
