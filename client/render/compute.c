/* The optional compute dispatch at the start of each frame, and the barrier that makes its writes visible
 * to the draws. */
#include "client/render/internal.h"

bool renderer_create_compute_pipeline(device *d, VkShaderModule module, VkPipelineLayout layout,
                                      VkPipeline *pipeline, tw_error *error)
{
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = "main"},
        .layout = layout};
    return device_check(d, vkCreateComputePipelines(d->handle, VK_NULL_HANDLE, 1, &info, NULL, pipeline),
                        "build a pipeline", error);
}

bool renderer_create_compute(renderer *r, tw_error *error)
{
    VkShaderModule module;
    return !r->scene->compute.shader ||
           (renderer_find_module(r, r->scene->compute.shader, VK_SHADER_STAGE_COMPUTE_BIT, &module, error) &&
            renderer_create_compute_pipeline(r->device, module, r->pipeline_layout, &r->compute, error));
}

void renderer_record_compute(const renderer *r)
{
    if (!r->compute)
        return;
    VkCommandBuffer commands = r->device->commands;
    const uint32_t *groups = r->scene->compute.groups;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, r->compute);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, r->pipeline_layout, 0, 1,
                            &r->materials[0].sets[r->parity], 1, &(uint32_t){0});
    vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
    VkMemoryBarrier written = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_SHADER_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                         0, 1, &written, 0, NULL, 0, NULL);
}
