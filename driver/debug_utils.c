/* VK_EXT_debug_utils: the messengers that hear why a call failed. */
#include <stdarg.h>
#include <stdio.h>

#include "driver/instance.h"

struct VkDebugUtilsMessengerEXT_T {
    LIST_ENTRY(VkDebugUtilsMessengerEXT_T) link;
    VkDebugUtilsMessengerCreateInfoEXT info;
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
    for (const VkBaseInStructure *link = info->pNext; link; link = link->pNext) {
        if (link->sType == VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT)
            heard |= deliver((const VkDebugUtilsMessengerCreateInfoEXT *)link, &m);
    }
    if (!heard)
        print_failure(text);
}

VkResult driver_CreateDebugUtilsMessengerEXT(VkInstance instance,
                                             const VkDebugUtilsMessengerCreateInfoEXT *info,
                                             const VkAllocationCallbacks *callbacks,
                                             VkDebugUtilsMessengerEXT *out)
{
    VkDebugUtilsMessengerEXT messenger =
        driver_host_alloc(driver_choose_allocator(callbacks, &instance->allocator), sizeof *messenger,
                          VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
    if (!messenger)
        return driver_fail(instance, VK_ERROR_OUT_OF_HOST_MEMORY, "out of host memory");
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
    driver_host_free(driver_choose_allocator(callbacks, &instance->allocator), messenger);
}

void driver_SubmitDebugUtilsMessageEXT(VkInstance instance, VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                       VkDebugUtilsMessageTypeFlagsEXT types,
                                       const VkDebugUtilsMessengerCallbackDataEXT *data)
{
    broadcast(instance, &(message){severity, types, *data});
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
