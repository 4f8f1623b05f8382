/* Core entry points for features that the driver lacks: sparse resources, and capture and replay of
 * addresses. A call that would use the feature fails and logs the reason, and a query gives an empty answer.
 */
#include "driver/core/device.h"

VkResult driver_QueueBindSparse(VkQueue queue, uint32_t count, const VkBindSparseInfo *infos, VkFence fence)
{
    return driver_refuse(queue->device, "sparse resources");
}

void driver_GetImageSparseMemoryRequirements(VkDevice device, VkImage image, uint32_t *count,
                                             VkSparseImageMemoryRequirements *out)
{
    *count = 0;
}

void driver_GetImageSparseMemoryRequirements2(VkDevice device,
                                              const VkImageSparseMemoryRequirementsInfo2 *info,
                                              uint32_t *count, VkSparseImageMemoryRequirements2 *out)
{
    *count = 0;
}

void driver_GetDeviceImageSparseMemoryRequirements(VkDevice device,
                                                   const VkDeviceImageMemoryRequirements *info,
                                                   uint32_t *count, VkSparseImageMemoryRequirements2 *out)
{
    *count = 0;
}

void driver_GetPhysicalDeviceSparseImageFormatProperties(VkPhysicalDevice physical, VkFormat format,
                                                         VkImageType type, VkSampleCountFlagBits samples,
                                                         VkImageUsageFlags usage, VkImageTiling tiling,
                                                         uint32_t *count, VkSparseImageFormatProperties *out)
{
    *count = 0;
}

void driver_GetPhysicalDeviceSparseImageFormatProperties2(VkPhysicalDevice physical,
                                                          const VkPhysicalDeviceSparseImageFormatInfo2 *info,
                                                          uint32_t *count,
                                                          VkSparseImageFormatProperties2 *out)
{
    *count = 0;
}

/* An opaque capture address of zero means that no particular address is requested. */

uint64_t driver_GetBufferOpaqueCaptureAddress(VkDevice device, const VkBufferDeviceAddressInfo *info)
{
    return 0;
}

uint64_t driver_GetDeviceMemoryOpaqueCaptureAddress(VkDevice device,
                                                    const VkDeviceMemoryOpaqueCaptureAddressInfo *info)
{
    return 0;
}
