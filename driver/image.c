/* Images, views and samplers: wrappers of the rasterizer's. */
#include "driver/physical_device.h"
#include "driver/resource.h"

static bool check_image(const VkImageCreateInfo *info, tw_error *error)
{
    VkPhysicalDeviceImageFormatInfo2 kind = {.format = info->format,
                                             .type = info->imageType,
                                             .tiling = info->tiling,
                                             .usage = info->usage,
                                             .flags = info->flags};
    VkImageFormatProperties limits;
    if (!driver_image_limits(&kind, &limits, error))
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

VkResult driver_CreateImage(VkDevice device, const VkImageCreateInfo *info,
                            const VkAllocationCallbacks *callbacks, VkImage *out)
{
    tw_error error;
    if (!check_image(info, &error))
        return driver_fail(device->instance, VK_ERROR_FORMAT_NOT_SUPPORTED, "%s", error.text);
    raster_image layout = {0};
    if (!raster_image_lay_out(&layout, info->format, info->extent, info->mipLevels, info->arrayLayers,
                              info->tiling == VK_IMAGE_TILING_LINEAR))
        return driver_fail(device->instance, VK_ERROR_OUT_OF_DEVICE_MEMORY,
                           "an image must take less than 2 GiB");
    *out = driver_new(device, callbacks, sizeof **out);
    if (*out)
        **out = (struct VkImage_T){layout, info->imageType == VK_IMAGE_TYPE_3D};
    return driver_created(*out);
}

void driver_DestroyImage(VkDevice device, VkImage image, const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, image);
}

void driver_GetImageMemoryRequirements(VkDevice device, VkImage image, VkMemoryRequirements *out)
{
    *out = driver_memory_requirements(image->raster.size);
}

VkResult driver_BindImageMemory(VkDevice device, VkImage image, VkDeviceMemory memory, VkDeviceSize offset)
{
    image->raster.memory = memory->address + offset;
    return VK_SUCCESS;
}

void driver_GetImageSubresourceLayout(VkDevice device, VkImage image, const VkImageSubresource *subresource,
                                      VkSubresourceLayout *out)
{
    const raster_level *level = &image->raster.levels[subresource->mipLevel];
    *out = (VkSubresourceLayout){
        .offset = level->offset + subresource->arrayLayer * level->slice_pitch,
        .size = level->slice_pitch * (image->is_3d ? level->slices : 1),
        .rowPitch = level->row_pitch,
        .arrayPitch = level->slice_pitch,
        .depthPitch = level->slice_pitch,
    };
}

VkResult driver_CreateImageView(VkDevice device, const VkImageViewCreateInfo *info,
                                const VkAllocationCallbacks *callbacks, VkImageView *out)
{
    const raster_image *image = &info->image->raster;
    const raster_format *format = raster_format_get(info->format);
    if (!format || format->size != raster_format_get(image->format)->size)
        return driver_fail(device->instance, VK_ERROR_FORMAT_NOT_SUPPORTED,
                           "an image of format %d cannot be viewed as format %d", image->format,
                           info->format);
    VkImageSubresourceRange range = info->subresourceRange;
    if (info->viewType == VK_IMAGE_VIEW_TYPE_3D)
        range.layerCount = VK_REMAINING_ARRAY_LAYERS;
    else if (info->viewType == VK_IMAGE_VIEW_TYPE_1D || info->viewType == VK_IMAGE_VIEW_TYPE_2D)
        range.layerCount = 1;
    *out = driver_new(device, callbacks, sizeof **out);
    if (*out)
        (*out)->raster = raster_image_view(image, info->format, range, info->components);
    return driver_created(*out);
}

void driver_DestroyImageView(VkDevice device, VkImageView view, const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, view);
}

VkResult driver_CreateSampler(VkDevice device, const VkSamplerCreateInfo *info,
                              const VkAllocationCallbacks *callbacks, VkSampler *out)
{
    if (info->anisotropyEnable)
        return driver_refuse(device, "anisotropic samplers");
    if (info->compareEnable)
        return driver_refuse(device, "depth-compare samplers");
    *out = driver_new(device, callbacks, sizeof **out);
    if (*out)
        (*out)->raster = (raster_sampler){
            .mag_filter = info->magFilter,
            .min_filter = info->minFilter,
            .mipmap_mode = info->mipmapMode,
            .address_modes = {info->addressModeU, info->addressModeV, info->addressModeW},
            /* It may hold anything when no address mode uses it. */
            .border_color = MIN((uint32_t)info->borderColor, VK_BORDER_COLOR_INT_OPAQUE_WHITE),
            .unnormalized = info->unnormalizedCoordinates,
            .lod_bias = info->mipLodBias,
            .min_lod = info->minLod,
            .max_lod = info->maxLod,
        };
    return driver_created(*out);
}

void driver_DestroySampler(VkDevice device, VkSampler sampler, const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, sampler);
}
