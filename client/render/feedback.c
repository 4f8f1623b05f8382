/* Transform feedback into the scene's storage buffer, for a pass that captures its vertices. */
#include "client/render/internal.h"

#define FUNCTION(name) ((PFN_##name)vkGetDeviceProcAddr(r->device->handle, #name))

void renderer_begin_capture(const renderer *r)
{
    VkCommandBuffer commands = r->device->commands;
    const VkDeviceSize offset = 0, size = r->scene->compute.storage_size;
    FUNCTION(vkCmdBindTransformFeedbackBuffersEXT)(commands, 0, 1, &r->geometry.handle, &offset, &size);
    FUNCTION(vkCmdBeginTransformFeedbackEXT)(commands, 0, 0, NULL, NULL);
}

void renderer_end_capture(const renderer *r)
{
    FUNCTION(vkCmdEndTransformFeedbackEXT)(r->device->commands, 0, 0, NULL, NULL);
}

void renderer_wait_for_capture(const renderer *r)
{
    VkMemoryBarrier written = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_TRANSFORM_FEEDBACK_WRITE_BIT_EXT,
                               .dstAccessMask = VK_ACCESS_SHADER_READ_BIT};
    vkCmdPipelineBarrier(r->device->commands, VK_PIPELINE_STAGE_TRANSFORM_FEEDBACK_BIT_EXT,
                         VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, 0, 1, &written, 0, NULL, 0, NULL);
}
