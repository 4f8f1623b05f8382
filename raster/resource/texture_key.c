/* Packs a view and a sampler into a key, leaving out the state that cannot change a result. */
#include "raster/resource/texture_key.h"

/* Anisotropic filtering takes several samples, which helps only if they are filtered and averaged. */
static bool is_anisotropic(const raster_sampler *sampler)
{
    bool filters = sampler->min_filter == VK_FILTER_LINEAR || sampler->mag_filter == VK_FILTER_LINEAR;
    return sampler->max_anisotropy > 1 && filters &&
           sampler->reduction == VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE;
}

void raster_texture_key_set_view(raster_texture_key *key, const raster_view *view)
{
    key->format = view ? view->image.format : VK_FORMAT_UNDEFINED;
    key->has_one_level = view && view->image.level_count == 1;
    for (unsigned i = 0; i < 4; i++)
        key->swizzle[i] = view ? view->swizzle[i] : 0;
}

void raster_texture_key_set_sampler(raster_texture_key *key, const raster_sampler *sampler)
{
    static const raster_sampler none;
    key->has_sampler = sampler != NULL;
    sampler = sampler ? sampler : &none;
    key->has_cube_seams = sampler->has_cube_seams;
    key->mag_filter = sampler->mag_filter;
    key->min_filter = sampler->min_filter;
    key->mipmap_mode = sampler->mipmap_mode;
    key->is_unnormalized = sampler->unnormalized;
    key->is_anisotropic = is_anisotropic(sampler);
    key->reduction = sampler->reduction;
    key->compare = sampler->compare;
    key->border_color = 0;
    for (unsigned i = 0; i < 3; i++) {
        key->address_modes[i] = sampler->address_modes[i];
        if (sampler->address_modes[i] == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER)
            key->border_color = MIN((uint32_t)sampler->border_color, RASTER_BORDER_CUSTOM);
    }
}
