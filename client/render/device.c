/* Opening a device, and running commands on its one queue. */
#include <stdlib.h>

#include "base/os/clock.h"
#include "client/render/resources.h"

enum {
    MAX_QUEUE_FAMILIES = 16
};

static bool find_graphics_family(const device *d, uint32_t *family, tw_error *error)
{
    /* A device that can draw has a family that can dispatch too. */
    const VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(d->physical, &count, families);
    for (*family = 0; *family < count; ++*family) {
        if ((families[*family].queueFlags & both) == both)
            return true;
    }
    return error_set(error, "%s cannot draw", d->info.name);
}

bool device_format_has(const device *d, VkFormat format, VkFormatFeatureFlags features)
{
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(d->physical, format, &properties);
    return (properties.optimalTilingFeatures & features) == features;
}

/* The finest that can be drawn to and then sampled. Vulkan promises both only of the last. */
static VkFormat choose_depth_format(const device *d)
{
    static const VkFormat finer[] = {VK_FORMAT_D32_SFLOAT, VK_FORMAT_X8_D24_UNORM_PACK32};
    for (size_t i = 0; i < COUNT_OF(finer); i++) {
        if (device_format_has(d, finer[i],
                              VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                  VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT))
            return finer[i];
    }
    return VK_FORMAT_D16_UNORM;
}

static bool create_logical_device(device *d, uint32_t family, tw_error *error)
{
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = family,
                                     .queueCount = 1,
                                     .pQueuePriorities = (float[]){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    if (!features_choose(&d->features, d->physical, &info))
        return error_set(error, "out of memory");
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
    d->depth_format = choose_depth_format(d);
    d->is_tilewave = strncmp(d->info.name, "Tilewave", strlen("Tilewave")) == 0;

    uint32_t family;
    VkBufferUsageFlags both_ways = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    return find_graphics_family(d, &family, error) && create_logical_device(d, family, error) &&
           create_commands(d, family, error) &&
           device_create_buffer(d, DEVICE_STAGING_SIZE, both_ways, BUFFER_ON_HOST, &d->staging, error);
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

/* A driver may give its reason at any time between the two, from a thread that runs the commands. */
static VkResult submit_and_wait(const device *d)
{
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &d->commands};
    VkResult result = vkQueueSubmit(d->queue, 1, &info, d->fence);
    return result == VK_SUCCESS ? vkWaitForFences(d->handle, 1, &d->fence, VK_TRUE, UINT64_MAX) : result;
}

bool device_submit(device *d, double *seconds, tw_error *error)
{
    if (!device_check(d, vkEndCommandBuffer(d->commands), "record commands", error) ||
        !device_check(d, vkResetFences(d->handle, 1, &d->fence), "reset a fence", error))
        return false;
    double submitted = clock_seconds();
    bool ok = device_check(d, submit_and_wait(d), "run commands", error);
    if (seconds)
        *seconds = clock_seconds() - submitted;
    return ok;
}
