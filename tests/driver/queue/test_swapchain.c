/* Tests surfaces and swapchains, both headless and in the windows of an X server that the test starts. */
#include <X11/Xlib-xcb.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/driver/present.h"

#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

static pid_t server;
static Display *display; /* NULL without Xvfb */

static int start_server(void **state)
{
    (void)state;
    int ends[2];
    if (pipe(ends) != 0)
        return -1;
    char channel[16], name[16] = ":";
    snprintf(channel, sizeof channel, "%d", ends[1]);
    const char *words[] = {"Xvfb",       "-displayfd", channel, "-screen", "0",
                           "200x150x24", "-nolisten",  "tcp",   NULL};
    bool started = posix_spawnp(&server, words[0], NULL, NULL, (char **)words, environ) == 0;
    close(ends[1]);
    FILE *number = fdopen(ends[0], "r");
    if (started && number && fscanf(number, "%8s", name + 1) == 1)
        display = XOpenDisplay(name);
    if (number)
        fclose(number);
    return started && !display ? -1 : 0;
}

static int stop_server(void **state)
{
    (void)state;
    if (display) {
        XCloseDisplay(display);
        kill(server, SIGTERM);
        waitpid(server, NULL, 0);
    }
    return 0;
}

static Window open_window(void)
{
    if (!display)
        skip();
    REQUIRE(display);
    Window window = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, WIDTH, HEIGHT, 0, 0, 0);
    XMapRaised(display, window);
    XSync(display, False);
    return window;
}

static VkSurfaceKHR xlib_surface(gpu *g, Window window)
{
    VkSurfaceKHR surface;
    CHECK(vkCreateXlibSurfaceKHR(
        g->instance,
        INFO(VkXlibSurfaceCreateInfoKHR, XLIB_SURFACE_CREATE_INFO_KHR, .dpy = display, .window = window),
        NULL, &surface));
    return surface;
}

static void expect_pattern(Window window, uint32_t frame)
{
    XImage *shown = XGetImage(display, window, 0, 0, WIDTH, HEIGHT, AllPlanes, ZPixmap);
    foreach_pixel(x, y) assert_int_equal(shown->f.get_pixel(shown, x, y), present_pixel(x, y, frame));
    shown->f.destroy_image(shown);
}

static void expect_frames_in_window(gpu *g, VkSurfaceKHR surface, Window window)
{
    VkSwapchainKHR swapchain = present_new_swapchain(g, surface, (VkExtent2D){WIDTH, HEIGHT}, VK_NULL_HANDLE);
    for (uint32_t frame = 0; frame < 5; frame++) {
        CHECK(present_pattern(g, swapchain, frame));
        expect_pattern(window, frame);
    }
    present_close(g, swapchain, surface);
}

/* Every image is presented while the queue waits for the host, and one is acquired again. */
static void presents_behind_a_timeline_wait(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    Window window = open_window();
    VkSurfaceKHR surface = xlib_surface(g, window);
    VkSwapchainKHR swapchain = present_new_swapchain(g, surface, (VkExtent2D){WIDTH, HEIGHT}, VK_NULL_HANDLE);
    VkSemaphore timeline = gpu_new_timeline(g, 0);
    VkSemaphoreSubmitInfo *wait =
        INFO(VkSemaphoreSubmitInfo, SEMAPHORE_SUBMIT_INFO, .semaphore = timeline, .value = 1);
    CHECK(vkQueueSubmit2(
        g->queue, 1,
        INFO(VkSubmitInfo2, SUBMIT_INFO_2, .waitSemaphoreInfoCount = 1, .pWaitSemaphoreInfos = wait),
        VK_NULL_HANDLE));
    for (uint32_t frame = 0; frame < 4; frame++)
        CHECK(present_pattern(g, swapchain, frame));
    VkFence fence = GPU_CREATE(g, Fence, INFO(VkFenceCreateInfo, FENCE_CREATE_INFO, .flags = 0));
    CHECK(vkAcquireNextImageKHR(g->device, swapchain, UINT64_MAX, VK_NULL_HANDLE, fence, &(uint32_t){0}));
    assert_int_equal(vkGetFenceStatus(g->device, fence), VK_NOT_READY);

    CHECK(vkSignalSemaphore(
        g->device, INFO(VkSemaphoreSignalInfo, SEMAPHORE_SIGNAL_INFO, .semaphore = timeline, .value = 1)));
    CHECK(vkWaitForFences(g->device, 1, &fence, true, UINT64_MAX));
    CHECK(vkQueueWaitIdle(g->queue));
    expect_pattern(window, 3);
    CHECK(present_pattern(g, swapchain, 4));
    expect_pattern(window, 4);
    present_close(g, swapchain, surface);
}

static void shows_frames_through_xlib(void **state)
{
    Window window = open_window();
    expect_frames_in_window(*state, xlib_surface(*state, window), window);
}

static void shows_frames_through_xcb(void **state)
{
    gpu *g = *state;
    Window window = open_window();
    VkSurfaceKHR surface;
    CHECK(vkCreateXcbSurfaceKHR(g->instance,
                                INFO(VkXcbSurfaceCreateInfoKHR, XCB_SURFACE_CREATE_INFO_KHR,
                                     .connection = XGetXCBConnection(display), .window = window),
                                NULL, &surface));
    expect_frames_in_window(g, surface, window);
}

static void tells_of_a_resized_and_a_closed_window(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    Window window = open_window();
    VkSurfaceKHR surface = xlib_surface(g, window);
    VkSwapchainKHR swapchain = present_new_swapchain(g, surface, (VkExtent2D){WIDTH, HEIGHT}, VK_NULL_HANDLE);
    XResizeWindow(display, window, 100, 50);
    assert_int_equal(present_pattern(g, swapchain, 0), VK_SUBOPTIMAL_KHR);
    VkSurfaceCapabilitiesKHR capabilities;
    CHECK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(g->physical, surface, &capabilities));
    assert_int_equal(capabilities.currentExtent.width, 100);

    XDestroyWindow(display, window);
    assert_int_equal(present_pattern(g, swapchain, 1), VK_ERROR_SURFACE_LOST_KHR);
    gpu_expect_message(g, "window is gone");
    XSync(display, False); /* it would end the program if the driver had left an error behind */
    present_close(g, swapchain, surface);
}

static VkSurfaceKHR headless_surface(gpu *g)
{
    VkSurfaceKHR surface;
    CHECK(((PFN_vkCreateHeadlessSurfaceEXT)vkGetInstanceProcAddr(g->instance, "vkCreateHeadlessSurfaceEXT"))(
        g->instance, INFO(VkHeadlessSurfaceCreateInfoEXT, HEADLESS_SURFACE_CREATE_INFO_EXT, .flags = 0), NULL,
        &surface));
    return surface;
}

static void presents_without_a_display(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkSurfaceKHR surface = headless_surface(g);
    VkSwapchainKHR swapchain = present_new_swapchain(g, surface, (VkExtent2D){WIDTH, HEIGHT}, VK_NULL_HANDLE);
    for (uint32_t frame = 0; frame < 5; frame++)
        CHECK(present_pattern(g, swapchain, frame));
    present_close(g, swapchain, surface);
}

static void runs_out_of_images_and_retires(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkSurfaceKHR surface = headless_surface(g);
    VkSwapchainKHR old = present_new_swapchain(g, surface, (VkExtent2D){WIDTH, HEIGHT}, VK_NULL_HANDLE);
    VkFence fence = GPU_CREATE(g, Fence, INFO(VkFenceCreateInfo, FENCE_CREATE_INFO, .flags = 0));
    uint32_t index, seen = 0;
    for (int i = 0; i < 3; i++) {
        CHECK(vkAcquireNextImageKHR(g->device, old, 0, VK_NULL_HANDLE, fence, &index));
        CHECK(vkWaitForFences(g->device, 1, &fence, true, UINT64_MAX));
        CHECK(vkResetFences(g->device, 1, &fence));
        seen |= 1u << index;
    }
    assert_int_equal(seen, 7);
    assert_int_equal(vkAcquireNextImageKHR(g->device, old, 0, VK_NULL_HANDLE, fence, &index), VK_NOT_READY);
    assert_int_equal(vkAcquireNextImageKHR(g->device, old, 9, VK_NULL_HANDLE, fence, &index), VK_TIMEOUT);

    VkSwapchainKHR swapchain = present_new_swapchain(g, surface, (VkExtent2D){WIDTH, HEIGHT}, old);
    assert_int_equal(present_pattern(g, old, 0), VK_ERROR_OUT_OF_DATE_KHR);
    vkDestroySwapchainKHR(g->device, old, NULL);
    CHECK(present_pattern(g, swapchain, 0));
    present_close(g, swapchain, surface);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(shows_frames_through_xlib),
        GPU_TEST(shows_frames_through_xcb),
        GPU_TEST_UNVALIDATED(tells_of_a_resized_and_a_closed_window),
        GPU_TEST_UNVALIDATED(presents_behind_a_timeline_wait),
        GPU_TEST(presents_without_a_display),
        GPU_TEST_UNVALIDATED(runs_out_of_images_and_retires),
    };
    return cmocka_run_group_tests(tests, start_server, stop_server);
}
