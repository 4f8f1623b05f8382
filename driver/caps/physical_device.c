/* Sets up the physical device, and describes its extensions, its one memory heap, its two memory types and
 * its one queue family. */
#include "driver/caps/caps.h"

#include "driver/caps/feature.h"
#include "driver/caps/intersect.h"

static const VkQueueFamilyProperties queue_family = {
    .queueFlags = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT,
    .queueCount = 1,
    .timestampValidBits = 64,
    .minImageTransferGranularity = {1, 1, 1},
};

/* A bad setting is reported when a device is created. Failing here would only hide the driver. */
void driver_init_physical_device(VkPhysicalDevice physical, const tw_config *config)
{
    driver_heap_init(&physical->heap);
    if (!ir_profile_from_config(config, &physical->profile, &physical->setting_error))
        physical->profile = ir_portable_profile;
    physical->offer.features = driver_all_features;
    physical->offer.properties = driver_properties_under(&physical->profile);
    physical->offer.extensions = driver_all_extensions(DRIVER_LEVEL_DEVICE);
    const char *path = physical->profile.device_report;
    driver_report report;
    if (*path && driver_read_report(path, &report, &physical->setting_error)) {
        driver_intersect(&physical->offer, &report);
        driver_free_report(&report);
    }
}

VkResult driver_EnumerateDeviceExtensionProperties(VkPhysicalDevice physical, const char *layer,
                                                   uint32_t *count, VkExtensionProperties *out)
{
    return driver_list_extensions(&physical->offer.extensions, layer, count, out);
}

void driver_GetPhysicalDeviceMemoryProperties(VkPhysicalDevice physical,
                                              VkPhysicalDeviceMemoryProperties *out)
{
    *out = (VkPhysicalDeviceMemoryProperties){
        .memoryTypeCount = 2,
        .memoryTypes = {[DRIVER_PLAIN_MEMORY] = {.propertyFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT |
                                                                  VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                                                  VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
                                                                  VK_MEMORY_PROPERTY_HOST_CACHED_BIT},
                        [DRIVER_LAZY_MEMORY] = {.propertyFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT |
                                                                 VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT}},
        .memoryHeapCount = 1,
        .memoryHeaps = {{physical->heap.size, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}},
    };
}

void driver_GetPhysicalDeviceMemoryProperties2(VkPhysicalDevice physical,
                                               VkPhysicalDeviceMemoryProperties2 *out)
{
    driver_GetPhysicalDeviceMemoryProperties(physical, &out->memoryProperties);
    VkPhysicalDeviceMemoryBudgetPropertiesEXT *budget = (void *)driver_find_in_chain(
        out->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT);
    if (budget)
        *budget = (VkPhysicalDeviceMemoryBudgetPropertiesEXT){budget->sType, budget->pNext,
                                                              .heapBudget = {physical->heap.size},
                                                              .heapUsage = {physical->heap.usage}};
}

void driver_GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice physical, uint32_t *count,
                                                   VkQueueFamilyProperties *out)
{
    driver_enumerate(count, out, &queue_family, 1, sizeof queue_family);
}

void driver_GetPhysicalDeviceQueueFamilyProperties2(VkPhysicalDevice physical, uint32_t *count,
                                                    VkQueueFamilyProperties2 *out)
{
    driver_GetPhysicalDeviceQueueFamilyProperties(physical, count, out ? &out->queueFamilyProperties : NULL);
    VkQueueFamilyGlobalPriorityProperties *priorities =
        out && *count ? (void *)driver_find_in_chain(
                            out->pNext, VK_STRUCTURE_TYPE_QUEUE_FAMILY_GLOBAL_PRIORITY_PROPERTIES)
                      : NULL;
    if (priorities) {
        /* Every priority is accepted, and none has an effect. */
        priorities->priorityCount = 0;
        for (uint32_t each = VK_QUEUE_GLOBAL_PRIORITY_LOW; each <= VK_QUEUE_GLOBAL_PRIORITY_REALTIME;
             each *= 2)
            priorities->priorities[priorities->priorityCount++] = each;
    }
}
