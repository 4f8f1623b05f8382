/* Calls libwayland-client through function pointers from dlopen, so each request is marshalled by its opcode
 * and not through the library's inline wrappers. Events arrive on a queue of our own, and never disturb the
 * application's. */
#include "driver/wsi/wayland.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <wayland-client.h>

#include "base/os/clock.h"
#include "driver/core/shared_memory.h"
#include "driver/wsi/library.h"

/* clang-format off */
#define WAYLAND_SYMBOLS(X) \
    X(wl_, buffer_interface) \
    X(wl_, callback_interface) \
    X(wl_, registry_interface) \
    X(wl_, shm_interface) \
    X(wl_, shm_pool_interface) \
    X(wl_, display_cancel_read) \
    X(wl_, display_create_queue) \
    X(wl_, display_dispatch_queue_pending) \
    X(wl_, display_flush) \
    X(wl_, display_get_fd) \
    X(wl_, display_prepare_read_queue) \
    X(wl_, display_read_events) \
    X(wl_, display_roundtrip_queue) \
    X(wl_, event_queue_destroy) \
    X(wl_, proxy_add_listener) \
    X(wl_, proxy_create_wrapper) \
    X(wl_, proxy_destroy) \
    X(wl_, proxy_get_version) \
    X(wl_, proxy_marshal_flags) \
    X(wl_, proxy_set_queue) \
    X(wl_, proxy_wrapper_destroy)
/* clang-format on */

DRIVER_LIBRARY(wl, "libwayland-client.so.0", WAYLAND_SYMBOLS)

/* A request that makes an object of `interface`, and one that makes none. */
#define CREATE(proxy, opcode, interface, ...) \
    wl.proxy_marshal_flags(proxy, opcode, interface, wl.proxy_get_version(proxy), 0, NULL, ##__VA_ARGS__)
#define REQUEST(proxy, opcode, flags, ...) \
    wl.proxy_marshal_flags(proxy, opcode, NULL, wl.proxy_get_version(proxy), flags, ##__VA_ARGS__)

enum {
    BUFFER_COUNT = 3,
    /* A compositor never calls back for a hidden window, whose program must go on all the same. */
    PATIENCE_MS = 100,
};

typedef struct buffer {
    driver_shared_memory memory;
    struct wl_proxy *proxy;
    bool is_busy; /* the compositor may be reading it */
} buffer;

struct driver_wayland_presenter {
    struct wl_display *display;
    struct wl_event_queue *queue;
    struct wl_proxy *surface; /* a wrapper, whose new objects use `queue` */
    struct wl_proxy *shm;
    struct wl_proxy *frame; /* the callback for the latest picture, until it has been shown */
    buffer buffers[BUFFER_COUNT];
};

bool driver_wayland_load(tw_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_wl);
    return wl.is_loaded ||
           error_set(error, "a Wayland window needs libwayland-client.so.0, which cannot be loaded");
}

static void listen_to(struct wl_proxy *proxy, const void *listener, void *data)
{
    wl.proxy_add_listener(proxy, (void (**)(void))listener, data);
}

static struct wl_proxy *wrap(const driver_wayland_presenter *presenter, void *object)
{
    struct wl_proxy *wrapper = wl.proxy_create_wrapper(object);
    if (wrapper)
        wl.proxy_set_queue(wrapper, presenter->queue);
    return wrapper;
}

static void on_global(void *data, struct wl_registry *registry, uint32_t name, const char *interface,
                      uint32_t version)
{
    driver_wayland_presenter *presenter = data;
    if (!presenter->shm && strcmp(interface, wl.shm_interface->name) == 0)
        presenter->shm = wl.proxy_marshal_flags((struct wl_proxy *)registry, WL_REGISTRY_BIND,
                                                wl.shm_interface, 1, 0, name, interface, 1, NULL);
}

static void on_global_removed(void *data, struct wl_registry *registry, uint32_t name)
{
}

static bool bind_shm(driver_wayland_presenter *presenter)
{
    static const struct wl_registry_listener listener = {on_global, on_global_removed};
    struct wl_proxy *display = wrap(presenter, presenter->display);
    struct wl_proxy *registry =
        display ? CREATE(display, WL_DISPLAY_GET_REGISTRY, wl.registry_interface) : NULL;
    if (registry) {
        listen_to(registry, &listener, presenter);
        wl.display_roundtrip_queue(presenter->display, presenter->queue);
        wl.proxy_destroy(registry);
    }
    if (display)
        wl.proxy_wrapper_destroy(display);
    return presenter->shm;
}

static void on_release(void *data, struct wl_buffer *released)
{
    ((buffer *)data)->is_busy = false;
}

static bool create_buffer(const driver_wayland_presenter *presenter, buffer *out, VkExtent2D size,
                          enum wl_shm_format format)
{
    static const struct wl_buffer_listener listener = {on_release};
    const int32_t stride = (int32_t)(size.width * sizeof(uint32_t)), bytes = stride * (int32_t)size.height;
    if (!driver_create_shared_memory(&out->memory, (size_t)bytes))
        return false;
    struct wl_proxy *pool =
        CREATE(presenter->shm, WL_SHM_CREATE_POOL, wl.shm_pool_interface, out->memory.file, bytes);
    if (!pool)
        return false;
    out->proxy = CREATE(pool, WL_SHM_POOL_CREATE_BUFFER, wl.buffer_interface, 0, size.width, size.height,
                        stride, format);
    REQUEST(pool, WL_SHM_POOL_DESTROY, WL_MARSHAL_FLAG_DESTROY);
    if (out->proxy)
        listen_to(out->proxy, &listener, out);
    return out->proxy;
}

driver_wayland_presenter *driver_wayland_create(driver_wayland_window window, VkExtent2D size, bool is_opaque,
                                                tw_error *error)
{
    driver_wayland_presenter *presenter = calloc(1, sizeof *presenter);
    if (presenter) {
        presenter->display = window.display;
        presenter->queue = wl.display_create_queue(window.display);
        presenter->surface = presenter->queue ? wrap(presenter, window.surface) : NULL;
    }
    bool ok = presenter && presenter->surface && bind_shm(presenter);
    for (size_t i = 0; ok && i < BUFFER_COUNT; i++)
        ok = create_buffer(presenter, &presenter->buffers[i], size,
                           is_opaque ? WL_SHM_FORMAT_XRGB8888 : WL_SHM_FORMAT_ARGB8888);
    if (ok)
        return presenter;
    driver_wayland_destroy(presenter);
    error_format(error, "cannot share memory with the Wayland compositor");
    return NULL;
}

void driver_wayland_destroy(driver_wayland_presenter *presenter)
{
    if (!presenter)
        return;
    for (const buffer *each = presenter->buffers; each < presenter->buffers + BUFFER_COUNT; each++) {
        if (each->proxy)
            REQUEST(each->proxy, WL_BUFFER_DESTROY, WL_MARSHAL_FLAG_DESTROY);
        driver_free_shared_memory(&each->memory);
    }
    if (presenter->frame)
        wl.proxy_destroy(presenter->frame);
    if (presenter->shm)
        wl.proxy_destroy(presenter->shm);
    if (presenter->surface)
        wl.proxy_wrapper_destroy(presenter->surface);
    if (presenter->queue)
        wl.event_queue_destroy(presenter->queue);
    free(presenter);
}

/* Handles the events that have come, or else waits so long for some. -1 is for ever. False if the connection
 * is gone. */
static bool dispatch(const driver_wayland_presenter *presenter, int milliseconds)
{
    struct wl_display *display = presenter->display;
    if (wl.display_prepare_read_queue(display, presenter->queue) == 0) {
        wl.display_flush(display);
        if (poll(&(struct pollfd){.fd = wl.display_get_fd(display), .events = POLLIN}, 1, milliseconds) <= 0)
            wl.display_cancel_read(display);
        else if (wl.display_read_events(display) != 0)
            return false;
    }
    return wl.display_dispatch_queue_pending(display, presenter->queue) >= 0;
}

static void on_frame(void *data, struct wl_callback *callback, uint32_t time)
{
    driver_wayland_presenter *presenter = data;
    wl.proxy_destroy(presenter->frame);
    presenter->frame = NULL;
}

static bool wait_for_frame(driver_wayland_presenter *presenter)
{
    static const struct wl_callback_listener listener = {on_frame};
    const uint64_t millisecond = 1000000, end = clock_nanoseconds() + PATIENCE_MS * millisecond;
    for (uint64_t now; presenter->frame && (now = clock_nanoseconds()) < end;) {
        if (!dispatch(presenter, (int)divide_up(end - now, millisecond)))
            return false;
    }
    if (!presenter->frame &&
        (presenter->frame = CREATE(presenter->surface, WL_SURFACE_FRAME, wl.callback_interface)))
        listen_to(presenter->frame, &listener, presenter);
    return true;
}

static buffer *find_free_buffer(driver_wayland_presenter *presenter)
{
    for (int wait = 0; dispatch(presenter, wait); wait = -1) {
        for (buffer *each = presenter->buffers; each < presenter->buffers + BUFFER_COUNT; each++) {
            if (!each->is_busy)
                return each;
        }
    }
    return NULL;
}

bool driver_wayland_show(driver_wayland_presenter *presenter, const uint32_t *pixels, bool keeps_pace)
{
    buffer *next = !keeps_pace || wait_for_frame(presenter) ? find_free_buffer(presenter) : NULL;
    if (!next)
        return false;
    memcpy(next->memory.address, pixels, next->memory.size);
    next->is_busy = true;
    REQUEST(presenter->surface, WL_SURFACE_ATTACH, 0, next->proxy, 0, 0);
    REQUEST(presenter->surface, WL_SURFACE_DAMAGE, 0, 0, 0, INT32_MAX, INT32_MAX);
    REQUEST(presenter->surface, WL_SURFACE_COMMIT, 0);
    return wl.display_flush(presenter->display) >= 0 || errno == EAGAIN;
}
