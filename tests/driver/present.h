/* Swapchains for the tests of each window system. */
#pragma once

#include "tests/driver/draw.h"

/* Three opaque BGRA images, in FIFO mode. */
VkSwapchainKHR present_new_swapchain(gpu *g, VkSurfaceKHR surface, VkExtent2D size, VkSwapchainKHR old);
void present_close(gpu *g, VkSwapchainKHR swapchain, VkSurfaceKHR surface);
/* Presents a picture whose pixels are those of present_pixel. */
VkResult present_pattern(gpu *g, VkSwapchainKHR swapchain, uint32_t frame);
uint32_t present_pixel(uint32_t x, uint32_t y, uint32_t frame);
