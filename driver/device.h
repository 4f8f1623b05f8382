/* The logical device, its one queue, and the memory of its objects. */
#pragma once

#include "driver/feature.h"
#include "driver/instance.h"
#include "raster/raster.h"

struct VkQueue_T {
    VK_LOADER_DATA loader;
    VkDevice device;
    pthread_t thread;
    STAILQ_HEAD(, driver_submission) submissions; /* the first stays here while it runs */
    bool stopping;
};

struct VkDevice_T {
    VK_LOADER_DATA loader;
    VkInstance instance;
    VkAllocationCallbacks allocator;
    driver_extensions extensions; /* the instance's too */
    driver_features features;     /* those that are enabled */
    raster_device *raster;

    /* One lock guards all that follows, and every fence and event. Any change to them is broadcast. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct VkQueue_T queue;
    bool lost, loss_logged;
    tw_error loss;
};

struct VkFence_T {
    bool signaled;
};

/* Zeroed memory for an object of the device. NULL, logged, if there is none. */
void *driver_new(VkDevice device, const VkAllocationCallbacks *callbacks, size_t size);
/* `object` may be NULL. */
void driver_delete(VkDevice device, const VkAllocationCallbacks *callbacks, void *object);

/* The result of a call that has just set `handle` from driver_new. */
static inline VkResult driver_created(const void *handle)
{
    return handle ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

/* Logs that `what`, a plural, "are not supported", and gives the result for that. */
VkResult driver_refuse(VkDevice device, const char *what);

bool driver_queue_start(VkDevice device);
/* Lets the queue finish its work, then ends its thread. */
void driver_queue_stop(VkDevice device);

/* Releases the device's lock and returns `result`, or VK_ERROR_DEVICE_LOST. The first caller to see the loss
 * logs its reason, since messengers must run on the application's threads. */
VkResult driver_unlock_with_result(VkDevice device, VkResult result);
