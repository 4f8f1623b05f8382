/* Surfaces, the part of window system integration (WSI) that says where a swapchain's images go. A surface is
 * an X window or a Wayland surface, or is headless and shows nothing. */
#pragma once

#include "driver/core/instance.h"
#include "driver/wsi/wayland.h"
#include "driver/wsi/x11.h"

#define DRIVER_WINDOW_IS_GONE "the surface's window is gone"

/* For a window system that only another driver supports, such as a bare display, the loader passes in a
 * surface struct of its own. That struct also begins with `base`, but has none of the other fields. */
struct VkSurfaceKHR_T {
    VkIcdSurfaceBase base;
    driver_x11_window window;      /* no connection for any other kind */
    driver_wayland_window wayland; /* likewise no display */
};

/* Gets the size and depth of the surface's window. Any other than an X window has neither, and leaves
 * `geometry` unchanged. A surface that this driver did not create counts as lost. */
VkResult driver_get_surface_geometry(VkInstance instance, VkSurfaceKHR surface,
                                     driver_x11_geometry *geometry);
