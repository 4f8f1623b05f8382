/* Events. An event is a flag under the device's lock, and waiting for one blocks the queue's thread. The
 * barriers of these commands matter only to the sanitizer, because each transfer, dispatch and subpass
 * finishes before the next command starts, an image has only one layout, and no event can be set inside a
 * render pass. */
#include "driver/cmd/barrier.h"
#include "driver/queue/queue.h"

typedef enum event_status {
    EVENT_RESET,
    EVENT_SET
} event_status;

struct VkEvent_T {
    event_status status; /* under the device's lock */
};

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
    device->has_host_looked = true;
    pthread_mutex_lock(&device->lock);
    return driver_unlock_with_result(device, event->status == EVENT_SET ? VK_EVENT_SET : VK_EVENT_RESET);
}

static void change_event(VkDevice device, VkEvent event, event_status status)
{
    pthread_mutex_lock(&device->lock);
    event->status = status;
    driver_unlock_changed(device);
}

VkResult driver_SetEvent(VkDevice device, VkEvent event)
{
    change_event(device, event, EVENT_SET);
    return VK_SUCCESS;
}

VkResult driver_ResetEvent(VkDevice device, VkEvent event)
{
    change_event(device, event, EVENT_RESET);
    return VK_SUCCESS;
}

typedef struct event_change {
    VkEvent event;
    event_status status;
} event_change;

static bool run_change_event(driver_executor *executor, const void *arguments)
{
    const event_change *change = arguments;
    change_event(executor->device, change->event, change->status);
    return true;
}

void driver_CmdSetEvent2(VkCommandBuffer commands, VkEvent event, const VkDependencyInfo *dependency)
{
    DRIVER_RECORD(commands, run_change_event, (event_change){event, EVENT_SET});
}

void driver_CmdSetEvent(VkCommandBuffer commands, VkEvent event, VkPipelineStageFlags stages)
{
    driver_CmdSetEvent2(commands, event, NULL);
}

void driver_CmdResetEvent2(VkCommandBuffer commands, VkEvent event, VkPipelineStageFlags2 stages)
{
    DRIVER_RECORD(commands, run_change_event, (event_change){event, EVENT_RESET});
}

void driver_CmdResetEvent(VkCommandBuffer commands, VkEvent event, VkPipelineStageFlags stages)
{
    driver_CmdResetEvent2(commands, event, stages);
}

static bool is_set(const void *context)
{
    const struct VkEvent_T *event = context;
    return event->status == EVENT_SET;
}

static bool run_wait_event(driver_executor *executor, const void *arguments)
{
    bool ok =
        driver_queue_wait(executor->device, is_set, *(const VkEvent *)arguments, "an event", executor->error);
    raster_check_follow_host(executor->device->check);
    return ok;
}

void driver_CmdWaitEvents2(VkCommandBuffer commands, uint32_t count, const VkEvent *events,
                           const VkDependencyInfo *dependencies)
{
    for (uint32_t i = 0; i < count; i++) {
        DRIVER_RECORD(commands, run_wait_event, events[i]);
        driver_record_dependency(commands, &dependencies[i]);
    }
}

void driver_CmdWaitEvents(VkCommandBuffer commands, uint32_t count, const VkEvent *events,
                          VkPipelineStageFlags source, VkPipelineStageFlags destination,
                          uint32_t memory_count, const VkMemoryBarrier *memory, uint32_t buffer_count,
                          const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                          const VkImageMemoryBarrier *images)
{
    for (uint32_t i = 0; i < count; i++)
        DRIVER_RECORD(commands, run_wait_event, events[i]);
    driver_record_old_dependency(commands,
                                 &(driver_old_dependency){source, destination, memory_count, buffer_count,
                                                          image_count, memory, buffers, images});
}
