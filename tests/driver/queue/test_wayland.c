/* Tests presenting on Wayland, to a compositor of one surface that runs on a thread of the test. */
#include <pthread.h>
#include <sys/socket.h>
#include <wayland-client.h>
#include <wayland-server.h>

#include "tests/driver/present.h"

#include <vulkan/vulkan_wayland.h>

static struct {
    struct wl_display *display;
    struct wl_resource *buffer, *frame; /* pending until the commit */
    struct wl_listener disconnected;
    _Atomic uint32_t shown, wrong_pixels, paced;
} server;

static void destroy(struct wl_client *client, struct wl_resource *resource)
{
    (void)client;
    wl_resource_destroy(resource);
}

static void attach(struct wl_client *client, struct wl_resource *surface, struct wl_resource *buffer,
                   int32_t x, int32_t y)
{
    (void)client, (void)surface, (void)x, (void)y;
    server.buffer = buffer;
}

static void damage(struct wl_client *client, struct wl_resource *surface, int32_t x, int32_t y, int32_t width,
                   int32_t height)
{
    (void)client, (void)surface, (void)x, (void)y, (void)width, (void)height;
}

static void frame(struct wl_client *client, struct wl_resource *surface, uint32_t id)
{
    (void)surface;
    server.frame = wl_resource_create(client, &wl_callback_interface, 1, id);
}

static void commit(struct wl_client *client, struct wl_resource *surface)
{
    (void)client, (void)surface;
    const uint32_t *pixels = wl_shm_buffer_get_data(wl_shm_buffer_get(server.buffer));
    foreach_pixel(x, y) server.wrong_pixels += pixels[y * WIDTH + x] != present_pixel(x, y, server.shown);
    server.shown++;
    wl_buffer_send_release(server.buffer);
    if (server.frame) {
        server.paced++;
        wl_callback_send_done(server.frame, 0);
        wl_resource_destroy(server.frame);
        server.frame = NULL;
    }
}

static void create_surface(struct wl_client *client, struct wl_resource *compositor, uint32_t id)
{
    static const struct wl_surface_interface requests = {
        .destroy = destroy, .attach = attach, .damage = damage, .frame = frame, .commit = commit};
    (void)compositor;
    wl_resource_set_implementation(wl_resource_create(client, &wl_surface_interface, 1, id), &requests, NULL,
                                   NULL);
}

static void bind_compositor(struct wl_client *client, void *data, uint32_t version, uint32_t id)
{
    static const struct wl_compositor_interface requests = {.create_surface = create_surface};
    wl_resource_set_implementation(wl_resource_create(client, &wl_compositor_interface, (int)version, id),
                                   &requests, data, NULL);
}

static void stop(struct wl_listener *listener, void *client)
{
    (void)listener, (void)client;
    wl_display_terminate(server.display);
}

static void *serve(void *unused)
{
    wl_display_run(server.display);
    wl_display_destroy(server.display);
    return unused;
}

/* The compositor's thread ends when the connection that this returns is closed. */
static struct wl_display *start_server(pthread_t *thread)
{
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    server.display = wl_display_create();
    wl_global_create(server.display, &wl_compositor_interface, 1, NULL, bind_compositor);
    wl_display_init_shm(server.display);
    server.disconnected.notify = stop;
    wl_client_add_destroy_listener(wl_client_create(server.display, ends[0]), &server.disconnected);
    assert_int_equal(pthread_create(thread, NULL, serve, NULL), 0);
    return wl_display_connect_to_fd(ends[1]);
}

static void frames_reach_the_compositor_in_order(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    pthread_t thread;
    struct wl_display *display = start_server(&thread);
    struct wl_registry *registry = wl_display_get_registry(display);
    const uint32_t first_global = 1, frames = 7;
    struct wl_compositor *compositor = wl_registry_bind(registry, first_global, &wl_compositor_interface, 1);
    struct wl_surface *window = wl_compositor_create_surface(compositor);
    VkSurfaceKHR surface;
    CHECK(vkCreateWaylandSurfaceKHR(g->instance,
                                    INFO(VkWaylandSurfaceCreateInfoKHR, WAYLAND_SURFACE_CREATE_INFO_KHR,
                                         .display = display, .surface = window),
                                    NULL, &surface));
    VkSwapchainKHR swapchain = present_new_swapchain(g, surface, (VkExtent2D){WIDTH, HEIGHT}, VK_NULL_HANDLE);
    for (uint32_t i = 0; i < frames; i++)
        CHECK(present_pattern(g, swapchain, i));
    present_close(g, swapchain, surface);
    wl_surface_destroy(window);
    assert_true(wl_display_roundtrip(display) >= 0);
    wl_compositor_destroy(compositor);
    wl_registry_destroy(registry);
    wl_display_disconnect(display);
    pthread_join(thread, NULL);
    assert_int_equal(server.shown, frames);
    assert_true(server.paced > 0);
    assert_int_equal(server.wrong_pixels, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {GPU_TEST(frames_reach_the_compositor_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
