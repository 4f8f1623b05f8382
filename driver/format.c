/* What each format can be used for, derived from the rasterizer's format table. */
#include "driver/physical_device.h"
#include "raster/image.h"

enum {
    ATTACHMENT_FEATURES =
        VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT
};

static const struct {
    VkImageUsageFlags usage;
    VkFormatFeatureFlags needs;
    const char *name;
} usages[] = {
    {VK_IMAGE_USAGE_TRANSFER_SRC_BIT, VK_FORMAT_FEATURE_TRANSFER_SRC_BIT, "a transfer source"},
    {VK_IMAGE_USAGE_TRANSFER_DST_BIT, VK_FORMAT_FEATURE_TRANSFER_DST_BIT, "a transfer destination"},
    {VK_IMAGE_USAGE_SAMPLED_BIT, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT, "a sampled image"},
    {VK_IMAGE_USAGE_STORAGE_BIT, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT, "a storage image"},
    {VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT, "a colour attachment"},
    {VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT,
     "a depth attachment"},
    {VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT, ATTACHMENT_FEATURES, "an input attachment"},
};

static const VkImageFormatProperties limits_by_type[] = {
    [VK_IMAGE_TYPE_1D] = {.maxExtent = {RASTER_MAX_IMAGE_SIZE, 1, 1}, .maxArrayLayers = DRIVER_MAX_LAYERS},
    [VK_IMAGE_TYPE_2D] = {.maxExtent = {RASTER_MAX_IMAGE_SIZE, RASTER_MAX_IMAGE_SIZE, 1},
                          .maxArrayLayers = DRIVER_MAX_LAYERS},
    [VK_IMAGE_TYPE_3D] = {.maxExtent = {DRIVER_MAX_IMAGE_SIZE_3D, DRIVER_MAX_IMAGE_SIZE_3D,
                                        DRIVER_MAX_IMAGE_SIZE_3D},
                          .maxArrayLayers = 1},
};

static VkFormatFeatureFlags image_features(VkFormat name)
{
    VkImageAspectFlags aspects = raster_format_aspects(name);
    const raster_format *format = raster_format_get(raster_format_plane(name, aspects & -aspects));
    if (!format || __builtin_popcount(format->size) != 1)
        return 0;
    VkFormatFeatureFlags features = VK_FORMAT_FEATURE_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT |
                                    VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
    if (!raster_format_is_integer(format))
        features |= VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    if (aspects != VK_IMAGE_ASPECT_COLOR_BIT)
        return features | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;
    if (!raster_format_is_integer(format))
        features |= VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT;
    return features | VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT;
}

VkFormatProperties driver_format_properties(VkFormat format)
{
    bool is_color = raster_format_aspects(format) == VK_IMAGE_ASPECT_COLOR_BIT;
    return (VkFormatProperties){
        .linearTilingFeatures = image_features(format),
        .optimalTilingFeatures = image_features(format),
        .bufferFeatures = is_color ? VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT : 0,
    };
}

/* Vulkan fixes which images have one sample only. */
static bool can_multisample(const VkPhysicalDeviceImageFormatInfo2 *kind, VkFormatFeatureFlags features)
{
    return kind->tiling == VK_IMAGE_TILING_OPTIMAL && kind->type == VK_IMAGE_TYPE_2D &&
           !(kind->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) && (features & ATTACHMENT_FEATURES);
}

bool driver_image_limits(const VkPhysicalDeviceImageFormatInfo2 *kind, VkImageFormatProperties *limits,
                         tw_error *error)
{
    const VkImageCreateFlags known_flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT |
                                           VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT |
                                           VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT |
                                           VK_IMAGE_CREATE_ALIAS_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    *limits = (VkImageFormatProperties){0};
    VkFormatProperties properties = driver_format_properties(kind->format);
    VkFormatFeatureFlags features = kind->tiling == VK_IMAGE_TILING_LINEAR ? properties.linearTilingFeatures
                                                                           : properties.optimalTilingFeatures;
    if (!features || (size_t)kind->type >= COUNT_OF(limits_by_type))
        return error_set(error, "images of format %d are not supported", kind->format);
    if (kind->flags & ~known_flags)
        return error_set(error, "the image flags 0x%x are not supported", kind->flags & ~known_flags);
    const VkPhysicalDeviceExternalImageFormatInfo *external =
        driver_find_in_chain(kind->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
    if (external && external->handleType)
        return error_set(error, "external memory is not supported");
    for (size_t i = 0; i < COUNT_OF(usages); i++) {
        if ((kind->usage & usages[i].usage) && !(features & usages[i].needs))
            return error_set(error, "format %d is not supported as %s", kind->format, usages[i].name);
    }
    *limits = limits_by_type[kind->type];
    limits->maxMipLevels = __builtin_ctz(limits->maxExtent.width) + 1;
    limits->sampleCounts = VK_SAMPLE_COUNT_1_BIT | (can_multisample(kind, features) ? RASTER_MAX_SAMPLES : 0);
    limits->maxResourceSize = (VkDeviceSize)RASTER_MAX_IMAGE_BYTES + 1;
    return true;
}

void driver_GetPhysicalDeviceFormatProperties(VkPhysicalDevice physical, VkFormat format,
                                              VkFormatProperties *out)
{
    *out = driver_format_properties(format);
}

void driver_GetPhysicalDeviceFormatProperties2(VkPhysicalDevice physical, VkFormat format,
                                               VkFormatProperties2 *out)
{
    out->formatProperties = driver_format_properties(format);
}

/* "No" is an answer to a question and not a failure, so it is not logged. */
static VkResult query_image_limits(const VkPhysicalDeviceImageFormatInfo2 *kind, VkImageFormatProperties *out)
{
    tw_error reason;
    return driver_image_limits(kind, out, &reason) ? VK_SUCCESS : VK_ERROR_FORMAT_NOT_SUPPORTED;
}

VkResult driver_GetPhysicalDeviceImageFormatProperties(VkPhysicalDevice physical, VkFormat format,
                                                       VkImageType type, VkImageTiling tiling,
                                                       VkImageUsageFlags usage, VkImageCreateFlags flags,
                                                       VkImageFormatProperties *out)
{
    VkPhysicalDeviceImageFormatInfo2 kind = {
        .format = format, .type = type, .tiling = tiling, .usage = usage, .flags = flags};
    return query_image_limits(&kind, out);
}

VkResult driver_GetPhysicalDeviceImageFormatProperties2(VkPhysicalDevice physical,
                                                        const VkPhysicalDeviceImageFormatInfo2 *kind,
                                                        VkImageFormatProperties2 *out)
{
    return query_image_limits(kind, &out->imageFormatProperties);
}
