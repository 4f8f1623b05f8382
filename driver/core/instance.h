/* The structs of the instance and of its one physical device, and the logging of failures. */
#pragma once

#include <pthread.h>
#include <sys/queue.h>

#include "driver/api/extension.h"
#include "driver/core/heap.h"
#include "ir/profile/profile.h"

/* What the physical device offers: all that Tilewave has, or the part that a device report has too. */
typedef struct driver_offer {
    driver_features features;
    driver_properties properties;
    driver_extensions extensions;
    bool hides_r4g4;
    bool limits_formats;
    VkFormatProperties format_masks[DRIVER_FORMAT_COUNT]; /* in the order of driver_format_names */
} driver_offer;

struct VkPhysicalDevice_T {
    VK_LOADER_DATA loader;
    VkInstance instance;
    ir_profile profile; /* the GPU profile that the properties describe */
    driver_offer offer;
    tw_error setting_error; /* empty, or why the profile or its device report could not be read */
    driver_heap heap;       /* shared by all of its logical devices */
};

struct VkInstance_T {
    VK_LOADER_DATA loader;
    VkAllocationCallbacks allocator;
    driver_extensions extensions;
    struct VkPhysicalDevice_T physical;
    pthread_mutex_t messenger_lock;
    LIST_HEAD(, driver_debug_callback) debug_callbacks;
};

/* Returns zeroed memory for an object of the instance. If there is none, it logs that and returns NULL. */
void *driver_instance_new(VkInstance instance, const VkAllocationCallbacks *callbacks, size_t size);
/* Frees the result of driver_instance_new. `object` may be NULL. */
void driver_instance_delete(VkInstance instance, const VkAllocationCallbacks *callbacks, void *object);

/* Sends the reason for a failure to the application's debug callbacks, or to stderr if none listens for
 * errors. Vulkan requires callbacks to run on the application's threads, so the queue's thread must not call
 * this. */
void driver_log(VkInstance instance, const char *format, ...) PRINTF_LIKE(2);
/* Logs a reason and yields `result`, for `return driver_fail(...)`. */
#define driver_fail(instance, result, ...) (driver_log(instance, __VA_ARGS__), result)

/* Logs a failure of vkCreateInstance, whose debug callbacks are in the pNext chain of its create info. */
void driver_log_without_instance(const VkInstanceCreateInfo *info, const char *text);
