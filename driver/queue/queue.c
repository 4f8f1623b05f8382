/* The queue is a first-in, first-out list of submissions, and one thread that runs each submission to its end
 * before starting the next. All waiting, by that thread or by the application's, uses the device's one mutex
 * and condition variable. */
#include "driver/queue/queue.h"

#include <stdlib.h>

#include "base/os/clock.h"
#include "base/thread/thread.h"

/* A submission is allocated with malloc, because the queue's thread frees it and may not call the
 * application's allocator. */
typedef struct driver_submission {
    STAILQ_ENTRY(driver_submission) link;
    VkFence fence;
    size_t count;
    driver_step steps[];
} driver_submission;

typedef struct driver_stall {
    driver_condition *ends;
    const void *context;
} driver_stall;

static bool run_submission(VkDevice device, const driver_submission *submission, tw_error *error)
{
    watchdog_begin(device->queue.watchdog);
    bool done = true;
    for (const driver_step *step = submission->steps; done && step < submission->steps + submission->count;
         step++)
        done = step->run(device, step, error) && watchdog_check(raster_device_alarm(device->raster), error);
    return watchdog_end(device->queue.watchdog, error) && done;
}

/* Runs the oldest submission and removes it, or only removes it if the device is lost. The caller holds the
 * lock, which is released while the submission runs. */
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
    device->queue.retired_count++;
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

bool driver_queue_start(VkDevice device, const tw_config *config, tw_error *error)
{
    VkQueue queue = &device->queue;
    *queue = (struct VkQueue_T){.loader = {ICD_LOADER_MAGIC}, .device = device};
    STAILQ_INIT(&queue->submissions);
    queue->watchdog = watchdog_create(config, raster_device_alarm(device->raster), error);
    if (!queue->watchdog)
        return false;
    if (thread_start(&queue->thread, run_queue, device))
        return true;
    watchdog_destroy(queue->watchdog);
    return error_set(error, "cannot start the queue's thread");
}

void driver_queue_stop(VkDevice device)
{
    pthread_mutex_lock(&device->lock);
    device->queue.stopping = true;
    pthread_cond_broadcast(&device->changed);
    driver_unlock_with_result(device, VK_SUCCESS);
    pthread_join(device->queue.thread, NULL);
    watchdog_destroy(device->queue.watchdog);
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

void driver_unlock_changed(VkDevice device)
{
    pthread_cond_broadcast(&device->changed);
    pthread_mutex_unlock(&device->lock);
}

VkResult driver_queue_submit(VkQueue queue, const driver_step *steps, size_t count, VkFence fence)
{
    VkDevice device = queue->device;
    driver_submission *submission = malloc(sizeof *submission + count * sizeof *steps);
    if (!submission)
        return driver_fail(device->instance, VK_ERROR_OUT_OF_HOST_MEMORY, "out of host memory");
    submission->fence = fence;
    submission->count = count;
    if (count)
        memcpy(submission->steps, steps, count * sizeof *steps);

    pthread_mutex_lock(&device->lock);
    if (device->lost) {
        free(submission);
    } else {
        STAILQ_INSERT_TAIL(&queue->submissions, submission, link);
        queue->submitted_count++;
    }
    pthread_cond_broadcast(&device->changed);
    return driver_unlock_with_result(device, VK_SUCCESS);
}

void driver_signal_fence_after(VkQueue queue, uint64_t serial, VkFence fence)
{
    if (!fence)
        return;
    pthread_mutex_lock(&queue->device->lock);
    driver_submission *submission = STAILQ_FIRST(&queue->submissions);
    for (uint64_t at = queue->retired_count + 1; at < serial; at++)
        submission = STAILQ_NEXT(submission, link);
    if (serial > queue->retired_count)
        submission->fence = fence;
    else
        fence->signaled = true;
    driver_unlock_changed(queue->device);
}

/* Waits for a broadcast, for at most `timeout` nanoseconds. Another device's signal of a shared semaphore
 * comes with none, so then it returns early, for the caller to look again. */
static void await_change(VkDevice device, uint64_t timeout)
{
    const uint64_t poll_period = 200000;
    struct timespec deadline =
        clock_after(device->shared_semaphore_count ? MIN(timeout, poll_period) : timeout);
    pthread_cond_clockwait(&device->changed, &device->lock, CLOCK_MONOTONIC, &deadline);
}

VkResult driver_wait(VkDevice device, driver_condition *holds, const void *context, uint64_t timeout)
{
    const uint64_t start = clock_nanoseconds();
    device->has_host_looked = true;
    pthread_mutex_lock(&device->lock);
    for (uint64_t waited = 0; !holds(context) && !device->lost && waited < timeout;
         waited = clock_nanoseconds() - start)
        await_change(device, timeout - waited);
    return driver_unlock_with_result(device, holds(context) ? VK_SUCCESS : VK_TIMEOUT);
}

bool driver_queue_wait(VkDevice device, driver_condition *holds, const void *context, const char *what,
                       tw_error *error)
{
    watchdog_alarm *alarm = raster_device_alarm(device->raster);
    alarm->pause_count++;
    pthread_mutex_lock(&device->lock);
    device->queue.stall = &(driver_stall){holds, context};
    pthread_cond_broadcast(&device->changed);
    while (!holds(context) && !device->queue.stopping)
        await_change(device, UINT64_MAX);
    device->queue.stall = NULL;
    bool held = holds(context);
    pthread_mutex_unlock(&device->lock);
    alarm->pause_count--;
    return held || error_set(error, "the device was destroyed while it waited for %s", what);
}

bool driver_queue_is_stalled(const struct VkQueue_T *queue)
{
    return queue->stall && !queue->stall->ends(queue->stall->context);
}

static bool is_idle(const void *context)
{
    const struct VkQueue_T *queue = context;
    return STAILQ_EMPTY(&queue->submissions);
}

VkResult driver_QueueWaitIdle(VkQueue queue)
{
    return driver_wait(queue->device, is_idle, queue, UINT64_MAX);
}

VkResult driver_DeviceWaitIdle(VkDevice device)
{
    return driver_QueueWaitIdle(&device->queue);
}

void driver_GetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *out)
{
    *out = &device->queue;
}

/* No queue is created with flags, since there is no protected memory. */
void driver_GetDeviceQueue2(VkDevice device, const VkDeviceQueueInfo2 *info, VkQueue *out)
{
    *out = info->flags ? VK_NULL_HANDLE : &device->queue;
}
