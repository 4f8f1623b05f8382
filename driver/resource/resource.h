/* The structs of device memory, buffers, images, views and samplers. Most are thin wrappers of the
 * rasterizer's own types. */
#pragma once

#include "driver/core/device.h"
#include "driver/core/shared_memory.h"
#include "raster/resource/ycbcr.h"
#include "raster/transfer/compressed/compressed.h"

struct VkDeviceMemory_T {
    driver_heap_block block;
    bool is_external; /* the block is not the heap's: it is the application's own, or `shared` */
    driver_shared_memory shared;
};

struct VkBuffer_T {
    uint8_t *address; /* NULL until memory is bound */
    size_t size;
};

/* Depth and stencil are stored as separate planes. A plane that the image's format lacks has
 * VK_FORMAT_UNDEFINED. */
struct VkImage_T {
    raster_image raster; /* colour, depth, luma, or the blocks of a compressed image */
    raster_image stencil;
    raster_image *chroma; /* the further planes of a multi-planar image, in the same allocation; or NULL */
    uint32_t chroma_count;
    raster_decoded decoded;
    bool is_3d, is_transient, is_linear;
    bool takes_host_copies;
};

/* Whether the sanitizer sees all that writes the image. The others count as defined. */
static inline bool driver_is_followed(VkImage image)
{
    return !image->decoded.count && !image->chroma && !image->takes_host_copies;
}

struct VkImageView_T {
    raster_view raster; /* what a shader sees: the plane of the view's aspect */
    /* As an attachment, a view has every plane of its image, whatever its aspect. */
    raster_view color_or_depth, stencil;
    const raster_view
        *sampled; /* `raster`, or the first plane of a raster_ycbcr_view in the same allocation */
    bool is_linear;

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

/* The format of an uncompressed image's `raster` plane. */
static inline VkFormat driver_main_format(VkFormat format)
{
    return raster_format_plane(format, VK_IMAGE_ASPECT_COLOR_BIT)
               ?: raster_format_plane(format, VK_IMAGE_ASPECT_DEPTH_BIT);
}

/* These return the plane that holds one aspect, or NULL if the format lacks that aspect. */
const raster_image *driver_image_plane(VkImage image, VkImageAspectFlags aspect);
const raster_view *driver_view_plane(VkImageView view, VkImageAspectFlags aspect);

/* The plane of the lowest of some aspects. */
static inline const raster_image *driver_first_plane(VkImage image, VkImageAspectFlags aspects)
{
    return driver_image_plane(image, aspects & -aspects);
}

/* Replaces VK_REMAINING_ARRAY_LAYERS with the number that it stands for. */
VkImageSubresourceLayers driver_count_layers(VkImage image, VkImageSubresourceLayers layers);

/* The view does the converting, so a sampler has no need of this. */
struct VkSamplerYcbcrConversion_T {
    VkSamplerYcbcrConversionCreateInfo info; /* without its pNext chain */
};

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
/* Tells the VkBindMemoryStatus in a chain, if there is one, that binding has succeeded. It cannot fail. */
void driver_report_bound(const void *chain);
