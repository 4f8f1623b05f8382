/* Helpers for the conventions that run through the whole API: pNext chains, two-call queries and allocation
 * callbacks. */
#include "driver/api/api.h"

#include <stdalign.h>
#include <stdlib.h>

const void *driver_find_in_chain(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

VkResult driver_enumerate(uint32_t *count, void *out, const void *items, uint32_t item_count,
                          size_t item_size)
{
    VkResult result = driver_limit_count(count, out, item_count);
    if (out && *count)
        memcpy(out, items, *count * item_size);
    return result;
}

VkAllocationCallbacks driver_choose_allocator(const VkAllocationCallbacks *own,
                                              const VkAllocationCallbacks *parent)
{
    if (own)
        return *own;
    return parent ? *parent : (VkAllocationCallbacks){0};
}

void *driver_host_alloc(VkAllocationCallbacks allocator, size_t size, VkSystemAllocationScope scope)
{
    if (!allocator.pfnAllocation)
        return calloc(1, size);
    void *memory = allocator.pfnAllocation(allocator.pUserData, size, alignof(max_align_t), scope);
    return memory ? memset(memory, 0, size) : NULL;
}

void driver_host_free(VkAllocationCallbacks allocator, void *memory)
{
    if (allocator.pfnFree)
        allocator.pfnFree(allocator.pUserData, memory);
    else
        free(memory);
}
