/* The interface of an installable client driver (ICD). The three vk_icd* functions are the library's only
 * exports. The Vulkan loader finds every other function through them, by a linear search of the generated
 * table of entry points. A core command is visible whatever version the application asked for, as Vulkan
 * allows.
 *
 * The driver's folders, from the bottom up: api/ has the generated tables and the API's conventions; core/
 * has the instance and device structs, logging and memory; caps/ says what the device supports; queue/ runs
 * submissions; resource/, descriptor/ and pipeline/ make the objects; cmd/ records and runs commands; and
 * wsi/ presents to windows. The files beside this one create the instance and the device from those parts. */
#include "driver/core/device.h"

#define EXPORT __attribute__((visibility("default")))

enum {
    OLDEST_LOADER_INTERFACE = 2,
    NEWEST_LOADER_INTERFACE = 5,
};

/* Returns the next row with this name after `previous`, or the first such row if `previous` is NULL. */
static const driver_entry_point *find_entry_point(const char *name, const driver_entry_point *previous)
{
    const driver_entry_point *end = driver_entry_points + driver_entry_point_count;
    for (const driver_entry_point *entry = previous ? previous + 1 : driver_entry_points; entry < end;
         entry++) {
        if (strcmp(entry->name, name) == 0)
            return entry;
    }
    return NULL;
}

/* An instance cannot know which extensions its devices will enable, so it offers all of their commands. */
static bool is_visible_to_instance(const driver_entry_point *entry, VkInstance instance)
{
    if (entry->function == (PFN_vkVoidFunction)driver_GetInstanceProcAddr)
        return true;
    if (entry->level == DRIVER_LEVEL_GLOBAL)
        return !instance;
    return instance && (instance->extensions.enabled[entry->extension] ||
                        driver_extension_table[entry->extension].level == DRIVER_LEVEL_DEVICE);
}

PFN_vkVoidFunction driver_GetInstanceProcAddr(VkInstance instance, const char *name)
{
    const driver_entry_point *entry = find_entry_point(name, NULL);
    while (entry && !is_visible_to_instance(entry, instance))
        entry = find_entry_point(name, entry);
    return entry ? entry->function : NULL;
}

PFN_vkVoidFunction driver_GetDeviceProcAddr(VkDevice device, const char *name)
{
    const driver_entry_point *entry = find_entry_point(name, NULL);
    const uint32_t version = device->instance->physical.offer.properties.apiVersion;
    while (entry && (!device->extensions.enabled[entry->extension] || entry->version > version))
        entry = find_entry_point(name, entry);
    return entry && entry->level == DRIVER_LEVEL_DEVICE ? entry->function : NULL;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): vk_icd.h has its own naming style. */

EXPORT VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version)
{
    if (*version < OLDEST_LOADER_INTERFACE)
        return VK_ERROR_INCOMPATIBLE_DRIVER;
    *version = MIN(*version, NEWEST_LOADER_INTERFACE);
    return VK_SUCCESS;
}

EXPORT PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name)
{
    return driver_GetInstanceProcAddr(instance, name);
}

EXPORT PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name)
{
    const driver_entry_point *entry = find_entry_point(name, NULL);
    return entry && entry->level == DRIVER_LEVEL_PHYSICAL_DEVICE ? driver_GetInstanceProcAddr(instance, name)
                                                                 : NULL;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
