/* Image views and buffer views. */
#include "driver/caps/caps.h"
#include "driver/resource/compressed.h"

const raster_view *driver_view_plane(VkImageView view, VkImageAspectFlags aspect)
{
    const raster_view *plane = aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? &view->stencil : &view->color_or_depth;
    return raster_format_aspects(plane->image.format) & aspect ? plane : NULL;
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

static bool fill_ycbcr_view(raster_ycbcr_view *view, const VkImageViewCreateInfo *info)
{
    const VkSamplerYcbcrConversionInfo *chained =
        driver_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO);
    VkSamplerYcbcrConversionCreateInfo conversion =
        chained ? chained->conversion->info : (VkSamplerYcbcrConversionCreateInfo){0};
    conversion.format = info->format;
    VkImage image = info->image;
    if (raster_planar_format_get(info->format)->plane_count != image->chroma_count + 1)
        return false;
    for (uint32_t i = 0; i <= image->chroma_count; i++) {
        const raster_image *plane = i ? &image->chroma[i - 1] : &image->raster;
        view->planes[i] = raster_image_view(plane, plane->format, range_of(info), (VkComponentMapping){0});
    }
    raster_set_conversion(view, &conversion);
    return true;
}

/* Returns false if the image cannot be viewed in the requested format. */
static bool fill_view(VkImageView view, const VkImageViewCreateInfo *info)
{
    VkImage image = info->image;
    view->sampled = &view->raster;
    if (raster_planar_format_get(info->format)) {
        raster_ycbcr_view *ycbcr = (raster_ycbcr_view *)(view + 1);
        view->sampled = ycbcr->planes;
        return fill_ycbcr_view(ycbcr, info);
    }
    if (raster_compressed_format(info->format))
        return raster_decoded_view(&image->decoded, info->format, range_of(info), info->components,
                                   &view->raster);
    VkFormat format = driver_main_format(info->format);
    const raster_image *plane =
        image->chroma ? driver_image_plane(image, info->subresourceRange.aspectMask) : &image->raster;
    if (!plane || !can_view(plane, format))
        return false;
    view->color_or_depth = view_plane(plane, format, info);
    view->is_linear = image->is_linear;
    view->stencil = view_plane(&image->stencil, image->stencil.format, info);
    bool sees_stencil = info->subresourceRange.aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT;
    view->raster = sees_stencil ? view->stencil : view->color_or_depth;
    return true;
}

VkResult driver_CreateImageView(VkDevice device, const VkImageViewCreateInfo *info,
                                const VkAllocationCallbacks *callbacks, VkImageView *out)
{
    VkImage image = info->image;
    VkImageView view =
        driver_new(device, callbacks,
                   sizeof *view + (raster_planar_format_get(info->format) ? sizeof(raster_ycbcr_view) : 0));
    if (!view)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (!fill_view(view, info)) {
        driver_delete(device, callbacks, view);
        return driver_fail(device->instance, VK_ERROR_FORMAT_NOT_SUPPORTED,
                           "an image of format %d cannot be viewed as format %d",
                           image->decoded.formats[0] ?: image->raster.format ?: image->stencil.format, info->format);
    }
    *out = view;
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
