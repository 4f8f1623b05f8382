/* The Vulkan 1.0 forms of the copy and blit commands. Each converts its regions one by one, and passes them
 * to the extensible form in transfer.c. */
#include "driver/api/api.h"

void driver_CmdCopyBuffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
                          const VkBufferCopy *regions)
{
    for (const VkBufferCopy *r = regions; r < regions + count; r++) {
        VkBufferCopy2 region = {.srcOffset = r->srcOffset, .dstOffset = r->dstOffset, .size = r->size};
        driver_CmdCopyBuffer2(
            commands,
            &(VkCopyBufferInfo2){.srcBuffer = from, .dstBuffer = to, .regionCount = 1, .pRegions = &region});
    }
}

static VkBufferImageCopy2 extend_region(const VkBufferImageCopy *r)
{
    return (VkBufferImageCopy2){.bufferOffset = r->bufferOffset,
                                .bufferRowLength = r->bufferRowLength,
                                .bufferImageHeight = r->bufferImageHeight,
                                .imageSubresource = r->imageSubresource,
                                .imageOffset = r->imageOffset,
                                .imageExtent = r->imageExtent};
}

void driver_CmdCopyBufferToImage(VkCommandBuffer commands, VkBuffer buffer, VkImage image,
                                 VkImageLayout layout, uint32_t count, const VkBufferImageCopy *regions)
{
    for (uint32_t i = 0; i < count; i++) {
        VkBufferImageCopy2 region = extend_region(&regions[i]);
        driver_CmdCopyBufferToImage2(
            commands, &(VkCopyBufferToImageInfo2){
                          .srcBuffer = buffer, .dstImage = image, .regionCount = 1, .pRegions = &region});
    }
}

void driver_CmdCopyImageToBuffer(VkCommandBuffer commands, VkImage image, VkImageLayout layout,
                                 VkBuffer buffer, uint32_t count, const VkBufferImageCopy *regions)
{
    for (uint32_t i = 0; i < count; i++) {
        VkBufferImageCopy2 region = extend_region(&regions[i]);
        driver_CmdCopyImageToBuffer2(
            commands, &(VkCopyImageToBufferInfo2){
                          .srcImage = image, .dstBuffer = buffer, .regionCount = 1, .pRegions = &region});
    }
}

void driver_CmdCopyImage(VkCommandBuffer commands, VkImage from, VkImageLayout from_layout, VkImage to,
                         VkImageLayout to_layout, uint32_t count, const VkImageCopy *regions)
{
    for (const VkImageCopy *r = regions; r < regions + count; r++) {
        VkImageCopy2 region = {.srcSubresource = r->srcSubresource,
                               .srcOffset = r->srcOffset,
                               .dstSubresource = r->dstSubresource,
                               .dstOffset = r->dstOffset,
                               .extent = r->extent};
        driver_CmdCopyImage2(
            commands,
            &(VkCopyImageInfo2){.srcImage = from, .dstImage = to, .regionCount = 1, .pRegions = &region});
    }
}

void driver_CmdBlitImage(VkCommandBuffer commands, VkImage from, VkImageLayout from_layout, VkImage to,
                         VkImageLayout to_layout, uint32_t count, const VkImageBlit *regions, VkFilter filter)
{
    for (const VkImageBlit *r = regions; r < regions + count; r++) {
        VkImageBlit2 region = {.srcSubresource = r->srcSubresource,
                               .srcOffsets = {r->srcOffsets[0], r->srcOffsets[1]},
                               .dstSubresource = r->dstSubresource,
                               .dstOffsets = {r->dstOffsets[0], r->dstOffsets[1]}};
        driver_CmdBlitImage2(
            commands,
            &(VkBlitImageInfo2){
                .srcImage = from, .dstImage = to, .regionCount = 1, .pRegions = &region, .filter = filter});
    }
}
