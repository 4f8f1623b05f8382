/* Images in memory, and the views that shaders read them through. */
#pragma once

#include "raster/resource/format.h"

enum {
    RASTER_MAX_LEVELS = 15,
    RASTER_MAX_IMAGE_SIZE = 1 << (RASTER_MAX_LEVELS - 1),
    RASTER_MAX_SAMPLES = 8,
    RASTER_IMAGE_SLACK = 16, /* bytes after the last texel, which sampling may read and ignore */
};

/* Not counting the slack. Generated code reaches a texel by an offset below 2^31. */
#define RASTER_MAX_IMAGE_BYTES ((size_t)1 << 31)

/* One mip level: rows of texels, then slices, which are the layers of an array or the depth of a 3D image.
 * Generated code reads this as two vectors of four words. */
typedef struct raster_level {
    uint32_t offset, row_pitch, width, height;
    uint32_t slice_pitch, slices;
    uint32_t unused[2];
} raster_level;

/* One aspect of an image: a format with depth and stencil takes two of these. */
typedef struct raster_image {
    uint8_t *memory; /* the caller's */
    size_t size;     /* with the slack */
    VkFormat format;
    uint32_t level_count;
    raster_level levels[RASTER_MAX_LEVELS];
    /* With MSAA, each sample is a whole copy of the image, this many bytes after the sample before. 0
     * without MSAA. */
    uint32_t sample_pitch;
    uint32_t samples_log2;
} raster_image;

static inline uint32_t raster_image_samples(const raster_image *image)
{
    return 1u << image->samples_log2;
}

/* Fills in all but `memory`, for one plane of the image that `info` describes. False if it would pass
 * RASTER_MAX_IMAGE_BYTES. With optimal tiling, and where that limit leaves room, rows are padded so that
 * those of a wide power-of-two image do not all fall in the same cache sets. */
bool raster_image_lay_out(raster_image *image, VkFormat format, const VkImageCreateInfo *info);

/* The same for an image with a texel of `format` for each square of `side` texels of `whole`. */
bool raster_image_lay_out_blocks(raster_image *image, VkFormat format, const raster_image *whole,
                                 uint32_t side);

static inline uint8_t *raster_image_row(const raster_image *image, uint32_t level, uint32_t y, uint32_t slice)
{
    const raster_level *l = &image->levels[level];
    return image->memory + l->offset + (size_t)slice * l->slice_pitch + (size_t)y * l->row_pitch;
}

/* Some levels and layers of an image, as an image of their own. */
typedef struct raster_view {
    raster_image image;
    VkComponentSwizzle swizzle[4]; /* never IDENTITY */
    bool *written; /* a shader or a pass that writes through the view sets this; may be NULL */
} raster_view;

/* The range's layers are slices, so VK_REMAINING_ARRAY_LAYERS takes the whole depth of a 3D image. `format`
 * has the texel size of the image's own. */
raster_view raster_image_view(const raster_image *image, VkFormat format, VkImageSubresourceRange range,
                              VkComponentMapping components);

/* As many whole texels as `size` bytes hold, as an image of one row. It has no slack, so it can be fetched
 * from and not sampled. */
raster_view raster_buffer_view(uint8_t *memory, size_t size, VkFormat format);

/* Writes one texel of a clear value to `texel`, which has room for 16 bytes, with the bits that a shader's
 * output would get. A depth format takes `color.float32[0]`. False if memory runs out. */
bool raster_encode_texel(VkFormat format, VkClearColorValue color, uint8_t *texel);
