/* Includes Vulkan's declarations for xcb, Xlib and Wayland. The few types that those need are declared here,
 * which keeps their headers and many macros out of the rest of the driver. */
#pragma once

#include <vulkan/vulkan_core.h>

typedef struct xcb_connection_t xcb_connection_t;
typedef uint32_t xcb_window_t, xcb_visualid_t;
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the tag is Xlib's. */
typedef struct _XDisplay Display;
typedef unsigned long Window, VisualID;
struct wl_display;
struct wl_surface;

#include <vulkan/vulkan_wayland.h>
#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>
