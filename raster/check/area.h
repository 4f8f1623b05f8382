/* A piece of memory that a command touches: some bytes, or a box of texels. */
#pragma once

#include "raster/resource/image.h"

typedef struct raster_area {
    const uint8_t *address;
    size_t row_size, row_pitch, slice_pitch;
    uint32_t rows, slices;
    bool is_image;
} raster_area;

static inline raster_area raster_area_of_bytes(const void *address, size_t size)
{
    return (raster_area){address, size, .rows = 1, .slices = 1};
}

/* Only the first sample of a texel is followed. Layers and the slices of a 3D image stand for each other. The
 * box is cut to the image. */
raster_area raster_area_of_texels(const raster_image *image, VkImageSubresourceLayers layers,
                                  VkOffset3D offset, VkExtent3D extent);
/* A whole level. */
raster_area raster_area_of_level(const raster_image *image, uint32_t level);
/* The buffer's side of a copy to or from an image. */
raster_area raster_area_of_copy(const uint8_t *buffer, const raster_image *image,
                                const VkBufferImageCopy2 *region);

static inline const uint8_t *raster_area_row(const raster_area *area, uint64_t index)
{
    return area->address + index / area->rows * area->slice_pitch + index % area->rows * area->row_pitch;
}

static inline uint64_t raster_area_row_count(const raster_area *area)
{
    return area->row_size ? (uint64_t)area->rows * area->slices : 0;
}

/* From its first byte to its last. */
static inline size_t raster_area_span(const raster_area *area)
{
    uint64_t rows = raster_area_row_count(area);
    return rows ? (size_t)(raster_area_row(area, rows - 1) - area->address) + area->row_size : 0;
}
