/* The part of a view and a sampler that shapes a kernel's code. */
#pragma once

#include "raster/image.h"
#include "raster/sampler.h"

/* Stands for both custom border colours, whose enums need more than a byte. */
#define RASTER_BORDER_CUSTOM (VK_BORDER_COLOR_INT_OPAQUE_WHITE + 1)

/* The fields are Vulkan enums. Keys are compared as bytes, so there is no padding. */
typedef struct raster_texture_key {
    uint32_t format;
    uint8_t swizzle[4];
    uint8_t mag_filter, min_filter, mipmap_mode, border_color;
    uint8_t address_modes[3];
    uint8_t has_one_level : 1, is_unnormalized : 1, is_anisotropic : 1, reduction : 2, compare : 3;
} raster_texture_key;

/* State that cannot affect a result is left out, so that it makes no new kernel. */
raster_texture_key raster_texture_key_of(const raster_view *view, const raster_sampler *sampler);
