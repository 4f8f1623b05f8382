/* The commands that bind something. */
#include "driver/cmd/state.h"

typedef struct state_write {
    size_t offset, size;
    const void *bytes;
} state_write;

static bool run_write(driver_executor *executor, const void *arguments)
{
    const state_write *write = arguments;
    char *field = (char *)&executor->bound + write->offset;
    if (write->offset < offsetof(driver_bound_state, indices) &&
        memcmp(field, write->bytes, write->size) != 0) {
        executor->draw_state.has_vertex_buffers = false;
        executor->draw_state.has_settings &= write->offset >= offsetof(driver_bound_state, vertex_buffers);
    }
    memcpy(field, write->bytes, write->size);
    return true;
}

void driver_record_write(VkCommandBuffer commands, size_t offset, const void *bytes, size_t size)
{
    if (size)
        DRIVER_RECORD(commands, run_write,
                      (state_write){offset, size, driver_keep(commands, bytes, size, 1)});
}

void driver_CmdBindPipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline)
{
    if (point > VK_PIPELINE_BIND_POINT_COMPUTE)
        driver_refuse_command(commands, "bind points other than graphics and compute");
    DRIVER_RECORD_SET(commands, points[point].pipeline, pipeline);
}

void driver_CmdBindVertexBuffers2(VkCommandBuffer commands, uint32_t first, uint32_t count,
                                  const VkBuffer *buffers, const VkDeviceSize *offsets,
                                  const VkDeviceSize *sizes, const VkDeviceSize *strides)
{
    if ((uint64_t)first + count > RASTER_MAX_ATTRIBUTES)
        driver_refuse_command(commands, "vertex bindings past maxVertexInputBindings");
    for (uint32_t i = 0; i < count; i++) {
        driver_span span = {0};
        if (buffers[i])
            span = driver_buffer_span(buffers[i], offsets[i], sizes ? sizes[i] : VK_WHOLE_SIZE);
        DRIVER_RECORD_SET(commands, vertex_buffers[first + i], span);
        if (strides)
            DRIVER_RECORD_SET(commands, dynamic.strides[first + i], (uint32_t)strides[i]);
    }
}

void driver_CmdBindVertexBuffers(VkCommandBuffer commands, uint32_t first, uint32_t count,
                                 const VkBuffer *buffers, const VkDeviceSize *offsets)
{
    driver_CmdBindVertexBuffers2(commands, first, count, buffers, offsets, NULL, NULL);
}

void driver_CmdBindIndexBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                               VkIndexType type)
{
    if (type > VK_INDEX_TYPE_UINT32 && type != VK_INDEX_TYPE_UINT8_EXT)
        driver_refuse_command(commands, "indices of other than 8, 16 or 32 bits");
    DRIVER_RECORD_SET(commands, indices, driver_buffer_span(buffer, offset, VK_WHOLE_SIZE));
    DRIVER_RECORD_SET(commands, index_size, type > VK_INDEX_TYPE_UINT32 ? 1 : 2u << type);
}

void driver_CmdPushConstants(VkCommandBuffer commands, VkPipelineLayout layout, VkShaderStageFlags stages,
                             uint32_t offset, uint32_t size, const void *values)
{
    if ((uint64_t)offset + size > RASTER_MAX_PUSH_BYTES)
        driver_refuse_command(commands, "push constants past maxPushConstantsSize");
    driver_record_write(commands, offsetof(driver_bound_state, push_constants) + offset, values, size);
}
