/* The struct of a swapchain, which swapchain.c creates and acquires images from, and present.c presents. */
#pragma once

#include "driver/core/device.h"
#include "driver/wsi/surface.h"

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
    driver_shared_memory staging; /* a tightly packed copy of an image; none for a headless surface */
    bool keeps_pace;              /* its present mode is FIFO */

    driver_wayland_presenter *wayland;
    /* For an X window. The times are in nanoseconds. */
    uint32_t segment;
    uint64_t refresh_period, next_refresh;

    /* Under the device's lock. */
    uint64_t awaited_serial; /* of the present whose caller is waiting to show it, or 0 */

    uint32_t next, image_count;
    driver_swapchain_image images[];
};

/* Waits until the queue no longer needs the swapchain. */
void driver_finish_presents(VkDevice device, VkSwapchainKHR swapchain);
