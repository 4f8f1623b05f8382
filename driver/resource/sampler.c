/* Samplers and YCbCr conversions. Creating a sampler only copies its parameters, including those in the pNext
 * chain, into a raster_sampler. */
#include "driver/resource/resource.h"

static VkSamplerReductionMode reduction_of(const VkSamplerCreateInfo *info)
{
    const VkSamplerReductionModeCreateInfo *mode =
        driver_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO);
    return mode ? mode->reductionMode : VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE;
}

static VkClearColorValue custom_border_of(const VkSamplerCreateInfo *info)
{
    const VkSamplerCustomBorderColorCreateInfoEXT *border =
        driver_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT);
    return border ? border->customBorderColor : (VkClearColorValue){0};
}

VkResult driver_CreateSampler(VkDevice device, const VkSamplerCreateInfo *info,
                              const VkAllocationCallbacks *callbacks, VkSampler *out)
{
    *out = driver_new(device, callbacks, sizeof **out);
    if (*out)
        (*out)->raster = (raster_sampler){
            .mag_filter = info->magFilter,
            .min_filter = info->minFilter,
            .mipmap_mode = info->mipmapMode,
            .address_modes = {info->addressModeU, info->addressModeV, info->addressModeW},
            .reduction = reduction_of(info),
            .compare = info->compareEnable ? info->compareOp : VK_COMPARE_OP_NEVER,
            .border_color = info->borderColor,
            .unnormalized = info->unnormalizedCoordinates,
            .has_cube_seams = info->flags & VK_SAMPLER_CREATE_NON_SEAMLESS_CUBE_MAP_BIT_EXT,
            .lod_bias = info->mipLodBias,
            .min_lod = info->minLod,
            .max_lod = info->maxLod,
            .max_anisotropy = info->anisotropyEnable ? MIN(info->maxAnisotropy, RASTER_MAX_ANISOTROPY) : 1,
            .custom_border_color = custom_border_of(info),
        };
    return driver_created(*out);
}

void driver_DestroySampler(VkDevice device, VkSampler sampler, const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, sampler);
}

VkResult driver_CreateSamplerYcbcrConversion(VkDevice device, const VkSamplerYcbcrConversionCreateInfo *info,
                                             const VkAllocationCallbacks *callbacks,
                                             VkSamplerYcbcrConversion *out)
{
    *out = driver_new(device, callbacks, sizeof **out);
    if (*out) {
        (*out)->info = *info;
        (*out)->info.pNext = NULL;
    }
    return driver_created(*out);
}

void driver_DestroySamplerYcbcrConversion(VkDevice device, VkSamplerYcbcrConversion conversion,
                                          const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, conversion);
}
