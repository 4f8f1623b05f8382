/* Pipeline barriers. Each transfer, dispatch and subpass finishes before the next command starts, and an
 * image has only one layout, so a barrier between such commands has nothing to do. A barrier inside a subpass
 * flushes the earlier draws to memory, so that later draws can read the results. */
#include "driver/cmd/command.h"

static bool run_barrier(driver_executor *executor, const void *arguments)
{
    return driver_flush_draws(executor);
}

void driver_CmdPipelineBarrier2(VkCommandBuffer commands, const VkDependencyInfo *dependency)
{
    driver_record(commands, run_barrier, NULL, 0);
}

void driver_CmdPipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags source,
                               VkPipelineStageFlags destination, VkDependencyFlags flags,
                               uint32_t memory_count, const VkMemoryBarrier *memory, uint32_t buffer_count,
                               const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                               const VkImageMemoryBarrier *images)
{
    driver_CmdPipelineBarrier2(commands, NULL);
}
