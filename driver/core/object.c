/* The host memory of Vulkan objects. An object is allocated with its own callbacks if the application gives
 * any, and otherwise with those of its device or instance. */
#include "driver/core/device.h"

void *driver_instance_new(VkInstance instance, const VkAllocationCallbacks *callbacks, size_t size)
{
    void *object = driver_host_alloc(driver_choose_allocator(callbacks, &instance->allocator), size,
                                     VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
    if (!object)
        driver_log(instance, "out of host memory");
    return object;
}

void driver_instance_delete(VkInstance instance, const VkAllocationCallbacks *callbacks, void *object)
{
    if (object)
        driver_host_free(driver_choose_allocator(callbacks, &instance->allocator), object);
}

void *driver_new(VkDevice device, const VkAllocationCallbacks *callbacks, size_t size)
{
    VkAllocationCallbacks allocator = driver_choose_allocator(callbacks, &device->allocator);
    return driver_instance_new(device->instance, &allocator, size);
}

void driver_delete(VkDevice device, const VkAllocationCallbacks *callbacks, void *object)
{
    if (!object)
        return;
    driver_forget_private_data(device, object);
    driver_host_free(driver_choose_allocator(callbacks, &device->allocator), object);
}

VkResult driver_refuse(VkDevice device, const char *what)
{
    return driver_fail(device->instance, VK_ERROR_FEATURE_NOT_PRESENT, "%s are not supported", what);
}
