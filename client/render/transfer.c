/* Copies between the host and the device through one small staging buffer. An image goes through it in
 * bands of rows. Clears and mip levels are transfers too. */
#include "client/render/resources.h"

typedef struct band {
    const device_image *image;
    uint32_t level, width, height;
    size_t row_size;
    uint32_t slice, first, count;
} band;

static const VkImageLayout resting = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

size_t device_texel_size(VkFormat format)
{
    if (format == VK_FORMAT_R16G16B16A16_SFLOAT || format == VK_FORMAT_R16G16B16A16_UNORM)
        return 8;
    return format == VK_FORMAT_R32G32B32A32_SFLOAT ? 16 : 4;
}

static band band_before_first(const device_image *image, uint32_t level)
{
    VkExtent3D extent = device_level_extent(image, level);
    return (band){image, level, extent.width, extent.height,
                  .row_size = extent.width * (image->texel_size ?: device_texel_size(image->format))};
}

static bool is_last_band(const band *b)
{
    return b->first + b->count == b->height && b->slice + 1 >= b->image->slice_count;
}

static bool next_band(band *b)
{
    if (is_last_band(b))
        return false;
    b->slice += b->first + b->count == b->height;
    b->first = (b->first + b->count) % b->height;
    b->count = MIN(b->height - b->first, DEVICE_STAGING_SIZE / b->row_size);
    return true;
}

static ptrdiff_t row_offset(const band *b, uint32_t row, ptrdiff_t stride)
{
    return (ptrdiff_t)(b->slice * b->row_size * b->height) + (b->first + row) * stride;
}

void device_change_layout(const device *d, const device_image *image, uint32_t level, VkImageLayout from,
                          VkImageLayout to)
{
    VkMemoryBarrier for_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image->handle,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, level, 1, 0, device_layer_count(image)}};
    vkCmdPipelineBarrier(d->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &for_host, 0,
                         NULL, 1, &barrier);
}

typedef enum copy_direction {
    TO_IMAGE,
    FROM_IMAGE
} copy_direction;

/* Between the staging buffer and the image. The first band and the last change the level's layout. */
static bool copy_band(device *d, const band *b, copy_direction direction, tw_error *error)
{
    bool to_image = direction == TO_IMAGE;
    if (!device_begin(d, error))
        return false;
    bool is_volume = b->image->kind == GLSL_SAMPLER_3D;
    VkImageLayout copying =
        to_image ? VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    VkBufferImageCopy region = {
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, b->level, is_volume ? 0 : b->slice, 1},
        .imageOffset = {0, (int32_t)b->first, is_volume ? (int32_t)b->slice : 0},
        .imageExtent = {b->width, b->count, 1}};
    if (!b->first && !b->slice)
        device_change_layout(d, b->image, b->level, to_image ? VK_IMAGE_LAYOUT_UNDEFINED : resting, copying);
    if (to_image)
        vkCmdCopyBufferToImage(d->commands, d->staging.handle, b->image->handle, copying, 1, &region);
    else
        vkCmdCopyImageToBuffer(d->commands, b->image->handle, copying, d->staging.handle, 1, &region);
    device_change_layout(d, b->image, b->level, copying, is_last_band(b) ? resting : copying);
    return device_submit(d, NULL, error);
}

bool device_upload(device *d, const device_image *image, uint32_t level, const uint8_t *first_row,
                   ptrdiff_t stride, tw_error *error)
{
    for (band b = band_before_first(image, level); next_band(&b);) {
        for (uint32_t row = 0; row < b.count; row++)
            memcpy(d->staging.mapped + row * b.row_size, first_row + row_offset(&b, row, stride), b.row_size);
        if (!copy_band(d, &b, TO_IMAGE, error))
            return false;
    }
    return true;
}

bool device_download(device *d, const device_image *image, uint8_t *first_row, ptrdiff_t stride,
                     tw_error *error)
{
    for (band b = band_before_first(image, 0); next_band(&b);) {
        if (!copy_band(d, &b, FROM_IMAGE, error))
            return false;
        for (uint32_t row = 0; row < b.count; row++)
            memcpy(first_row + row_offset(&b, row, stride), d->staging.mapped + row * b.row_size, b.row_size);
    }
    return true;
}

void device_record_clear(const device *d, const device_image *image)
{
    for (uint32_t level = 0; level < image->levels; level++) {
        VkImageSubresourceRange range = {VK_IMAGE_ASPECT_COLOR_BIT, level, 1, 0, device_layer_count(image)};
        device_change_layout(d, image, level, VK_IMAGE_LAYOUT_UNDEFINED,
                             VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        vkCmdClearColorImage(d->commands, image->handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                             &(VkClearColorValue){{0}}, 1, &range);
        device_change_layout(d, image, level, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, resting);
    }
}

static VkOffset3D far_corner(const device_image *image, uint32_t level)
{
    VkExtent3D extent = device_level_extent(image, level);
    return (VkOffset3D){(int32_t)extent.width, (int32_t)extent.height, (int32_t)extent.depth};
}

void device_record_mipmaps(const device *d, const device_image *image)
{
    const VkImageLayout from = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                        to = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    for (uint32_t level = 1; level < image->levels; level++) {
        VkImageBlit blit = {
            .srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level - 1, 0, device_layer_count(image)},
            .srcOffsets[1] = far_corner(image, level - 1),
            .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, device_layer_count(image)},
            .dstOffsets[1] = far_corner(image, level)};
        device_change_layout(d, image, level - 1, resting, from);
        device_change_layout(d, image, level, VK_IMAGE_LAYOUT_UNDEFINED, to);
        vkCmdBlitImage(d->commands, image->handle, from, image->handle, to, 1, &blit, VK_FILTER_LINEAR);
        device_change_layout(d, image, level - 1, from, resting);
        device_change_layout(d, image, level, to, resting);
    }
}

/* Runs the copies that have been recorded. Earlier commands have ended, since each submission is waited for.
 */
static bool submit_copies(device *d, tw_error *error)
{
    VkMemoryBarrier written = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(d->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         1, &written, 0, NULL, 0, NULL);
    return device_submit(d, NULL, error);
}

/* Adds a write to the `staged` bytes that await their copies, and submits those whenever they fill the
 * buffer. */
static bool stage_write(device *d, VkBuffer buffer, buffer_write write, size_t *staged, tw_error *error)
{
    for (size_t done = 0; done < write.size;) {
        if (!*staged && !device_begin(d, error))
            return false;
        VkBufferCopy copy = {*staged, write.offset + done,
                             MIN(write.size - done, DEVICE_STAGING_SIZE - *staged)};
        memcpy(d->staging.mapped + *staged, (const uint8_t *)write.data + done, copy.size);
        vkCmdCopyBuffer(d->commands, d->staging.handle, buffer, 1, &copy);
        done += copy.size;
        *staged = (*staged + copy.size) % DEVICE_STAGING_SIZE;
        if (!*staged && !submit_copies(d, error))
            return false;
    }
    return true;
}

bool device_write_buffer(device *d, const device_buffer *buffer, const buffer_write *writes, size_t count,
                         tw_error *error)
{
    size_t staged = 0;
    for (size_t i = 0; i < count; i++) {
        if (buffer->mapped)
            memcpy(buffer->mapped + writes[i].offset, writes[i].data, writes[i].size);
        else if (!stage_write(d, buffer->handle, writes[i], &staged, error))
            return false;
    }
    return !staged || submit_copies(d, error);
}
