/* Turns Vulkan's regions into addresses and pitches. */
#include "raster/check/area.h"

static uint32_t cut(uint32_t start, uint64_t length, uint32_t end)
{
    return (uint32_t)MIN(length, end - MIN(start, end));
}

raster_area raster_area_of_texels(const raster_image *image, VkImageSubresourceLayers layers,
                                  VkOffset3D offset, VkExtent3D extent)
{
    const raster_level *level = &image->levels[layers.mipLevel];
    uint32_t x = (uint32_t)offset.x, y = (uint32_t)offset.y,
             slice = layers.baseArrayLayer + (uint32_t)offset.z;
    size_t texel = raster_format_get(image->format)->size;
    return (raster_area){raster_image_row(image, layers.mipLevel, y, slice) + x * texel,
                         cut(x, extent.width, level->width) * texel,
                         level->row_pitch,
                         level->slice_pitch,
                         cut(y, extent.height, level->height),
                         cut(slice, MAX(layers.layerCount, extent.depth), level->slices),
                         true};
}

raster_area raster_area_of_level(const raster_image *image, uint32_t level)
{
    return raster_area_of_texels(image, (VkImageSubresourceLayers){.mipLevel = level}, (VkOffset3D){0},
                                 (VkExtent3D){UINT32_MAX, UINT32_MAX, UINT32_MAX});
}

raster_area raster_area_of_copy(const uint8_t *buffer, const raster_image *image,
                                const VkBufferImageCopy2 *region)
{
    raster_area area =
        raster_area_of_texels(image, region->imageSubresource, region->imageOffset, region->imageExtent);
    area.address = buffer + region->bufferOffset;
    area.row_pitch = (size_t)(region->bufferRowLength ?: region->imageExtent.width) *
                     raster_format_get(image->format)->size;
    area.slice_pitch = area.row_pitch * (region->bufferImageHeight ?: region->imageExtent.height);
    area.is_image = false;
    return area;
}
