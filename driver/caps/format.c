/* What each format can be used for, and the limits on images. The features are derived from the rasterizer's
 * format table, so a new format needs no entry here. */
#include "driver/caps/caps.h"
#include "raster/resource/ycbcr.h"
#include "raster/transfer/compressed/compressed.h"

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

static bool has_atomics(const raster_format *format)
{
    return format->size == sizeof(uint32_t) && format->channels[0].bits == 32;
}

/* A kernel is compiled for the formats of the bound images, so a shader need not declare them. */
static const VkFormatFeatureFlags2 WITHOUT_FORMAT = VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT |
                                                    VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;

/* Images of 64 bits exist for the sake of atomics. Only storage access knows how to join their halves. */
enum {
    ATOMIC_IMAGE_FEATURES = VK_FORMAT_FEATURE_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT |
                            VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT | VK_FORMAT_FEATURE_STORAGE_IMAGE_ATOMIC_BIT
};
static const VkFormatProperties3 ATOMIC_FORMAT_FEATURES = {
    .linearTilingFeatures = ATOMIC_IMAGE_FEATURES,
    .optimalTilingFeatures = ATOMIC_IMAGE_FEATURES,
    .bufferFeatures =
        VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT | VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_ATOMIC_BIT,
};

/* The features of every image format, compressed or not. */
static VkFormatFeatureFlags2 source_features(const raster_format *format)
{
    VkFormatFeatureFlags2 features = VK_FORMAT_FEATURE_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT |
                                     VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT |
                                     VK_FORMAT_FEATURE_2_HOST_IMAGE_TRANSFER_BIT;
    if (raster_format_is_integer(format))
        return features;
    return features | VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT |
           VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_MINMAX_BIT;
}

static VkFormatFeatureFlags2 image_features(const raster_format *format)
{
    /* The specification treats scaled formats as floats and the Khronos conformance suite treats them as
     * integers, so images of these formats are not offered. */
    if (format->encoding == RASTER_USCALED || format->encoding == RASTER_SSCALED)
        return 0;
    VkFormatFeatureFlags2 features = source_features(format) | VK_FORMAT_FEATURE_BLIT_DST_BIT;
    if (format->is_depth)
        features |= VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_DEPTH_COMPARISON_BIT;
    if (format->is_depth || format->is_stencil)
        return features | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;
    if (!raster_format_is_writable(format))
        return features;
    if (!raster_format_is_integer(format))
        features |= VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT;
    if (has_atomics(format))
        features |= VK_FORMAT_FEATURE_STORAGE_IMAGE_ATOMIC_BIT;
    return features | VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT |
           WITHOUT_FORMAT;
}

static VkFormatFeatureFlags2 buffer_features(const raster_format *format)
{
    if (format->is_depth || format->is_stencil)
        return 0;
    VkFormatFeatureFlags2 features = VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT;
    /* The specification wants sRGB vertices decoded, and most cases of the Khronos suite want them left
     * alone. A program can rely on neither, so they are not offered. */
    if (format->encoding != RASTER_SRGB)
        features |= VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT;
    if (raster_format_is_writable(format))
        features |= VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT | WITHOUT_FORMAT;
    return features | (has_atomics(format) ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_ATOMIC_BIT : 0);
}

unsigned driver_count_64_bit_channels(VkFormat format)
{
    if (format < VK_FORMAT_R64_UINT || format > VK_FORMAT_R64G64B64A64_SFLOAT)
        return 0;
    return (format - VK_FORMAT_R64_UINT) / (VK_FORMAT_R64G64_UINT - VK_FORMAT_R64_UINT) + 1;
}

/* Linear and optimal tiling differ only in the padding of rows, so they have the same features. A combined
 * depth and stencil format has the features of its depth plane. */
static VkFormatProperties3 all_features(VkFormat name)
{
    const VkFormatFeatureFlags2 planar =
        VK_FORMAT_FEATURE_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT |
        VK_FORMAT_FEATURE_2_HOST_IMAGE_TRANSFER_BIT | VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT |
        VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT | VK_FORMAT_FEATURE_MIDPOINT_CHROMA_SAMPLES_BIT |
        VK_FORMAT_FEATURE_COSITED_CHROMA_SAMPLES_BIT |
        VK_FORMAT_FEATURE_SAMPLED_IMAGE_YCBCR_CONVERSION_LINEAR_FILTER_BIT;
    if (raster_planar_format_get(name))
        return (VkFormatProperties3){.linearTilingFeatures = planar, .optimalTilingFeatures = planar};
    /* A compressed image must have optimal tiling. The host could write a linear image's blocks without the
     * driver knowing, and the decoded copy would then be stale. */
    if (raster_decoded_format(name))
        return (VkFormatProperties3){.optimalTilingFeatures =
                                         source_features(raster_format_get(raster_decoded_format(name)))};
    const raster_format *format =
        raster_format_get(raster_format_plane(name, VK_IMAGE_ASPECT_DEPTH_BIT) ?: name);
    if (driver_count_64_bit_channels(name)) {
        VkFormatProperties3 features = format ? ATOMIC_FORMAT_FEATURES : (VkFormatProperties3){0};
        features.bufferFeatures |= VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT;
        return features;
    }
    if (!format)
        return (VkFormatProperties3){0};
    return (VkFormatProperties3){.linearTilingFeatures = image_features(format),
                                 .optimalTilingFeatures = image_features(format),
                                 .bufferFeatures = buffer_features(format)};
}

/* A report has only the 32-bit flags. Each of the later flags stays if the feature that it refines does. */
static VkFormatFeatureFlags2 widen_mask(VkFormatFeatureFlags mask)
{
    const VkFormatFeatureFlags storage =
        VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT | VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT;
    return (mask & VK_FORMAT_FEATURE_FLAG_BITS_MAX_ENUM) | (mask & storage ? WITHOUT_FORMAT : 0) |
           (mask & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT
                ? VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_DEPTH_COMPARISON_BIT |
                      VK_FORMAT_FEATURE_2_HOST_IMAGE_TRANSFER_BIT
                : 0);
}

static VkFormatProperties3 offered_features(const driver_offer *offer, VkFormat format)
{
    if (offer->hides_r4g4 && format == VK_FORMAT_R4G4_UNORM_PACK8)
        return (VkFormatProperties3){0};
    VkFormatProperties3 all = all_features(format);
    for (size_t i = 0; offer->limits_formats && i < DRIVER_FORMAT_COUNT; i++) {
        if (driver_format_names[i].value != format)
            continue;
        all.linearTilingFeatures &= widen_mask(offer->format_masks[i].linearTilingFeatures);
        all.optimalTilingFeatures &= widen_mask(offer->format_masks[i].optimalTilingFeatures);
        all.bufferFeatures &= widen_mask(offer->format_masks[i].bufferFeatures);
    }
    return all;
}

VkFormatProperties driver_format_properties(const driver_offer *offer, VkFormat format)
{
    const VkFormatFeatureFlags old_bits = VK_FORMAT_FEATURE_FLAG_BITS_MAX_ENUM;
    VkFormatProperties3 all = offered_features(offer, format);
    return (VkFormatProperties){all.linearTilingFeatures & old_bits, all.optimalTilingFeatures & old_bits,
                                all.bufferFeatures & old_bits};
}

static VkFormatFeatureFlags tiling_features(const driver_offer *offer, VkFormat format, VkImageTiling tiling)
{
    VkFormatProperties properties = driver_format_properties(offer, format);
    return tiling == VK_IMAGE_TILING_LINEAR ? properties.linearTilingFeatures
                                            : properties.optimalTilingFeatures;
}

/* With extended usage, an image may be used in any way that the format of some view allows. */
static VkFormatFeatureFlags view_features(const driver_offer *offer,
                                          const VkPhysicalDeviceImageFormatInfo2 *kind)
{
    VkFormatFeatureFlags features = tiling_features(offer, kind->format, kind->tiling);
    VkFormat stored = kind->flags & VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT
                          ? raster_compressed_format(kind->format)
                          : kind->format;
    if (raster_planar_format_get(stored))
        stored = raster_planar_format_get(stored)->luma;
    if (!(kind->flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT) ||
        raster_format_aspects(stored) != VK_IMAGE_ASPECT_COLOR_BIT)
        return features;
    for (VkFormat other = VK_FORMAT_UNDEFINED; other < VK_FORMAT_D16_UNORM; other++) {
        const raster_format *format = raster_format_get(other);
        if (format && format->size == raster_format_get(stored)->size)
            features |= tiling_features(offer, other, kind->tiling);
    }
    return features;
}

static bool check_usage(const driver_offer *offer, const VkPhysicalDeviceImageFormatInfo2 *kind,
                        tw_error *error)
{
    const VkImageStencilUsageCreateInfo *stencil =
        driver_find_in_chain(kind->pNext, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO);
    VkImageUsageFlags usage = kind->usage;
    if (stencil && (raster_format_aspects(kind->format) & VK_IMAGE_ASPECT_STENCIL_BIT))
        usage |= stencil->stencilUsage;
    VkFormatFeatureFlags features = view_features(offer, kind);
    for (size_t i = 0; i < COUNT_OF(usages); i++) {
        if ((usage & usages[i].usage) && !(features & usages[i].needs))
            return error_set(error, "format %d is not supported as %s", kind->format, usages[i].name);
    }
    return true;
}

/* Vulkan requires all other kinds of image to report one sample only. */
static bool can_multisample(const VkPhysicalDeviceImageFormatInfo2 *kind, VkFormatFeatureFlags features)
{
    return kind->tiling == VK_IMAGE_TILING_OPTIMAL && kind->type == VK_IMAGE_TYPE_2D &&
           !(kind->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) && (features & ATTACHMENT_FEATURES);
}

static VkExtent3D largest_extent(const VkPhysicalDeviceLimits *limits,
                                 const VkPhysicalDeviceImageFormatInfo2 *kind)
{
    if (kind->type == VK_IMAGE_TYPE_1D)
        return (VkExtent3D){limits->maxImageDimension1D, 1, 1};
    if (kind->type == VK_IMAGE_TYPE_3D)
        return (VkExtent3D){limits->maxImageDimension3D, limits->maxImageDimension3D,
                            limits->maxImageDimension3D};
    uint32_t side = kind->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT ? limits->maxImageDimensionCube
                                                                      : limits->maxImageDimension2D;
    return (VkExtent3D){side, side, 1};
}

static VkSampleCountFlags sample_counts(const VkPhysicalDeviceLimits *limits,
                                        const VkPhysicalDeviceImageFormatInfo2 *kind)
{
    return kind->usage & VK_IMAGE_USAGE_STORAGE_BIT ? limits->storageImageSampleCounts
                                                    : limits->framebufferColorSampleCounts;
}

bool driver_image_limits(const driver_offer *offer, const VkPhysicalDeviceImageFormatInfo2 *kind,
                         VkImageFormatProperties *limits, tw_error *error)
{
    const VkImageCreateFlags known_flags =
        VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT |
        VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT | VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT |
        VK_IMAGE_CREATE_ALIAS_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT |
        VK_IMAGE_CREATE_2D_VIEW_COMPATIBLE_BIT_EXT |
        VK_IMAGE_CREATE_SAMPLE_LOCATIONS_COMPATIBLE_DEPTH_BIT_EXT;
    *limits = (VkImageFormatProperties){0};
    VkFormatFeatureFlags features = tiling_features(offer, kind->format, kind->tiling);
    if (!features || (unsigned)kind->type > VK_IMAGE_TYPE_3D)
        return error_set(error, "images of format %d are not supported", kind->format);
    if (kind->flags & ~known_flags)
        return error_set(error, "the image flags 0x%x are not supported", kind->flags & ~known_flags);
    const VkPhysicalDeviceExternalImageFormatInfo *external =
        driver_find_in_chain(kind->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
    if (external && external->handleType &&
        !driver_external_memory(external->handleType).externalMemoryFeatures)
        return error_set(error, "external memory of that handle type is not supported");
    bool is_planar = raster_planar_format_get(kind->format);
    if (is_planar && (kind->type != VK_IMAGE_TYPE_2D || kind->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT))
        return error_set(error, "a multi-planar image must be a plain 2D one");
    if (!check_usage(offer, kind, error))
        return false;
    const VkPhysicalDeviceLimits *device = &offer->properties.limits;
    limits->maxExtent = largest_extent(device, kind);
    limits->maxArrayLayers = kind->type == VK_IMAGE_TYPE_3D ? 1 : device->maxImageArrayLayers;
    limits->maxMipLevels = is_planar ? 1 : 32 - __builtin_clz(limits->maxExtent.width | 1);
    limits->sampleCounts =
        VK_SAMPLE_COUNT_1_BIT | (can_multisample(kind, features) ? sample_counts(device, kind) : 0);
    limits->maxResourceSize = RASTER_MAX_IMAGE_BYTES;
    return true;
}

void driver_GetPhysicalDeviceFormatProperties(VkPhysicalDevice physical, VkFormat format,
                                              VkFormatProperties *out)
{
    *out = driver_format_properties(&physical->offer, format);
}

void driver_GetPhysicalDeviceFormatProperties2(VkPhysicalDevice physical, VkFormat format,
                                               VkFormatProperties2 *out)
{
    out->formatProperties = driver_format_properties(&physical->offer, format);
    VkFormatProperties3 *wide =
        (void *)driver_find_in_chain(out->pNext, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3);
    if (wide) {
        VkFormatProperties3 all = offered_features(&physical->offer, format);
        all.sType = wide->sType;
        all.pNext = wide->pNext;
        *wide = all;
    }
}

/* An unsupported format is a normal answer to this query and not a failure, so the reason is not logged. */
static VkResult query_image_limits(VkPhysicalDevice physical, const VkPhysicalDeviceImageFormatInfo2 *kind,
                                   VkImageFormatProperties *out)
{
    tw_error reason;
    return driver_image_limits(&physical->offer, kind, out, &reason) ? VK_SUCCESS
                                                                     : VK_ERROR_FORMAT_NOT_SUPPORTED;
}

VkResult driver_GetPhysicalDeviceImageFormatProperties(VkPhysicalDevice physical, VkFormat format,
                                                       VkImageType type, VkImageTiling tiling,
                                                       VkImageUsageFlags usage, VkImageCreateFlags flags,
                                                       VkImageFormatProperties *out)
{
    VkPhysicalDeviceImageFormatInfo2 kind = {
        .format = format, .type = type, .tiling = tiling, .usage = usage, .flags = flags};
    return query_image_limits(physical, &kind, out);
}

VkResult driver_GetPhysicalDeviceImageFormatProperties2(VkPhysicalDevice physical,
                                                        const VkPhysicalDeviceImageFormatInfo2 *kind,
                                                        VkImageFormatProperties2 *out)
{
    VkExternalImageFormatProperties *external =
        (void *)driver_find_in_chain(out->pNext, VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES);
    const VkPhysicalDeviceExternalImageFormatInfo *handle =
        driver_find_in_chain(kind->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
    if (external)
        external->externalMemoryProperties =
            handle ? driver_external_memory(handle->handleType) : (VkExternalMemoryProperties){0};
    VkHostImageCopyDevicePerformanceQuery *host =
        (void *)driver_find_in_chain(out->pNext, VK_STRUCTURE_TYPE_HOST_IMAGE_COPY_DEVICE_PERFORMANCE_QUERY);
    if (host)
        host->optimalDeviceAccess = host->identicalMemoryLayout = true;
    VkSamplerYcbcrConversionImageFormatProperties *conversion = (void *)driver_find_in_chain(
        out->pNext, VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_IMAGE_FORMAT_PROPERTIES);
    if (conversion)
        conversion->combinedImageSamplerDescriptorCount = 1;
    return query_image_limits(physical, kind, &out->imageFormatProperties);
}
