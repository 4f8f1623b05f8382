/* The logical device, its one queue, and the memory of its objects. */
#pragma once

#include "driver/core/instance.h"
#include "raster/raster.h"

struct VkQueue_T {
    VK_LOADER_DATA loader;
    VkDevice device;
    pthread_t thread;
    watchdog *watchdog;
    STAILQ_HEAD(, driver_submission) submissions; /* the first stays here while it runs */
    uint64_t submitted_count, retired_count;      /* so each submission has a serial number, from 1 */
    const struct driver_stall *stall;             /* what the queue's thread is waiting for, or NULL */
    bool stopping;
};

struct VkDevice_T {
    VK_LOADER_DATA loader;
    VkInstance instance;
    VkAllocationCallbacks allocator;
    driver_extensions extensions; /* the instance's too */
    driver_features features;     /* those that are enabled */
    raster_device *raster;

    struct {
        pthread_mutex_t lock; /* guards the lists, and each program's count of references */
        LIST_HEAD(driver_program_list, driver_program) buckets[1024];
    } programs;

    struct {
        pthread_mutex_t lock; /* guards the list and what its slots hold */
        LIST_HEAD(, VkPrivateDataSlot_T) slots;
        _Atomic bool is_used; /* a slot has been created */
    } private_data;

    /* One lock guards all that follows, and every fence, semaphore, event and query. Any change that a thread
     * could wait for is broadcast. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct VkQueue_T queue;
    LIST_HEAD(, VkImageView_T) block_views;
    _Atomic size_t block_view_count; /* may be read without the lock */
    bool lost, loss_logged;
    tw_error loss;
};

struct VkFence_T {
    bool signaled;
};

struct VkSemaphore_T {
    bool is_timeline; /* the queue's order does all of a binary semaphore's work */
    uint64_t value;
};

/* Zeroed memory for an object of the device. NULL, logged, if there is none. */
void *driver_new(VkDevice device, const VkAllocationCallbacks *callbacks, size_t size);
/* `object` may be NULL. */
void driver_delete(VkDevice device, const VkAllocationCallbacks *callbacks, void *object);

/* Keeps a later object at the same address from inheriting private data. driver_delete calls it. */
void driver_forget_private_data(VkDevice device, const void *object);

/* The result of a call that has just set `handle` from driver_new. */
static inline VkResult driver_created(const void *handle)
{
    return handle ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

/* Logs that `what`, a plural, "are not supported", and gives the result for that. */
VkResult driver_refuse(VkDevice device, const char *what);
