/* Block-compressed images. One is kept as an ordinary image whose texels are its blocks, which is what copies
 * and uncompressed views see, and as a decoded copy, which is what sampling and blits read. So a compressed
 * texture samples as fast as any other, and takes more memory than any other. */
#pragma once

#include "raster/raster.h"

/* An uncompressed format of the block's size. VK_FORMAT_UNDEFINED unless `format` is a supported compressed
 * one. */
VkFormat raster_block_format(VkFormat format);
/* The format of the copy, likewise. */
VkFormat raster_decoded_format(VkFormat format);

/* A coordinate or a size in texels, as one in blocks. A part of a block counts. */
uint32_t raster_in_blocks(uint32_t texels);

/* The copies of one image. It has two if it may be viewed as both signed and unsigned, since they decode
 * differently. */
typedef struct raster_decoded {
    uint32_t count;      /* 0 for an image that is not compressed */
    VkFormat formats[2]; /* compressed; the first is the image's own */
    raster_image copies[2];
} raster_decoded;

/* Fills in all but the `memory` of each image. False if one would pass RASTER_MAX_IMAGE_BYTES. */
bool raster_compressed_lay_out(raster_image *blocks, raster_decoded *decoded, const VkImageCreateInfo *info);

/* A view of the copy that decodes as `format` does. False if there is none. */
bool raster_decoded_view(const raster_decoded *decoded, VkFormat format, VkImageSubresourceRange range,
                         VkComponentMapping components, raster_view *view);

/* A box of one level, in blocks. Layers and the slices of a 3D image stand for each other. */
typedef struct raster_block_region {
    VkImageSubresourceLayers layers;
    VkOffset3D offset;
    VkExtent3D extent;
} raster_block_region;

/* Brings the copies up to date with those blocks. The rule for threads is that of rendering. */
void raster_decode_blocks(raster_device *device, const raster_decoded *decoded, const raster_image *blocks,
                          const raster_block_region *box);
