/* Images to sample, samplers, and a draw that shows what a shader reads from them. */
#pragma once

#include "tests/driver/draw.h"

#define FLAT_VIEW ((VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D})

/* The result of a GLSL expression at each pixel. `t` is the texture, and `p` the pixel, as integers. */
const vec4 *texture_sample(gpu *g, descriptor texture, const char *type, const char *expression);

/* Each texel holds its x, y, slice and level, so filtering gives back the coordinates. */
gpu_image *texture_new_ramp(gpu *g, VkImageCreateInfo info);
/* A ramp of 64x32, with all 7 levels. */
gpu_image *texture_new_pyramid(gpu *g);
/* A 2D image of one level, with this data. */
gpu_image *texture_new_flat(gpu *g, VkFormat format, VkExtent3D extent, const void *data, size_t size);

VkSamplerCreateInfo texture_clamping(VkFilter filter, VkSamplerMipmapMode mipmap_mode);
/* The texel that an address mode reads for `i`; -1 for the border. */
int texture_wrap(VkSamplerAddressMode mode, int i, int size);
