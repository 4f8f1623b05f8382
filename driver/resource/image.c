/* Images. An image's memory holds its parts one after another: the colour, depth or luma plane, the stencil
 * plane, the chroma planes, and the decoded copies of a compressed image. The rasterizer lays out the levels
 * and layers within each part. */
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

static bool lay_out_planar(VkImage image, const raster_planar_format *format, const VkImageCreateInfo *info)
{
    VkImageCreateInfo smaller = *info;
    smaller.extent.width = (uint32_t)divide_up(info->extent.width, 1u << format->shifts[0]);
    smaller.extent.height = (uint32_t)divide_up(info->extent.height, 1u << format->shifts[1]);
    image->chroma = (raster_image *)(image + 1);
    image->chroma_count = format->plane_count - 1u;
    bool ok = lay_out_plane(&image->raster, format->luma, info);
    for (uint32_t i = 0; i < image->chroma_count; i++)
        ok = ok && lay_out_plane(&image->chroma[i], format->chroma, &smaller);
    return ok;
}

static bool lay_out(VkImage image, const VkImageCreateInfo *info)
{
    image->is_3d = info->imageType == VK_IMAGE_TYPE_3D;
    image->is_linear = info->tiling == VK_IMAGE_TILING_LINEAR;
    image->takes_host_copies = info->usage & VK_IMAGE_USAGE_HOST_TRANSFER_BIT;
    image->is_transient = info->usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    if (raster_planar_format_get(info->format))
        return lay_out_planar(image, raster_planar_format_get(info->format), info);
    if (raster_compressed_format(info->format))
        return raster_compressed_lay_out(&image->raster, &image->decoded, info);
    return lay_out_plane(&image->raster, driver_main_format(info->format), info) &&
           lay_out_plane(&image->stencil, raster_format_plane(info->format, VK_IMAGE_ASPECT_STENCIL_BIT),
                         info);
}

/* NULL past the last. */
static raster_image *part_at(VkImage image, uint32_t index)
{
    if (index < 2)
        return index ? &image->stencil : &image->raster;
    index -= 2;
    if (index < image->chroma_count)
        return &image->chroma[index];
    return index < image->decoded.count ? &image->decoded.copies[index] : NULL;
}

/* Where a part begins in the image's memory, or for NULL, where the last one ends. */
static size_t offset_of(VkImage image, const raster_image *wanted)
{
    size_t end = 0;
    const raster_image *part;
    for (uint32_t i = 0; (part = part_at(image, i)); i++) {
        size_t offset = align_up(end, DRIVER_MEMORY_ALIGNMENT);
        if (part == wanted)
            return offset;
        if (part->size)
            end = offset + part->size;
    }
    return end;
}

const raster_image *driver_image_plane(VkImage image, VkImageAspectFlags aspect)
{
    if (aspect == VK_IMAGE_ASPECT_PLANE_0_BIT)
        return &image->raster;
    if (aspect == VK_IMAGE_ASPECT_PLANE_1_BIT || aspect == VK_IMAGE_ASPECT_PLANE_2_BIT) {
        uint32_t index = aspect == VK_IMAGE_ASPECT_PLANE_2_BIT;
        return index < image->chroma_count ? &image->chroma[index] : NULL;
    }
    const raster_image *plane = aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? &image->stencil : &image->raster;
    return raster_format_aspects(plane->format) & aspect ? plane : NULL;
}

VkImageSubresourceLayers driver_count_layers(VkImage image, VkImageSubresourceLayers layers)
{
    const raster_image *plane = image->raster.format ? &image->raster : &image->stencil;
    if (layers.layerCount == VK_REMAINING_ARRAY_LAYERS)
        layers.layerCount = image->is_3d ? 1 : plane->levels[0].slices - layers.baseArrayLayer;
    return layers;
}

VkResult driver_CreateImage(VkDevice device, const VkImageCreateInfo *info,
                            const VkAllocationCallbacks *callbacks, VkImage *out)
{
    tw_error error;
    if (!check_image(device, info, &error))
        return driver_fail(device->instance, VK_ERROR_FORMAT_NOT_SUPPORTED, "%s", error.text);
    size_t chroma_size =
        raster_planar_format_get(info->format) ? (RASTER_MAX_IMAGE_PLANES - 1) * sizeof(raster_image) : 0;
    VkImage image = driver_new(device, callbacks, sizeof *image + chroma_size);
    if (image && !lay_out(image, info)) {
        driver_delete(device, callbacks, image);
        return driver_fail(
            device->instance, VK_ERROR_OUT_OF_DEVICE_MEMORY,
            "an image may take at most 2 GiB, and a compressed one counts as its decoded texels");
    }
    return driver_created(*out = image);
}

void driver_DestroyImage(VkDevice device, VkImage image, const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, image);
}

void driver_GetImageMemoryRequirements(VkDevice device, VkImage image, VkMemoryRequirements *out)
{
    *out = driver_memory_requirements(device, offset_of(image, NULL));
    out->memoryTypeBits |= (uint32_t)image->is_transient << DRIVER_LAZY_MEMORY;
}

/* The padding between rows counts as defined, so that a whole image can be seen to be so at a glance. */
static void define_padding(raster_check *check, const raster_image *plane)
{
    const uint8_t *end = plane->memory;
    for (uint32_t level = 0; level < plane->level_count; level++) {
        raster_area area = raster_area_of_level(plane, level);
        for (uint64_t i = 0; i < raster_area_row_count(&area); i++) {
            const uint8_t *row = raster_area_row(&area, i);
            raster_check_define(check, raster_area_of_bytes(end, row > end ? (size_t)(row - end) : 0));
            end = row + area.row_size;
        }
    }
    raster_check_define(check, raster_area_of_bytes(end, (size_t)(plane->memory + plane->size - end)));
}

static void tell_sanitizer(raster_check *check, VkImage image)
{
    const raster_image *part;
    for (uint32_t i = 0; (part = part_at(image, i)); i++) {
        raster_area all = raster_area_of_bytes(part->memory, part->size);
        if (!driver_is_followed(image))
            raster_check_define(check, all);
        else if (part->format)
            define_padding(check, part);
        if (image->is_linear)
            raster_check_reuse(check, all);
    }
}

VkResult driver_BindImageMemory(VkDevice device, VkImage image, VkDeviceMemory memory, VkDeviceSize offset)
{
    bool wants_huge_pages = !image->is_transient && !memory->is_external && !device->check;
    raster_image *part;
    for (uint32_t i = 0; (part = part_at(image, i)); i++)
        part->memory = memory->block.address + offset + offset_of(image, part);
    if (device->check)
        tell_sanitizer(device->check, image);
    /* With small pages, each row of a tile or of a filter's footprint would take a TLB entry of its own. */
    if (wants_huge_pages)
        pages_prefer_huge(memory->block.address + offset, offset_of(image, NULL));
    return VK_SUCCESS;
}

void driver_GetImageSubresourceLayout(VkDevice device, VkImage image, const VkImageSubresource *subresource,
                                      VkSubresourceLayout *out)
{
    const raster_image *plane = driver_image_plane(image, subresource->aspectMask) ?: &image->raster;
    const raster_level *level = &plane->levels[subresource->mipLevel];
    *out = (VkSubresourceLayout){
        .offset = offset_of(image, plane) + level->offset + subresource->arrayLayer * level->slice_pitch,
        .size = level->slice_pitch * (image->is_3d ? level->slices : 1),
        .rowPitch = level->row_pitch,
        .arrayPitch = level->slice_pitch,
        .depthPitch = level->slice_pitch,
    };
}

/* A host copy with VK_HOST_IMAGE_COPY_MEMCPY has its texels tightly packed, as any other does. */
void driver_GetImageSubresourceLayout2(VkDevice device, VkImage image, const VkImageSubresource2 *info,
                                       VkSubresourceLayout2 *out)
{
    driver_GetImageSubresourceLayout(device, image, &info->imageSubresource, &out->subresourceLayout);
    VkSubresourceHostMemcpySize *packed =
        (void *)driver_find_in_chain(out->pNext, VK_STRUCTURE_TYPE_SUBRESOURCE_HOST_MEMCPY_SIZE);
    const raster_image *plane = driver_image_plane(image, info->imageSubresource.aspectMask);
    if (packed && plane) {
        const raster_level *level = &plane->levels[info->imageSubresource.mipLevel];
        packed->size = (VkDeviceSize)level->width * level->height * (image->is_3d ? level->slices : 1) *
                       raster_format_get(plane->format)->size;
    }
}

void driver_GetDeviceImageSubresourceLayout(VkDevice device, const VkDeviceImageSubresourceInfo *info,
                                            VkSubresourceLayout2 *out)
{
    static const VkAllocationCallbacks from_c_library;
    VkImage image;
    out->subresourceLayout = (VkSubresourceLayout){0};
    if (driver_CreateImage(device, info->pCreateInfo, &from_c_library, &image) == VK_SUCCESS) {
        driver_GetImageSubresourceLayout2(device, image, info->pSubresource, out);
        driver_DestroyImage(device, image, &from_c_library);
    }
}
