/* VK_EXT_host_image_copy: copies to, from and between images that the calling thread does at once. They use
 * none of the device's workers, which belong to the queue. */
#include "driver/resource/compressed.h"
#include "raster/transfer/transfer.h"

static void decode(VkImage image, raster_compressed_region box)
{
    raster_decode_blocks(NULL, &image->decoded, &image->raster, &box);
}

VkResult driver_CopyMemoryToImage(VkDevice device, const VkCopyMemoryToImageInfo *info)
{
    for (const VkMemoryToImageCopy *each = info->pRegions; each < info->pRegions + info->regionCount;
         each++) {
        VkBufferImageCopy2 region = driver_stored_buffer_region(
            info->dstImage, (VkBufferImageCopy2){.bufferRowLength = each->memoryRowLength,
                                                 .bufferImageHeight = each->memoryImageHeight,
                                                 each->imageSubresource,
                                                 each->imageOffset,
                                                 each->imageExtent});
        raster_copy_buffer_to_image(NULL,
                                    driver_image_plane(info->dstImage, region.imageSubresource.aspectMask),
                                    each->pHostPointer, &region);
        decode(info->dstImage,
               (raster_compressed_region){region.imageSubresource, region.imageOffset, region.imageExtent});
    }
    return VK_SUCCESS;
}

VkResult driver_CopyImageToMemory(VkDevice device, const VkCopyImageToMemoryInfo *info)
{
    for (const VkImageToMemoryCopy *each = info->pRegions; each < info->pRegions + info->regionCount;
         each++) {
        VkBufferImageCopy2 region = driver_stored_buffer_region(
            info->srcImage, (VkBufferImageCopy2){.bufferRowLength = each->memoryRowLength,
                                                 .bufferImageHeight = each->memoryImageHeight,
                                                 each->imageSubresource,
                                                 each->imageOffset,
                                                 each->imageExtent});
        raster_copy_image_to_buffer(NULL, each->pHostPointer,
                                    driver_image_plane(info->srcImage, region.imageSubresource.aspectMask),
                                    &region);
    }
    return VK_SUCCESS;
}

VkResult driver_CopyImageToImage(VkDevice device, const VkCopyImageToImageInfo *info)
{
    for (uint32_t i = 0; i < info->regionCount; i++) {
        VkImageCopy2 region = driver_stored_image_region(info->dstImage, info->srcImage, info->pRegions[i]);
        VkImageAspectFlags to = region.dstSubresource.aspectMask, from = region.srcSubresource.aspectMask;
        for (; to && from; to &= to - 1, from &= from - 1)
            raster_copy_image(NULL, driver_first_plane(info->dstImage, to),
                              driver_first_plane(info->srcImage, from), &region);
        decode(info->dstImage,
               (raster_compressed_region){region.dstSubresource, region.dstOffset, region.extent});
    }
    return VK_SUCCESS;
}

/* An image has only one layout. */
VkResult driver_TransitionImageLayout(VkDevice device, uint32_t count,
                                      const VkHostImageLayoutTransitionInfo *transitions)
{
    return VK_SUCCESS;
}
