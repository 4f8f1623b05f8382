/* Converts copy regions from texels to blocks, and tracks writes through block views. Each block view has a
 * dirty flag that the rasterizer sets, and the device keeps the views in a list. */
#include "driver/resource/compressed.h"

static void offset_to_blocks(VkOffset3D *offset)
{
    offset->x = (int32_t)raster_in_blocks(offset->x);
    offset->y = (int32_t)raster_in_blocks(offset->y);
}

static void extent_to_blocks(VkExtent3D *extent)
{
    extent->width = raster_in_blocks(extent->width);
    extent->height = raster_in_blocks(extent->height);
}

VkBufferImageCopy2 driver_stored_buffer_region(VkImage image, VkBufferImageCopy2 region)
{
    region.imageSubresource = driver_count_layers(image, region.imageSubresource);
    if (image->decoded.count) {
        region.bufferRowLength = raster_in_blocks(region.bufferRowLength);
        region.bufferImageHeight = raster_in_blocks(region.bufferImageHeight);
        offset_to_blocks(&region.imageOffset);
        extent_to_blocks(&region.imageExtent);
    }
    return region;
}

VkImageCopy2 driver_stored_image_region(VkImage to, VkImage from, VkImageCopy2 region)
{
    region.dstSubresource = driver_count_layers(to, region.dstSubresource);
    region.srcSubresource = driver_count_layers(from, region.srcSubresource);
    if (to->decoded.count)
        offset_to_blocks(&region.dstOffset);
    if (from->decoded.count) {
        offset_to_blocks(&region.srcOffset);
        extent_to_blocks(&region.extent);
    }
    return region;
}

void driver_decode_blocks(VkDevice device, VkImage image, raster_compressed_region box)
{
    raster_decode_blocks(device->raster, &image->decoded, &image->raster, &box);
}

void driver_track_block_view(VkDevice device, VkImageView view, const VkImageViewCreateInfo *info)
{
    const raster_level *level = &view->raster.image.levels[0];
    const VkImageSubresourceRange *range = &info->subresourceRange;
    view->blocks.image = info->image;
    view->blocks.box = (raster_compressed_region){
        .layers = {range->aspectMask, range->baseMipLevel, range->baseArrayLayer, level->slices},
        .extent = {level->width, level->height, 1},
    };
    view->raster.written = view->color_or_depth.written = &view->blocks.is_written;
    pthread_mutex_lock(&device->lock);
    LIST_INSERT_HEAD(&device->block_views, view, blocks.link);
    device->block_view_count++;
    pthread_mutex_unlock(&device->lock);
}

void driver_untrack_block_view(VkDevice device, VkImageView view)
{
    if (!view || !view->blocks.image)
        return;
    pthread_mutex_lock(&device->lock);
    LIST_REMOVE(view, blocks.link);
    device->block_view_count--;
    pthread_mutex_unlock(&device->lock);
}

/* Returns a written view and clears its flag, or returns NULL. The view stays valid after the lock is
 * released, because the running command buffer uses it and so the application may not destroy it. */
static VkImageView take_written_view(VkDevice device)
{
    pthread_mutex_lock(&device->lock);
    VkImageView view = LIST_FIRST(&device->block_views);
    while (view && !view->blocks.is_written)
        view = LIST_NEXT(view, blocks.link);
    if (view)
        view->blocks.is_written = false;
    pthread_mutex_unlock(&device->lock);
    return view;
}

void driver_decode_written_views(VkDevice device)
{
    for (VkImageView view; device->block_view_count && (view = take_written_view(device));)
        driver_decode_blocks(device, view->blocks.image, view->blocks.box);
}
