/* vkQueuePresentKHR. The queue's thread copies the image into tightly packed rows, after all earlier
 * submissions have run. The calling thread waits for that copy and then sends the pixels to the window
 * itself, because an Xlib display may not be safe to use from another thread.
 *
 * There is one exception. The queue may be stalled on a timeline semaphore or an event that the caller is
 * about to signal, so waiting would deadlock. In that case the call returns at once, and the queue's thread
 * sends the pixels later. */
#include <time.h>

#include "base/os/clock.h"
#include "driver/queue/semaphore.h"
#include "driver/resource/resource.h"
#include "driver/wsi/surface.h"
#include "driver/wsi/swapchain.h"
#include "raster/transfer/transfer.h"

/* The core protocol cannot wait for a vertical blank, so this keeps the display's rate by the clock. A late
 * image is shown at once, and earns the next ones no credit. */
static void wait_for_refresh(VkSwapchainKHR swapchain)
{
    uint64_t now = clock_nanoseconds();
    if (now < swapchain->next_refresh)
        nanosleep(&(struct timespec){.tv_nsec = (long)(swapchain->next_refresh - now)}, NULL);
    swapchain->next_refresh = MAX(now, swapchain->next_refresh) + swapchain->refresh_period;
}

static VkResult show(VkSwapchainKHR swapchain)
{
    uint32_t *pixels = swapchain->staging.address;
    VkExtent2D size = swapchain->size;
    driver_x11_geometry window;
    if (!pixels)
        return VK_SUCCESS;
    if (swapchain->wayland)
        return driver_wayland_show(swapchain->wayland, pixels, swapchain->keeps_pace)
                   ? VK_SUCCESS
                   : VK_ERROR_SURFACE_LOST_KHR;
    if (!driver_x11_get_geometry(swapchain->surface->window, &window))
        return VK_ERROR_SURFACE_LOST_KHR;
    if (swapchain->is_opaque && window.depth == DRIVER_X11_DEPTH_RGBA) {
        for (size_t i = 0; i < (size_t)size.width * size.height; i++)
            pixels[i] |= DRIVER_X11_ALPHA_MASK;
    }
    wait_for_refresh(swapchain);
    driver_x11_put_image(swapchain->surface->window, pixels, swapchain->segment,
                         (driver_x11_geometry){size, window.depth});
    return window.size.width == size.width && window.size.height == size.height ? VK_SUCCESS
                                                                                : VK_SUBOPTIMAL_KHR;
}

static bool run_present(VkDevice device, const driver_step *step, tw_error *error)
{
    VkSwapchainKHR swapchain = step->object;
    VkBufferImageCopy2 whole = {.imageSubresource.layerCount = 1,
                                .imageExtent = {swapchain->size.width, swapchain->size.height, 1}};
    if (swapchain->staging.address)
        raster_copy_image_to_buffer(device->raster, swapchain->staging.address,
                                    &swapchain->images[step->value].handle->raster, &whole);
    raster_note_present(device->raster, &swapchain->images[step->value].handle->raster);
    pthread_mutex_lock(&device->lock);
    bool is_awaited = swapchain->awaited_serial == device->queue.retired_count + 1;
    pthread_mutex_unlock(&device->lock);
    if (!is_awaited)
        swapchain->state = show(swapchain);
    return true;
}

/* Waits for the present to run, unless the queue stalls first. Returns true if the pixels are ready for the
 * caller to send. */
static bool wait_unless_stalled(VkQueue queue, VkSwapchainKHR swapchain, driver_swapchain_image *image)
{
    VkDevice device = queue->device;
    pthread_mutex_lock(&device->lock);
    image->present_serial = queue->submitted_count;
    while (queue->retired_count < image->present_serial && !driver_queue_is_stalled(queue))
        pthread_cond_wait(&device->changed, &device->lock);
    bool is_packed = queue->retired_count >= image->present_serial;
    swapchain->awaited_serial = 0;
    pthread_mutex_unlock(&device->lock);
    return is_packed;
}

static VkResult present(VkQueue queue, VkSwapchainKHR swapchain, uint32_t index)
{
    VkDevice device = queue->device;
    /* No other thread may submit during this call, so the serial number is known. */
    pthread_mutex_lock(&device->lock);
    swapchain->awaited_serial = queue->submitted_count + 1;
    pthread_mutex_unlock(&device->lock);
    VkResult result =
        driver_queue_submit(queue, &(driver_step){run_present, swapchain, index}, 1, VK_NULL_HANDLE);
    if (result != VK_SUCCESS)
        return swapchain->state = result;
    if (!wait_unless_stalled(queue, swapchain, &swapchain->images[index]))
        return swapchain->state;

    pthread_mutex_lock(&device->lock);
    result = driver_unlock_with_result(device, VK_SUCCESS) ?: show(swapchain);
    if (result == VK_ERROR_SURFACE_LOST_KHR)
        driver_log(device->instance, DRIVER_WINDOW_IS_GONE);
    return swapchain->state = result;
}

VkResult driver_QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info)
{
    VkResult worst = VK_SUCCESS;
    for (uint32_t i = 0; worst == VK_SUCCESS && i < info->waitSemaphoreCount; i++) {
        driver_step wait = driver_wait_step(info->pWaitSemaphores[i], 0);
        worst = wait.run ? driver_queue_submit(queue, &wait, 1, VK_NULL_HANDLE) : VK_SUCCESS;
    }
    for (uint32_t i = 0; i < info->swapchainCount; i++) {
        VkSwapchainKHR swapchain = info->pSwapchains[i];
        VkResult result = present(queue, swapchain, info->pImageIndices[i]);
        swapchain->images[info->pImageIndices[i]].is_acquired = false;
        if (info->pResults)
            info->pResults[i] = result;
        if (worst >= VK_SUCCESS && result != VK_SUCCESS)
            worst = result;
    }
    return worst;
}

void driver_finish_presents(VkDevice device, VkSwapchainKHR swapchain)
{
    pthread_mutex_lock(&device->lock);
    for (uint32_t i = 0; i < swapchain->image_count; i++) {
        while (device->queue.retired_count < swapchain->images[i].present_serial)
            pthread_cond_wait(&device->changed, &device->lock);
    }
    pthread_mutex_unlock(&device->lock);
}
