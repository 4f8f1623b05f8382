/* Opening a device, and running commands on its one queue. */
#include <stdlib.h>

#include "base/clock.h"
#include "demo/render/resources.h"

enum {
    MAX_QUEUE_FAMILIES = 16
};

static bool find_graphics_family(const device *d, uint32_t *family, tw_error *error)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(d->physical, &count, families);
    for (*family = 0; *family < count; ++*family) {
        if (families[*family].queueFlags & VK_QUEUE_GRAPHICS_BIT)
            return true;
    }
    return error_set(error, "%s cannot draw", d->info.name);
}

/* The renderer needs no feature. These are for users' shaders, whose #extension lines may ask for them. */
static VkPhysicalDeviceFeatures shader_features(const device *d)
{
    VkPhysicalDeviceFeatures offered;
    vkGetPhysicalDeviceFeatures(d->physical, &offered);
    return (VkPhysicalDeviceFeatures){.shaderFloat64 = offered.shaderFloat64,
                                      .shaderInt64 = offered.shaderInt64,
                                      .shaderInt16 = offered.shaderInt16,
                                      .shaderImageGatherExtended = offered.shaderImageGatherExtended,
                                      .sampleRateShading = offered.sampleRateShading};
}

static bool create_logical_device(device *d, uint32_t family, tw_error *error)
{
    VkPhysicalDeviceFeatures features = shader_features(d);
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = family,
                                     .queueCount = 1,
                                     .pQueuePriorities = (float[]){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .pEnabledFeatures = &features};
    VkDevice handle;
    if (!device_check(d, vkCreateDevice(d->physical, &info, NULL, &handle), "open the device", error))
        return false;
    d->handle = handle;
    vkGetDeviceQueue(handle, family, 0, &d->queue);
    return true;
}

static bool create_commands(device *d, uint32_t family, tw_error *error)
{
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = family};
    if (!device_check(d, vkCreateCommandPool(d->handle, &pool, NULL, &d->pool), "create a command pool",
                      error))
        return false;
    VkCommandBufferAllocateInfo buffer = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = d->pool,
                                          .commandBufferCount = 1};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return device_check(d, vkAllocateCommandBuffers(d->handle, &buffer, &d->commands),
                        "create a command buffer", error) &&
           device_check(d, vkCreateFence(d->handle, &fence, NULL, &d->fence), "create a fence", error);
}

static bool start(device *d, const device_choice *choice, tw_error *error)
{
    if (!instance_create(&d->instance, choice->manifest, error) ||
        !instance_pick(&d->instance, choice, &d->physical, error))
        return false;
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(d->physical, &properties);
    vkGetPhysicalDeviceMemoryProperties(d->physical, &d->memory);
    d->limits = properties.limits;
    d->info = instance_describe(d->physical);

    uint32_t family;
    VkBufferUsageFlags both_ways = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    return find_graphics_family(d, &family, error) && create_logical_device(d, family, error) &&
           create_commands(d, family, error) &&
           device_create_buffer(d, DEVICE_STAGING_SIZE, both_ways, &d->staging, error);
}

device *device_open(const device_choice *choice, tw_error *error)
{
    device *d = calloc(1, sizeof *d);
    if (d ? start(d, choice, error) : error_set(error, "out of memory"))
        return d;
    device_close(d);
    return NULL;
}

void device_close(device *d)
{
    if (!d)
        return;
    if (d->handle) {
        device_destroy_buffer(d, &d->staging);
        vkDestroyFence(d->handle, d->fence, NULL);
        vkDestroyCommandPool(d->handle, d->pool, NULL);
        vkDestroyDevice(d->handle, NULL);
    }
    instance_destroy(&d->instance);
    free(d);
}

const device_info *device_describe(const device *d)
{
    return &d->info;
}

bool device_begin(device *d, tw_error *error)
{
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return device_check(d, vkBeginCommandBuffer(d->commands, &info), "record commands", error);
}

bool device_submit(device *d, double *seconds, tw_error *error)
{
    if (!device_check(d, vkEndCommandBuffer(d->commands), "record commands", error) ||
        !device_check(d, vkResetFences(d->handle, 1, &d->fence), "reset a fence", error))
        return false;
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &d->commands};
    double submitted = clock_seconds();
    VkResult result = vkQueueSubmit(d->queue, 1, &info, d->fence);
    if (result == VK_SUCCESS)
        result = vkWaitForFences(d->handle, 1, &d->fence, VK_TRUE, UINT64_MAX);
    if (seconds)
        *seconds = clock_seconds() - submitted;
    return device_check(d, result, "run commands", error);
}
