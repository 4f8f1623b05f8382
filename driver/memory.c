/* Device memory, which is the host's own, and buffers. */
#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "driver/physical_device.h"
#include "driver/resource.h"

enum {
    /* A block this large is mapped, so that pages which are never touched cost nothing. */
    SMALLEST_MAPPING = 64 << 10,
    HUGE_PAGE = 2 << 20,
};

/* A block that can fill a huge page starts at one. */
static uint8_t *map_block(size_t size)
{
    size_t used = align_up(size, (size_t)sysconf(_SC_PAGESIZE)), spare = size >= HUGE_PAGE ? HUGE_PAGE : 0;
    uint8_t *pages = mmap(NULL, used + spare, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    size_t before = spare ? -(uintptr_t)pages % HUGE_PAGE : 0;
    if (before)
        munmap(pages, before);
    if (spare)
        munmap(pages + before + used, spare - before);
    return pages + before;
}

void driver_prefer_huge_pages(uint8_t *address, size_t size)
{
    size_t before = -(uintptr_t)address % HUGE_PAGE;
    if (size >= before + HUGE_PAGE)
        madvise(address + before, (size - before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

static uint8_t *allocate_zeroed(size_t size)
{
    if (size >= SMALLEST_MAPPING)
        return map_block(size);
    void *block;
    return posix_memalign(&block, DRIVER_MEMORY_ALIGNMENT, size) == 0 ? memset(block, 0, size) : NULL;
}

VkResult driver_AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                               const VkAllocationCallbacks *callbacks, VkDeviceMemory *out)
{
    VkDeviceMemory memory = driver_new(device, callbacks, sizeof *memory);
    if (!memory)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    memory->size = info->allocationSize;
    memory->address = memory->size <= driver_heap_size() ? allocate_zeroed(memory->size) : NULL;
    if (!memory->address) {
        driver_delete(device, callbacks, memory);
        return driver_fail(device->instance, VK_ERROR_OUT_OF_DEVICE_MEMORY,
                           "cannot allocate %" PRIu64 " bytes of device memory", info->allocationSize);
    }
    /* A huge page would commit it together with its neighbours. */
    if (info->memoryTypeIndex == DRIVER_LAZY_MEMORY && memory->size >= SMALLEST_MAPPING)
        madvise(memory->address, memory->size, MADV_NOHUGEPAGE);
    device->instance->physical.heap_usage += memory->size;
    *out = memory;
    return VK_SUCCESS;
}

void driver_FreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *callbacks)
{
    if (!memory)
        return;
    device->instance->physical.heap_usage -= memory->size;
    if (memory->size >= SMALLEST_MAPPING)
        munmap(memory->address, memory->size);
    else
        free(memory->address);
    driver_delete(device, callbacks, memory);
}

VkResult driver_MapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                          VkMemoryMapFlags flags, void **out)
{
    *out = memory->address + offset;
    return VK_SUCCESS;
}

/* Memory is always mapped and always coherent. */

void driver_UnmapMemory(VkDevice device, VkDeviceMemory memory)
{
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

/* The pages of a mapping that are in memory. */
void driver_GetDeviceMemoryCommitment(VkDevice device, VkDeviceMemory memory, VkDeviceSize *out)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), missing = 0;
    unsigned char is_present[4096];
    for (size_t at = 0; memory->size >= SMALLEST_MAPPING && at < memory->size;
         at += sizeof is_present * page) {
        size_t size = MIN(memory->size - at, sizeof is_present * page);
        if (mincore(memory->address + at, size, is_present) != 0)
            break;
        for (size_t i = 0; i * page < size; i++)
            missing += is_present[i] & 1 ? 0 : MIN(page, size - i * page);
    }
    *out = memory->size - missing;
}

VkMemoryRequirements driver_memory_requirements(size_t size)
{
    return (VkMemoryRequirements){align_up(size, DRIVER_MEMORY_ALIGNMENT), DRIVER_MEMORY_ALIGNMENT,
                                  1 << DRIVER_PLAIN_MEMORY};
}

VkResult driver_CreateBuffer(VkDevice device, const VkBufferCreateInfo *info,
                             const VkAllocationCallbacks *callbacks, VkBuffer *out)
{
    if (info->flags)
        return driver_refuse(device, "sparse and protected buffers");
    if (info->size > driver_heap_size())
        return driver_fail(device->instance, VK_ERROR_OUT_OF_DEVICE_MEMORY,
                           "a buffer of %" PRIu64 " bytes is larger than the machine's memory", info->size);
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
    *out = driver_memory_requirements(buffer->size);
}

VkResult driver_BindBufferMemory(VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset)
{
    buffer->address = memory->address + offset;
    return VK_SUCCESS;
}

VkDeviceAddress driver_GetBufferDeviceAddress(VkDevice device, const VkBufferDeviceAddressInfo *info)
{
    return (uintptr_t)info->buffer->address;
}
