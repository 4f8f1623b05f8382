/* What the device can do. */
#pragma once

#include "base/error.h"
#include "driver/api.h"

enum {
    DRIVER_MAX_SETS = 8,
    DRIVER_MAX_LAYERS = 2048,
    DRIVER_MAX_IMAGE_SIZE_3D = 2048,
    DRIVER_MEMORY_ALIGNMENT = 64, /* of allocations, buffers and images: a cache line */
};

extern const VkPhysicalDeviceProperties driver_properties;

/* The size of the one heap, which is the machine's memory. */
VkDeviceSize driver_heap_size(void);

/* False, with the reason, if a device is asked for a feature that it lacks. */
bool driver_check_features(const VkDeviceCreateInfo *info, tw_error *error);

VkFormatProperties driver_format_properties(VkFormat format);
/* The limits on images of this kind. False, with the reason, if there can be none. */
bool driver_image_limits(const VkPhysicalDeviceImageFormatInfo2 *kind, VkImageFormatProperties *limits,
                         tw_error *error);
