/* The part of a view and a sampler that shapes a kernel's code. */
#pragma once

#include "raster/resource/image.h"
#include "raster/resource/sampler.h"

/* Stands for both custom border colours, whose enums need more than a byte. */
#define RASTER_BORDER_CUSTOM (VK_BORDER_COLOR_INT_OPAQUE_WHITE + 1)

/* The fields are Vulkan enums. Keys are compared as bytes, so there is no padding. */
typedef struct raster_texture_key {
    uint32_t format; /* UNDEFINED without a view */
    uint8_t swizzle[4];
    uint8_t has_sampler : 1, has_cube_seams : 1, mag_filter : 6;
    uint8_t min_filter, mipmap_mode, border_color;
    uint8_t address_modes[3];
    uint8_t has_one_level : 1, is_unnormalized : 1, is_anisotropic : 1, reduction : 2, compare : 3;
} raster_texture_key;

/* Each sets its own fields, to zeros for NULL. State that cannot affect a result is left out, so that it
 * makes no new kernel. */
void raster_texture_key_set_view(raster_texture_key *key, const raster_view *view);
void raster_texture_key_set_sampler(raster_texture_key *key, const raster_sampler *sampler);
