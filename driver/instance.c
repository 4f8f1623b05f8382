/* Creates and destroys the instance, and lists its one physical device. An instance starts no thread and no
 * compiler, so a program that only lists devices pays for neither. */
#include "driver/core/instance.h"

#include <stdlib.h>

#include "driver/caps/caps.h"

VkResult driver_EnumerateInstanceVersion(uint32_t *out)
{
    *out = DRIVER_API_VERSION;
    return VK_SUCCESS;
}

static void adapt_to_engine(driver_offer *offer, const VkApplicationInfo *application,
                            const tw_config *config)
{
    const char *engine = application && application->pEngineName ? application->pEngineName : "";
    /* wgpu hides a device whose conformanceVersion is zero, and its native library has no option to show one.
     */
    offer->properties.conformanceVersion.major = config->allows_wgpu && strcmp(engine, "wgpu-hal") == 0;
    /* Zink uploads GL_LUMINANCE4_ALPHA4 to R4G4 with the channels swapped. Without it, it takes a wider
     * format. */
    offer->hides_r4g4 = strcmp(engine, "mesa zink") == 0;
}

VkResult driver_CreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *callbacks,
                               VkInstance *out)
{
    driver_extensions extensions = {0}, offered = driver_all_extensions(DRIVER_LEVEL_INSTANCE);
    const char *missing = driver_enable_extensions(&extensions, &offered, info->ppEnabledExtensionNames,
                                                   info->enabledExtensionCount);
    if (missing) {
        tw_error error;
        error_format(&error, "the instance extension %s is not supported", missing);
        driver_log_without_instance(info, error.text);
        return VK_ERROR_EXTENSION_NOT_PRESENT;
    }

    VkAllocationCallbacks allocator = driver_choose_allocator(callbacks, NULL);
    VkInstance instance = driver_host_alloc(allocator, sizeof *instance, VK_SYSTEM_ALLOCATION_SCOPE_INSTANCE);
    if (!instance) {
        driver_log_without_instance(info, "out of host memory");
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    *instance = (struct VkInstance_T){
        .loader = {ICD_LOADER_MAGIC},
        .allocator = allocator,
        .extensions = extensions,
        .physical = {.loader = {ICD_LOADER_MAGIC}, .instance = instance},
        .messenger_lock = PTHREAD_MUTEX_INITIALIZER,
    };
    tw_config config = config_read();
    driver_init_physical_device(&instance->physical, &config);
    adapt_to_engine(&instance->physical.offer, info->pApplicationInfo, &config);
    *out = instance;
    return VK_SUCCESS;
}

void driver_DestroyInstance(VkInstance instance, const VkAllocationCallbacks *callbacks)
{
    if (!instance)
        return;
    pthread_mutex_destroy(&instance->messenger_lock);
    driver_host_free(instance->allocator, instance);
}

VkResult driver_EnumeratePhysicalDevices(VkInstance instance, uint32_t *count, VkPhysicalDevice *out)
{
    VkPhysicalDevice physical = &instance->physical;
    return driver_enumerate(count, out, &physical, 1, sizeof physical);
}

/* There is one group, which holds every physical device. */
VkResult driver_EnumeratePhysicalDeviceGroups(VkInstance instance, uint32_t *count,
                                              VkPhysicalDeviceGroupProperties *out)
{
    VkResult result = driver_limit_count(count, out, 1);
    if (out && *count) {
        out->physicalDeviceCount = COUNT_OF(out->physicalDevices);
        driver_EnumeratePhysicalDevices(instance, &out->physicalDeviceCount, out->physicalDevices);
        out->subsetAllocation = false;
    }
    return result;
}
