/* Keeping the decoded copies of compressed images up to date. */
#pragma once

#include "driver/resource/resource.h"

/* A region's numbers in the units of the image's `raster`, which are blocks if it is compressed. */
VkBufferImageCopy2 driver_stored_buffer_region(VkImage image, VkBufferImageCopy2 region);
VkImageCopy2 driver_stored_image_region(VkImage to, VkImage from, VkImageCopy2 region);

/* Follows a write to those blocks. Does nothing for an image that is not compressed. */
void driver_decode_blocks(VkDevice device, VkImage image, raster_block_region box);

/* A shader or a pass can write blocks through an uncompressed view. The device watches each such view from
 * its creation to its destruction, and after each command decodes those that were written. */
void driver_track_block_view(VkDevice device, VkImageView view, const VkImageViewCreateInfo *info);
/* Takes any view, or NULL. */
void driver_untrack_block_view(VkDevice device, VkImageView view);
void driver_decode_written_views(VkDevice device);
