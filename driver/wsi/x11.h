/* Shows pixels in an X window. The X libraries are loaded on first use, so the driver also runs on a machine
 * that lacks them. */
#pragma once

#include "base/error.h"
#include "driver/api/platforms.h"
#include "driver/core/shared_memory.h"

/* The bits of a pixel in an X window. */
enum {
    DRIVER_X11_DEPTH_RGB = 24,
    DRIVER_X11_DEPTH_RGBA = 32,
};

/* The channels of a B8G8R8A8 pixel, read as a little-endian word. */
#define DRIVER_X11_BLUE_MASK 0x000000ffu
#define DRIVER_X11_RED_MASK 0x00ff0000u
#define DRIVER_X11_ALPHA_MASK 0xff000000u

typedef struct driver_x11_window {
    xcb_connection_t *connection;
    xcb_window_t id;
} driver_x11_window;

/* Returns false if libxcb is missing. Every function here except driver_x11_connection_of needs this to have
 * succeeded. */
bool driver_x11_load(tw_error *error);
/* Returns the xcb connection beneath an Xlib display, or NULL if libX11-xcb is missing. */
xcb_connection_t *driver_x11_connection_of(Display *display, tw_error *error);

/* These return whether the visual or the window has B8G8R8A8 pixels. */
bool driver_x11_can_show_visual(xcb_connection_t *connection, xcb_visualid_t visual);
bool driver_x11_can_show_window(driver_x11_window window);

typedef struct driver_x11_geometry {
    VkExtent2D size;
    uint8_t depth;
} driver_x11_geometry;

/* Returns false if the window or the connection is gone. */
bool driver_x11_get_geometry(driver_x11_window window, driver_x11_geometry *geometry);

/* In hertz. 0 for a server with no real display, such as Xvfb. */
uint32_t driver_x11_refresh_rate(driver_x11_window window);

/* Lets the server read `pixels` in place, and returns its name for them; or 0 if it cannot. */
uint32_t driver_x11_share(xcb_connection_t *connection, const driver_shared_memory *pixels);
void driver_x11_unshare(xcb_connection_t *connection, uint32_t segment);
/* Draws tightly packed rows of B8G8R8A8 pixels at the window's top left corner. `segment` is from
 * driver_x11_share. */
void driver_x11_put_image(driver_x11_window window, const uint32_t *pixels, uint32_t segment,
                          driver_x11_geometry geometry);
