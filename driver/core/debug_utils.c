/* VK_EXT_debug_utils and the older VK_EXT_debug_report. The instance keeps the callbacks of both extensions
 * in one list, and driver_log sends the reason for each failure to all that listen for errors. */
#include <stdarg.h>
#include <stdio.h>

#include "driver/core/instance.h"

/* The create info of either extension. */
typedef union callback_info {
    VkDebugUtilsMessengerCreateInfoEXT messenger;
    VkDebugReportCallbackCreateInfoEXT report;
} callback_info;

/* What the handle of a messenger or of a report callback points to. */
typedef struct driver_debug_callback {
    LIST_ENTRY(driver_debug_callback) link;
    callback_info info;
} driver_debug_callback;

typedef struct message {
    VkDebugUtilsMessageSeverityFlagBitsEXT severity;
    VkDebugUtilsMessageTypeFlagsEXT types;
    VkDebugUtilsMessengerCallbackDataEXT data;
} message;

static message failure_message(const char *text)
{
    return (message){VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                     VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
                     {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT,
                      .pMessageIdName = "Tilewave",
                      .pMessage = text}};
}

static void print_failure(const char *text)
{
    fprintf(stderr, "tilewave: %s\n", text);
}

/* The next three functions return false if the callback does not listen for this kind of message. */

static bool tell_messenger(const VkDebugUtilsMessengerCreateInfoEXT *messenger, const message *m)
{
    if (!(messenger->messageSeverity & m->severity) || !(messenger->messageType & m->types))
        return false;
    messenger->pfnUserCallback(m->severity, m->types, &m->data, messenger->pUserData);
    return true;
}

static bool report_error(const VkDebugReportCallbackCreateInfoEXT *callback, const message *m)
{
    if (m->severity != VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT ||
        !(callback->flags & VK_DEBUG_REPORT_ERROR_BIT_EXT))
        return false;
    callback->pfnCallback(VK_DEBUG_REPORT_ERROR_BIT_EXT, VK_DEBUG_REPORT_OBJECT_TYPE_UNKNOWN_EXT, 0, 0, 0,
                          "Tilewave", m->data.pMessage, callback->pUserData);
    return true;
}

/* `info` may be any struct that starts with an sType. Only the two kinds of callback info get the message. */
static bool deliver(const void *info, const message *m)
{
    VkStructureType type = *(const VkStructureType *)info;
    if (type == VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT)
        return tell_messenger(info, m);
    return type == VK_STRUCTURE_TYPE_DEBUG_REPORT_CALLBACK_CREATE_INFO_EXT && report_error(info, m);
}

static bool broadcast(VkInstance instance, const message *m)
{
    bool heard = false;
    pthread_mutex_lock(&instance->messenger_lock);
    for (const driver_debug_callback *each = LIST_FIRST(&instance->debug_callbacks); each;
         each = LIST_NEXT(each, link))
        heard |= deliver(&each->info, m);
    pthread_mutex_unlock(&instance->messenger_lock);
    return heard;
}

void driver_log(VkInstance instance, const char *format, ...)
{
    char text[2048];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    message m = failure_message(text);
    if (!broadcast(instance, &m))
        print_failure(text);
}

void driver_log_without_instance(const VkInstanceCreateInfo *info, const char *text)
{
    message m = failure_message(text);
    bool heard = false;
    for (const VkBaseInStructure *link = info->pNext; link; link = link->pNext)
        heard |= deliver(link, &m);
    if (!heard)
        print_failure(text);
}

/* Returns the new handle. If there is no memory, it logs that and returns NULL. */
static void *add_callback(VkInstance instance, callback_info info, const VkAllocationCallbacks *callbacks)
{
    driver_debug_callback *callback = driver_instance_new(instance, callbacks, sizeof *callback);
    if (!callback)
        return NULL;
    callback->info = info;
    pthread_mutex_lock(&instance->messenger_lock);
    LIST_INSERT_HEAD(&instance->debug_callbacks, callback, link);
    pthread_mutex_unlock(&instance->messenger_lock);
    return callback;
}

static void remove_callback(VkInstance instance, void *handle, const VkAllocationCallbacks *callbacks)
{
    driver_debug_callback *callback = handle;
    if (!callback)
        return;
    pthread_mutex_lock(&instance->messenger_lock);
    LIST_REMOVE(callback, link);
    pthread_mutex_unlock(&instance->messenger_lock);
    driver_instance_delete(instance, callbacks, callback);
}

VkResult driver_CreateDebugUtilsMessengerEXT(VkInstance instance,
                                             const VkDebugUtilsMessengerCreateInfoEXT *info,
                                             const VkAllocationCallbacks *callbacks,
                                             VkDebugUtilsMessengerEXT *out)
{
    *out = add_callback(instance, (callback_info){.messenger = *info}, callbacks);
    return *out ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

void driver_DestroyDebugUtilsMessengerEXT(VkInstance instance, VkDebugUtilsMessengerEXT messenger,
                                          const VkAllocationCallbacks *callbacks)
{
    remove_callback(instance, messenger, callbacks);
}

void driver_SubmitDebugUtilsMessageEXT(VkInstance instance, VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                       VkDebugUtilsMessageTypeFlagsEXT types,
                                       const VkDebugUtilsMessengerCallbackDataEXT *data)
{
    broadcast(instance, &(message){severity, types, *data});
}

VkResult driver_CreateDebugReportCallbackEXT(VkInstance instance,
                                             const VkDebugReportCallbackCreateInfoEXT *info,
                                             const VkAllocationCallbacks *callbacks,
                                             VkDebugReportCallbackEXT *out)
{
    *out = add_callback(instance, (callback_info){.report = *info}, callbacks);
    return *out ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

void driver_DestroyDebugReportCallbackEXT(VkInstance instance, VkDebugReportCallbackEXT callback,
                                          const VkAllocationCallbacks *callbacks)
{
    remove_callback(instance, callback, callbacks);
}

/* The loader passes the message to each driver and then calls the callbacks itself. If the driver called them
 * too, the application would get the message twice. */
void driver_DebugReportMessageEXT(VkInstance instance, VkDebugReportFlagsEXT flags,
                                  VkDebugReportObjectTypeEXT type, uint64_t object, size_t location,
                                  int32_t code, const char *prefix, const char *text)
{
}

/* Our reports use the names of shader modules and the labels of commands, and have no use for these. */

VkResult driver_SetDebugUtilsObjectTagEXT(VkDevice device, const VkDebugUtilsObjectTagInfoEXT *info)
{
    return VK_SUCCESS;
}

void driver_QueueBeginDebugUtilsLabelEXT(VkQueue queue, const VkDebugUtilsLabelEXT *label)
{
}

void driver_QueueEndDebugUtilsLabelEXT(VkQueue queue)
{
}

void driver_QueueInsertDebugUtilsLabelEXT(VkQueue queue, const VkDebugUtilsLabelEXT *label)
{
}

void driver_CmdInsertDebugUtilsLabelEXT(VkCommandBuffer commands, const VkDebugUtilsLabelEXT *label)
{
}

/* Tools are layers, which add themselves to this list. */
VkResult driver_GetPhysicalDeviceToolProperties(VkPhysicalDevice physical, uint32_t *count,
                                                VkPhysicalDeviceToolProperties *out)
{
    *count = 0;
    return VK_SUCCESS;
}
