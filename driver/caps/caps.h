/* What the device can do. */
#pragma once

#include "base/error.h"
#include "driver/api/api.h"

enum {
    DRIVER_MAX_SETS = 32,
    DRIVER_MAX_LAYERS = 2048,
    DRIVER_MAX_IMAGE_SIZE_3D = 2048,
    DRIVER_MEMORY_ALIGNMENT = 64, /* of allocations, buffers and images: a cache line */
};

/* The memory types. Both are the host's pages, which cost nothing until they are touched. The second is for
 * programs that look for such memory for their transient attachments. */
enum {
    DRIVER_PLAIN_MEMORY,
    DRIVER_LAZY_MEMORY
};

#define DRIVER_SAMPLE_COUNTS (VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_4_BIT)

/* The sType and pNext of each member are unused. */
typedef struct driver_property_record {
    VkPhysicalDeviceProperties core;
    VkPhysicalDeviceVulkan11Properties core_1_1;
    VkPhysicalDeviceVulkan12Properties core_1_2;
    VkPhysicalDeviceVulkan13Properties core_1_3;
    VkPhysicalDevicePushDescriptorPropertiesKHR push_descriptor;
    VkPhysicalDeviceLineRasterizationPropertiesEXT lines;
    VkPhysicalDeviceMultiDrawPropertiesEXT multi_draw;
    VkPhysicalDeviceProvokingVertexPropertiesEXT provoking_vertex;
    VkPhysicalDeviceVertexAttributeDivisorPropertiesEXT divisor;
    VkPhysicalDeviceCustomBorderColorPropertiesEXT custom_border_color;
    VkPhysicalDeviceRobustness2PropertiesEXT robustness2;
} driver_property_record;

/* Those that do not depend on the profile. */
extern const driver_property_record driver_properties;

VkFormatProperties driver_format_properties(VkFormat format);
/* The limits on images of this kind. False, with the reason, if there can be none. */
bool driver_image_limits(const VkPhysicalDeviceImageFormatInfo2 *kind, VkImageFormatProperties *limits,
                         tw_error *error);
