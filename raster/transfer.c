/* Every copy is one between two boxes of rows, each in a buffer or an image. */
#include "raster/transfer.h"

typedef struct box {
    uint8_t *start;
    size_t row_pitch, slice_pitch;
} box;

static size_t texel_size(const raster_image *image)
{
    return raster_format_get(image->format)->size;
}

static box image_box(const raster_image *image, VkImageSubresourceLayers layers, VkOffset3D offset)
{
    const raster_level *level = &image->levels[layers.mipLevel];
    uint8_t *row = raster_image_row(image, layers.mipLevel, offset.y, layers.baseArrayLayer + offset.z);
    return (box){row + offset.x * texel_size(image), level->row_pitch, level->slice_pitch};
}

static box buffer_box(const uint8_t *buffer, const raster_image *image, const VkBufferImageCopy *region)
{
    size_t width = region->bufferRowLength ? region->bufferRowLength : region->imageExtent.width;
    size_t height = region->bufferImageHeight ? region->bufferImageHeight : region->imageExtent.height;
    size_t row_pitch = width * texel_size(image);
    return (box){(uint8_t *)buffer + region->bufferOffset, row_pitch, row_pitch * height};
}

static void copy_box(box to, box from, size_t texel, VkExtent3D extent, uint32_t layer_count)
{
    for (uint32_t z = 0; z < MAX(extent.depth, layer_count); z++) {
        for (uint32_t y = 0; y < extent.height; y++)
            memcpy(to.start + z * to.slice_pitch + y * to.row_pitch,
                   from.start + z * from.slice_pitch + y * from.row_pitch, extent.width * texel);
    }
}

void raster_copy_buffer_to_image(const raster_image *image, const uint8_t *buffer,
                                 const VkBufferImageCopy *region)
{
    copy_box(image_box(image, region->imageSubresource, region->imageOffset),
             buffer_box(buffer, image, region), texel_size(image), region->imageExtent,
             region->imageSubresource.layerCount);
}

void raster_copy_image_to_buffer(uint8_t *buffer, const raster_image *image, const VkBufferImageCopy *region)
{
    copy_box(buffer_box(buffer, image, region),
             image_box(image, region->imageSubresource, region->imageOffset), texel_size(image),
             region->imageExtent, region->imageSubresource.layerCount);
}

void raster_copy_image(const raster_image *to, const raster_image *from, const VkImageCopy *region)
{
    box target = image_box(to, region->dstSubresource, region->dstOffset);
    box source = image_box(from, region->srcSubresource, region->srcOffset);
    for (uint32_t sample = 0; sample < raster_image_samples(from); sample++) {
        copy_box(target, source, texel_size(from), region->extent, region->srcSubresource.layerCount);
        target.start += to->sample_pitch;
        source.start += from->sample_pitch;
    }
}

void raster_fill(uint8_t *to, size_t size, const void *pattern, size_t pattern_size)
{
    if (!size)
        return;
    /* The filled start is the source of each next copy, and stops growing while it still fits in L1. */
    const size_t most_source = 4096;
    memcpy(to, pattern, pattern_size);
    for (size_t done = pattern_size, source = pattern_size; done < size;) {
        size_t step = MIN(source, size - done);
        memcpy(to + done, to, step);
        done += step;
        if (source < most_source)
            source = done;
    }
}

bool raster_clear_view(const raster_view *view, VkClearColorValue color)
{
    const raster_image *image = &view->image;
    uint8_t texel[16];
    if (!raster_encode_texel(image->format, color, texel))
        return false;
    size_t size = texel_size(image);
    for (uint32_t index = 0; index < image->level_count; index++) {
        const raster_level *level = &image->levels[index];
        for (uint32_t slice = 0; slice < level->slices; slice++) {
            for (uint32_t y = 0; y < level->height; y++) {
                for (size_t sample = 0; sample < raster_image_samples(image); sample++)
                    raster_fill(raster_image_row(image, index, y, slice) + sample * image->sample_pitch,
                                level->width * size, texel, size);
            }
        }
    }
    return true;
}
