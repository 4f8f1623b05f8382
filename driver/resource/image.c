/* Images, image views and buffer views. An image's memory holds up to three kinds of part, one after another:
 * the colour or depth plane, the stencil plane, and the decoded copies of a compressed image. The rasterizer
 * lays out the levels and layers within each part. */
#include "base/pages.h"
#include "driver/caps/caps.h"
#include "driver/resource/compressed.h"

static bool check_image(VkDevice device, const VkImageCreateInfo *info, tw_error *error)
{
    VkPhysicalDeviceImageFormatInfo2 kind = {.pNext = info->pNext,
                                             .format = info->format,
                                             .type = info->imageType,
                                             .tiling = info->tiling,
                                             .usage = info->usage,
                                             .flags = info->flags};
    VkImageFormatProperties limits;
    if (!driver_image_limits(&device->instance->physical.offer, &kind, &limits, error))
        return false;
    if (!(info->samples & limits.sampleCounts))
        return error_set(error, "images with %d samples are not supported", info->samples);
    VkExtent3D size = info->extent, most = limits.maxExtent;
    if (size.width > most.width || size.height > most.height || size.depth > most.depth)
        return error_set(error, "an image of %ux%ux%u is larger than the limit of %ux%ux%u", size.width,
                         size.height, size.depth, most.width, most.height, most.depth);
    if (info->mipLevels > limits.maxMipLevels || info->arrayLayers > limits.maxArrayLayers)
        return error_set(error, "an image has %u levels and %u layers; the limits are %u and %u",
                         info->mipLevels, info->arrayLayers, limits.maxMipLevels, limits.maxArrayLayers);
    return true;
}

static bool lay_out_plane(raster_image *plane, VkFormat format, const VkImageCreateInfo *info)
{
    return !format || raster_image_lay_out(plane, format, info);
}

static VkFormat color_or_depth_format(VkFormat format)
{
    return raster_format_plane(format, VK_IMAGE_ASPECT_COLOR_BIT)
               ?: raster_format_plane(format, VK_IMAGE_ASPECT_DEPTH_BIT);
}

static bool lay_out(VkImage image, const VkImageCreateInfo *info)
{
    *image = (struct VkImage_T){.is_3d = info->imageType == VK_IMAGE_TYPE_3D,
                                .is_transient = info->usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT};
    if (raster_compressed_format(info->format))
        return raster_compressed_lay_out(&image->raster, &image->decoded, info);
    return lay_out_plane(&image->raster, color_or_depth_format(info->format), info) &&
           lay_out_plane(&image->stencil, raster_format_plane(info->format, VK_IMAGE_ASPECT_STENCIL_BIT),
                         info);
}

/* Puts a part of an image after the earlier parts, which end at `*end`. Returns the part's offset. */
static size_t place_part(raster_image *part, uint8_t *memory, size_t *end)
{
    size_t offset = align_up(*end, DRIVER_MEMORY_ALIGNMENT);
    if (memory)
        part->memory = memory + offset;
    if (part->size)
        *end = offset + part->size;
    return offset;
}

typedef struct image_placement {
    size_t stencil_offset, size;
} image_placement;

/* Works out where the image's parts lie in its memory. Unless `memory` is NULL, it also binds them to it. */
static image_placement place_parts(VkImage image, uint8_t *memory)
{
    size_t end = 0;
    place_part(&image->raster, memory, &end);
    size_t stencil_offset = place_part(&image->stencil, memory, &end);
    for (uint32_t i = 0; i < image->decoded.count; i++)
        place_part(&image->decoded.copies[i], memory, &end);
    return (image_placement){stencil_offset, end};
}

const raster_image *driver_image_plane(VkImage image, VkImageAspectFlags aspect)
{
    const raster_image *plane = aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? &image->stencil : &image->raster;
    return raster_format_aspects(plane->format) & aspect ? plane : NULL;
}

const raster_view *driver_view_plane(VkImageView view, VkImageAspectFlags aspect)
{
    const raster_view *plane = aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? &view->stencil : &view->color_or_depth;
    return raster_format_aspects(plane->image.format) & aspect ? plane : NULL;
}

VkResult driver_CreateImage(VkDevice device, const VkImageCreateInfo *info,
                            const VkAllocationCallbacks *callbacks, VkImage *out)
{
    tw_error error;
    if (!check_image(device, info, &error))
        return driver_fail(device->instance, VK_ERROR_FORMAT_NOT_SUPPORTED, "%s", error.text);
    struct VkImage_T image;
    if (!lay_out(&image, info))
        return driver_fail(
            device->instance, VK_ERROR_OUT_OF_DEVICE_MEMORY,
            "an image may take at most 2 GiB, and a compressed one counts as its decoded texels");
    *out = driver_new(device, callbacks, sizeof **out);
    if (*out)
        **out = image;
    return driver_created(*out);
}

void driver_DestroyImage(VkDevice device, VkImage image, const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, image);
}

void driver_GetImageMemoryRequirements(VkDevice device, VkImage image, VkMemoryRequirements *out)
{
    *out = driver_memory_requirements(device, place_parts(image, NULL).size);
    out->memoryTypeBits |= (uint32_t)image->is_transient << DRIVER_LAZY_MEMORY;
}

VkResult driver_BindImageMemory(VkDevice device, VkImage image, VkDeviceMemory memory, VkDeviceSize offset)
{
    size_t size = place_parts(image, memory->block.address + offset).size;
    /* With small pages, each row of a tile or of a filter's footprint would take a TLB entry of its own. */
    if (!image->is_transient)
        pages_prefer_huge(memory->block.address + offset, size);
    return VK_SUCCESS;
}

void driver_GetImageSubresourceLayout(VkDevice device, VkImage image, const VkImageSubresource *subresource,
                                      VkSubresourceLayout *out)
{
    bool is_stencil = subresource->aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT;
    const raster_level *level =
        &(is_stencil ? &image->stencil : &image->raster)->levels[subresource->mipLevel];
    *out = (VkSubresourceLayout){
        .offset = (is_stencil ? place_parts(image, NULL).stencil_offset : 0) + level->offset +
                  subresource->arrayLayer * level->slice_pitch,
        .size = level->slice_pitch * (image->is_3d ? level->slices : 1),
        .rowPitch = level->row_pitch,
        .arrayPitch = level->slice_pitch,
        .depthPitch = level->slice_pitch,
    };
}

static bool can_view(const raster_image *plane, VkFormat format)
{
    if (!format || !plane->format)
        return format == plane->format;
    return raster_format_get(format)->size == raster_format_get(plane->format)->size;
}

static VkImageSubresourceRange range_of(const VkImageViewCreateInfo *info)
{
    VkImageSubresourceRange range = info->subresourceRange;
    if (info->viewType == VK_IMAGE_VIEW_TYPE_3D)
        range.layerCount = VK_REMAINING_ARRAY_LAYERS;
    else if (info->viewType == VK_IMAGE_VIEW_TYPE_1D || info->viewType == VK_IMAGE_VIEW_TYPE_2D)
        range.layerCount = 1;
    return range;
}

static raster_view view_plane(const raster_image *plane, VkFormat format, const VkImageViewCreateInfo *info)
{
    return format ? raster_image_view(plane, format, range_of(info), info->components) : (raster_view){0};
}

/* Returns false if the image cannot be viewed in the requested format. */
static bool fill_view(VkImageView view, const VkImageViewCreateInfo *info)
{
    VkImage image = info->image;
    if (raster_compressed_format(info->format))
        return raster_decoded_view(&image->decoded, info->format, range_of(info), info->components,
                                   &view->raster);
    VkFormat format = color_or_depth_format(info->format);
    if (!can_view(&image->raster, format))
        return false;
    view->color_or_depth = view_plane(&image->raster, format, info);
    view->stencil = view_plane(&image->stencil, image->stencil.format, info);
    bool sees_stencil = info->subresourceRange.aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT;
    view->raster = sees_stencil ? view->stencil : view->color_or_depth;
    return true;
}

VkResult driver_CreateImageView(VkDevice device, const VkImageViewCreateInfo *info,
                                const VkAllocationCallbacks *callbacks, VkImageView *out)
{
    VkImage image = info->image;
    struct VkImageView_T view = {0};
    if (!fill_view(&view, info))
        return driver_fail(device->instance, VK_ERROR_FORMAT_NOT_SUPPORTED,
                           "an image of format %d cannot be viewed as format %d",
                           image->decoded.formats[0] ?: image->raster.format ?: image->stencil.format, info->format);
    *out = driver_new(device, callbacks, sizeof **out);
    if (!*out)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    **out = view;
    if (image->decoded.count && !raster_compressed_format(info->format))
        driver_track_block_view(device, *out, info);
    return VK_SUCCESS;
}

void driver_DestroyImageView(VkDevice device, VkImageView view, const VkAllocationCallbacks *callbacks)
{
    driver_untrack_block_view(device, view);
    driver_delete(device, callbacks, view);
}

VkResult driver_CreateBufferView(VkDevice device, const VkBufferViewCreateInfo *info,
                                 const VkAllocationCallbacks *callbacks, VkBufferView *out)
{
    if (!driver_format_properties(&device->instance->physical.offer, info->format).bufferFeatures)
        return driver_fail(device->instance, VK_ERROR_FORMAT_NOT_SUPPORTED,
                           "texel buffers of format %d are not supported", info->format);
    driver_span span = driver_buffer_span(info->buffer, info->offset, info->range);
    *out = driver_new(device, callbacks, sizeof **out);
    if (*out)
        (*out)->raster = raster_buffer_view(span.address, span.size, info->format);
    return driver_created(*out);
}

void driver_DestroyBufferView(VkDevice device, VkBufferView view, const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, view);
}
