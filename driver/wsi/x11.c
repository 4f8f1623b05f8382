/* Calls libxcb through function pointers from dlopen. An image goes through shared memory (MIT-SHM) if the
 * server is on this machine. Otherwise it is sent with PutImage requests, in bands of rows that fit the
 * server's limit on the length of a request. */
#include "driver/wsi/x11.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <xcb/randr.h>
#include <xcb/shm.h>

#include "driver/wsi/library.h"

/* clang-format off */
#define XCB_FUNCTIONS(X) \
    X(xcb_, create_gc_checked) \
    X(xcb_, depth_next) \
    X(xcb_, depth_visuals) \
    X(xcb_, discard_reply) \
    X(xcb_, free_gc_checked) \
    X(xcb_, generate_id) \
    X(xcb_, get_extension_data) \
    X(xcb_, get_file_descriptor) \
    X(xcb_, get_geometry) \
    X(xcb_, get_geometry_reply) \
    X(xcb_, get_maximum_request_length) \
    X(xcb_, get_setup) \
    X(xcb_, get_window_attributes) \
    X(xcb_, get_window_attributes_reply) \
    X(xcb_, put_image_checked) \
    X(xcb_, request_check) \
    X(xcb_, screen_allowed_depths_iterator) \
    X(xcb_, screen_next) \
    X(xcb_, setup_roots_iterator)
#define SHM_FUNCTIONS(X) \
    X(xcb_shm_, attach_fd_checked) \
    X(xcb_shm_, detach_checked) \
    X(xcb_shm_, id) \
    X(xcb_shm_, put_image_checked)
#define RANDR_FUNCTIONS(X) \
    X(xcb_randr_, get_screen_info) \
    X(xcb_randr_, get_screen_info_reply) \
    X(xcb_randr_, id) \
    X(xcb_randr_, query_version)
/* clang-format on */

DRIVER_LIBRARY(xcb, "libxcb.so.1", XCB_FUNCTIONS)
DRIVER_LIBRARY(shm, "libxcb-shm.so.0", SHM_FUNCTIONS)
DRIVER_LIBRARY(randr, "libxcb-randr.so.0", RANDR_FUNCTIONS)

static void load_libraries(void)
{
    load_xcb();
    load_shm();
    load_randr();
}

bool driver_x11_load(tw_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_libraries);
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

/* A request of an extension that the server lacks would close the connection. */
static bool has_extension(xcb_connection_t *connection, xcb_extension_t *extension)
{
    const xcb_query_extension_reply_t *reply = xcb.get_extension_data(connection, extension);
    return reply && reply->present;
}

uint32_t driver_x11_refresh_rate(driver_x11_window window)
{
    if (!randr.is_loaded || !has_extension(window.connection, randr.id))
        return 0;
    /* The server tells rates only to a client that has said it knows version 1.1. */
    xcb.discard_reply(
        window.connection,
        randr.query_version(window.connection, XCB_RANDR_MAJOR_VERSION, XCB_RANDR_MINOR_VERSION).sequence);
    xcb_generic_error_t *failure = NULL;
    xcb_randr_get_screen_info_reply_t *reply = randr.get_screen_info_reply(
        window.connection, randr.get_screen_info(window.connection, window.id), &failure);
    uint32_t rate = reply ? reply->rate : 0;
    free(reply);
    free(failure);
    return rate;
}

/* So would a file descriptor that is sent to another machine. */
static bool is_local(xcb_connection_t *connection)
{
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    return getsockname(xcb.get_file_descriptor(connection), (struct sockaddr *)&address, &size) == 0 &&
           address.ss_family == AF_UNIX;
}

uint32_t driver_x11_share(xcb_connection_t *connection, const driver_shared_memory *pixels)
{
    bool can_share = shm.is_loaded && is_local(connection) && has_extension(connection, shm.id);
    int copy = can_share ? fcntl(pixels->file, F_DUPFD_CLOEXEC, 0) : -1; /* xcb closes it */
    if (copy < 0)
        return 0;
    xcb_shm_seg_t segment = xcb.generate_id(connection);
    xcb_generic_error_t *failure =
        xcb.request_check(connection, shm.attach_fd_checked(connection, segment, copy, true));
    segment = failure ? 0 : segment;
    free(failure);
    return segment;
}

void driver_x11_unshare(xcb_connection_t *connection, uint32_t segment)
{
    free(xcb.request_check(connection, shm.detach_checked(connection, segment)));
}

static void send_rows(driver_x11_window window, xcb_gcontext_t context, const uint32_t *pixels,
                      driver_x11_geometry geometry)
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
    for (uint32_t y = 0; y < height; y += band) {
        uint32_t rows = MIN(band, height - y);
        xcb_void_cookie_t request = xcb.put_image_checked(
            connection, XCB_IMAGE_FORMAT_Z_PIXMAP, window.id, context, width, rows, 0, (int16_t)y, 0,
            geometry.depth, rows * width * sizeof *pixels, (const uint8_t *)(pixels + (size_t)y * width));
        xcb.discard_reply(connection, request.sequence);
    }
}

/* The last request is waited for, so the server has read the pixels when this returns. */
void driver_x11_put_image(driver_x11_window window, const uint32_t *pixels, uint32_t segment,
                          driver_x11_geometry geometry)
{
    xcb_connection_t *connection = window.connection;
    uint32_t width = geometry.size.width, height = geometry.size.height;
    xcb_gcontext_t context = xcb.generate_id(connection);
    xcb.discard_reply(connection, xcb.create_gc_checked(connection, context, window.id, 0, NULL).sequence);
    if (segment) {
        xcb_void_cookie_t request =
            shm.put_image_checked(connection, window.id, context, width, height, 0, 0, width, height, 0, 0,
                                  geometry.depth, XCB_IMAGE_FORMAT_Z_PIXMAP, false, segment, 0);
        xcb.discard_reply(connection, request.sequence);
    } else {
        send_rows(window, context, pixels, geometry);
    }
    free(xcb.request_check(connection, xcb.free_gc_checked(connection, context)));
}
