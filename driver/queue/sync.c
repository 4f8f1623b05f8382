/* Fences and semaphores. A fence is a flag and a timeline semaphore is a counter, both guarded by the
 * device's lock. A binary semaphore has no state. */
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

VkResult driver_CreateSemaphore(VkDevice device, const VkSemaphoreCreateInfo *info,
                                const VkAllocationCallbacks *callbacks, VkSemaphore *out)
{
    const VkSemaphoreTypeCreateInfo *type =
        driver_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    *out = driver_new(device, callbacks, sizeof **out);
    if (*out && type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE)
        **out = (struct VkSemaphore_T){.is_timeline = true, .value = type->initialValue};
    return driver_created(*out);
}

void driver_DestroySemaphore(VkDevice device, VkSemaphore semaphore, const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, semaphore);
}

VkResult driver_GetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, uint64_t *out)
{
    pthread_mutex_lock(&device->lock);
    *out = semaphore->value;
    return driver_unlock_with_result(device, VK_SUCCESS);
}

/* The signals of one batch may come in any order, so a smaller value can follow a larger one and must not
 * lower the counter. */
static void signal_timeline(VkDevice device, VkSemaphore semaphore, uint64_t value)
{
    pthread_mutex_lock(&device->lock);
    semaphore->value = MAX(semaphore->value, value);
    driver_unlock_changed(device);
}

VkResult driver_SignalSemaphore(VkDevice device, const VkSemaphoreSignalInfo *info)
{
    signal_timeline(device, info->semaphore, info->value);
    return VK_SUCCESS;
}

bool driver_signal_timeline(VkDevice device, const driver_step *step, tw_error *error)
{
    signal_timeline(device, step->object, step->value);
    return true;
}

static bool timelines_are_reached(const void *context)
{
    const VkSemaphoreWaitInfo *wait = context;
    uint32_t reached = 0;
    for (uint32_t i = 0; i < wait->semaphoreCount; i++)
        reached += wait->pSemaphores[i]->value >= wait->pValues[i];
    return wait->flags & VK_SEMAPHORE_WAIT_ANY_BIT ? reached > 0 : reached == wait->semaphoreCount;
}

VkResult driver_WaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout)
{
    return driver_wait(device, timelines_are_reached, info, timeout);
}

bool driver_wait_timeline(VkDevice device, const driver_step *step, tw_error *error)
{
    VkSemaphoreWaitInfo wait = {
        .semaphoreCount = 1, .pSemaphores = &(VkSemaphore){step->object}, .pValues = &step->value};
    return driver_queue_wait(device, timelines_are_reached, &wait, "a semaphore", error);
}
