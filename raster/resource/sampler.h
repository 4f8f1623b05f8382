/* How a shader filters an image. */
#pragma once

#include <vulkan/vulkan_core.h>

#include "base/util.h"

enum {
    RASTER_MAX_ANISOTROPY = 16,
    RASTER_MAX_LOD_BIAS = 15,
};

/* A kernel is specialized on the enums and flags. It reads the numbers as it runs. */
typedef struct raster_sampler {
    VkFilter mag_filter, min_filter;
    VkSamplerMipmapMode mipmap_mode;
    VkSamplerAddressMode address_modes[3];
    VkSamplerReductionMode reduction;
    VkCompareOp compare;
    VkBorderColor border_color;
    bool unnormalized;
    bool has_cube_seams; /* each face of a cube is filtered alone, with the address modes */
    float lod_bias, min_lod, max_lod;
    float max_anisotropy; /* 1 or less for none */
    VkClearColorValue custom_border_color;
} raster_sampler;
