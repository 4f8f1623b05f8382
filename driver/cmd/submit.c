/* vkQueueSubmit and vkQueueSubmit2. They flatten their batches into one list of the queue's steps: for each
 * batch, the semaphore waits, then the command buffers, then the signals. */
#include <stdatomic.h>

#include "driver/cmd/command.h"
#include "driver/queue/semaphore.h"

typedef struct step_list {
    arena memory;
    ARRAY(driver_step) steps;
    bool out_of_memory;
} step_list;

static void add_step(step_list *list, driver_step step)
{
    list->out_of_memory |= step.run && !array_push(&list->memory, &list->steps, step);
}

static bool run_commands(VkDevice device, const driver_step *step, tw_error *error)
{
    return driver_execute(device, step->object, error);
}

static void add_commands(step_list *list, VkCommandBuffer commands)
{
    add_step(list, (driver_step){.run = run_commands, .object = commands});
}

static bool run_full_barrier(VkDevice device, const driver_step *step, tw_error *error)
{
    raster_check_barrier(device->check, RASTER_FULL_BARRIER);
    return true;
}

/* For the sanitizer, a wait for a semaphore or by the host orders all earlier work before the batch. */
static void order_batch(step_list *list, VkDevice device, uint32_t wait_count)
{
    if (device->check && (atomic_exchange(&device->has_host_looked, false) || wait_count))
        add_step(list, (driver_step){.run = run_full_barrier});
}

/* Submits the steps, and frees the list. */
static VkResult submit(VkQueue queue, step_list *list, VkFence fence)
{
    VkResult result =
        list->out_of_memory
            ? driver_fail(queue->device->instance, VK_ERROR_OUT_OF_HOST_MEMORY, "out of host memory")
            : driver_queue_submit(queue, list->steps.data, list->steps.count, fence);
    arena_free(&list->memory);
    return result;
}

/* A batch with only binary semaphores may leave out their values. */
static uint64_t value_at(const uint64_t *values, uint32_t count, uint32_t index)
{
    return values && index < count ? values[index] : 0;
}

static void add_batch(step_list *list, const VkSubmitInfo *batch)
{
    static const VkTimelineSemaphoreSubmitInfo no_values;
    const VkTimelineSemaphoreSubmitInfo *values =
        driver_find_in_chain(batch->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO) ?: &no_values;
    for (uint32_t i = 0; i < batch->waitSemaphoreCount; i++)
        add_step(list,
                 driver_wait_step(batch->pWaitSemaphores[i], value_at(values->pWaitSemaphoreValues,
                                                                      values->waitSemaphoreValueCount, i)));
    for (uint32_t i = 0; i < batch->commandBufferCount; i++)
        add_commands(list, batch->pCommandBuffers[i]);
    for (uint32_t i = 0; i < batch->signalSemaphoreCount; i++)
        add_step(list, driver_signal_step(
                           batch->pSignalSemaphores[i],
                           value_at(values->pSignalSemaphoreValues, values->signalSemaphoreValueCount, i)));
}

VkResult driver_QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches, VkFence fence)
{
    step_list list = {0};
    for (uint32_t i = 0; i < count; i++) {
        order_batch(&list, queue->device, batches[i].waitSemaphoreCount);
        add_batch(&list, &batches[i]);
    }
    return submit(queue, &list, fence);
}

static void add_batch2(step_list *list, const VkSubmitInfo2 *batch)
{
    for (uint32_t i = 0; i < batch->waitSemaphoreInfoCount; i++)
        add_step(list, driver_wait_step(batch->pWaitSemaphoreInfos[i].semaphore,
                                        batch->pWaitSemaphoreInfos[i].value));
    for (uint32_t i = 0; i < batch->commandBufferInfoCount; i++)
        add_commands(list, batch->pCommandBufferInfos[i].commandBuffer);
    for (uint32_t i = 0; i < batch->signalSemaphoreInfoCount; i++)
        add_step(list, driver_signal_step(batch->pSignalSemaphoreInfos[i].semaphore,
                                          batch->pSignalSemaphoreInfos[i].value));
}

VkResult driver_QueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *batches, VkFence fence)
{
    step_list list = {0};
    for (uint32_t i = 0; i < count; i++) {
        order_batch(&list, queue->device, batches[i].waitSemaphoreInfoCount);
        add_batch2(&list, &batches[i]);
    }
    return submit(queue, &list, fence);
}
