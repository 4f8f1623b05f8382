/* Creates the Vulkan instance and lists its devices. A VK_EXT_debug_utils messenger records the driver's
 * reason for a failure, which says more than a VkResult. */
#include "client/render/instance.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    VkResult result;
    const char *text;
} failures[] = {
    {VK_ERROR_OUT_OF_HOST_MEMORY, "out of memory"},
    {VK_ERROR_OUT_OF_DEVICE_MEMORY, "out of device memory"},
    {VK_ERROR_INITIALIZATION_FAILED, "the driver could not start"},
    {VK_ERROR_DEVICE_LOST, "the device was lost"},
    {VK_ERROR_LAYER_NOT_PRESENT, "a requested layer is not installed"},
    {VK_ERROR_FEATURE_NOT_PRESENT, "the device lacks a feature"},
    {VK_ERROR_INCOMPATIBLE_DRIVER, "no usable driver was found"},
    {VK_ERROR_FORMAT_NOT_SUPPORTED, "the device lacks the format"},
};

static VKAPI_ATTR VkBool32 VKAPI_CALL on_debug_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                       VkDebugUtilsMessageTypeFlagsEXT types,
                                                       const VkDebugUtilsMessengerCallbackDataEXT *message,
                                                       void *context)
{
    instance *in = context;
    bool from_loader = message->pMessageIdName && strcmp(message->pMessageIdName, "Loader Message") == 0;
    bool is_reason = severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT &&
                     (from_loader || !(types & VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT));
    if (!is_reason) {
        if (!from_loader)
            fprintf(stderr, "%s\n", message->pMessage);
        return VK_FALSE;
    }
    pthread_mutex_lock(&in->lock);
    /* From a driver we keep the last message, which is the one that it gave up after. From the loader we
     * keep the first, which names the file at fault. */
    if (!from_loader || !in->reason.text[0]) {
        error_format(&in->reason, "%s", message->pMessage);
        in->reason_from_driver = !from_loader;
    }
    pthread_mutex_unlock(&in->lock);
    return VK_FALSE;
}

static void describe_failure(VkResult result, const char *action, tw_error *error)
{
    error_format(error, "cannot %s: Vulkan error %d", action, result);
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        if (failures[i].result == result)
            error_format(error, "cannot %s: %s", action, failures[i].text);
    }
}

void instance_forget_reason(instance *in)
{
    pthread_mutex_lock(&in->lock);
    in->reason.text[0] = '\0';
    in->reason_from_driver = false;
    pthread_mutex_unlock(&in->lock);
}

bool instance_explain(instance *in, VkResult result, const char *action, tw_error *error)
{
    pthread_mutex_lock(&in->lock);
    if (result < 0 && in->reason_from_driver)
        *error = in->reason;
    else if (result < 0 && in->reason.text[0])
        error_format(error, "cannot %s: %s", action, in->reason.text);
    else if (result < 0)
        describe_failure(result, action, error);
    pthread_mutex_unlock(&in->lock);
    return result >= 0;
}

/* The loader takes a driver's manifest only from the environment, under an old name and a new one. */
static VkResult create_with_manifest(const VkInstanceCreateInfo *info, const char *manifest,
                                     VkInstance *handle)
{
    static const char *const variables[] = {"VK_ICD_FILENAMES", "VK_DRIVER_FILES"};
    char *saved[COUNT_OF(variables)];
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        saved[i] = value ? strdup(value) : NULL;
        setenv(variables[i], manifest, true);
    }
    VkResult result = vkCreateInstance(info, NULL, handle);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        if (saved[i])
            setenv(variables[i], saved[i], true);
        else
            unsetenv(variables[i]);
        free(saved[i]);
    }
    return result;
}

/* The loader hides a driver that has only a subset of Vulkan, such as MoltenVK, unless it is asked for those.
 * A loader from before that rule refuses the request, and lists them anyway. */
static VkResult create(VkInstanceCreateInfo info, const char *manifest, instance *in, VkInstance *handle)
{
    const char *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME};
    info.ppEnabledExtensionNames = extensions;
    VkResult result = VK_ERROR_EXTENSION_NOT_PRESENT;
    for (uint32_t count = COUNT_OF(extensions); count && result == VK_ERROR_EXTENSION_NOT_PRESENT; count--) {
        instance_forget_reason(in);
        info.enabledExtensionCount = count;
        info.flags = count == COUNT_OF(extensions) ? VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0;
        result =
            manifest ? create_with_manifest(&info, manifest, handle) : vkCreateInstance(&info, NULL, handle);
    }
    return result;
}

bool instance_create(instance *in, const char *manifest, tw_error *error)
{
    *in = (instance){.lock = PTHREAD_MUTEX_INITIALIZER};
    VkDebugUtilsMessengerCreateInfoEXT listener = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType =
            VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_debug_message,
        .pUserData = in};
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "tilewave",
                                     .apiVersion = INSTANCE_VERSION};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pNext = &listener,
                                 .pApplicationInfo = &application};
    VkInstance handle;
    if (!instance_check(in, create(info, manifest, in, &handle), "start Vulkan", error))
        return false;
    in->handle = handle;

    PFN_vkCreateDebugUtilsMessengerEXT listen =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(handle, "vkCreateDebugUtilsMessengerEXT");
    in->device_count = INSTANCE_MAX_DEVICES;
    return instance_check(in, listen(handle, &listener, NULL, &in->messenger), "listen to the driver",
                          error) &&
           instance_check(in, vkEnumeratePhysicalDevices(handle, &in->device_count, in->devices),
                          "list the devices", error);
}

void instance_destroy(instance *in)
{
    if (in->messenger) {
        PFN_vkVoidFunction destroy = vkGetInstanceProcAddr(in->handle, "vkDestroyDebugUtilsMessengerEXT");
        ((PFN_vkDestroyDebugUtilsMessengerEXT)destroy)(in->handle, in->messenger, NULL);
    }
    vkDestroyInstance(in->handle, NULL);
}

device_info instance_describe(VkPhysicalDevice physical)
{
    static const char *const kinds[] = {"other", "integrated gpu", "discrete gpu", "virtual gpu", "cpu"};
    VkPhysicalDeviceProperties p;
    vkGetPhysicalDeviceProperties(physical, &p);
    device_info info = {.kind = kinds[(size_t)p.deviceType < COUNT_OF(kinds) ? p.deviceType : 0],
                        .vendor_id = p.vendorID,
                        .device_id = p.deviceID,
                        .driver_version = p.driverVersion};
    snprintf(info.name, sizeof info.name, "%s", p.deviceName);
    snprintf(info.vulkan_version, sizeof info.vulkan_version, "%u.%u.%u", VK_API_VERSION_MAJOR(p.apiVersion),
             VK_API_VERSION_MINOR(p.apiVersion), VK_API_VERSION_PATCH(p.apiVersion));
    return info;
}

bool instance_pick(const instance *in, const device_choice *choice, VkPhysicalDevice *picked, tw_error *error)
{
    for (uint32_t i = 0; i < in->device_count; i++) {
        device_info info = instance_describe(in->devices[i]);
        *picked = in->devices[i];
        if ((!choice->hardware || strstr(info.kind, "gpu")) &&
            (!choice->name_part || strcasestr(info.name, choice->name_part)))
            return true;
    }
    return error_set(error, "%s; 'tilewave devices' lists them",
                     choice->hardware ? "no device is a GPU" : "no such device");
}

bool device_list(arena *a, const char *manifest, device_info **infos, uint32_t *count, tw_error *error)
{
    instance in;
    bool ok = instance_create(&in, manifest, error);
    if (ok) {
        *count = in.device_count;
        *infos = arena_array(a, device_info, *count);
        ok = *infos || error_set(error, "out of memory");
    }
    for (uint32_t i = 0; ok && i < in.device_count; i++)
        (*infos)[i] = instance_describe(in.devices[i]);
    instance_destroy(&in);
    return ok;
}
