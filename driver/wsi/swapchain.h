#pragma once

#include "driver/device.h"

/* The memory of one of the swapchain's images, for another image to share. */
VkDeviceMemory driver_swapchain_memory(VkSwapchainKHR swapchain, uint32_t index);
