/* Rectangles of pixels. */
#pragma once

#include "raster/resource/image.h"

/* Pixels from (left, top) to (right, bottom), both included. Empty when right < left or bottom < top. */
typedef struct raster_box {
    int32_t left, top, right, bottom;
} raster_box;

static inline raster_box raster_box_of(VkRect2D rect)
{
    int64_t right = (int64_t)rect.offset.x + rect.extent.width - 1,
            bottom = (int64_t)rect.offset.y + rect.extent.height - 1;
    return (raster_box){MAX(rect.offset.x, 0), MAX(rect.offset.y, 0),
                        (int32_t)MIN(right, RASTER_MAX_IMAGE_SIZE - 1),
                        (int32_t)MIN(bottom, RASTER_MAX_IMAGE_SIZE - 1)};
}

static inline raster_box raster_box_intersect(raster_box a, raster_box b)
{
    return (raster_box){MAX(a.left, b.left), MAX(a.top, b.top), MIN(a.right, b.right),
                        MIN(a.bottom, b.bottom)};
}

/* The least box that holds the sides of both. */
static inline raster_box raster_box_join(raster_box a, raster_box b)
{
    return (raster_box){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
                        MAX(a.bottom, b.bottom)};
}

static inline bool raster_box_is_empty(raster_box box)
{
    return (box.right < box.left) | (box.bottom < box.top);
}
