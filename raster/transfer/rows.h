/* A box of rows in a buffer or an image, and sharing its rows among the workers. */
#pragma once

#include "raster/raster.h"

typedef struct raster_rows {
    uint8_t *start;
    size_t row_pitch, slice_pitch;
} raster_rows;

/* The first sample's rows, from that texel of the subresource's first layer on. */
raster_rows raster_image_rows(const raster_image *image, VkImageSubresourceLayers layers, VkOffset3D offset);

static inline uint8_t *raster_row(raster_rows rows, uint32_t y, uint32_t z)
{
    return rows.start + z * rows.slice_pitch + y * rows.row_pitch;
}

typedef void raster_row_function(const void *context, uint32_t y, uint32_t z);

/* Calls `function` once for each row. `row_cost` is the time that a row takes, as the bytes that memcpy
 * moves in that time. A box that is too small to repay waking the workers stays on this thread, and so does
 * any box if `device` is NULL. */
void raster_for_each_row(raster_device *device, size_t row_cost, uint32_t height, uint32_t slices,
                         raster_row_function *function, const void *context);
