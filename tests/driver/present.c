#include "tests/driver/present.h"

VkSwapchainKHR present_new_swapchain(gpu *g, VkSurfaceKHR surface, VkExtent2D size, VkSwapchainKHR old)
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

void present_close(gpu *g, VkSwapchainKHR swapchain, VkSurfaceKHR surface)
{
    vkDeviceWaitIdle(g->device);
    vkDestroySwapchainKHR(g->device, swapchain, NULL);
    vkDestroySurfaceKHR(g->instance, surface, NULL);
}

uint32_t present_pixel(uint32_t x, uint32_t y, uint32_t frame)
{
    return x << 16 | y << 8 | frame;
}

/* Only the semaphores order the acquire, the copy and the present. */
VkResult present_pattern(gpu *g, VkSwapchainKHR swapchain, uint32_t frame)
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
    foreach_pixel(x, y)((uint32_t *)pixels.data)[y * WIDTH + x] = present_pixel(x, y, frame);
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
