/* Creates swapchains, and hands out their images in round-robin order. A swapchain's images are ordinary
 * images in device memory. */
#include "driver/wsi/swapchain.h"

#include "driver/queue/semaphore.h"
#include "driver/resource/resource.h"
#include "driver/wsi/surface.h"

static VkResult create_image(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                             const VkAllocationCallbacks *callbacks, driver_swapchain_image *image)
{
    VkImageCreateInfo image_info = {
        .flags = info->flags & VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR
                     ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT
                     : 0,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = info->imageFormat,
        .extent = {info->imageExtent.width, info->imageExtent.height, 1},
        .mipLevels = 1,
        .arrayLayers = info->imageArrayLayers,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        /* The surface offers storage usage, which its sRGB format lacks, so the image is not checked for that
         * usage. */
        .usage = info->imageUsage & ~VK_IMAGE_USAGE_STORAGE_BIT,
    };
    VkResult result = driver_CreateImage(device, &image_info, callbacks, &image->handle);
    if (result != VK_SUCCESS)
        return result;
    VkMemoryRequirements needs;
    driver_GetImageMemoryRequirements(device, image->handle, &needs);
    result = driver_AllocateMemory(device, &(VkMemoryAllocateInfo){.allocationSize = needs.size}, callbacks,
                                   &image->memory);
    return result == VK_SUCCESS ? driver_BindImageMemory(device, image->handle, image->memory, 0) : result;
}

static VkResult connect_to_window(VkInstance instance, VkSwapchainKHR swapchain)
{
    const struct VkSurfaceKHR_T *surface = swapchain->surface;
    if (!driver_create_shared_memory(&swapchain->staging, (size_t)swapchain->size.width *
                                                              swapchain->size.height * sizeof(uint32_t)))
        return driver_fail(instance, VK_ERROR_OUT_OF_HOST_MEMORY,
                           "cannot make shared memory for a swapchain");
    if (surface->wayland.display) {
        tw_error error;
        swapchain->wayland =
            driver_wayland_create(surface->wayland, swapchain->size, swapchain->is_opaque, &error);
        return swapchain->wayland ? VK_SUCCESS
                                  : driver_fail(instance, VK_ERROR_INITIALIZATION_FAILED, "%s", error.text);
    }
    swapchain->segment = driver_x11_share(surface->window.connection, &swapchain->staging);
    uint32_t rate = swapchain->keeps_pace ? driver_x11_refresh_rate(surface->window) : 0;
    swapchain->refresh_period = rate ? 1000000000 / rate : 0;
    return VK_SUCCESS;
}

static VkResult fill_swapchain(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                               const VkAllocationCallbacks *callbacks, VkSwapchainKHR swapchain)
{
    *swapchain =
        (struct VkSwapchainKHR_T){.surface = info->surface,
                                  .size = info->imageExtent,
                                  .is_opaque = info->compositeAlpha == VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                  .keeps_pace = info->presentMode == VK_PRESENT_MODE_FIFO_KHR ||
                                                info->presentMode == VK_PRESENT_MODE_FIFO_RELAXED_KHR,
                                  .image_count = info->minImageCount};
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < swapchain->image_count && result == VK_SUCCESS; i++)
        result = create_image(device, info, callbacks, &swapchain->images[i]);
    bool is_headless = info->surface->base.platform == VK_ICD_WSI_PLATFORM_HEADLESS;
    return result != VK_SUCCESS || is_headless ? result : connect_to_window(device->instance, swapchain);
}

VkResult driver_CreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                                   const VkAllocationCallbacks *callbacks, VkSwapchainKHR *out)
{
    if (info->oldSwapchain)
        info->oldSwapchain->is_retired = true;
    if (!info->imageExtent.width || !info->imageExtent.height || !info->minImageCount ||
        (info->imageFormat != VK_FORMAT_B8G8R8A8_UNORM && info->imageFormat != VK_FORMAT_B8G8R8A8_SRGB))
        return driver_fail(device->instance, VK_ERROR_INITIALIZATION_FAILED,
                           "a swapchain needs images with a size and a B8G8R8A8 format");
    VkResult result = driver_get_surface_geometry(device->instance, info->surface, &(driver_x11_geometry){0});
    if (result != VK_SUCCESS)
        return result;
    VkSwapchainKHR swapchain = driver_new(
        device, callbacks, sizeof *swapchain + info->minImageCount * sizeof(driver_swapchain_image));
    if (!swapchain)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    result = fill_swapchain(device, info, callbacks, swapchain);
    if (result == VK_SUCCESS)
        *out = swapchain;
    else
        driver_DestroySwapchainKHR(device, swapchain, callbacks);
    return result;
}

void driver_DestroySwapchainKHR(VkDevice device, VkSwapchainKHR swapchain,
                                const VkAllocationCallbacks *callbacks)
{
    if (!swapchain)
        return;
    driver_finish_presents(device, swapchain);
    for (uint32_t i = 0; i < swapchain->image_count; i++) {
        driver_DestroyImage(device, swapchain->images[i].handle, callbacks);
        driver_FreeMemory(device, swapchain->images[i].memory, callbacks);
    }
    driver_wayland_destroy(swapchain->wayland);
    if (swapchain->segment)
        driver_x11_unshare(swapchain->surface->window.connection, swapchain->segment);
    driver_free_shared_memory(&swapchain->staging);
    driver_delete(device, callbacks, swapchain);
}

VkResult driver_GetSwapchainImagesKHR(VkDevice device, VkSwapchainKHR swapchain, uint32_t *count,
                                      VkImage *out)
{
    VkResult result = driver_limit_count(count, out, swapchain->image_count);
    for (uint32_t i = 0; out && i < *count; i++)
        out[i] = swapchain->images[i].handle;
    return result;
}

/* This form of the call can also make an image share the memory of a swapchain's image. It cannot fail. */
VkResult driver_BindImageMemory2(VkDevice device, uint32_t count, const VkBindImageMemoryInfo *infos)
{
    for (const VkBindImageMemoryInfo *info = infos; info < infos + count; info++) {
        const VkBindImageMemorySwapchainInfoKHR *shared =
            driver_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR);
        if (shared && shared->swapchain)
            driver_BindImageMemory(device, info->image, shared->swapchain->images[shared->imageIndex].memory,
                                   0);
        else
            driver_BindImageMemory(device, info->image, info->memory, info->memoryOffset);
        driver_report_bound(info->pNext);
    }
    return VK_SUCCESS;
}

VkResult driver_AcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout,
                                    VkSemaphore semaphore, VkFence fence, uint32_t *out)
{
    if (swapchain->is_retired)
        return VK_ERROR_OUT_OF_DATE_KHR;
    VkResult state = swapchain->state;
    if (state < VK_SUCCESS)
        return state;
    for (uint32_t i = 0; i < swapchain->image_count; i++) {
        uint32_t index = (swapchain->next + i) % swapchain->image_count;
        if (swapchain->images[index].is_acquired)
            continue;
        swapchain->images[index].is_acquired = true;
        swapchain->next = index + 1;
        *out = index;
        /* The image's latest present may still be in the queue, so the fence waits for that. The semaphore
         * is signalled at once, because any work of this device that waits for it is queued after that
         * present. */
        driver_step signal = semaphore ? driver_signal_step(semaphore, 0) : (driver_step){0};
        if (signal.run)
            signal.run(device, &signal, NULL);
        driver_signal_fence_after(&device->queue, swapchain->images[index].present_serial, fence);
        return state;
    }
    /* Only a present can free an image, and Vulkan forbids one during this call, so waiting would not
     * help. */
    return timeout ? VK_TIMEOUT : VK_NOT_READY;
}

VkResult driver_AcquireNextImage2KHR(VkDevice device, const VkAcquireNextImageInfoKHR *info, uint32_t *out)
{
    return driver_AcquireNextImageKHR(device, info->swapchain, info->timeout, info->semaphore, info->fence,
                                      out);
}
