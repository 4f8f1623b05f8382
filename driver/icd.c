/* The library's only exports, through which the loader finds every other function. */
#include "driver/device.h"

#define EXPORT __attribute__((visibility("default")))

enum {
    OLDEST_LOADER_INTERFACE = 2,
    NEWEST_LOADER_INTERFACE = 5,
};

typedef enum entry_level {
    LEVEL_GLOBAL,
    LEVEL_INSTANCE,
    LEVEL_PHYSICAL,
    LEVEL_DEVICE,
} entry_level;

typedef struct entry_point {
    const char *name;
    PFN_vkVoidFunction function;
    entry_level level;
    driver_extension extension;
} entry_point;

static const entry_point entry_points[] = {
#define ALIAS(name, suffix, level, extension) \
    {"vk" #name #suffix, (PFN_vkVoidFunction)driver_##name, LEVEL_##level, DRIVER_##extension},
#define ENTRY(name, level, extension) ALIAS(name, , level, extension)
#include "driver/api/entry_points.def"
};

static const entry_point *find_entry_point(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(entry_points); i++) {
        if (strcmp(entry_points[i].name, name) == 0)
            return &entry_points[i];
    }
    return NULL;
}

PFN_vkVoidFunction driver_GetInstanceProcAddr(VkInstance instance, const char *name)
{
    const entry_point *entry = find_entry_point(name);
    if (!entry)
        return NULL;
    if (entry->function == (PFN_vkVoidFunction)driver_GetInstanceProcAddr)
        return entry->function;
    if (!instance || entry->level == LEVEL_GLOBAL)
        return !instance && entry->level == LEVEL_GLOBAL ? entry->function : NULL;
    bool visible =
        instance->extensions.enabled[entry->extension] || driver_extension_is_of_device(entry->extension);
    return visible ? entry->function : NULL;
}

PFN_vkVoidFunction driver_GetDeviceProcAddr(VkDevice device, const char *name)
{
    const entry_point *entry = find_entry_point(name);
    bool visible = entry && entry->level == LEVEL_DEVICE && device->extensions.enabled[entry->extension];
    return visible ? entry->function : NULL;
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
    const entry_point *entry = find_entry_point(name);
    return entry && entry->level == LEVEL_PHYSICAL ? driver_GetInstanceProcAddr(instance, name) : NULL;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
