/* Copies and clears outside a render pass. Regions lie inside their images and buffers. */
#pragma once

#include "raster/image.h"

/* `buffer` is the address that the region's bufferOffset counts from. */
void raster_copy_buffer_to_image(const raster_image *image, const uint8_t *buffer,
                                 const VkBufferImageCopy *region);
void raster_copy_image_to_buffer(uint8_t *buffer, const raster_image *image, const VkBufferImageCopy *region);
/* The formats have the same texel size. Layers and the slices of a 3D image stand for each other. */
void raster_copy_image(const raster_image *to, const raster_image *from, const VkImageCopy *region);

/* Fills `size` bytes, a multiple of `pattern_size`, with copies of the pattern. */
void raster_fill(uint8_t *to, size_t size, const void *pattern, size_t pattern_size);
/* Sets every texel of the view. A depth format takes `color.float32[0]`. False if memory runs out. */
bool raster_clear_view(const raster_view *view, VkClearColorValue color);
