/* The instance, its one physical device, and where the reasons for failures go. */
#pragma once

#include <pthread.h>
#include <sys/queue.h>

#include "driver/api/extension.h"
#include "driver/core/heap.h"
#include "ir/profile/profile.h"

struct VkPhysicalDevice_T {
    VK_LOADER_DATA loader;
    VkInstance instance;
    ir_profile profile;    /* what the properties describe */
    driver_heap heap;      /* for all of its logical devices */
    bool is_shown_to_wgpu; /* it reports a conformanceVersion that wgpu accepts */
};

struct VkInstance_T {
    VK_LOADER_DATA loader;
    VkAllocationCallbacks allocator;
    driver_extensions extensions;
    struct VkPhysicalDevice_T physical;
    pthread_mutex_t messenger_lock;
    LIST_HEAD(, driver_debug_callback) debug_callbacks;
};

/* Zeroed memory for an object of the instance. NULL, logged, if there is none. */
void *driver_instance_new(VkInstance instance, const VkAllocationCallbacks *callbacks, size_t size);
/* `object` may be NULL. */
void driver_instance_delete(VkInstance instance, const VkAllocationCallbacks *callbacks, void *object);

/* Gives the reason for a failure to the application's messengers, or to stderr if none listens for errors.
 * Call it on the application's thread. */
void driver_log(VkInstance instance, const char *format, ...) PRINTF_LIKE(2);
/* The same as an expression, for `return driver_fail(...)`. */
#define driver_fail(instance, result, ...) (driver_log(instance, __VA_ARGS__), result)

/* The same for vkCreateInstance, whose messengers are in the chain of its create info. */
void driver_log_without_instance(const VkInstanceCreateInfo *info, const char *text);
