/* A Vulkan instance that keeps its driver's explanation of a failure. */
#pragma once

#include <pthread.h>
#include <vulkan/vulkan.h>

#include "client/render/device.h"

/* The newest Vulkan whose features a shader may have. The renderer itself needs only 1.0. */
#define INSTANCE_VERSION VK_API_VERSION_1_3

enum {
    INSTANCE_MAX_DEVICES = 64
};

typedef struct instance {
    VkInstance handle;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice devices[INSTANCE_MAX_DEVICES];
    uint32_t device_count;

    pthread_mutex_t lock; /* a driver may report from any of its threads */
    tw_error reason;
    bool reason_from_driver; /* not from the loader, which only knows that the driver failed */
} instance;

/* The instance must not move. Whether or not this works, the caller calls instance_destroy. */
bool instance_create(instance *in, const char *manifest, tw_error *error);
void instance_destroy(instance *in);

/* Makes a Vulkan call, and tells whether it worked. If not, the error is the reason that the driver gave
 * during that call, or else "cannot ACTION: RESULT". Earlier messages are discarded, because the driver
 * went on after them. */
#define instance_check(in, call, action, error) \
    (instance_forget_reason(in), instance_explain(in, call, action, error))
void instance_forget_reason(instance *in);
bool instance_explain(instance *in, VkResult result, const char *action, tw_error *error);

device_info instance_describe(VkPhysicalDevice physical);
/* The first device that fits the choice. */
bool instance_pick(const instance *in, const device_choice *choice, VkPhysicalDevice *picked,
                   tw_error *error);
