/* Records the dependencies of barriers and events for the sanitizer. These do nothing without it. */
#pragma once

#include "driver/cmd/command.h"

/* The arguments of vkCmdPipelineBarrier and vkCmdWaitEvents. */
typedef struct driver_old_dependency {
    VkPipelineStageFlags source, destination;
    uint32_t memory_count, buffer_count, image_count;
    const VkMemoryBarrier *memory;
    const VkBufferMemoryBarrier *buffers;
    const VkImageMemoryBarrier *images;
} driver_old_dependency;

void driver_record_checked_barrier(VkCommandBuffer commands, raster_barrier barrier);
void driver_record_dependency(VkCommandBuffer commands, const VkDependencyInfo *info);
void driver_record_old_dependency(VkCommandBuffer commands, const driver_old_dependency *d);
