/* VK_EXT_debug_utils and the older VK_EXT_debug_report: the callbacks that hear why a call failed. */
#include <stdarg.h>
#include <stdio.h>

#include "driver/instance.h"

struct VkDebugUtilsMessengerEXT_T {
    LIST_ENTRY(VkDebugUtilsMessengerEXT_T) link;
    VkDebugUtilsMessengerCreateInfoEXT info;
};

struct VkDebugReportCallbackEXT_T {
    LIST_ENTRY(VkDebugReportCallbackEXT_T) link;
    VkDebugReportCallbackCreateInfoEXT info;
};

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

/* False if the messenger does not listen for such messages. */
static bool deliver(const VkDebugUtilsMessengerCreateInfoEXT *messenger, const message *m)
{
    if (!(messenger->messageSeverity & m->severity) || !(messenger->messageType & m->types))
        return false;
    messenger->pfnUserCallback(m->severity, m->types, &m->data, messenger->pUserData);
    return true;
}

static bool broadcast(VkInstance instance, const message *m)
{
    bool heard = false;
    pthread_mutex_lock(&instance->messenger_lock);
    for (VkDebugUtilsMessengerEXT each = LIST_FIRST(&instance->messengers); each;
         each = LIST_NEXT(each, link))
        heard |= deliver(&each->info, m);
    pthread_mutex_unlock(&instance->messenger_lock);
    return heard;
}

/* False if the callback does not listen for errors. */
static bool report(const VkDebugReportCallbackCreateInfoEXT *callback, const char *text)
{
    if (!(callback->flags & VK_DEBUG_REPORT_ERROR_BIT_EXT))
        return false;
    callback->pfnCallback(VK_DEBUG_REPORT_ERROR_BIT_EXT, VK_DEBUG_REPORT_OBJECT_TYPE_UNKNOWN_EXT, 0, 0, 0,
                          "Tilewave", text, callback->pUserData);
    return true;
}

static bool report_to_all(VkInstance instance, const char *text)
{
    bool heard = false;
    pthread_mutex_lock(&instance->messenger_lock);
    for (VkDebugReportCallbackEXT each = LIST_FIRST(&instance->report_callbacks); each;
         each = LIST_NEXT(each, link))
        heard |= report(&each->info, text);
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
    bool heard = broadcast(instance, &m);
    if (!report_to_all(instance, text) && !heard)
        print_failure(text);
}

void driver_log_without_instance(const VkInstanceCreateInfo *info, const char *text)
{
    message m = failure_message(text);
    bool heard = false;
    for (const VkBaseInStructure *link = info->pNext; link; link = link->pNext) {
        if (link->sType == VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT)
            heard |= deliver((const VkDebugUtilsMessengerCreateInfoEXT *)link, &m);
        if (link->sType == VK_STRUCTURE_TYPE_DEBUG_REPORT_CALLBACK_CREATE_INFO_EXT)
            heard |= report((const VkDebugReportCallbackCreateInfoEXT *)link, text);
    }
    if (!heard)
        print_failure(text);
}

VkResult driver_CreateDebugUtilsMessengerEXT(VkInstance instance,
                                             const VkDebugUtilsMessengerCreateInfoEXT *info,
                                             const VkAllocationCallbacks *callbacks,
                                             VkDebugUtilsMessengerEXT *out)
{
    VkDebugUtilsMessengerEXT messenger = driver_instance_new(instance, callbacks, sizeof *messenger);
    if (!messenger)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    messenger->info = *info;
    pthread_mutex_lock(&instance->messenger_lock);
    LIST_INSERT_HEAD(&instance->messengers, messenger, link);
    pthread_mutex_unlock(&instance->messenger_lock);
    *out = messenger;
    return VK_SUCCESS;
}

void driver_DestroyDebugUtilsMessengerEXT(VkInstance instance, VkDebugUtilsMessengerEXT messenger,
                                          const VkAllocationCallbacks *callbacks)
{
    if (!messenger)
        return;
    pthread_mutex_lock(&instance->messenger_lock);
    LIST_REMOVE(messenger, link);
    pthread_mutex_unlock(&instance->messenger_lock);
    driver_instance_delete(instance, callbacks, messenger);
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
    VkDebugReportCallbackEXT callback = driver_instance_new(instance, callbacks, sizeof *callback);
    if (!callback)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    callback->info = *info;
    pthread_mutex_lock(&instance->messenger_lock);
    LIST_INSERT_HEAD(&instance->report_callbacks, callback, link);
    pthread_mutex_unlock(&instance->messenger_lock);
    *out = callback;
    return VK_SUCCESS;
}

void driver_DestroyDebugReportCallbackEXT(VkInstance instance, VkDebugReportCallbackEXT callback,
                                          const VkAllocationCallbacks *callbacks)
{
    if (!callback)
        return;
    pthread_mutex_lock(&instance->messenger_lock);
    LIST_REMOVE(callback, link);
    pthread_mutex_unlock(&instance->messenger_lock);
    driver_instance_delete(instance, callbacks, callback);
}

/* The loader shows the message to each driver and then calls the callbacks itself, so it would be heard
 * twice. */
void driver_DebugReportMessageEXT(VkInstance instance, VkDebugReportFlagsEXT flags,
                                  VkDebugReportObjectTypeEXT type, uint64_t object, size_t location,
                                  int32_t code, const char *prefix, const char *text)
{
}

/* Names, tags and labels are for the layers and tools above a driver, which is free to ignore them. */

VkResult driver_SetDebugUtilsObjectNameEXT(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info)
{
    return VK_SUCCESS;
}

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

void driver_CmdBeginDebugUtilsLabelEXT(VkCommandBuffer commands, const VkDebugUtilsLabelEXT *label)
{
}

void driver_CmdEndDebugUtilsLabelEXT(VkCommandBuffer commands)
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
