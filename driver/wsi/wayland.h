/* Shows pixels on a Wayland surface, through shared memory. */
#pragma once

#include "base/error.h"
#include "driver/api/platforms.h"

typedef struct driver_wayland_window {
    struct wl_display *display;
    struct wl_surface *surface;
} driver_wayland_window;

/* One swapchain's buffers, and its own queue of events. */
typedef struct driver_wayland_presenter driver_wayland_presenter;

/* Returns false if libwayland-client is missing. The other functions need this to have succeeded. */
bool driver_wayland_load(tw_error *error);

/* NULL, with the reason, on failure. */
driver_wayland_presenter *driver_wayland_create(driver_wayland_window window, VkExtent2D size, bool is_opaque,
                                                tw_error *error);
/* `presenter` may be NULL. */
void driver_wayland_destroy(driver_wayland_presenter *presenter);
/* Shows tightly packed rows of B8G8R8A8 pixels. With `keeps_pace`, it first waits until the compositor has
 * shown the previous ones. False if the connection is gone. */
bool driver_wayland_show(driver_wayland_presenter *presenter, const uint32_t *pixels, bool keeps_pace);
