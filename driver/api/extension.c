/* Listing and enabling extensions. The driver has no layers. */
#include "driver/api/extension.h"

enum {
    OF_INSTANCE,
    OF_DEVICE
};

static const struct {
    VkExtensionProperties properties;
    bool of_device;
} extensions[] = {
#define EXTENSION(name, revision, level) [DRIVER_##name] = {{"VK_" #name, revision}, OF_##level},
#include "driver/api/extensions.def"
#undef EXTENSION
};

bool driver_extension_is_of_device(driver_extension extension)
{
    return extensions[extension].of_device;
}

static driver_extension find_extension(const char *name, bool of_device)
{
    for (driver_extension i = DRIVER_CORE + 1; i < DRIVER_EXTENSION_COUNT; i++) {
        if (extensions[i].of_device == of_device && strcmp(extensions[i].properties.extensionName, name) == 0)
            return i;
    }
    return DRIVER_CORE;
}

const char *driver_enable_extensions(driver_extensions *set, bool of_device, const char *const *names,
                                     uint32_t count)
{
    set->enabled[DRIVER_CORE] = true;
    for (uint32_t i = 0; i < count; i++) {
        driver_extension extension = find_extension(names[i], of_device);
        if (extension == DRIVER_CORE)
            return names[i];
        set->enabled[extension] = true;
    }
    return NULL;
}

static VkResult list_extensions(bool of_device, const char *layer, uint32_t *count,
                                VkExtensionProperties *out)
{
    if (layer)
        return VK_ERROR_LAYER_NOT_PRESENT;
    VkExtensionProperties list[DRIVER_EXTENSION_COUNT];
    uint32_t length = 0;
    for (driver_extension i = DRIVER_CORE + 1; i < DRIVER_EXTENSION_COUNT; i++) {
        if (extensions[i].of_device == of_device)
            list[length++] = extensions[i].properties;
    }
    return driver_enumerate(count, out, list, length, sizeof *list);
}

VkResult driver_EnumerateInstanceExtensionProperties(const char *layer, uint32_t *count,
                                                     VkExtensionProperties *out)
{
    return list_extensions(false, layer, count, out);
}

VkResult driver_EnumerateDeviceExtensionProperties(VkPhysicalDevice physical, const char *layer,
                                                   uint32_t *count, VkExtensionProperties *out)
{
    return list_extensions(true, layer, count, out);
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
