/* Device memory and the objects that live in it or read it. */
#pragma once

#include "driver/device.h"

struct VkDeviceMemory_T {
    uint8_t *address;
    size_t size;
};

struct VkBuffer_T {
    uint8_t *address; /* NULL until memory is bound */
    size_t size;
};

struct VkImage_T {
    raster_image raster;
    bool is_3d;
};

struct VkImageView_T {
    raster_view raster;
};

struct VkSampler_T {
    raster_sampler raster;
};

typedef struct driver_span {
    uint8_t *address;
    size_t size;
} driver_span;

/* The part of the range that lies inside the buffer; `size` may be VK_WHOLE_SIZE. */
static inline driver_span driver_buffer_span(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size)
{
    offset = MIN(offset, buffer->size);
    return (driver_span){buffer->address + offset, MIN(size, buffer->size - offset)};
}

/* What a buffer or an image of `size` bytes asks of its memory. */
VkMemoryRequirements driver_memory_requirements(size_t size);
