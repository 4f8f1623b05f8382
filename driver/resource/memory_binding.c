/* The extensible forms of the calls that query memory requirements and bind memory, built on the forms of
 * Vulkan 1.0. vkBindImageMemory2 is in wsi/swapchain.c, because it can bind a swapchain's memory. */
#include "driver/resource/resource.h"

static void report_no_dedicated_allocation(const VkMemoryRequirements2 *out)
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
    report_no_dedicated_allocation(out);
}

void driver_GetImageMemoryRequirements2(VkDevice device, const VkImageMemoryRequirementsInfo2 *info,
                                        VkMemoryRequirements2 *out)
{
    driver_GetImageMemoryRequirements(device, info->image, &out->memoryRequirements);
    report_no_dedicated_allocation(out);
}

void driver_GetDeviceBufferMemoryRequirements(VkDevice device, const VkDeviceBufferMemoryRequirements *info,
                                              VkMemoryRequirements2 *out)
{
    out->memoryRequirements = driver_memory_requirements(device, info->pCreateInfo->size);
    report_no_dedicated_allocation(out);
}

/* Creates the image temporarily in order to measure it. If creation fails, the answer has no size and no
 * memory type. */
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
    report_no_dedicated_allocation(out);
}

void driver_report_bound(const void *chain)
{
    const VkBindMemoryStatus *status = driver_find_in_chain(chain, VK_STRUCTURE_TYPE_BIND_MEMORY_STATUS);
    if (status)
        *status->pResult = VK_SUCCESS;
}

VkResult driver_BindBufferMemory2(VkDevice device, uint32_t count, const VkBindBufferMemoryInfo *infos)
{
    for (uint32_t i = 0; i < count; i++) {
        driver_BindBufferMemory(device, infos[i].buffer, infos[i].memory, infos[i].memoryOffset);
        driver_report_bound(infos[i].pNext);
    }
    return VK_SUCCESS;
}
