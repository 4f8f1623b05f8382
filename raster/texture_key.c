#include "raster/texture_key.h"

/* A footprint is worth several taps only where they are averaged. */
static bool is_anisotropic(const raster_sampler *sampler)
{
    bool filters = sampler->min_filter == VK_FILTER_LINEAR || sampler->mag_filter == VK_FILTER_LINEAR;
    return sampler->max_anisotropy > 1 && filters &&
           sampler->reduction == VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE;
}

raster_texture_key raster_texture_key_of(const raster_view *view, const raster_sampler *sampler)
{
    raster_texture_key key = {
        .format = view->image.format,
        .mag_filter = sampler->mag_filter,
        .min_filter = sampler->min_filter,
        .mipmap_mode = sampler->mipmap_mode,
        .has_one_level = view->image.level_count == 1,
        .is_unnormalized = sampler->unnormalized,
        .is_anisotropic = is_anisotropic(sampler),
        .reduction = sampler->reduction,
        .compare = sampler->compare,
    };
    for (unsigned i = 0; i < 4; i++)
        key.swizzle[i] = view->swizzle[i];
    for (unsigned i = 0; i < 3; i++) {
        key.address_modes[i] = sampler->address_modes[i];
        if (sampler->address_modes[i] == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER)
            key.border_color = MIN((uint32_t)sampler->border_color, RASTER_BORDER_CUSTOM);
    }
    return key;
}
