/* Device memory that is shared: with other devices and processes through a file descriptor, or with the
 * application through a pointer of its own. */
#pragma once

#include "driver/resource/resource.h"

bool driver_is_external(const VkMemoryAllocateInfo *info);
/* Imports the memory, or makes some that can be exported. Errors are logged. */
VkResult driver_open_external(VkDevice device, const VkMemoryAllocateInfo *info, VkDeviceMemory memory);
