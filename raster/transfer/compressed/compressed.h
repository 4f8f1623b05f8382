/* Block-compressed images: BC1 to BC7, ETC2 and EAC. In this folder a "block" is a compressed block of 4x4
 * texels.
 *
 * A compressed image is stored twice. Its blocks are kept as an ordinary image with one texel for each block,
 * which is what copies and uncompressed views see. A decoded copy is what sampling and blits read. So a
 * compressed texture samples as fast as an uncompressed one, but takes more memory.
 */
#pragma once

#include "raster/raster.h"

/* An uncompressed format whose texel is as large as a block of `format`. VK_FORMAT_UNDEFINED unless `format`
 * is a supported compressed format. */
VkFormat raster_compressed_format(VkFormat format);
/* The format of the decoded copy. VK_FORMAT_UNDEFINED unless `format` is a supported compressed format. */
VkFormat raster_decoded_format(VkFormat format);

/* Converts a coordinate or a size from texels to blocks, rounding up. */
uint32_t raster_in_blocks(uint32_t texels);

/* The decoded copies of one image. There are two if the image may be viewed as both signed and unsigned,
 * since the same bits then decode differently. */
typedef struct raster_decoded {
    uint32_t count;      /* 0 for an image that is not compressed */
    VkFormat formats[2]; /* compressed; the first is the image's own */
    raster_image copies[2];
} raster_decoded;

/* Lays out the image of blocks and the decoded copies, filling in everything but their `memory`. False if one
 * of them would exceed RASTER_MAX_IMAGE_BYTES. */
bool raster_compressed_lay_out(raster_image *blocks, raster_decoded *decoded, const VkImageCreateInfo *info);

/* Makes a view of the decoded copy that serves the compressed `format`. False if the image has no such
 * copy. */
bool raster_decoded_view(const raster_decoded *decoded, VkFormat format, VkImageSubresourceRange range,
                         VkComponentMapping components, raster_view *view);

/* A box in one mip level, measured in blocks. Array layers and the slices of a 3D image are
 * interchangeable. */
typedef struct raster_compressed_region {
    VkImageSubresourceLayers layers;
    VkOffset3D offset;
    VkExtent3D extent;
} raster_compressed_region;

/* Decodes the blocks in `box` into each decoded copy. Only a thread that may render may call it; see
 * raster.h. */
void raster_decode_blocks(raster_device *device, const raster_decoded *decoded, const raster_image *blocks,
                          const raster_compressed_region *box);
