/* The entry points for device groups and for external handles. The one device is a group by itself, and can
 * share memory and semaphores, but no fence. */
#include "driver/caps/caps.h"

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

VkExternalMemoryProperties driver_external_memory(VkExternalMemoryHandleTypeFlagBits type)
{
    if (type == VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT)
        return (VkExternalMemoryProperties){VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT |
                                                VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT,
                                            type, type};
    bool is_pointer = type == VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
    return (VkExternalMemoryProperties){is_pointer ? VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT : 0, 0, type};
}

void driver_GetPhysicalDeviceExternalBufferProperties(VkPhysicalDevice physical,
                                                      const VkPhysicalDeviceExternalBufferInfo *info,
                                                      VkExternalBufferProperties *out)
{
    out->externalMemoryProperties =
        info->flags ? (VkExternalMemoryProperties){.compatibleHandleTypes = info->handleType}
                    : driver_external_memory(info->handleType);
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
    if (info->handleType != VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT)
        return;
    out->exportFromImportedHandleTypes = out->compatibleHandleTypes = info->handleType;
    out->externalSemaphoreFeatures =
        VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT;
}
