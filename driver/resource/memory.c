/* Device memory and buffers. Device memory is ordinary host memory from core/heap.h, so mapping it only
 * returns a pointer, and a buffer's device address is its host address. */
#include <inttypes.h>

#include "driver/caps/caps.h"
#include "driver/resource/external.h"

enum {
    MAX_SPOILT_BYTES = 256 << 20 /* of one allocation, since filling a page commits it */
};

/* Fills new memory with garbage, if the profile says so. */
static void spoil(const ir_profile *profile, const driver_heap_block *block)
{
    if (profile->uninitialised != IR_UNINITIALISED_GARBAGE)
        return;
    float *words = (float *)block->address;
    for (size_t i = 0; i < MIN(block->size, MAX_SPOILT_BYTES) / sizeof *words; i++)
        words[i] = (float)IR_GARBAGE;
}

/* The sanitizer tells which pages the host has touched by whether they are resident, so it wants a mapping of
 * small pages. */
static bool allocate(VkDevice device, const VkMemoryAllocateInfo *info, driver_heap_block *block,
                     tw_error *error)
{
    driver_heap *heap = &device->instance->physical.heap;
    bool has_own_pages =
        device->check && driver_heap_allocate(heap, MAX(info->allocationSize, DRIVER_SMALLEST_SLOT),
                                              /*lazy=*/true, block, error);
    if (!has_own_pages && !driver_heap_allocate(heap, info->allocationSize,
                                                info->memoryTypeIndex == DRIVER_LAZY_MEMORY, block, error))
        return false;
    raster_check_add_memory(device->check, block->address, info->allocationSize, has_own_pages);
    return true;
}

VkResult driver_AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                               const VkAllocationCallbacks *callbacks, VkDeviceMemory *out)
{
    VkDeviceMemory memory = driver_new(device, callbacks, sizeof *memory);
    if (!memory)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (driver_is_external(info)) {
        VkResult result = driver_open_external(device, info, memory);
        if (result == VK_SUCCESS)
            *out = memory;
        else
            driver_delete(device, callbacks, memory);
        return result;
    }
    tw_error error;
    if (!allocate(device, info, &memory->block, &error)) {
        driver_delete(device, callbacks, memory);
        return driver_fail(device->instance, VK_ERROR_OUT_OF_DEVICE_MEMORY,
                           "cannot allocate %" PRIu64 " bytes of device memory: %s", info->allocationSize,
                           error.text);
    }
    if (info->memoryTypeIndex != DRIVER_LAZY_MEMORY)
        spoil(&device->instance->physical.profile, &memory->block);
    *out = memory;
    return VK_SUCCESS;
}

void driver_FreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *callbacks)
{
    if (!memory)
        return;
    raster_check_remove_memory(device->check, memory->is_external ? NULL : memory->block.address);
    if (memory->is_external)
        driver_free_shared_memory(&memory->shared);
    else
        driver_heap_free(&device->instance->physical.heap, &memory->block);
    driver_delete(device, callbacks, memory);
}

VkResult driver_MapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                          VkMemoryMapFlags flags, void **out)
{
    raster_check_map_memory(device->check, memory->block.address);
    *out = memory->block.address + offset;
    return VK_SUCCESS;
}

VkResult driver_MapMemory2(VkDevice device, const VkMemoryMapInfo *info, void **out)
{
    return driver_MapMemory(device, info->memory, info->offset, info->size, info->flags, out);
}

/* Memory is always mapped and always coherent. */

void driver_UnmapMemory(VkDevice device, VkDeviceMemory memory)
{
}

VkResult driver_UnmapMemory2(VkDevice device, const VkMemoryUnmapInfo *info)
{
    return VK_SUCCESS;
}

VkResult driver_FlushMappedMemoryRanges(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges)
{
    return VK_SUCCESS;
}

VkResult driver_InvalidateMappedMemoryRanges(VkDevice device, uint32_t count,
                                             const VkMappedMemoryRange *ranges)
{
    return VK_SUCCESS;
}

void driver_GetDeviceMemoryCommitment(VkDevice device, VkDeviceMemory memory, VkDeviceSize *out)
{
    *out = driver_heap_commitment(&memory->block);
}

/* Vulkan wants a buffer's alignment to be a multiple of that of any offset into it. */
VkMemoryRequirements driver_memory_requirements(VkDevice device, size_t size)
{
    const VkPhysicalDeviceLimits *limits = &device->instance->physical.offer.properties.limits;
    VkDeviceSize alignment = MAX(DRIVER_MEMORY_ALIGNMENT, limits->minTexelBufferOffsetAlignment);
    alignment = MAX(alignment, limits->minUniformBufferOffsetAlignment);
    alignment = MAX(alignment, limits->minStorageBufferOffsetAlignment);
    return (VkMemoryRequirements){align_up(size, alignment), alignment, 1 << DRIVER_PLAIN_MEMORY};
}

VkResult driver_CreateBuffer(VkDevice device, const VkBufferCreateInfo *info,
                             const VkAllocationCallbacks *callbacks, VkBuffer *out)
{
    if (info->flags)
        return driver_refuse(device, "sparse and protected buffers");
    if (info->size > device->instance->physical.heap.size)
        return driver_fail(device->instance, VK_ERROR_OUT_OF_DEVICE_MEMORY,
                           "a buffer of %" PRIu64 " bytes is larger than the heap", info->size);
    *out = driver_new(device, callbacks, sizeof **out);
    if (*out)
        (*out)->size = info->size;
    return driver_created(*out);
}

void driver_DestroyBuffer(VkDevice device, VkBuffer buffer, const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, buffer);
}

void driver_GetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements *out)
{
    *out = driver_memory_requirements(device, buffer->size);
}

VkResult driver_BindBufferMemory(VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset)
{
    buffer->address = memory->block.address + offset;
    raster_check_reuse(device->check, raster_area_of_bytes(buffer->address, buffer->size));
    return VK_SUCCESS;
}

VkDeviceAddress driver_GetBufferDeviceAddress(VkDevice device, const VkBufferDeviceAddressInfo *info)
{
    return (uintptr_t)info->buffer->address;
}
