/* Pipeline barriers. The rasterizer keeps dependent commands in order by itself, and an image has only one
 * layout, so a barrier has little to do but tell the sanitizer. One inside a subpass flushes the earlier
 * draws to memory, so that later draws can read the results. */
#include "driver/cmd/barrier.h"

static const VkPipelineStageFlags2 transfer_stages =
    VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT | VK_PIPELINE_STAGE_2_COPY_BIT | VK_PIPELINE_STAGE_2_RESOLVE_BIT |
    VK_PIPELINE_STAGE_2_BLIT_BIT | VK_PIPELINE_STAGE_2_CLEAR_BIT;
static const VkPipelineStageFlags2 idle_stages = VK_PIPELINE_STAGE_2_TOP_OF_PIPE_BIT |
                                                 VK_PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT |
                                                 VK_PIPELINE_STAGE_2_HOST_BIT;
static const VkAccessFlags2 writes = VK_ACCESS_2_MEMORY_WRITE_BIT | VK_ACCESS_2_SHADER_WRITE_BIT |
                                     VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT | VK_ACCESS_2_TRANSFER_WRITE_BIT |
                                     VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT |
                                     VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;

/* `everything` is the stage that all others come before, or after. Any stage of a draw stands for all of
 * them. */
static uint8_t kinds_of_work(VkPipelineStageFlags2 stages, VkPipelineStageFlags2 everything)
{
    const VkPipelineStageFlags2 compute = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
    if (stages & (everything | VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT))
        return UINT8_MAX;
    return (
        uint8_t)((stages & transfer_stages ? 1 << RASTER_TRANSFER_WORK : 0) |
                 (stages & (compute | VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT) ? 1 << RASTER_COMPUTE_WORK : 0) |
                 (stages & ~(transfer_stages | compute | idle_stages)
                      ? 1 << RASTER_DRAW_WORK | 1 << RASTER_ATTACHMENT_WORK
                      : 0) |
                 (stages & idle_stages ? 1 << RASTER_OTHER_WORK : 0));
}

static bool run_checked_barrier(driver_executor *executor, const void *arguments)
{
    raster_check_barrier(executor->device->check, *(const raster_barrier *)arguments);
    return true;
}

void driver_record_checked_barrier(VkCommandBuffer commands, raster_barrier barrier)
{
    if (commands->device->check)
        DRIVER_RECORD_AHEAD(commands, run_checked_barrier, barrier);
}

static void record_scopes(VkCommandBuffer commands, VkPipelineStageFlags2 source,
                          VkAccessFlags2 source_access, VkPipelineStageFlags2 destination,
                          VkAccessFlags2 destination_access)
{
    driver_record_checked_barrier(
        commands, (raster_barrier){kinds_of_work(source, VK_PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT),
                                   kinds_of_work(destination, VK_PIPELINE_STAGE_2_TOP_OF_PIPE_BIT),
                                   source_access & writes, destination_access != 0});
}

static bool run_discard(driver_executor *executor, const void *arguments)
{
    raster_check_discard(executor->device->check, *(const raster_area *)arguments);
    return true;
}

/* A transition from UNDEFINED discards the contents. */
static void record_transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to,
                              VkImageSubresourceRange range)
{
    if (from != VK_IMAGE_LAYOUT_UNDEFINED || to == from || !driver_is_followed(image) || image->is_linear)
        return;
    range.layerCount = image->is_3d ? VK_REMAINING_ARRAY_LAYERS : range.layerCount;
    for (VkImageAspectFlags left = range.aspectMask; left; left &= left - 1) {
        const raster_image *plane = driver_first_plane(image, left);
        raster_view view = plane ? raster_image_view(plane, plane->format, range, (VkComponentMapping){0})
                                 : (raster_view){0};
        for (uint32_t level = 0; level < view.image.level_count; level++) {
            raster_area area = raster_area_of_level(&view.image, level);
            DRIVER_RECORD_AHEAD(commands, run_discard, area);
        }
    }
}

void driver_record_dependency(VkCommandBuffer commands, const VkDependencyInfo *info)
{
    if (!commands->device->check)
        return;
    for (uint32_t i = 0; i < info->memoryBarrierCount; i++) {
        const VkMemoryBarrier2 *b = &info->pMemoryBarriers[i];
        record_scopes(commands, b->srcStageMask, b->srcAccessMask, b->dstStageMask, b->dstAccessMask);
    }
    for (uint32_t i = 0; i < info->bufferMemoryBarrierCount; i++) {
        const VkBufferMemoryBarrier2 *b = &info->pBufferMemoryBarriers[i];
        record_scopes(commands, b->srcStageMask, b->srcAccessMask, b->dstStageMask, b->dstAccessMask);
    }
    for (uint32_t i = 0; i < info->imageMemoryBarrierCount; i++) {
        const VkImageMemoryBarrier2 *b = &info->pImageMemoryBarriers[i];
        record_scopes(commands, b->srcStageMask, b->srcAccessMask, b->dstStageMask, b->dstAccessMask);
        record_transition(commands, b->image, b->oldLayout, b->newLayout, b->subresourceRange);
    }
}

void driver_record_old_dependency(VkCommandBuffer commands, const driver_old_dependency *d)
{
    if (!commands->device->check)
        return;
    VkAccessFlags2 source = 0, destination = 0;
    for (uint32_t i = 0; i < d->memory_count; i++) {
        source |= d->memory[i].srcAccessMask;
        destination |= d->memory[i].dstAccessMask;
    }
    for (uint32_t i = 0; i < d->buffer_count; i++) {
        source |= d->buffers[i].srcAccessMask;
        destination |= d->buffers[i].dstAccessMask;
    }
    for (const VkImageMemoryBarrier *b = d->images; d->image_count && b < d->images + d->image_count; b++) {
        source |= b->srcAccessMask;
        destination |= b->dstAccessMask;
        record_transition(commands, b->image, b->oldLayout, b->newLayout, b->subresourceRange);
    }
    record_scopes(commands, d->source, source, d->destination, destination);
}

/* Dispatches are compared by address, which misses shared memory that has been imported twice. */
static bool run_barrier(driver_executor *executor, const void *arguments)
{
    return raster_finish_dispatches(executor->device->raster, executor->error) &&
           driver_flush_draws(executor);
}

void driver_CmdPipelineBarrier2(VkCommandBuffer commands, const VkDependencyInfo *dependency)
{
    driver_record_ahead(commands, run_barrier, NULL, 0);
    driver_record_dependency(commands, dependency);
}

void driver_CmdPipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags source,
                               VkPipelineStageFlags destination, VkDependencyFlags flags,
                               uint32_t memory_count, const VkMemoryBarrier *memory, uint32_t buffer_count,
                               const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                               const VkImageMemoryBarrier *images)
{
    driver_record_ahead(commands, run_barrier, NULL, 0);
    driver_record_old_dependency(commands,
                                 &(driver_old_dependency){source, destination, memory_count, buffer_count,
                                                          image_count, memory, buffers, images});
}
