/* Draws: gathering the bound state into a raster_draw. A direct draw is an indirect one whose parameters lie
 * in the command buffer. */
#include "driver/command.h"
#include "driver/pipeline.h"

typedef struct draws {
    const uint8_t *parameters; /* VkDrawIndexedIndirectCommand if `indexed`, else VkDrawIndirectCommand */
    uint32_t count, stride;
    bool indexed;
} draws;

bool driver_gather_bound_descriptors(driver_executor *executor, const driver_bind_point *point)
{
    uint32_t count;
    const raster_binding *bindings = raster_program_bindings(point->pipeline->program, &count);
    executor->descriptors.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        raster_binding binding = bindings[i];
        if (!array_reserve(&executor->scratch, &executor->descriptors, binding.count))
            return error_set(executor->error, "out of memory for a pipeline's descriptors");
        driver_bound_set set =
            binding.set < DRIVER_MAX_SETS ? point->sets[binding.set] : (driver_bound_set){0};
        driver_gather_descriptors(set, binding, executor->descriptors.data + executor->descriptors.count);
        executor->descriptors.count += binding.count;
    }
    return true;
}

static void read_parameters(raster_draw *draw, const VkDrawIndirectCommand *parameters)
{
    draw->count = parameters->vertexCount;
    draw->first_vertex = (int32_t)parameters->firstVertex;
    draw->first_instance = parameters->firstInstance;
    draw->instance_count = parameters->instanceCount;
}

/* Indices past the end of their buffer are not drawn. */
static void read_indexed_parameters(raster_draw *draw, const VkDrawIndexedIndirectCommand *parameters,
                                    const driver_bound_state *bound)
{
    size_t present = bound->indices.size / bound->index_size, first = MIN(parameters->firstIndex, present);
    draw->indices = bound->indices.address + first * bound->index_size;
    draw->index_size = bound->index_size;
    draw->count = MIN(parameters->indexCount, present - first);
    draw->first_vertex = parameters->vertexOffset;
    draw->first_instance = parameters->firstInstance;
    draw->instance_count = parameters->instanceCount;
}

static bool run_draws(driver_executor *executor, const void *arguments)
{
    const draws *list = arguments;
    const driver_bound_state *bound = &executor->bound;
    const driver_bind_point *point = &bound->points[VK_PIPELINE_BIND_POINT_GRAPHICS];
    VkPipeline pipeline = point->pipeline;
    if (!executor->rasterizing || !pipeline || (list->indexed && !bound->index_size))
        return error_set(executor->error, "a draw lacks a render pass, a pipeline or an index buffer");
    if (!driver_gather_bound_descriptors(executor, point))
        return false;
    raster_state state = driver_apply_dynamic_state(&pipeline->state, &bound->dynamic);
    raster_vertex_buffer vertex_buffers[RASTER_MAX_ATTRIBUTES];
    for (size_t i = 0; i < COUNT_OF(vertex_buffers); i++) {
        vertex_buffers[i] = pipeline->state.vertex_layouts[i];
        vertex_buffers[i].address = bound->vertex_buffers[i].address;
        vertex_buffers[i].size = bound->vertex_buffers[i].size;
    }

    raster_draw draw = {.program = pipeline->program,
                        .state = &state,
                        .descriptors = executor->descriptors.data,
                        .push_constants = bound->push_constants,
                        .vertex_buffers = vertex_buffers};
    for (size_t i = 0; i < list->count; i++) {
        const void *parameters = list->parameters + i * list->stride;
        if (list->indexed)
            read_indexed_parameters(&draw, parameters, bound);
        else
            read_parameters(&draw, parameters);
        if (draw.count && draw.instance_count &&
            !raster_add_draw(executor->device->raster, &draw, executor->error))
            return false;
    }
    return true;
}

void driver_CmdDraw(VkCommandBuffer commands, uint32_t count, uint32_t instance_count, uint32_t first,
                    uint32_t first_instance)
{
    VkDrawIndirectCommand parameters = {count, instance_count, first, first_instance};
    DRIVER_RECORD(commands, run_draws,
                  (draws){driver_keep(commands, &parameters, 1, sizeof parameters), 1, 0, false});
}

void driver_CmdDrawIndexed(VkCommandBuffer commands, uint32_t count, uint32_t instance_count, uint32_t first,
                           int32_t vertex_offset, uint32_t first_instance)
{
    VkDrawIndexedIndirectCommand parameters = {count, instance_count, first, vertex_offset, first_instance};
    DRIVER_RECORD(commands, run_draws,
                  (draws){driver_keep(commands, &parameters, 1, sizeof parameters), 1, 0, true});
}

void driver_CmdDrawIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, uint32_t count,
                            uint32_t stride)
{
    DRIVER_RECORD(commands, run_draws, (draws){buffer->address + offset, count, stride, false});
}

void driver_CmdDrawIndexedIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                                   uint32_t count, uint32_t stride)
{
    DRIVER_RECORD(commands, run_draws, (draws){buffer->address + offset, count, stride, true});
}
