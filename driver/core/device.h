/* The structs of the logical device, of its one queue and of the fences that the queue
 * signals, and the allocation of the device's objects. */
#pragma once

#include "driver/core/instance.h"
#include "raster/raster.h"

struct VkQueue_T {
    VK_LOADER_DATA loader;
    VkDevice device;
    pthread_t thread;
    watchdog *watchdog;
    STAILQ_HEAD(, driver_submission) submissions; /* the first stays here while it runs */
    uint64_t submitted_count, retired_count;      /* serial numbers count submissions from 1 */
    const struct driver_stall *stall;             /* what the queue's thread is waiting for, or NULL */
    bool stopping;
};

struct VkDevice_T {
    VK_LOADER_DATA loader;
    VkInstance instance;
    VkAllocationCallbacks allocator;
    driver_extensions extensions; /* the enabled ones, including the instance's */
    driver_features features;     /* the enabled ones */
    raster_device *raster;
    raster_check *check; /* the rasterizer's sanitizer, or NULL */
    /* Since the last submission, the host has waited for the queue or asked how far it is. The sanitizer then
     * takes all earlier work as finished. */
    _Atomic bool has_host_looked;

    /* The hash table of compiled programs; see pipeline/program.c. */
    struct {
        pthread_mutex_t lock; /* guards the buckets and each program's reference count */
        LIST_HEAD(driver_program_list, driver_program) buckets[1024];
    } programs;

    /* The programs that have been linked from shader objects; see pipeline/shader_object.c. */
    struct {
        pthread_mutex_t lock;
        LIST_HEAD(driver_link_list, driver_link) buckets[256];
    } links;

    struct {
        pthread_mutex_t lock; /* guards the list and what its slots hold */
        LIST_HEAD(, VkPrivateDataSlot_T) slots;
        _Atomic bool is_used; /* a slot has been created */
    } private_data;

    /* This one mutex guards all the fields that follow, and every fence, semaphore, event and query. Any
     * change that a thread could be waiting for is broadcast on `changed`. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct VkQueue_T queue;
    LIST_HEAD(, VkImageView_T) block_views;
    _Atomic size_t block_view_count;    /* the length of block_views; needs no lock */
    _Atomic int shared_semaphore_count; /* those that other devices can signal; needs no lock */
    bool lost, loss_logged;
    tw_error loss;
};

struct VkFence_T {
    bool signaled;
};

/* Returns zeroed memory for an object of the device. If there is none, it logs that and returns NULL. */
void *driver_new(VkDevice device, const VkAllocationCallbacks *callbacks, size_t size);
/* Frees the result of driver_new. `object` may be NULL. */
void driver_delete(VkDevice device, const VkAllocationCallbacks *callbacks, void *object);

/* Clears an object's private data, so that a later object at the same address does not inherit the values.
 * driver_delete calls this. */
void driver_forget_private_data(VkDevice device, const void *object);

/* The result of a call that has just set `handle` from driver_new. */
static inline VkResult driver_created(const void *handle)
{
    return handle ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

/* Logs "<what> are not supported", so `what` must be a plural. Returns VK_ERROR_FEATURE_NOT_PRESENT. */
VkResult driver_refuse(VkDevice device, const char *what);
