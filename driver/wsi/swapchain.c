/* Swapchains. Presenting waits for the image and shows it from the caller's thread, since an Xlib display may
 * not be safe to use from another. So an image is free again as soon as it has been presented. */
#include "driver/wsi/swapchain.h"

#include <stdlib.h>

#include "driver/queue.h"
#include "driver/resource.h"
#include "driver/wsi/surface.h"
#include "raster/transfer.h"

typedef struct swapchain_image {
    VkImage handle;
    VkDeviceMemory memory;
    bool is_acquired;
} swapchain_image;

struct VkSwapchainKHR_T {
    VkSurfaceKHR surface;
    VkExtent2D size;
    bool is_opaque, is_retired;
    VkResult state;   /* what the latest present found: whether the window still fits, or is gone */
    uint32_t *pixels; /* an image on its way to the window; NULL without one */
    uint32_t next, image_count;
    swapchain_image images[];
};

static VkResult create_image(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                             const VkAllocationCallbacks *callbacks, swapchain_image *image)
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
        /* The surface offers storage, which its sRGB format lacks. */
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

static VkResult fill_swapchain(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                               const VkAllocationCallbacks *callbacks, VkSwapchainKHR swapchain)
{
    *swapchain =
        (struct VkSwapchainKHR_T){.surface = info->surface,
                                  .size = info->imageExtent,
                                  .is_opaque = info->compositeAlpha == VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                  .image_count = info->minImageCount};
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < swapchain->image_count && result == VK_SUCCESS; i++)
        result = create_image(device, info, callbacks, &swapchain->images[i]);
    if (result != VK_SUCCESS || !info->surface->window.connection)
        return result;
    swapchain->pixels = calloc((size_t)swapchain->size.width * swapchain->size.height, sizeof(uint32_t));
    return swapchain->pixels
               ? VK_SUCCESS
               : driver_fail(device->instance, VK_ERROR_OUT_OF_HOST_MEMORY, "out of host memory");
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
    VkResult result = driver_measure_surface(device->instance, info->surface, &(driver_x11_shape){0});
    if (result != VK_SUCCESS)
        return result;
    VkSwapchainKHR swapchain =
        driver_new(device, callbacks, sizeof *swapchain + info->minImageCount * sizeof(swapchain_image));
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
    for (uint32_t i = 0; i < swapchain->image_count; i++) {
        driver_DestroyImage(device, swapchain->images[i].handle, callbacks);
        driver_FreeMemory(device, swapchain->images[i].memory, callbacks);
    }
    free(swapchain->pixels);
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

VkDeviceMemory driver_swapchain_memory(VkSwapchainKHR swapchain, uint32_t index)
{
    return swapchain->images[index].memory;
}

VkResult driver_AcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout,
                                    VkSemaphore semaphore, VkFence fence, uint32_t *out)
{
    if (swapchain->is_retired)
        return VK_ERROR_OUT_OF_DATE_KHR;
    if (swapchain->state < VK_SUCCESS)
        return swapchain->state;
    for (uint32_t i = 0; i < swapchain->image_count; i++) {
        uint32_t index = (swapchain->next + i) % swapchain->image_count;
        if (swapchain->images[index].is_acquired)
            continue;
        swapchain->images[index].is_acquired = true;
        swapchain->next = index + 1;
        *out = index;
        driver_signal_fence(device, fence);
        return swapchain->state;
    }
    /* Only a present frees an image, and none may run during this call. */
    return timeout ? VK_TIMEOUT : VK_NOT_READY;
}

VkResult driver_AcquireNextImage2KHR(VkDevice device, const VkAcquireNextImageInfoKHR *info, uint32_t *out)
{
    return driver_AcquireNextImageKHR(device, info->swapchain, info->timeout, info->semaphore, info->fence,
                                      out);
}

/* Runs on the queue's thread, after all that the present's semaphores stand for. */
static bool pack_image(VkDevice device, const driver_step *step, tw_error *error)
{
    VkSwapchainKHR swapchain = step->object;
    VkBufferImageCopy2 whole = {.imageSubresource.layerCount = 1,
                                .imageExtent = {swapchain->size.width, swapchain->size.height, 1}};
    if (swapchain->pixels)
        raster_copy_image_to_buffer(device->raster, (uint8_t *)swapchain->pixels,
                                    &swapchain->images[step->value].handle->raster, &whole);
    return true;
}

static VkResult present(VkQueue queue, VkSwapchainKHR swapchain, uint32_t index)
{
    VkExtent2D size = swapchain->size;
    driver_x11_shape window = {.size = size};
    VkResult result =
        driver_queue_submit(queue, &(driver_step){pack_image, swapchain, index}, 1, VK_NULL_HANDLE);
    if (result == VK_SUCCESS)
        result = driver_QueueWaitIdle(queue);
    if (result == VK_SUCCESS)
        result = driver_measure_surface(queue->device->instance, swapchain->surface, &window);
    if (result != VK_SUCCESS || !swapchain->pixels)
        return result;

    if (swapchain->is_opaque && window.depth == 32) {
        for (size_t i = 0; i < (size_t)size.width * size.height; i++)
            swapchain->pixels[i] |= 0xff000000;
    }
    driver_x11_show(swapchain->surface->window, swapchain->pixels, (driver_x11_shape){size, window.depth});
    return window.size.width == size.width && window.size.height == size.height ? VK_SUCCESS
                                                                                : VK_SUBOPTIMAL_KHR;
}

VkResult driver_QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info)
{
    VkResult worst = VK_SUCCESS;
    for (uint32_t i = 0; i < info->swapchainCount; i++) {
        VkSwapchainKHR swapchain = info->pSwapchains[i];
        swapchain->state = present(queue, swapchain, info->pImageIndices[i]);
        swapchain->images[info->pImageIndices[i]].is_acquired = false;
        if (info->pResults)
            info->pResults[i] = swapchain->state;
        if (worst >= VK_SUCCESS && swapchain->state != VK_SUCCESS)
            worst = swapchain->state;
    }
    return worst;
}
