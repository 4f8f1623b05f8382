/* Keeps the decoded copies of block-compressed images up to date.
 *
 * A compressed image is stored twice: as the blocks that the application wrote, which copies read, and as
 * decoded texels, which shaders and blits read. Every write to the blocks must therefore be followed by
 * decoding them. */
#pragma once

#include "driver/resource/resource.h"

/* These convert a region to the units of the image's `raster` plane: blocks for a compressed image, and
 * texels for any other. */
VkBufferImageCopy2 driver_stored_buffer_region(VkImage image, VkBufferImageCopy2 region);
VkImageCopy2 driver_stored_image_region(VkImage to, VkImage from, VkImageCopy2 region);

/* Decodes blocks that have just been written. Does nothing for an image that is not compressed. */
void driver_decode_blocks(VkDevice device, VkImage image, raster_compressed_region box);

/* A shader or a render pass can write blocks through a block view, which is an uncompressed view of a
 * compressed image. The device tracks each block view from its creation to its destruction. */
void driver_track_block_view(VkDevice device, VkImageView view, const VkImageViewCreateInfo *info);
/* `view` may be any view, or NULL. */
void driver_untrack_block_view(VkDevice device, VkImageView view);
/* Decodes the blocks of every block view that has been written. The executor calls this after each
 * command. */
void driver_decode_written_views(VkDevice device);
