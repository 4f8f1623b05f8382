/* Draw commands. Every form is recorded as an indirect multi-draw, and a direct draw's parameters are stored
 * in the command buffer, so one handler runs them all. The handler gathers the bound state into a raster_draw
 * and gives that to the rasterizer. */
#include "driver/cmd/command.h"
#include "driver/pipeline/pipeline.h"

typedef enum draw_kind {
    NOT_INDEXED, /* the parameters are VkDrawIndirectCommand */
    INDEXED,     /* they are VkDrawIndexedIndirectCommand */
} draw_kind;

typedef struct draws {
    const uint8_t *parameters;
    uint32_t count, stride;
    draw_kind kind;
    const uint32_t *limit; /* a count in a buffer, which lowers `count`; or NULL */
} draws;

static void read_parameters(raster_draw *draw, const VkDrawIndirectCommand *parameters)
{
    draw->count = parameters->vertexCount;
    draw->first_vertex = (int32_t)parameters->firstVertex;
    draw->first_instance = parameters->firstInstance;
    draw->instance_count = parameters->instanceCount;
}

/* Indices past the end of their buffer count as zeros. A device that has enabled no feature which asks for
 * that leaves them out, so that a wild count costs no time. */
static void read_indexed_parameters(raster_draw *draw, const VkDrawIndexedIndirectCommand *parameters,
                                    const driver_executor *executor)
{
    const driver_bound_state *bound = &executor->bound;
    size_t present = bound->indices.size / bound->index_size, first = MIN(parameters->firstIndex, present);
    draw->indices = bound->indices.address + first * bound->index_size;
    draw->index_size = bound->index_size;
    uint32_t readable = MIN(parameters->indexCount, present - first);
    const driver_features *features = &executor->device->features;
    bool reads_zeros =
        features->robustBufferAccess2 || features->pipelineRobustness || features->nullDescriptor;
    draw->count = reads_zeros ? parameters->indexCount : readable;
    draw->missing_indices = draw->count - readable;
    draw->first_vertex = parameters->vertexOffset;
    draw->first_instance = parameters->firstInstance;
    draw->instance_count = parameters->instanceCount;
}

static bool run_draws(driver_executor *executor, const void *arguments)
{
    if (executor->skips_rendering)
        return true;
    const draws *list = arguments;
    driver_bound_state *bound = &executor->bound;
    driver_bind_point *point = &bound->points[VK_PIPELINE_BIND_POINT_GRAPHICS];
    if (!executor->rasterizing || !(point->program || point->shaders.stages[IR_STAGE_VERTEX]) ||
        (list->kind == INDEXED && !bound->index_size))
        return error_set(executor->error, "a draw lacks a render pass, a pipeline or an index buffer");
    if (!driver_begin_timed_work(executor) || !driver_prepare_bind_point(executor, point))
        return false;
    driver_draw_state *state = &executor->draw_state;
    const char *unsupported =
        driver_flush_draw_state(state, point->pipeline ? &point->pipeline->state : NULL);
    if (unsupported)
        return error_set(executor->error, "%s are not supported", unsupported);
    state->raster.has_unrestricted_depth =
        executor->device->extensions.enabled[DRIVER_EXT_depth_range_unrestricted];

    raster_draw draw = {.program = point->program,
                        .counters = executor->counter_count ? &executor->counters : NULL,
                        .feedback = executor->has_feedback ? executor->feedback : NULL,
                        .label = driver_label(executor),
                        .state = &state->raster,
                        .descriptors = executor->descriptors.data,
                        .push_constants = bound->push_constants,
                        .vertex_buffers = state->vertex_buffers,
                        .samples_passed = executor->samples_passed,
                        .has_default_point_size = executor->device->features.maintenance5,
                        .allows_feedback =
                            executor->device->extensions.enabled[DRIVER_EXT_attachment_feedback_loop_layout]};
    uint32_t count = list->limit ? MIN(list->count, *list->limit) : list->count;
    for (; draw.draw_index < count; draw.draw_index++) {
        const void *parameters = list->parameters + (size_t)draw.draw_index * list->stride;
        if (executor->device->check)
            raster_check_fetch(executor->device->check, "an indirect draw", RASTER_DRAW_WORK,
                               raster_area_of_bytes(parameters, sizeof(VkDrawIndirectCommand)));
        if (list->kind == INDEXED)
            read_indexed_parameters(&draw, parameters, executor);
        else
            read_parameters(&draw, parameters);
        if (!draw.count || !draw.instance_count)
            continue;
        draw.repeats_state = state->is_repeat;
        state->is_repeat = true;
        if (!raster_add_draw(executor->device->raster, &draw, executor->error))
            return false;
    }
    return true;
}

void driver_CmdDrawMultiEXT(VkCommandBuffer commands, uint32_t count, const VkMultiDrawInfoEXT *infos,
                            uint32_t instance_count, uint32_t first_instance, uint32_t stride)
{
    VkDrawIndirectCommand *parameters = driver_command_alloc(commands, count * sizeof *parameters);
    for (size_t i = 0; parameters && i < count; i++) {
        const VkMultiDrawInfoEXT *info = (const void *)((const char *)infos + i * stride);
        parameters[i] =
            (VkDrawIndirectCommand){info->vertexCount, instance_count, info->firstVertex, first_instance};
    }
    DRIVER_RECORD_AHEAD(commands, run_draws,
                        (draws){(const void *)parameters, count, sizeof *parameters, NOT_INDEXED, NULL});
}

void driver_CmdDrawMultiIndexedEXT(VkCommandBuffer commands, uint32_t count,
                                   const VkMultiDrawIndexedInfoEXT *infos, uint32_t instance_count,
                                   uint32_t first_instance, uint32_t stride, const int32_t *vertex_offset)
{
    VkDrawIndexedIndirectCommand *parameters = driver_command_alloc(commands, count * sizeof *parameters);
    for (size_t i = 0; parameters && i < count; i++) {
        const VkMultiDrawIndexedInfoEXT *info = (const void *)((const char *)infos + i * stride);
        parameters[i] = (VkDrawIndexedIndirectCommand){info->indexCount, instance_count, info->firstIndex,
                                                       vertex_offset ? *vertex_offset : info->vertexOffset,
                                                       first_instance};
    }
    DRIVER_RECORD_AHEAD(commands, run_draws,
                        (draws){(const void *)parameters, count, sizeof *parameters, INDEXED, NULL});
}

void driver_CmdDraw(VkCommandBuffer commands, uint32_t count, uint32_t instance_count, uint32_t first,
                    uint32_t first_instance)
{
    driver_CmdDrawMultiEXT(commands, 1, &(VkMultiDrawInfoEXT){first, count}, instance_count, first_instance,
                           0);
}

void driver_CmdDrawIndexed(VkCommandBuffer commands, uint32_t count, uint32_t instance_count, uint32_t first,
                           int32_t vertex_offset, uint32_t first_instance)
{
    driver_CmdDrawMultiIndexedEXT(commands, 1, &(VkMultiDrawIndexedInfoEXT){first, count, vertex_offset},
                                  instance_count, first_instance, 0, NULL);
}

void driver_CmdDrawIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, uint32_t count,
                            uint32_t stride)
{
    DRIVER_RECORD_AHEAD(commands, run_draws,
                        (draws){buffer->address + offset, count, stride, NOT_INDEXED, NULL});
}

void driver_CmdDrawIndexedIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                                   uint32_t count, uint32_t stride)
{
    DRIVER_RECORD_AHEAD(commands, run_draws, (draws){buffer->address + offset, count, stride, INDEXED, NULL});
}

static const uint32_t *count_in(VkBuffer buffer, VkDeviceSize offset)
{
    return (const void *)(buffer->address + offset);
}

void driver_CmdDrawIndirectCount(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                                 VkBuffer counts, VkDeviceSize count_offset, uint32_t max_count,
                                 uint32_t stride)
{
    DRIVER_RECORD_AHEAD(
        commands, run_draws,
        (draws){buffer->address + offset, max_count, stride, NOT_INDEXED, count_in(counts, count_offset)});
}

void driver_CmdDrawIndexedIndirectCount(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                                        VkBuffer counts, VkDeviceSize count_offset, uint32_t max_count,
                                        uint32_t stride)
{
    DRIVER_RECORD_AHEAD(
        commands, run_draws,
        (draws){buffer->address + offset, max_count, stride, INDEXED, count_in(counts, count_offset)});
}

typedef struct counted_draw {
    const uint32_t *byte_count;
    uint32_t skipped_bytes, stride, instance_count, first_instance;
} counted_draw;

static bool run_counted_draw(driver_executor *executor, const void *arguments)
{
    const counted_draw *draw = arguments;
    uint32_t bytes = *draw->byte_count - MIN(draw->skipped_bytes, *draw->byte_count);
    VkDrawIndirectCommand parameters = {bytes / MAX(draw->stride, 1), draw->instance_count, 0,
                                        draw->first_instance};
    return run_draws(executor, &(draws){(const void *)&parameters, 1, 0, NOT_INDEXED, NULL});
}

void driver_CmdDrawIndirectByteCountEXT(VkCommandBuffer commands, uint32_t instance_count,
                                        uint32_t first_instance, VkBuffer counter,
                                        VkDeviceSize counter_offset, uint32_t skipped_bytes, uint32_t stride)
{
    DRIVER_RECORD_AHEAD(commands, run_counted_draw,
                        (counted_draw){count_in(counter, counter_offset), skipped_bytes, stride,
                                       instance_count, first_instance});
}
