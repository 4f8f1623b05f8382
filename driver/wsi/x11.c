/* Calls libxcb through function pointers from dlopen. An image is sent with PutImage requests, in bands of
 * rows that fit the server's limit on the length of a request. */
#include "driver/wsi/x11.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <xcb/xcb.h>

#define XCB_FUNCTIONS(X)              \
    X(create_gc_checked)              \
    X(depth_next)                     \
    X(depth_visuals)                  \
    X(discard_reply)                  \
    X(free_gc_checked)                \
    X(generate_id)                    \
    X(get_geometry)                   \
    X(get_geometry_reply)             \
    X(get_maximum_request_length)     \
    X(get_setup)                      \
    X(get_window_attributes)          \
    X(get_window_attributes_reply)    \
    X(put_image_checked)              \
    X(request_check)                  \
    X(screen_allowed_depths_iterator) \
    X(screen_next)                    \
    X(setup_roots_iterator)

static struct {
#define X(name) __typeof__(xcb_##name) *(name);
    XCB_FUNCTIONS(X)
#undef X
    bool is_loaded;
} xcb;

static void load_xcb(void)
{
    void *library = dlopen("libxcb.so.1", RTLD_NOW);
    if (!library)
        return;
    unsigned missing = 0;
#define X(name)                              \
    xcb.name = dlsym(library, "xcb_" #name); \
    missing += !xcb.name;
    XCB_FUNCTIONS(X)
#undef X
    xcb.is_loaded = !missing;
}

bool driver_x11_load(tw_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_xcb);
    return xcb.is_loaded || error_set(error, "an X window needs libxcb.so.1, which cannot be loaded");
}

xcb_connection_t *driver_x11_connection_of(Display *display, tw_error *error)
{
    void *library = dlopen("libX11-xcb.so.1", RTLD_NOW);
    xcb_connection_t *(*get)(Display *) = library ? dlsym(library, "XGetXCBConnection") : NULL;
    xcb_connection_t *connection = get ? get(display) : NULL;
    if (library)
        dlclose(library);
    if (!connection)
        error_format(error, "an Xlib window needs libX11-xcb.so.1, which cannot be loaded");
    return connection;
}

static bool has_bgra_visual(const xcb_depth_t *depth, xcb_visualid_t id)
{
    const xcb_visualtype_t *visuals = xcb.depth_visuals(depth);
    for (const xcb_visualtype_t *visual = visuals; visual < visuals + depth->visuals_len; visual++) {
        if (visual->visual_id == id)
            return (depth->depth == DRIVER_X11_DEPTH_RGB || depth->depth == DRIVER_X11_DEPTH_RGBA) &&
                   visual->red_mask == DRIVER_X11_RED_MASK && visual->blue_mask == DRIVER_X11_BLUE_MASK;
    }
    return false;
}

bool driver_x11_can_show_visual(xcb_connection_t *connection, xcb_visualid_t visual)
{
    const xcb_setup_t *setup = xcb.get_setup(connection);
    if (!setup || setup->image_byte_order != XCB_IMAGE_ORDER_LSB_FIRST)
        return false;
    for (xcb_screen_iterator_t screen = xcb.setup_roots_iterator(setup); screen.rem;
         xcb.screen_next(&screen)) {
        for (xcb_depth_iterator_t depth = xcb.screen_allowed_depths_iterator(screen.data); depth.rem;
             xcb.depth_next(&depth)) {
            if (has_bgra_visual(depth.data, visual))
                return true;
        }
    }
    return false;
}

/* Every request below collects or discards its own error. An error left in the event queue would make Xlib
 * end the program. */

bool driver_x11_can_show_window(driver_x11_window window)
{
    xcb_generic_error_t *failure = NULL;
    xcb_get_window_attributes_reply_t *reply = xcb.get_window_attributes_reply(
        window.connection, xcb.get_window_attributes(window.connection, window.id), &failure);
    bool can = reply && driver_x11_can_show_visual(window.connection, reply->visual);
    free(reply);
    free(failure);
    return can;
}

bool driver_x11_get_geometry(driver_x11_window window, driver_x11_geometry *geometry)
{
    xcb_generic_error_t *failure = NULL;
    xcb_get_geometry_reply_t *reply =
        xcb.get_geometry_reply(window.connection, xcb.get_geometry(window.connection, window.id), &failure);
    free(failure);
    if (!reply)
        return false;
    *geometry = (driver_x11_geometry){{reply->width, reply->height}, reply->depth};
    free(reply);
    return true;
}

void driver_x11_put_image(driver_x11_window window, const uint32_t *pixels, driver_x11_geometry geometry)
{
    enum {
        REQUEST_HEADER_WORDS = 8
    };
    xcb_connection_t *connection = window.connection;
    uint32_t width = geometry.size.width, height = geometry.size.height;
    uint32_t request_words = xcb.get_maximum_request_length(connection);
    if (request_words < REQUEST_HEADER_WORDS + width)
        return;
    uint32_t band = (request_words - REQUEST_HEADER_WORDS) / width;

    xcb_gcontext_t context = xcb.generate_id(connection);
    xcb.discard_reply(connection, xcb.create_gc_checked(connection, context, window.id, 0, NULL).sequence);
    for (uint32_t y = 0; y < height; y += band) {
        uint32_t rows = MIN(band, height - y);
        xcb_void_cookie_t request = xcb.put_image_checked(
            connection, XCB_IMAGE_FORMAT_Z_PIXMAP, window.id, context, width, rows, 0, (int16_t)y, 0,
            geometry.depth, rows * width * sizeof *pixels, (const uint8_t *)(pixels + (size_t)y * width));
        xcb.discard_reply(connection, request.sequence);
    }
    free(xcb.request_check(connection, xcb.free_gc_checked(connection, context)));
}
