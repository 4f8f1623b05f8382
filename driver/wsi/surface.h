/* Where a swapchain's images go: an X window, or nowhere. */
#pragma once

#include "driver/core/instance.h"
#include "driver/wsi/x11.h"

#define DRIVER_WINDOW_IS_GONE "the surface's window is gone"

/* For a window system that only another driver has, such as Wayland, the loader hands over a surface of its
 * own. That begins with `base` too, and has none of the rest. */
struct VkSurfaceKHR_T {
    VkIcdSurfaceBase base;
    driver_x11_window window; /* no connection for a headless surface */
};

/* The window's geometry. A headless surface has none of its own, so it leaves `geometry` as it is. A surface
 * that is not this driver's counts as lost. */
VkResult driver_get_surface_geometry(VkInstance instance, VkSurfaceKHR surface,
                                     driver_x11_geometry *geometry);
