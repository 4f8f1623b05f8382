/* The commands that bind or set something. Each is recorded as a write of some bytes of driver_bound_state.
 */
#include "driver/command.h"

typedef struct state_write {
    size_t offset, size;
    const void *bytes;
} state_write;

static bool run_write(driver_executor *executor, const void *arguments)
{
    const state_write *write = arguments;
    memcpy((char *)&executor->bound + write->offset, write->bytes, write->size);
    return true;
}

static void record_write(VkCommandBuffer commands, size_t offset, const void *bytes, size_t size)
{
    if (size)
        DRIVER_RECORD(commands, run_write,
                      (state_write){offset, size, driver_keep(commands, bytes, size, 1)});
}

/* Records `bound.field = value`. */
#define RECORD_SET(commands, field, ...)                                                     \
    do {                                                                                     \
        __typeof__(((driver_bound_state *)0)->field) value_ = (__VA_ARGS__);                 \
        record_write(commands, offsetof(driver_bound_state, field), &value_, sizeof value_); \
    } while (0)

void driver_CmdBindPipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline)
{
    if (point > VK_PIPELINE_BIND_POINT_COMPUTE)
        driver_refuse_command(commands, "bind points other than graphics and compute");
    RECORD_SET(commands, points[point].pipeline, pipeline);
}

void driver_CmdBindDescriptorSets(VkCommandBuffer commands, VkPipelineBindPoint point,
                                  VkPipelineLayout layout, uint32_t first, uint32_t count,
                                  const VkDescriptorSet *sets, uint32_t offset_count, const uint32_t *offsets)
{
    if (point > VK_PIPELINE_BIND_POINT_COMPUTE)
        driver_refuse_command(commands, "bind points other than graphics and compute");
    if ((uint64_t)first + count > DRIVER_MAX_SETS)
        driver_refuse_command(commands, "sets past maxBoundDescriptorSets");
    for (uint32_t i = 0; i < count; i++) {
        driver_bound_set bound = {.set = &sets[i]->contents};
        if (bound.set->offset_count) {
            bound.offsets = driver_keep(commands, offsets, bound.set->offset_count, sizeof *offsets);
            offsets += bound.set->offset_count;
        }
        RECORD_SET(commands, points[point].sets[first + i], bound);
    }
}

void driver_CmdBindVertexBuffers(VkCommandBuffer commands, uint32_t first, uint32_t count,
                                 const VkBuffer *buffers, const VkDeviceSize *offsets)
{
    if ((uint64_t)first + count > RASTER_MAX_ATTRIBUTES)
        driver_refuse_command(commands, "vertex bindings past maxVertexInputBindings");
    for (uint32_t i = 0; i < count; i++)
        RECORD_SET(commands, vertex_buffers[first + i],
                   driver_buffer_span(buffers[i], offsets[i], VK_WHOLE_SIZE));
}

void driver_CmdBindIndexBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                               VkIndexType type)
{
    if (type != VK_INDEX_TYPE_UINT16 && type != VK_INDEX_TYPE_UINT32)
        driver_refuse_command(commands, "indices of other than 16 or 32 bits");
    RECORD_SET(commands, indices, driver_buffer_span(buffer, offset, VK_WHOLE_SIZE));
    RECORD_SET(commands, index_size, type == VK_INDEX_TYPE_UINT16 ? 2 : 4);
}

void driver_CmdPushConstants(VkCommandBuffer commands, VkPipelineLayout layout, VkShaderStageFlags stages,
                             uint32_t offset, uint32_t size, const void *values)
{
    if ((uint64_t)offset + size > RASTER_MAX_PUSH_BYTES)
        driver_refuse_command(commands, "push constants past maxPushConstantsSize");
    record_write(commands, offsetof(driver_bound_state, push_constants) + offset, values, size);
}

void driver_CmdSetViewport(VkCommandBuffer commands, uint32_t first, uint32_t count,
                           const VkViewport *viewports)
{
    if (first != 0 || count != 1)
        driver_refuse_command(commands, "multiple viewports");
    else
        RECORD_SET(commands, dynamic.viewport, viewports[0]);
}

void driver_CmdSetScissor(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkRect2D *scissors)
{
    if (first != 0 || count != 1)
        driver_refuse_command(commands, "multiple scissors");
    else
        RECORD_SET(commands, dynamic.scissor, scissors[0]);
}

void driver_CmdSetDepthBias(VkCommandBuffer commands, float constant, float clamp, float slope)
{
    if (clamp != 0)
        driver_refuse_command(commands, "clamps on depth bias");
    RECORD_SET(commands, dynamic.depth_bias_constant, constant);
    RECORD_SET(commands, dynamic.depth_bias_slope, slope);
}

void driver_CmdSetBlendConstants(VkCommandBuffer commands, const float constants[4])
{
    record_write(commands, offsetof(driver_bound_state, dynamic.blend_constants), constants,
                 sizeof(float[4]));
}

void driver_CmdSetLineWidth(VkCommandBuffer commands, float width)
{
    if (width > 1)
        driver_refuse_command(commands, "wide lines");
}

/* No pipeline can test depth bounds and no attachment has stencil, so no draw can depend on these. */

void driver_CmdSetDepthBounds(VkCommandBuffer commands, float least, float most)
{
}

void driver_CmdSetStencilCompareMask(VkCommandBuffer commands, VkStencilFaceFlags faces, uint32_t mask)
{
}

void driver_CmdSetStencilWriteMask(VkCommandBuffer commands, VkStencilFaceFlags faces, uint32_t mask)
{
}

void driver_CmdSetStencilReference(VkCommandBuffer commands, VkStencilFaceFlags faces, uint32_t reference)
{
}
