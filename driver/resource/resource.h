/* The structs of device memory, buffers, images, views and samplers. Most are thin wrappers of the
 * rasterizer's own types. */
#pragma once

#include "driver/core/device.h"
#include "raster/transfer/compressed/compressed.h"

struct VkDeviceMemory_T {
    driver_heap_block block;
};

struct VkBuffer_T {
    uint8_t *address; /* NULL until memory is bound */
    size_t size;
};

/* Depth and stencil are stored as separate planes. A plane that the image's format lacks has
 * VK_FORMAT_UNDEFINED. */
struct VkImage_T {
    raster_image raster; /* colour, depth, or the blocks of a compressed image */
    raster_image stencil;
    raster_decoded decoded;
    bool is_3d, is_transient;
};

struct VkImageView_T {
    raster_view raster; /* what a shader sees: the plane of the view's aspect */
    /* As an attachment, a view has every plane of its image, whatever its aspect. */
    raster_view color_or_depth, stencil;

    struct {
        VkImage image; /* NULL unless this is an uncompressed view of a compressed image */
        raster_compressed_region box;
        bool is_written;
        LIST_ENTRY(VkImageView_T) link;
    } blocks;
};

struct VkBufferView_T {
    raster_view raster;
};

/* These return the plane that holds one aspect, or NULL if the format lacks that aspect. */
const raster_image *driver_image_plane(VkImage image, VkImageAspectFlags aspect);
const raster_view *driver_view_plane(VkImageView view, VkImageAspectFlags aspect);

struct VkSampler_T {
    raster_sampler raster;
};

typedef struct driver_span {
    uint8_t *address;
    size_t size;
} driver_span;

/* Clamps a range to the buffer, so that no access can pass the buffer's end. `size` may be VK_WHOLE_SIZE. */
static inline driver_span driver_buffer_span(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size)
{
    offset = MIN(offset, buffer->size);
    return (driver_span){buffer->address + offset, MIN(size, buffer->size - offset)};
}

/* The memory requirements of a buffer or an image of `size` bytes. */
VkMemoryRequirements driver_memory_requirements(VkDevice device, size_t size);
