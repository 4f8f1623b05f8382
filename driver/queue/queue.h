/* The device's one queue, and waiting for the state that it changes. A submission is a list of steps, which
 * the queue's thread runs in order. */
#pragma once

#include "driver/core/device.h"

/* One step of a submission, such as a command buffer or a semaphore wait. `run` is called on the queue's
 * thread, without the device's lock, after everything submitted earlier has finished. If it returns false,
 * with the reason, the device is lost. */
typedef struct driver_step {
    bool (*run)(VkDevice device, const struct driver_step *step, tw_error *error);
    void *object;
    uint64_t value;
} driver_step;

bool driver_queue_start(VkDevice device, const tw_config *config, tw_error *error);
/* Lets the queue finish its work, then ends its thread. */
void driver_queue_stop(VkDevice device);

/* Submits a copy of the steps. `fence`, which may be null, is signalled after the last step. A lost device
 * drops the submission. */
VkResult driver_queue_submit(VkQueue queue, const driver_step *steps, size_t count, VkFence fence);

/* Signals a fence, which may be null, once the submission with that serial number has run. That submission
 * must have no fence yet. Serial 0 signals it at once. */
void driver_signal_fence_after(VkQueue queue, uint64_t serial, VkFence fence);

/* A predicate on state that the device's lock guards. It is called with the lock held. */
typedef bool driver_condition(const void *context);

/* Blocks an application's thread until the condition holds, for at most `timeout` nanoseconds. Returns
 * VK_SUCCESS, VK_TIMEOUT or VK_ERROR_DEVICE_LOST. */
VkResult driver_wait(VkDevice device, driver_condition *holds, const void *context, uint64_t timeout);
/* Blocks the queue's thread until the condition holds. The wait does not count towards TILEWAVE_TIMEOUT.
 * Returns false if the device is destroyed first, with a reason that names `what` the queue was waiting
 * for. */
bool driver_queue_wait(VkDevice device, driver_condition *holds, const void *context, const char *what,
                       tw_error *error);

/* Whether the queue cannot go on until the host signals something. Call it with the device's lock held. */
bool driver_queue_is_stalled(const struct VkQueue_T *queue);

/* Wakes all waiting threads, and releases the device's lock. */
void driver_unlock_changed(VkDevice device);
/* Releases the device's lock. Returns VK_ERROR_DEVICE_LOST if the device is lost, and otherwise `result`. The
 * first caller to see the loss logs its reason, because debug callbacks must run on the application's
 * threads. */
VkResult driver_unlock_with_result(VkDevice device, VkResult result);
