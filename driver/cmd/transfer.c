/* Copies, blits, fills and clears outside a render pass, which raster/transfer/ carries out. Each region of
 * each plane is recorded as one command. A write to a compressed image is followed by a command that decodes
 * the written blocks. */
#include "raster/transfer/transfer.h"

#include <stdlib.h>

#include "driver/cmd/command.h"
#include "driver/resource/compressed.h"

typedef struct written_blocks {
    VkImage image;
    raster_compressed_region box;
} written_blocks;

static bool run_decode(driver_executor *executor, const void *arguments)
{
    const written_blocks *written = arguments;
    driver_decode_blocks(executor->device, written->image, written->box);
    return true;
}

static void record_decode(VkCommandBuffer commands, VkImage image, raster_compressed_region box)
{
    if (image->decoded.count)
        DRIVER_RECORD(commands, run_decode, (written_blocks){image, box});
}

typedef struct byte_copy {
    driver_span to;
    const void *from;
    const char *name;
} byte_copy;

static bool run_copy_bytes(driver_executor *executor, const void *arguments)
{
    const byte_copy *copy = arguments;
    raster_check_transfer(executor->device->check, copy->name,
                          raster_area_of_bytes(copy->to.address, copy->to.size),
                          raster_area_of_bytes(copy->from, copy->to.size));
    raster_copy_bytes(executor->device->raster, copy->to.address, copy->from, copy->to.size);
    return true;
}

void driver_CmdCopyBuffer2(VkCommandBuffer commands, const VkCopyBufferInfo2 *info)
{
    for (uint32_t i = 0; i < info->regionCount; i++) {
        const VkBufferCopy2 *region = &info->pRegions[i];
        driver_span source = driver_buffer_span(info->srcBuffer, region->srcOffset, region->size);
        DRIVER_RECORD(commands, run_copy_bytes,
                      (byte_copy){driver_buffer_span(info->dstBuffer, region->dstOffset, source.size),
                                  source.address, "vkCmdCopyBuffer"});
    }
}

void driver_CmdUpdateBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                            const void *data)
{
    DRIVER_RECORD(commands, run_copy_bytes,
                  (byte_copy){driver_buffer_span(buffer, offset, size),
                              driver_command_copy(commands, data, size, 1), "vkCmdUpdateBuffer"});
}

typedef struct buffer_fill {
    driver_span to;
    uint32_t word;
} buffer_fill;

static bool run_fill(driver_executor *executor, const void *arguments)
{
    const buffer_fill *fill = arguments;
    raster_check_transfer(executor->device->check, "vkCmdFillBuffer",
                          raster_area_of_bytes(fill->to.address, fill->to.size), (raster_area){0});
    raster_fill_words(executor->device->raster, fill->to.address, fill->to.size, fill->word);
    return true;
}

void driver_CmdFillBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                          uint32_t word)
{
    DRIVER_RECORD(commands, run_fill, (buffer_fill){driver_buffer_span(buffer, offset, size), word});
}

typedef struct buffer_image_copy {
    uint8_t *buffer;
    const raster_image *image;
    VkBufferImageCopy2 region;
} buffer_image_copy;

static void record_buffer_image_copies(VkCommandBuffer commands, driver_command_handler *run, VkBuffer buffer,
                                       VkImage image, uint32_t count, const VkBufferImageCopy2 *regions)
{
    for (uint32_t i = 0; i < count; i++) {
        const raster_image *plane = driver_image_plane(image, regions[i].imageSubresource.aspectMask);
        DRIVER_RECORD(
            commands, run,
            (buffer_image_copy){buffer->address, plane, driver_stored_buffer_region(image, regions[i])});
    }
}

static raster_area texels_of(const buffer_image_copy *copy)
{
    return raster_area_of_texels(copy->image, copy->region.imageSubresource, copy->region.imageOffset,
                                 copy->region.imageExtent);
}

static bool run_copy_to_image(driver_executor *executor, const void *arguments)
{
    const buffer_image_copy *copy = arguments;
    if (executor->device->check)
        raster_check_transfer(executor->device->check, "vkCmdCopyBufferToImage", texels_of(copy),
                              raster_area_of_copy(copy->buffer, copy->image, &copy->region));
    raster_copy_buffer_to_image(executor->device->raster, copy->image, copy->buffer, &copy->region);
    return true;
}

void driver_CmdCopyBufferToImage2(VkCommandBuffer commands, const VkCopyBufferToImageInfo2 *info)
{
    record_buffer_image_copies(commands, run_copy_to_image, info->srcBuffer, info->dstImage,
                               info->regionCount, info->pRegions);
    for (uint32_t i = 0; i < info->regionCount; i++) {
        VkBufferImageCopy2 region = driver_stored_buffer_region(info->dstImage, info->pRegions[i]);
        record_decode(
            commands, info->dstImage,
            (raster_compressed_region){region.imageSubresource, region.imageOffset, region.imageExtent});
    }
}

static bool run_copy_to_buffer(driver_executor *executor, const void *arguments)
{
    const buffer_image_copy *copy = arguments;
    if (executor->device->check)
        raster_check_transfer(executor->device->check, "vkCmdCopyImageToBuffer",
                              raster_area_of_copy(copy->buffer, copy->image, &copy->region), texels_of(copy));
    raster_copy_image_to_buffer(executor->device->raster, copy->buffer, copy->image, &copy->region);
    return true;
}

void driver_CmdCopyImageToBuffer2(VkCommandBuffer commands, const VkCopyImageToBufferInfo2 *info)
{
    record_buffer_image_copies(commands, run_copy_to_buffer, info->dstBuffer, info->srcImage,
                               info->regionCount, info->pRegions);
}

typedef struct image_copy {
    const raster_image *to, *from;
    VkImageCopy2 region;
} image_copy;

static bool run_copy_image(driver_executor *executor, const void *arguments)
{
    const image_copy *copy = arguments;
    const VkImageCopy2 *r = &copy->region;
    if (executor->device->check)
        raster_check_transfer(executor->device->check, "vkCmdCopyImage",
                              raster_area_of_texels(copy->to, r->dstSubresource, r->dstOffset, r->extent),
                              raster_area_of_texels(copy->from, r->srcSubresource, r->srcOffset, r->extent));
    raster_copy_image(executor->device->raster, copy->to, copy->from, &copy->region);
    return true;
}

void driver_CmdCopyImage2(VkCommandBuffer commands, const VkCopyImageInfo2 *info)
{
    for (uint32_t i = 0; i < info->regionCount; i++) {
        VkImageCopy2 region = driver_stored_image_region(info->dstImage, info->srcImage, info->pRegions[i]);
        VkImageAspectFlags to = region.dstSubresource.aspectMask, from = region.srcSubresource.aspectMask;
        for (; to && from; to &= to - 1, from &= from - 1)
            DRIVER_RECORD(commands, run_copy_image,
                          (image_copy){driver_first_plane(info->dstImage, to),
                                       driver_first_plane(info->srcImage, from), region});
        record_decode(commands, info->dstImage,
                      (raster_compressed_region){region.dstSubresource, region.dstOffset, region.extent});
    }
}

typedef struct image_blit {
    const raster_image *to, *from;
    VkImageBlit2 region;
    VkFilter filter;
} image_blit;

/* The corners of a mirrored blit are in either order. */
static raster_area box_between(const raster_image *image, VkImageSubresourceLayers layers,
                               const VkOffset3D corners[2])
{
    VkOffset3D a = corners[0], b = corners[1];
    return raster_area_of_texels(
        image, layers, (VkOffset3D){MIN(a.x, b.x), MIN(a.y, b.y), MIN(a.z, b.z)},
        (VkExtent3D){(uint32_t)abs(a.x - b.x), (uint32_t)abs(a.y - b.y), (uint32_t)abs(a.z - b.z)});
}

static bool run_blit(driver_executor *executor, const void *arguments)
{
    const image_blit *blit = arguments;
    if (executor->device->check)
        raster_check_transfer(executor->device->check, "vkCmdBlitImage",
                              box_between(blit->to, blit->region.dstSubresource, blit->region.dstOffsets),
                              box_between(blit->from, blit->region.srcSubresource, blit->region.srcOffsets));
    return raster_blit(executor->device->raster, blit->to, blit->from, &blit->region, blit->filter,
                       executor->error);
}

static const raster_image *blit_source(VkImage image, VkImageAspectFlags aspects)
{
    return image->decoded.count ? &image->decoded.copies[0] : driver_first_plane(image, aspects);
}

void driver_CmdBlitImage2(VkCommandBuffer commands, const VkBlitImageInfo2 *info)
{
    for (uint32_t i = 0; i < info->regionCount; i++) {
        VkImageBlit2 region = info->pRegions[i];
        region.dstSubresource = driver_count_layers(info->dstImage, region.dstSubresource);
        region.srcSubresource = driver_count_layers(info->srcImage, region.srcSubresource);
        for (VkImageAspectFlags left = region.srcSubresource.aspectMask; left; left &= left - 1)
            DRIVER_RECORD(commands, run_blit,
                          (image_blit){driver_first_plane(info->dstImage, left),
                                       blit_source(info->srcImage, left), region, info->filter});
    }
}

typedef struct image_clear {
    const raster_image *image;
    VkImageSubresourceRange range;
    VkClearColorValue color;
} image_clear;

static bool run_clear(driver_executor *executor, const void *arguments)
{
    const image_clear *clear = arguments;
    raster_view view =
        raster_image_view(clear->image, clear->image->format, clear->range, (VkComponentMapping){0});
    for (uint32_t level = 0; executor->device->check && level < view.image.level_count; level++)
        raster_check_transfer(executor->device->check, "a clear of an image",
                              raster_area_of_level(&view.image, level), (raster_area){0});
    return raster_clear_view(executor->device->raster, &view, clear->color) ||
           error_set(executor->error, "out of memory for a clear");
}

static void record_clears(VkCommandBuffer commands, VkImage image, VkImageAspectFlagBits aspect,
                          VkClearColorValue color, uint32_t count, const VkImageSubresourceRange *ranges)
{
    for (uint32_t i = 0; i < count; i++) {
        image_clear clear = {driver_image_plane(image, aspect), ranges[i], color};
        if (image->is_3d)
            clear.range.layerCount = VK_REMAINING_ARRAY_LAYERS;
        if (clear.image && (clear.range.aspectMask & aspect))
            DRIVER_RECORD(commands, run_clear, clear);
    }
}

void driver_CmdClearColorImage(VkCommandBuffer commands, VkImage image, VkImageLayout layout,
                               const VkClearColorValue *color, uint32_t count,
                               const VkImageSubresourceRange *ranges)
{
    record_clears(commands, image, VK_IMAGE_ASPECT_COLOR_BIT, *color, count, ranges);
}

void driver_CmdClearDepthStencilImage(VkCommandBuffer commands, VkImage image, VkImageLayout layout,
                                      const VkClearDepthStencilValue *value, uint32_t count,
                                      const VkImageSubresourceRange *ranges)
{
    record_clears(commands, image, VK_IMAGE_ASPECT_DEPTH_BIT, (VkClearColorValue){.float32 = {value->depth}},
                  count, ranges);
    record_clears(commands, image, VK_IMAGE_ASPECT_STENCIL_BIT,
                  (VkClearColorValue){.uint32 = {value->stencil}}, count, ranges);
}
