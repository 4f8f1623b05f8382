/* The struct of a swapchain, which swapchain.c creates and acquires images from, and present.c presents. */
#pragma once

#include "driver/core/device.h"

typedef struct driver_swapchain_image {
    VkImage handle;
    VkDeviceMemory memory;
    bool is_acquired;
    uint64_t present_serial; /* of the submission that presents it, or last did */
} driver_swapchain_image;

struct VkSwapchainKHR_T {
    VkSurfaceKHR surface;
    VkExtent2D size;
    bool is_opaque, is_retired;
    _Atomic VkResult state; /* what the latest present found: whether the window still fits, or is gone */
    uint32_t *pixels;       /* a staging copy for the window; NULL for a headless surface */

    /* Under the device's lock. */
    uint64_t awaited_serial; /* of the present whose caller is waiting to show it, or 0 */

    uint32_t next, image_count;
    driver_swapchain_image images[];
};

/* Waits until the queue no longer needs the swapchain. */
void driver_finish_presents(VkDevice device, VkSwapchainKHR swapchain);
