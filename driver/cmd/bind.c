/* The commands that bind a pipeline, shader objects, vertex buffers or an index buffer, or that set push
 * constants. Each one leaves its arguments in the executor for the draws and dispatches that follow. */
#include "driver/cmd/command.h"
#include "driver/pipeline/pipeline.h"
#include "driver/pipeline/shader_object.h"

typedef struct pipeline_bind {
    VkPipelineBindPoint point;
    VkPipeline pipeline;
} pipeline_bind;

static bool run_bind_pipeline(driver_executor *executor, const void *arguments)
{
    const pipeline_bind *bind = arguments;
    driver_bind_point *point = &executor->bound.points[bind->point];
    if (point->pipeline == bind->pipeline)
        return true;
    if (bind->point == VK_PIPELINE_BIND_POINT_GRAPHICS)
        executor->draw_state.dirty = DRIVER_ALL_STATE_GROUPS;
    point->pipeline = bind->pipeline;
    point->shaders = (driver_shaders){0};
    point->program = bind->pipeline && bind->pipeline->shared ? bind->pipeline->shared->raster : NULL;
    return true;
}

void driver_CmdBindPipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline)
{
    if (point > VK_PIPELINE_BIND_POINT_COMPUTE)
        driver_refuse_command(commands, "bind points other than graphics and compute");
    DRIVER_RECORD_AHEAD(commands, run_bind_pipeline, (pipeline_bind){point, pipeline});
}

typedef struct shader_bind {
    ir_stage stage;
    driver_shader *shader;
} shader_bind;

static bool run_bind_shader(driver_executor *executor, const void *arguments)
{
    const shader_bind *bind = arguments;
    bool is_compute = bind->stage == IR_STAGE_COMPUTE;
    driver_bind_point *point =
        &executor->bound
             .points[is_compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS];
    if (!point->pipeline && point->shaders.stages[bind->stage] == bind->shader)
        return true;
    if (!is_compute)
        executor->draw_state.dirty = DRIVER_ALL_STATE_GROUPS;
    point->pipeline = VK_NULL_HANDLE;
    point->shaders.stages[bind->stage] = bind->shader;
    point->program = NULL;
    return true;
}

/* A stage that the device lacks can only be unbound. */
void driver_CmdBindShadersEXT(VkCommandBuffer commands, uint32_t count, const VkShaderStageFlagBits *stages,
                              const VkShaderEXT *objects)
{
    for (uint32_t i = 0; i < count; i++) {
        shader_bind bind = {driver_stage_of(stages[i]), objects && objects[i] ? objects[i]->shader : NULL};
        if (bind.stage != IR_STAGE_KERNEL)
            DRIVER_RECORD_AHEAD(commands, run_bind_shader, bind);
    }
}

typedef struct vertex_buffer_bind {
    uint32_t binding;
    driver_span span;
    bool sets_stride;
    uint32_t stride;
} vertex_buffer_bind;

static bool run_bind_vertex_buffer(driver_executor *executor, const void *arguments)
{
    const vertex_buffer_bind *bind = arguments;
    driver_draw_state *state = &executor->draw_state;
    state->vertex_buffers[bind->binding].address = bind->span.address;
    state->vertex_buffers[bind->binding].size = bind->span.size;
    if (bind->sets_stride)
        driver_set_dynamic(state, DRIVER_STATE_VERTEX_STRIDES, bind->binding * sizeof bind->stride,
                           &bind->stride, sizeof bind->stride);
    return true;
}

void driver_CmdBindVertexBuffers2(VkCommandBuffer commands, uint32_t first, uint32_t count,
                                  const VkBuffer *buffers, const VkDeviceSize *offsets,
                                  const VkDeviceSize *sizes, const VkDeviceSize *strides)
{
    if ((uint64_t)first + count > RASTER_MAX_ATTRIBUTES)
        driver_refuse_command(commands, "vertex bindings past maxVertexInputBindings");
    for (uint32_t i = 0; i < count; i++) {
        vertex_buffer_bind bind = {.binding = first + i,
                                   .sets_stride = strides != NULL,
                                   .stride = strides ? (uint32_t)strides[i] : 0};
        if (buffers[i])
            bind.span = driver_buffer_span(buffers[i], offsets[i], sizes ? sizes[i] : VK_WHOLE_SIZE);
        DRIVER_RECORD_AHEAD(commands, run_bind_vertex_buffer, bind);
    }
}

void driver_CmdBindVertexBuffers(VkCommandBuffer commands, uint32_t first, uint32_t count,
                                 const VkBuffer *buffers, const VkDeviceSize *offsets)
{
    driver_CmdBindVertexBuffers2(commands, first, count, buffers, offsets, NULL, NULL);
}

typedef struct index_buffer_bind {
    driver_span span;
    uint32_t index_size;
} index_buffer_bind;

static bool run_bind_index_buffer(driver_executor *executor, const void *arguments)
{
    const index_buffer_bind *bind = arguments;
    executor->bound.indices = bind->span;
    executor->bound.index_size = bind->index_size;
    return true;
}

/* Returns 0 for a type that is not supported. */
static uint32_t index_size_of(VkIndexType type)
{
    switch (type) {
    case VK_INDEX_TYPE_UINT8_EXT:
        return sizeof(uint8_t);
    case VK_INDEX_TYPE_UINT16:
        return sizeof(uint16_t);
    case VK_INDEX_TYPE_UINT32:
        return sizeof(uint32_t);
    default:
        return 0;
    }
}

void driver_CmdBindIndexBuffer2(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                                VkDeviceSize size, VkIndexType type)
{
    static uint8_t no_indices[1];
    index_buffer_bind bind = {buffer ? driver_buffer_span(buffer, offset, size)
                                     : (driver_span){no_indices, 0},
                              index_size_of(type)};
    if (!bind.index_size)
        driver_refuse_command(commands, "indices of other than 8, 16 or 32 bits");
    DRIVER_RECORD_AHEAD(commands, run_bind_index_buffer, bind);
}

void driver_CmdBindIndexBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                               VkIndexType type)
{
    driver_CmdBindIndexBuffer2(commands, buffer, offset, VK_WHOLE_SIZE, type);
}

typedef struct constants_push {
    uint32_t offset, size;
    const void *values;
} constants_push;

static bool run_push_constants(driver_executor *executor, const void *arguments)
{
    const constants_push *push = arguments;
    memcpy(executor->bound.push_constants + push->offset, push->values, push->size);
    return true;
}

void driver_CmdPushConstants(VkCommandBuffer commands, VkPipelineLayout layout, VkShaderStageFlags stages,
                             uint32_t offset, uint32_t size, const void *values)
{
    if ((uint64_t)offset + size > RASTER_MAX_PUSH_BYTES)
        driver_refuse_command(commands, "push constants past maxPushConstantsSize");
    if (size)
        DRIVER_RECORD_AHEAD(commands, run_push_constants,
                            (constants_push){offset, size, driver_command_copy(commands, values, size, 1)});
}

void driver_CmdPushConstants2(VkCommandBuffer commands, const VkPushConstantsInfo *info)
{
    driver_CmdPushConstants(commands, info->layout, info->stageFlags, info->offset, info->size,
                            info->pValues);
}
