/* Mip levels made on the CPU, so that every driver samples the same texels. */
#pragma once

#include "base/picture/picture.h"

uint32_t mipmap_level_count(uint32_t width, uint32_t height);

/* Replaces an 8-bit picture, in place, with its next level. sRGB colours are averaged as light. */
void mipmap_shrink(picture *p, bool srgb);
