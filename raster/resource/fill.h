/* Filling memory with copies of a texel. */
#pragma once

#include "base/util.h"

/* Fills `size` bytes, a multiple of `pattern_size`, with copies of the pattern. */
void raster_fill(uint8_t *to, size_t size, const void *pattern, size_t pattern_size);
