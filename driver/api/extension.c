/* Lists extensions and enables them by name, with a linear search of the generated table. The driver has no
 * layers. */
#include "driver/api/extension.h"

driver_extensions driver_all_extensions(driver_level level)
{
    driver_extensions all = {0};
    for (driver_extension i = DRIVER_CORE + 1; i < DRIVER_EXTENSION_COUNT; i++)
        all.enabled[i] = driver_extension_table[i].level == level;
    return all;
}

/* Returns DRIVER_CORE if there is no such extension. */
static driver_extension find_extension(const char *name, const driver_extensions *offered)
{
    for (driver_extension i = DRIVER_CORE + 1; i < DRIVER_EXTENSION_COUNT; i++) {
        if (offered->enabled[i] && strcmp(driver_extension_table[i].properties.extensionName, name) == 0)
            return i;
    }
    return DRIVER_CORE;
}

const char *driver_enable_extensions(driver_extensions *set, const driver_extensions *offered,
                                     const char *const *names, uint32_t count)
{
    set->enabled[DRIVER_CORE] = true;
    for (uint32_t i = 0; i < count; i++) {
        driver_extension extension = find_extension(names[i], offered);
        if (extension == DRIVER_CORE)
            return names[i];
        set->enabled[extension] = true;
    }
    return NULL;
}

VkResult driver_list_extensions(const driver_extensions *offered, const char *layer, uint32_t *count,
                                VkExtensionProperties *out)
{
    if (layer)
        return VK_ERROR_LAYER_NOT_PRESENT;
    VkExtensionProperties list[DRIVER_EXTENSION_COUNT];
    uint32_t length = 0;
    for (driver_extension i = DRIVER_CORE + 1; i < DRIVER_EXTENSION_COUNT; i++) {
        if (offered->enabled[i])
            list[length++] = driver_extension_table[i].properties;
    }
    return driver_enumerate(count, out, list, length, sizeof *list);
}

VkResult driver_EnumerateInstanceExtensionProperties(const char *layer, uint32_t *count,
                                                     VkExtensionProperties *out)
{
    const driver_extensions all = driver_all_extensions(DRIVER_LEVEL_INSTANCE);
    return driver_list_extensions(&all, layer, count, out);
}

VkResult driver_EnumerateInstanceLayerProperties(uint32_t *count, VkLayerProperties *out)
{
    *count = 0;
    return VK_SUCCESS;
}

VkResult driver_EnumerateDeviceLayerProperties(VkPhysicalDevice physical, uint32_t *count,
                                               VkLayerProperties *out)
{
    return driver_EnumerateInstanceLayerProperties(count, out);
}
