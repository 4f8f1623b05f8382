/* Tests surfaces and swapchains, both headless and in the windows of an X server that the test starts. */
#include <X11/Xlib-xcb.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/driver/draw.h"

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

static VkSwapchainKHR new_swapchain(gpu *g, VkSurfaceKHR surface, VkExtent2D size, VkSwapchainKHR old)
{
    VkBool32 supported;
    CHECK(vkGetPhysicalDeviceSurfaceSupportKHR(g->physical, 0, surface, &supported));
    assert_true(supported);
    VkSwapchainKHR swapchain;
    CHECK(vkCreateSwapchainKHR(g->device,
                               INFO(VkSwapchainCreateInfoKHR, SWAPCHAIN_CREATE_INFO_KHR, .surface = surface,
                                    .minImageCount = 3, .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
                                    .imageExtent = size, .imageArrayLayers = 1,
                                    .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                    .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                                    .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                    .presentMode = VK_PRESENT_MODE_FIFO_KHR, .oldSwapchain = old),
                               NULL, &swapchain));
    return swapchain;
}

static void close_swapchain(gpu *g, VkSwapchainKHR swapchain, VkSurfaceKHR surface)
{
    vkDeviceWaitIdle(g->device);
    vkDestroySwapchainKHR(g->device, swapchain, NULL);
    vkDestroySurfaceKHR(g->instance, surface, NULL);
}

static uint32_t pattern(uint32_t x, uint32_t y, uint32_t frame)
{
    return x << 16 | y << 8 | frame;
}

/* Only the semaphores order the acquire, the copy and the present. */
static VkResult present_pattern(gpu *g, VkSwapchainKHR swapchain, uint32_t frame)
{
    VkSemaphoreCreateInfo *binary = INFO(VkSemaphoreCreateInfo, SEMAPHORE_CREATE_INFO, .flags = 0);
    VkSemaphore acquired = GPU_CREATE(g, Semaphore, binary), drawn = GPU_CREATE(g, Semaphore, binary);
    VkImage images[8];
    uint32_t index;
    CHECK(vkGetSwapchainImagesKHR(g->device, swapchain, &(uint32_t){COUNT_OF(images)}, images));
    VkResult result =
        vkAcquireNextImageKHR(g->device, swapchain, UINT64_MAX, acquired, VK_NULL_HANDLE, &index);
    if (result < VK_SUCCESS)
        return result;

    gpu_buffer pixels = gpu_new_buffer(g, NULL, PIXELS * sizeof(uint32_t));
    foreach_pixel(x, y)((uint32_t *)pixels.data)[y * WIDTH + x] = pattern(x, y, frame);
    gpu_image image = {.handle = images[index], .whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    gpu_transition(g, &image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(g->commands, pixels.handle, image.handle, image.layout, 1,
                           &(VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                                .imageExtent = {WIDTH, HEIGHT, 1}});
    gpu_transition(g, &image, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    CHECK(vkEndCommandBuffer(g->commands));
    CHECK(vkQueueSubmit(g->queue, 1,
                        INFO(VkSubmitInfo, SUBMIT_INFO, .waitSemaphoreCount = 1, .pWaitSemaphores = &acquired,
                             .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                             .commandBufferCount = 1, .pCommandBuffers = &g->commands,
                             .signalSemaphoreCount = 1, .pSignalSemaphores = &drawn),
                        VK_NULL_HANDLE));
    g->commands = gpu_new_commands(g, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    gpu_begin_commands(g->commands);
    return vkQueuePresentKHR(g->queue, INFO(VkPresentInfoKHR, PRESENT_INFO_KHR, .waitSemaphoreCount = 1,
                                            .pWaitSemaphores = &drawn, .swapchainCount = 1,
                                            .pSwapchains = &swapchain, .pImageIndices = &index));
}

static void expect_pattern(Window window, uint32_t frame)
{
    XImage *shown = XGetImage(display, window, 0, 0, WIDTH, HEIGHT, AllPlanes, ZPixmap);
    foreach_pixel(x, y) assert_int_equal(shown->f.get_pixel(shown, x, y), pattern(x, y, frame));
    shown->f.destroy_image(shown);
}

static void expect_frames_in_window(gpu *g, VkSurfaceKHR surface, Window window)
{
    VkSwapchainKHR swapchain = new_swapchain(g, surface, (VkExtent2D){WIDTH, HEIGHT}, VK_NULL_HANDLE);
    for (uint32_t frame = 0; frame < 5; frame++) {
        CHECK(present_pattern(g, swapchain, frame));
        expect_pattern(window, frame);
    }
    close_swapchain(g, swapchain, surface);
}

/* Every image is presented while the queue waits for the host, and one is acquired again. */
static void presents_behind_a_timeline_wait(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    Window window = open_window();
    VkSurfaceKHR surface = xlib_surface(g, window);
    VkSwapchainKHR swapchain = new_swapchain(g, surface, (VkExtent2D){WIDTH, HEIGHT}, VK_NULL_HANDLE);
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
    close_swapchain(g, swapchain, surface);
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
    VkSwapchainKHR swapchain = new_swapchain(g, surface, (VkExtent2D){WIDTH, HEIGHT}, VK_NULL_HANDLE);
    XResizeWindow(display, window, 100, 50);
    assert_int_equal(present_pattern(g, swapchain, 0), VK_SUBOPTIMAL_KHR);
    VkSurfaceCapabilitiesKHR capabilities;
    CHECK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(g->physical, surface, &capabilities));
    assert_int_equal(capabilities.currentExtent.width, 100);

    XDestroyWindow(display, window);
    assert_int_equal(present_pattern(g, swapchain, 1), VK_ERROR_SURFACE_LOST_KHR);
    gpu_expect_message(g, "window is gone");
    XSync(display, False); /* it would end the program if the driver had left an error behind */
    close_swapchain(g, swapchain, surface);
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
    VkSwapchainKHR swapchain = new_swapchain(g, surface, (VkExtent2D){WIDTH, HEIGHT}, VK_NULL_HANDLE);
    for (uint32_t frame = 0; frame < 5; frame++)
        CHECK(present_pattern(g, swapchain, frame));
    close_swapchain(g, swapchain, surface);
}

static void runs_out_of_images_and_retires(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkSurfaceKHR surface = headless_surface(g);
    VkSwapchainKHR old = new_swapchain(g, surface, (VkExtent2D){WIDTH, HEIGHT}, VK_NULL_HANDLE);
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

    VkSwapchainKHR swapchain = new_swapchain(g, surface, (VkExtent2D){WIDTH, HEIGHT}, old);
    assert_int_equal(present_pattern(g, old, 0), VK_ERROR_OUT_OF_DATE_KHR);
    vkDestroySwapchainKHR(g->device, old, NULL);
    CHECK(present_pattern(g, swapchain, 0));
    close_swapchain(g, swapchain, surface);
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
