/* The queue, and waiting for what it changes. */
#pragma once

#include "driver/core/device.h"

/* One piece of a submission. It runs on the queue's thread, without the device's lock, once all that was
 * submitted before it has finished. False, with the reason, loses the device. */
typedef struct driver_step {
    bool (*run)(VkDevice device, const struct driver_step *step, tw_error *error);
    void *object;
    uint64_t value;
} driver_step;

bool driver_queue_start(VkDevice device, tw_error *error);
/* Lets the queue finish its work, then ends its thread. */
void driver_queue_stop(VkDevice device);

/* Submits a copy of the steps, and after them the signal of `fence`, which may be null. A lost device drops
 * them. A binary semaphore needs no step: its signal is submitted before its wait, and the queue keeps order.
 */
VkResult driver_queue_submit(VkQueue queue, const driver_step *steps, size_t count, VkFence fence);

/* Signals a fence, which may be null, once the submission with that serial number has run. That submission
 * must have no fence yet. Serial 0 signals it at once. */
void driver_signal_fence_after(VkQueue queue, uint64_t serial, VkFence fence);

/* The steps that wait for a timeline semaphore, `object`, to reach `value`, and that raise it to `value`. */
bool driver_wait_timeline(VkDevice device, const driver_step *step, tw_error *error);
bool driver_signal_timeline(VkDevice device, const driver_step *step, tw_error *error);

/* A test of what the device's lock guards. It is called with the lock held. */
typedef bool driver_condition(const void *context);

/* Blocks an application's thread for at most `timeout` nanoseconds: VK_SUCCESS, VK_TIMEOUT or
 * VK_ERROR_DEVICE_LOST. */
VkResult driver_wait(VkDevice device, driver_condition *holds, const void *context, uint64_t timeout);
/* Blocks the queue's thread, and TILEWAVE_TIMEOUT's count with it. False if the device is destroyed first;
 * `what` is what it waited for. */
bool driver_queue_wait(VkDevice device, driver_condition *holds, const void *context, const char *what,
                       tw_error *error);

/* Whether the queue cannot go on until the host signals something. Call it with the device's lock held. */
bool driver_queue_is_stalled(const struct VkQueue_T *queue);

/* Wakes all that wait, and releases the device's lock. */
void driver_unlock_changed(VkDevice device);
/* Releases the device's lock and returns `result`, or VK_ERROR_DEVICE_LOST. The first caller to see the loss
 * logs its reason, since messengers must run on the application's threads. */
VkResult driver_unlock_with_result(VkDevice device, VkResult result);
