/* Fences, semaphores, events and barriers. */
#include <errno.h>
#include <time.h>

#include "driver/command.h"

struct VkSemaphore_T {
    char unused; /* the queue's order does all of a binary semaphore's work */
};

struct VkEvent_T {
    bool set;
};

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

static struct timespec deadline_after(uint64_t nanoseconds)
{
    const uint64_t second = 1000000000;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    uint64_t fraction = now.tv_nsec + nanoseconds % second;
    return (struct timespec){now.tv_sec + nanoseconds / second + fraction / second, fraction % second};
}

static bool fences_are_signaled(const VkFence *fences, uint32_t count, bool all)
{
    uint32_t signaled = 0;
    for (uint32_t i = 0; i < count; i++)
        signaled += fences[i]->signaled;
    return all ? signaled == count : signaled > 0;
}

VkResult driver_WaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                              uint64_t timeout)
{
    struct timespec deadline = deadline_after(timeout);
    bool expired = timeout == 0;
    pthread_mutex_lock(&device->lock);
    while (!fences_are_signaled(fences, count, all) && !device->lost && !expired)
        expired =
            pthread_cond_clockwait(&device->changed, &device->lock, CLOCK_MONOTONIC, &deadline) == ETIMEDOUT;
    return driver_unlock_with_result(device,
                                     fences_are_signaled(fences, count, all) ? VK_SUCCESS : VK_TIMEOUT);
}

VkResult driver_CreateSemaphore(VkDevice device, const VkSemaphoreCreateInfo *info,
                                const VkAllocationCallbacks *callbacks, VkSemaphore *out)
{
    const VkSemaphoreTypeCreateInfo *type =
        driver_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    if (type && type->semaphoreType != VK_SEMAPHORE_TYPE_BINARY)
        return driver_refuse(device, "timeline semaphores");
    *out = driver_new(device, callbacks, sizeof **out);
    return driver_created(*out);
}

void driver_DestroySemaphore(VkDevice device, VkSemaphore semaphore, const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, semaphore);
}

VkResult driver_CreateEvent(VkDevice device, const VkEventCreateInfo *info,
                            const VkAllocationCallbacks *callbacks, VkEvent *out)
{
    *out = driver_new(device, callbacks, sizeof **out);
    return driver_created(*out);
}

void driver_DestroyEvent(VkDevice device, VkEvent event, const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, event);
}

VkResult driver_GetEventStatus(VkDevice device, VkEvent event)
{
    pthread_mutex_lock(&device->lock);
    return driver_unlock_with_result(device, event->set ? VK_EVENT_SET : VK_EVENT_RESET);
}

static void change_event(VkDevice device, VkEvent event, bool set)
{
    pthread_mutex_lock(&device->lock);
    event->set = set;
    pthread_cond_broadcast(&device->changed);
    pthread_mutex_unlock(&device->lock);
}

VkResult driver_SetEvent(VkDevice device, VkEvent event)
{
    change_event(device, event, true);
    return VK_SUCCESS;
}

VkResult driver_ResetEvent(VkDevice device, VkEvent event)
{
    change_event(device, event, false);
    return VK_SUCCESS;
}

typedef struct event_change {
    VkEvent event;
    bool set;
} event_change;

static bool run_change_event(driver_executor *executor, const void *arguments)
{
    const event_change *change = arguments;
    change_event(executor->device, change->event, change->set);
    return true;
}

void driver_CmdSetEvent(VkCommandBuffer commands, VkEvent event, VkPipelineStageFlags stages)
{
    DRIVER_RECORD(commands, run_change_event, (event_change){event, true});
}

void driver_CmdResetEvent(VkCommandBuffer commands, VkEvent event, VkPipelineStageFlags stages)
{
    DRIVER_RECORD(commands, run_change_event, (event_change){event, false});
}

static bool run_wait_event(driver_executor *executor, const void *arguments)
{
    const VkEvent *event = arguments;
    VkDevice device = executor->device;
    pthread_mutex_lock(&device->lock);
    while (!(*event)->set && !device->queue.stopping)
        pthread_cond_wait(&device->changed, &device->lock);
    bool set = (*event)->set;
    pthread_mutex_unlock(&device->lock);
    return set || error_set(executor->error, "the device was destroyed while it waited for an event");
}

/* Barriers have nothing to do: each transfer and each subpass is finished before the next command starts, an
 * image has one layout, and no draw can read what another in its subpass wrote. */

void driver_CmdWaitEvents(VkCommandBuffer commands, uint32_t count, const VkEvent *events,
                          VkPipelineStageFlags source, VkPipelineStageFlags destination,
                          uint32_t memory_count, const VkMemoryBarrier *memory, uint32_t buffer_count,
                          const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                          const VkImageMemoryBarrier *images)
{
    for (uint32_t i = 0; i < count; i++)
        DRIVER_RECORD(commands, run_wait_event, events[i]);
}

void driver_CmdPipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags source,
                               VkPipelineStageFlags destination, VkDependencyFlags flags,
                               uint32_t memory_count, const VkMemoryBarrier *memory, uint32_t buffer_count,
                               const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                               const VkImageMemoryBarrier *images)
{
}
