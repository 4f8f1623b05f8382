/* The extensible forms of the calls that give buffers and images their memory. */
#include "driver/resource/resource.h"
#include "driver/wsi/swapchain.h"

static void decline_dedication(const VkMemoryRequirements2 *out)
{
    VkMemoryDedicatedRequirements *dedicated =
        (void *)driver_find_in_chain(out->pNext, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS);
    if (dedicated)
        dedicated->prefersDedicatedAllocation = dedicated->requiresDedicatedAllocation = false;
}

void driver_GetBufferMemoryRequirements2(VkDevice device, const VkBufferMemoryRequirementsInfo2 *info,
                                         VkMemoryRequirements2 *out)
{
    driver_GetBufferMemoryRequirements(device, info->buffer, &out->memoryRequirements);
    decline_dedication(out);
}

void driver_GetImageMemoryRequirements2(VkDevice device, const VkImageMemoryRequirementsInfo2 *info,
                                        VkMemoryRequirements2 *out)
{
    driver_GetImageMemoryRequirements(device, info->image, &out->memoryRequirements);
    decline_dedication(out);
}

void driver_GetDeviceBufferMemoryRequirements(VkDevice device, const VkDeviceBufferMemoryRequirements *info,
                                              VkMemoryRequirements2 *out)
{
    out->memoryRequirements = driver_memory_requirements(info->pCreateInfo->size);
    decline_dedication(out);
}

/* An image that cannot be created has no size, and no memory type will do for it. */
void driver_GetDeviceImageMemoryRequirements(VkDevice device, const VkDeviceImageMemoryRequirements *info,
                                             VkMemoryRequirements2 *out)
{
    static const VkAllocationCallbacks from_c_library;
    VkImage image;
    out->memoryRequirements = (VkMemoryRequirements){.alignment = 1};
    if (driver_CreateImage(device, info->pCreateInfo, &from_c_library, &image) == VK_SUCCESS) {
        driver_GetImageMemoryRequirements(device, image, &out->memoryRequirements);
        driver_DestroyImage(device, image, &from_c_library);
    }
    decline_dedication(out);
}

/* Binding cannot fail. */

VkResult driver_BindBufferMemory2(VkDevice device, uint32_t count, const VkBindBufferMemoryInfo *infos)
{
    for (uint32_t i = 0; i < count; i++)
        driver_BindBufferMemory(device, infos[i].buffer, infos[i].memory, infos[i].memoryOffset);
    return VK_SUCCESS;
}

VkResult driver_BindImageMemory2(VkDevice device, uint32_t count, const VkBindImageMemoryInfo *infos)
{
    for (const VkBindImageMemoryInfo *info = infos; info < infos + count; info++) {
        const VkBindImageMemorySwapchainInfoKHR *shared =
            driver_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR);
        if (shared && shared->swapchain)
            driver_BindImageMemory(device, info->image,
                                   driver_swapchain_memory(shared->swapchain, shared->imageIndex), 0);
        else
            driver_BindImageMemory(device, info->image, info->memory, info->memoryOffset);
    }
    return VK_SUCCESS;
}
