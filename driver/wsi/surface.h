/* Where a swapchain's images go: an X window, or nowhere. */
#pragma once

#include "driver/instance.h"
#include "driver/wsi/x11.h"

struct VkSurfaceKHR_T {
    driver_x11_window window; /* no connection for a headless surface */
};

/* The window's shape. A headless surface has none of its own, so it leaves `shape` as it is. */
VkResult driver_measure_surface(VkInstance instance, VkSurfaceKHR surface, driver_x11_shape *shape);
