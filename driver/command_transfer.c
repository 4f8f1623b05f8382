/* Copies, fills and clears outside a render pass, recorded as one command for each region. */
#include "driver/command.h"
#include "raster/transfer.h"

typedef struct byte_copy {
    driver_span to;
    const void *from;
} byte_copy;

static bool run_copy_bytes(driver_executor *executor, const void *arguments)
{
    const byte_copy *copy = arguments;
    memmove(copy->to.address, copy->from, copy->to.size);
    return true;
}

void driver_CmdCopyBuffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
                          const VkBufferCopy *regions)
{
    for (uint32_t i = 0; i < count; i++) {
        driver_span source = driver_buffer_span(from, regions[i].srcOffset, regions[i].size);
        DRIVER_RECORD(commands, run_copy_bytes,
                      (byte_copy){driver_buffer_span(to, regions[i].dstOffset, source.size), source.address});
    }
}

void driver_CmdUpdateBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                            const void *data)
{
    DRIVER_RECORD(
        commands, run_copy_bytes,
        (byte_copy){driver_buffer_span(buffer, offset, size), driver_keep(commands, data, size, 1)});
}

typedef struct buffer_fill {
    driver_span to;
    uint32_t word;
} buffer_fill;

static bool run_fill(driver_executor *executor, const void *arguments)
{
    const buffer_fill *fill = arguments;
    raster_fill(fill->to.address, fill->to.size - fill->to.size % sizeof fill->word, &fill->word,
                sizeof fill->word);
    return true;
}

void driver_CmdFillBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                          uint32_t word)
{
    DRIVER_RECORD(commands, run_fill, (buffer_fill){driver_buffer_span(buffer, offset, size), word});
}

typedef struct buffer_image_copy {
    VkBuffer buffer;
    VkImage image;
    VkBufferImageCopy region;
} buffer_image_copy;

static bool run_copy_to_image(driver_executor *executor, const void *arguments)
{
    const buffer_image_copy *copy = arguments;
    raster_copy_buffer_to_image(driver_image_plane(copy->image, copy->region.imageSubresource.aspectMask),
                                copy->buffer->address, &copy->region);
    return true;
}

void driver_CmdCopyBufferToImage(VkCommandBuffer commands, VkBuffer buffer, VkImage image,
                                 VkImageLayout layout, uint32_t count, const VkBufferImageCopy *regions)
{
    for (uint32_t i = 0; i < count; i++)
        DRIVER_RECORD(commands, run_copy_to_image, (buffer_image_copy){buffer, image, regions[i]});
}

static bool run_copy_to_buffer(driver_executor *executor, const void *arguments)
{
    const buffer_image_copy *copy = arguments;
    raster_copy_image_to_buffer(copy->buffer->address,
                                driver_image_plane(copy->image, copy->region.imageSubresource.aspectMask),
                                &copy->region);
    return true;
}

void driver_CmdCopyImageToBuffer(VkCommandBuffer commands, VkImage image, VkImageLayout layout,
                                 VkBuffer buffer, uint32_t count, const VkBufferImageCopy *regions)
{
    for (uint32_t i = 0; i < count; i++)
        DRIVER_RECORD(commands, run_copy_to_buffer, (buffer_image_copy){buffer, image, regions[i]});
}

typedef struct image_copy {
    VkImage to, from;
    VkImageCopy region;
} image_copy;

static bool run_copy_image(driver_executor *executor, const void *arguments)
{
    const image_copy *copy = arguments;
    VkImageAspectFlags aspects = copy->region.srcSubresource.aspectMask;
    if (aspects & ~VK_IMAGE_ASPECT_STENCIL_BIT)
        raster_copy_image(&copy->to->raster, &copy->from->raster, &copy->region);
    if (aspects & VK_IMAGE_ASPECT_STENCIL_BIT)
        raster_copy_image(&copy->to->stencil, &copy->from->stencil, &copy->region);
    return true;
}

void driver_CmdCopyImage(VkCommandBuffer commands, VkImage from, VkImageLayout from_layout, VkImage to,
                         VkImageLayout to_layout, uint32_t count, const VkImageCopy *regions)
{
    for (uint32_t i = 0; i < count; i++)
        DRIVER_RECORD(commands, run_copy_image, (image_copy){to, from, regions[i]});
}

typedef struct image_clear {
    VkImage image;
    VkImageSubresourceRange range;
    VkClearColorValue color;
} image_clear;

static bool run_clear(driver_executor *executor, const void *arguments)
{
    const image_clear *clear = arguments;
    const raster_image *image = driver_image_plane(clear->image, clear->range.aspectMask);
    VkImageSubresourceRange range = clear->range;
    if (clear->image->is_3d)
        range.layerCount = VK_REMAINING_ARRAY_LAYERS;
    raster_view view = raster_image_view(image, image->format, range, (VkComponentMapping){0});
    return raster_clear_view(&view, clear->color) || error_set(executor->error, "out of memory for a clear");
}

void driver_CmdClearColorImage(VkCommandBuffer commands, VkImage image, VkImageLayout layout,
                               const VkClearColorValue *color, uint32_t count,
                               const VkImageSubresourceRange *ranges)
{
    for (uint32_t i = 0; i < count; i++)
        DRIVER_RECORD(commands, run_clear, (image_clear){image, ranges[i], *color});
}

void driver_CmdClearDepthStencilImage(VkCommandBuffer commands, VkImage image, VkImageLayout layout,
                                      const VkClearDepthStencilValue *value, uint32_t count,
                                      const VkImageSubresourceRange *ranges)
{
    for (uint32_t i = 0; i < count; i++) {
        VkImageSubresourceRange depth = ranges[i], stencil = ranges[i];
        depth.aspectMask &= VK_IMAGE_ASPECT_DEPTH_BIT;
        stencil.aspectMask &= VK_IMAGE_ASPECT_STENCIL_BIT;
        if (depth.aspectMask)
            DRIVER_RECORD(commands, run_clear, (image_clear){image, depth, {.float32 = {value->depth}}});
        if (stencil.aspectMask)
            DRIVER_RECORD(commands, run_clear, (image_clear){image, stencil, {.uint32 = {value->stencil}}});
    }
}
