/* Copies, clears and blits outside a render pass. Regions lie inside their images and buffers. Large ones are
 * shared among the workers, so the rule for threads is that of rendering. But any thread may copy with a NULL
 * device, and then does all the work itself. */
#pragma once

#include "raster/raster.h"

/* The two ranges do not overlap. */
void raster_copy_bytes(raster_device *device, uint8_t *to, const uint8_t *from, size_t size);
/* `buffer` is the address that the region's bufferOffset counts from. */
void raster_copy_buffer_to_image(raster_device *device, const raster_image *image, const uint8_t *buffer,
                                 const VkBufferImageCopy2 *region);
void raster_copy_image_to_buffer(raster_device *device, uint8_t *buffer, const raster_image *image,
                                 const VkBufferImageCopy2 *region);
/* The formats have the same texel size. Layers and the slices of a 3D image stand for each other. */
void raster_copy_image(raster_device *device, const raster_image *to, const raster_image *from,
                       const VkImageCopy2 *region);

/* Fills as many whole words as `size` bytes hold. */
void raster_fill_words(raster_device *device, uint8_t *to, size_t size, uint32_t word);
/* Sets every texel of the view. A depth format takes `color.float32[0]`, and stencil `color.uint32[0]`. False
 * if memory runs out. */
bool raster_clear_view(raster_device *device, const raster_view *view, VkClearColorValue color);

/* Scales, mirrors and converts, between images of one sample. False if the kernel cannot be made. */
bool raster_blit(raster_device *device, const raster_image *to, const raster_image *from,
                 const VkImageBlit2 *region, VkFilter filter, tw_error *error);
