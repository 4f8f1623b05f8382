/* The device's capabilities that other parts of the driver enforce: limits, memory types and format
 * support. */
#pragma once

#include "driver/core/instance.h"

enum {
    DRIVER_MAX_SETS = 32,
    DRIVER_MAX_IMAGE_SIZE_3D = 2048,
    DRIVER_MAX_DESCRIPTORS = 1 << 20, /* of each type, in a stage or a pipeline */
    DRIVER_MAX_DYNAMIC_BUFFERS = 64,  /* in a pipeline; binding a set copies them */
    DRIVER_MAX_PUSH_DESCRIPTORS = 32,
    DRIVER_SHADER_BINARY_VERSION = 1,
    DRIVER_MAX_INLINE_BYTES = 4096, /* in an inline uniform block */
};

/* The memory types. Both are host pages, which cost nothing until they are touched. The lazy type exists for
 * programs that look for lazily allocated memory for their transient attachments. */
enum {
    DRIVER_PLAIN_MEMORY,
    DRIVER_LAZY_MEMORY
};

#define DRIVER_MSAA_COUNTS (VK_SAMPLE_COUNT_2_BIT | VK_SAMPLE_COUNT_4_BIT | VK_SAMPLE_COUNT_8_BIT)
#define DRIVER_SAMPLE_COUNTS (VK_SAMPLE_COUNT_1_BIT | DRIVER_MSAA_COUNTS)

/* Fills in the profile, the offer and the heap of a zeroed physical device. */
void driver_init_physical_device(VkPhysicalDevice physical, const tw_config *config);
driver_properties driver_properties_under(const ir_profile *profile);

/* What can be done with memory of a handle type. */
VkExternalMemoryProperties driver_external_memory(VkExternalMemoryHandleTypeFlagBits type);

/* The number of channels of a format whose channels have 64 bits, and 0 for any other format. */
unsigned driver_count_64_bit_channels(VkFormat format);
VkFormatProperties driver_format_properties(const driver_offer *offer, VkFormat format);
/* Finds the limits on images of this kind. Returns false, with the reason, if such images are not
 * supported. */
bool driver_image_limits(const driver_offer *offer, const VkPhysicalDeviceImageFormatInfo2 *kind,
                         VkImageFormatProperties *limits, tw_error *error);
