/* Copies and clears. Buffers and images are both seen as boxes of rows, so every copy is between two such
 * boxes, and every clear fills one. */
#include "raster/transfer/transfer.h"

#include "raster/resource/fill.h"
#include "raster/transfer/rows.h"

enum {
    BYTES_PER_ROW = 64 << 10 /* when a plain range is cut into rows */
};

typedef struct box_copy {
    raster_rows to, from;
    size_t row_size;
} box_copy;

typedef struct box_fill {
    raster_rows to;
    size_t row_size;
    const void *pattern;
    size_t pattern_size;
} box_fill;

static size_t texel_size(const raster_image *image)
{
    return raster_format_get(image->format)->size;
}

static raster_rows buffer_rows(const uint8_t *buffer, const raster_image *image,
                               const VkBufferImageCopy2 *region)
{
    size_t width = region->bufferRowLength ? region->bufferRowLength : region->imageExtent.width;
    size_t height = region->bufferImageHeight ? region->bufferImageHeight : region->imageExtent.height;
    size_t row_pitch = width * texel_size(image);
    return (raster_rows){(uint8_t *)buffer + region->bufferOffset, row_pitch, row_pitch * height};
}

static void copy_row(const void *context, uint32_t y, uint32_t z)
{
    const box_copy *copy = context;
    memcpy(raster_row(copy->to, y, z), raster_row(copy->from, y, z), copy->row_size);
}

static void copy_box(raster_device *device, raster_rows to, raster_rows from, size_t texel, VkExtent3D extent,
                     uint32_t layer_count)
{
    box_copy copy = {to, from, extent.width * texel};
    raster_for_each_row(device, copy.row_size, extent.height, MAX(extent.depth, layer_count), copy_row,
                        &copy);
}

void raster_copy_bytes(raster_device *device, uint8_t *to, const uint8_t *from, size_t size)
{
    size_t rest = size % BYTES_PER_ROW, whole = size - rest;
    copy_box(device, (raster_rows){to, BYTES_PER_ROW, 0}, (raster_rows){(uint8_t *)from, BYTES_PER_ROW, 0}, 1,
             (VkExtent3D){BYTES_PER_ROW, whole / BYTES_PER_ROW, 1}, 1);
    memcpy(to + whole, from + whole, rest);
}

void raster_copy_buffer_to_image(raster_device *device, const raster_image *image, const uint8_t *buffer,
                                 const VkBufferImageCopy2 *region)
{
    copy_box(device, raster_image_rows(image, region->imageSubresource, region->imageOffset),
             buffer_rows(buffer, image, region), texel_size(image), region->imageExtent,
             region->imageSubresource.layerCount);
}

void raster_copy_image_to_buffer(raster_device *device, uint8_t *buffer, const raster_image *image,
                                 const VkBufferImageCopy2 *region)
{
    copy_box(device, buffer_rows(buffer, image, region),
             raster_image_rows(image, region->imageSubresource, region->imageOffset), texel_size(image),
             region->imageExtent, region->imageSubresource.layerCount);
}

void raster_copy_image(raster_device *device, const raster_image *to, const raster_image *from,
                       const VkImageCopy2 *region)
{
    raster_rows target = raster_image_rows(to, region->dstSubresource, region->dstOffset);
    raster_rows source = raster_image_rows(from, region->srcSubresource, region->srcOffset);
    for (uint32_t sample = 0; sample < raster_image_samples(from); sample++) {
        copy_box(device, target, source, texel_size(from), region->extent, region->srcSubresource.layerCount);
        target.start += to->sample_pitch;
        source.start += from->sample_pitch;
    }
}

static void fill_row(const void *context, uint32_t y, uint32_t z)
{
    const box_fill *fill = context;
    raster_fill(raster_row(fill->to, y, z), fill->row_size, fill->pattern, fill->pattern_size);
}

void raster_fill_words(raster_device *device, uint8_t *to, size_t size, uint32_t word)
{
    size_t rest = size % BYTES_PER_ROW, whole = size - rest;
    box_fill fill = {{to, BYTES_PER_ROW, 0}, BYTES_PER_ROW, &word, sizeof word};
    raster_for_each_row(device, fill.row_size, whole / BYTES_PER_ROW, 1, fill_row, &fill);
    raster_fill(to + whole, rest - rest % sizeof word, &word, sizeof word);
}

bool raster_clear_view(raster_device *device, const raster_view *view, VkClearColorValue color)
{
    const raster_image *image = &view->image;
    uint8_t texel[RASTER_MAX_TEXEL_SIZE];
    if (!raster_encode_texel(image->format, color, texel))
        return false;
    for (uint32_t index = 0; index < image->level_count; index++) {
        const raster_level *level = &image->levels[index];
        box_fill fill = {
            raster_image_rows(image, (VkImageSubresourceLayers){.mipLevel = index}, (VkOffset3D){0}),
            level->width * texel_size(image), texel, texel_size(image)};
        for (uint32_t sample = 0; sample < raster_image_samples(image); sample++) {
            raster_for_each_row(device, fill.row_size, level->height, level->slices, fill_row, &fill);
            fill.to.start += image->sample_pitch;
        }
    }
    return true;
}
