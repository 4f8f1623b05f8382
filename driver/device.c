/* Creates and destroys the logical device. Creating one starts the rasterizer, with its worker threads and
 * its JIT compiler, and then the queue's thread. */
#include "base/process/use_mark.h"
#include "driver/caps/feature.h"
#include "driver/libraries.h"
#include "driver/queue/queue.h"

static bool choose_target(raster_device *raster, const tw_config *config, tw_error *error)
{
    if (!*config->target)
        return true;
    const gpu_executor *executor = driver_open_executor(error);
    return executor && raster_device_simulate(raster, executor, config, error);
}

/* The simulator is too slow for the usual timeout, and stops an endless shader by itself. */
static bool start(VkDevice device, const tw_config *config, tw_error *error)
{
    device->raster = raster_device_create(config, error);
    if (!device->raster)
        return false;
    device->check = raster_device_check(device->raster);
    tw_config of_queue = *config;
    of_queue.timeout = *config->target && !*config->timeout ? "0" : config->timeout;
    if (choose_target(device->raster, config, error) && driver_queue_start(device, &of_queue, error))
        return true;
    raster_device_destroy(device->raster);
    return false;
}

static void free_device(VkDevice device)
{
    pthread_cond_destroy(&device->changed);
    pthread_mutex_destroy(&device->lock);
    pthread_mutex_destroy(&device->programs.lock);
    pthread_mutex_destroy(&device->links.lock);
    pthread_mutex_destroy(&device->private_data.lock);
    driver_host_free(device->allocator, device);
}

VkResult driver_CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *callbacks, VkDevice *out)
{
    VkInstance instance = physical->instance;
    if (*physical->setting_error.text)
        return driver_fail(instance, VK_ERROR_INITIALIZATION_FAILED, "%s", physical->setting_error.text);
    driver_extensions extensions = instance->extensions;
    const char *missing = driver_enable_extensions(
        &extensions, &physical->offer.extensions, info->ppEnabledExtensionNames, info->enabledExtensionCount);
    if (missing)
        return driver_fail(instance, VK_ERROR_EXTENSION_NOT_PRESENT,
                           "the device extension %s is not supported", missing);
    tw_error error;
    driver_features features;
    if (!driver_enable_features(&physical->offer.features, info, &features, &error))
        return driver_fail(instance, VK_ERROR_FEATURE_NOT_PRESENT, "%s", error.text);

    VkAllocationCallbacks allocator = driver_choose_allocator(callbacks, &instance->allocator);
    VkDevice device = driver_host_alloc(allocator, sizeof *device, VK_SYSTEM_ALLOCATION_SCOPE_DEVICE);
    if (!device)
        return driver_fail(instance, VK_ERROR_OUT_OF_HOST_MEMORY, "out of host memory");
    *device = (struct VkDevice_T){
        .loader = {ICD_LOADER_MAGIC},
        .instance = instance,
        .allocator = allocator,
        .extensions = extensions,
        .features = features,
        .programs.lock = PTHREAD_MUTEX_INITIALIZER,
        .links.lock = PTHREAD_MUTEX_INITIALIZER,
        .private_data.lock = PTHREAD_MUTEX_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    tw_config config = config_read();
    if (!start(device, &config, &error)) {
        free_device(device);
        return driver_fail(instance, VK_ERROR_INITIALIZATION_FAILED, "%s", error.text);
    }
    use_mark_touch(&config);
    *out = device;
    return VK_SUCCESS;
}

void driver_DestroyDevice(VkDevice device, const VkAllocationCallbacks *callbacks)
{
    if (!device)
        return;
    driver_queue_stop(device);
    raster_device_destroy(device->raster);
    free_device(device);
}
