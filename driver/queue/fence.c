/* Fences. A fence is a flag, guarded by the device's lock. */
#include "driver/queue/queue.h"

VkResult driver_CreateFence(VkDevice device, const VkFenceCreateInfo *info,
                            const VkAllocationCallbacks *callbacks, VkFence *out)
{
    *out = driver_new(device, callbacks, sizeof **out);
    if (*out)
        (*out)->signaled = info->flags & VK_FENCE_CREATE_SIGNALED_BIT;
    return driver_created(*out);
}

void driver_DestroyFence(VkDevice device, VkFence fence, const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, fence);
}

VkResult driver_ResetFences(VkDevice device, uint32_t count, const VkFence *fences)
{
    pthread_mutex_lock(&device->lock);
    for (uint32_t i = 0; i < count; i++)
        fences[i]->signaled = false;
    pthread_mutex_unlock(&device->lock);
    return VK_SUCCESS;
}

VkResult driver_GetFenceStatus(VkDevice device, VkFence fence)
{
    device->has_host_looked = true;
    pthread_mutex_lock(&device->lock);
    return driver_unlock_with_result(device, fence->signaled ? VK_SUCCESS : VK_NOT_READY);
}

typedef struct fence_wait {
    const VkFence *fences;
    uint32_t count;
    bool all;
} fence_wait;

static bool fences_are_signaled(const void *context)
{
    const fence_wait *wait = context;
    uint32_t signaled = 0;
    for (uint32_t i = 0; i < wait->count; i++)
        signaled += wait->fences[i]->signaled;
    return wait->all ? signaled == wait->count : signaled > 0;
}

VkResult driver_WaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                              uint64_t timeout)
{
    return driver_wait(device, fences_are_signaled, &(fence_wait){fences, count, all}, timeout);
}
