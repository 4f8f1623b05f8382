/* The entry points of Vulkan 1.1 whose features the driver lacks. Each fails and says why. Since none of
 * their objects can be created, the destroyers only ever get a null handle. */
#include "driver/command.h"

void driver_CmdBlitImage(VkCommandBuffer commands, VkImage from, VkImageLayout from_layout, VkImage to,
                         VkImageLayout to_layout, uint32_t count, const VkImageBlit *regions, VkFilter filter)
{
    driver_refuse_command(commands, "blits");
}

void driver_CmdResolveImage(VkCommandBuffer commands, VkImage from, VkImageLayout from_layout, VkImage to,
                            VkImageLayout to_layout, uint32_t count, const VkImageResolve *regions)
{
    driver_refuse_command(commands, "resolves");
}

VkResult driver_CreateBufferView(VkDevice device, const VkBufferViewCreateInfo *info,
                                 const VkAllocationCallbacks *callbacks, VkBufferView *out)
{
    return driver_refuse(device, "texel buffers");
}

void driver_DestroyBufferView(VkDevice device, VkBufferView view, const VkAllocationCallbacks *callbacks)
{
}

VkResult driver_CreateSamplerYcbcrConversion(VkDevice device, const VkSamplerYcbcrConversionCreateInfo *info,
                                             const VkAllocationCallbacks *callbacks,
                                             VkSamplerYcbcrConversion *out)
{
    return driver_refuse(device, "YCbCr conversions");
}

void driver_DestroySamplerYcbcrConversion(VkDevice device, VkSamplerYcbcrConversion conversion,
                                          const VkAllocationCallbacks *callbacks)
{
}

VkResult driver_CreateQueryPool(VkDevice device, const VkQueryPoolCreateInfo *info,
                                const VkAllocationCallbacks *callbacks, VkQueryPool *out)
{
    return driver_refuse(device, "queries");
}

void driver_DestroyQueryPool(VkDevice device, VkQueryPool pool, const VkAllocationCallbacks *callbacks)
{
}

VkResult driver_GetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                                    size_t size, void *data, VkDeviceSize stride, VkQueryResultFlags flags)
{
    return driver_refuse(device, "queries");
}

void driver_CmdBeginQuery(VkCommandBuffer commands, VkQueryPool pool, uint32_t query,
                          VkQueryControlFlags flags)
{
    driver_refuse_command(commands, "queries");
}

void driver_CmdEndQuery(VkCommandBuffer commands, VkQueryPool pool, uint32_t query)
{
    driver_refuse_command(commands, "queries");
}

void driver_CmdResetQueryPool(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count)
{
    driver_refuse_command(commands, "queries");
}

void driver_CmdWriteTimestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage, VkQueryPool pool,
                              uint32_t query)
{
    driver_refuse_command(commands, "timestamps");
}

void driver_CmdCopyQueryPoolResults(VkCommandBuffer commands, VkQueryPool pool, uint32_t first,
                                    uint32_t count, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride,
                                    VkQueryResultFlags flags)
{
    driver_refuse_command(commands, "queries");
}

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
