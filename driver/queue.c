/* The queue: one thread that runs submissions in order, each to its end.
 *
 * That order is all that a binary semaphore can ask for, since its signal is submitted before its wait. */
#include <stdlib.h>

#include "base/thread.h"
#include "driver/command.h"

/* From malloc, because the queue's thread frees it and may not call the application's allocator. */
typedef struct driver_submission {
    STAILQ_ENTRY(driver_submission) link;
    VkFence fence;
    size_t count;
    VkCommandBuffer buffers[];
} driver_submission;

static bool run_submission(VkDevice device, const driver_submission *submission, tw_error *error)
{
    for (size_t i = 0; i < submission->count; i++) {
        if (!driver_execute(device, submission->buffers[i], error))
            return false;
    }
    return true;
}

/* Called and returns with the lock held. A lost device drops its work. */
static void retire_first(VkDevice device)
{
    driver_submission *submission = STAILQ_FIRST(&device->queue.submissions);
    if (!device->lost) {
        pthread_mutex_unlock(&device->lock);
        bool done = run_submission(device, submission, &device->loss);
        pthread_mutex_lock(&device->lock);
        device->lost = !done;
    }
    if (submission->fence)
        submission->fence->signaled = true;
    STAILQ_REMOVE_HEAD(&device->queue.submissions, link);
    free(submission);
    pthread_cond_broadcast(&device->changed);
}

static void *run_queue(void *argument)
{
    VkDevice device = argument;
    VkQueue queue = &device->queue;
    pthread_mutex_lock(&device->lock);
    while (!queue->stopping || !STAILQ_EMPTY(&queue->submissions)) {
        if (STAILQ_EMPTY(&queue->submissions))
            pthread_cond_wait(&device->changed, &device->lock);
        else
            retire_first(device);
    }
    pthread_mutex_unlock(&device->lock);
    return NULL;
}

bool driver_queue_start(VkDevice device)
{
    VkQueue queue = &device->queue;
    *queue = (struct VkQueue_T){.loader = {ICD_LOADER_MAGIC}, .device = device};
    STAILQ_INIT(&queue->submissions);
    return thread_start(&queue->thread, run_queue, device);
}

void driver_queue_stop(VkDevice device)
{
    pthread_mutex_lock(&device->lock);
    device->queue.stopping = true;
    pthread_cond_broadcast(&device->changed);
    driver_unlock_with_result(device, VK_SUCCESS);
    pthread_join(device->queue.thread, NULL);
}

VkResult driver_unlock_with_result(VkDevice device, VkResult result)
{
    bool lost = device->lost, is_news = lost && !device->loss_logged;
    device->loss_logged = lost;
    pthread_mutex_unlock(&device->lock);
    if (is_news)
        driver_log(device->instance, "the device is lost: %s", device->loss.text);
    return lost ? VK_ERROR_DEVICE_LOST : result;
}

void driver_GetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *out)
{
    *out = &device->queue;
}

VkResult driver_QueueSubmit(VkQueue queue, uint32_t batch_count, const VkSubmitInfo *batches, VkFence fence)
{
    VkDevice device = queue->device;
    size_t count = 0;
    for (uint32_t i = 0; i < batch_count; i++)
        count += batches[i].commandBufferCount;
    driver_submission *submission = calloc(1, sizeof *submission + count * sizeof(VkCommandBuffer));
    if (!submission)
        return driver_fail(device->instance, VK_ERROR_OUT_OF_HOST_MEMORY, "out of host memory");
    submission->fence = fence;
    for (uint32_t i = 0; i < batch_count; i++) {
        for (uint32_t j = 0; j < batches[i].commandBufferCount; j++)
            submission->buffers[submission->count++] = batches[i].pCommandBuffers[j];
    }

    pthread_mutex_lock(&device->lock);
    if (device->lost)
        free(submission);
    else
        STAILQ_INSERT_TAIL(&queue->submissions, submission, link);
    pthread_cond_broadcast(&device->changed);
    return driver_unlock_with_result(device, VK_SUCCESS);
}

VkResult driver_DeviceWaitIdle(VkDevice device)
{
    pthread_mutex_lock(&device->lock);
    while (!STAILQ_EMPTY(&device->queue.submissions))
        pthread_cond_wait(&device->changed, &device->lock);
    return driver_unlock_with_result(device, VK_SUCCESS);
}

VkResult driver_QueueWaitIdle(VkQueue queue)
{
    return driver_DeviceWaitIdle(queue->device);
}
