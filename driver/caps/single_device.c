/* The entry points for device groups and for external handles. Their answers are trivial, because the one
 * device is a group by itself and can share no memory, fence or semaphore with another API. */
#include "driver/api/api.h"

void driver_GetDeviceGroupPeerMemoryFeatures(VkDevice device, uint32_t heap, uint32_t local, uint32_t remote,
                                             VkPeerMemoryFeatureFlags *out)
{
    *out = VK_PEER_MEMORY_FEATURE_COPY_SRC_BIT | VK_PEER_MEMORY_FEATURE_COPY_DST_BIT |
           VK_PEER_MEMORY_FEATURE_GENERIC_SRC_BIT | VK_PEER_MEMORY_FEATURE_GENERIC_DST_BIT;
}

/* The only valid mask names the one device. */
void driver_CmdSetDeviceMask(VkCommandBuffer commands, uint32_t mask)
{
}

void driver_GetPhysicalDeviceExternalBufferProperties(VkPhysicalDevice physical,
                                                      const VkPhysicalDeviceExternalBufferInfo *info,
                                                      VkExternalBufferProperties *out)
{
    out->externalMemoryProperties = (VkExternalMemoryProperties){.compatibleHandleTypes = info->handleType};
}

void driver_GetPhysicalDeviceExternalFenceProperties(VkPhysicalDevice physical,
                                                     const VkPhysicalDeviceExternalFenceInfo *info,
                                                     VkExternalFenceProperties *out)
{
    *out = (VkExternalFenceProperties){.sType = out->sType, .pNext = out->pNext};
}

void driver_GetPhysicalDeviceExternalSemaphoreProperties(VkPhysicalDevice physical,
                                                         const VkPhysicalDeviceExternalSemaphoreInfo *info,
                                                         VkExternalSemaphoreProperties *out)
{
    *out = (VkExternalSemaphoreProperties){.sType = out->sType, .pNext = out->pNext};
}
