/* What every file of the driver needs from Vulkan: the entry points' prototypes and the API's conventions.
 *
 * On a 64-bit machine each handle is a pointer to its own struct, such as `struct VkImage_T`. The driver
 * defines those structs, so handles need no casts. */
#pragma once

#include <vulkan/vulkan_core.h>

#include <vulkan/vk_icd.h>

#include "base/util.h"
#include "driver/generated/declarations.h"

/* The struct of this type in a pNext chain, or NULL. */
const void *driver_find_in_chain(const void *chain, VkStructureType type);

/* Sets `count` for a query that is called once for the count and again, with `out`, for the items. */
static inline VkResult driver_limit_count(uint32_t *count, const void *out, uint32_t item_count)
{
    *count = out ? MIN(*count, item_count) : item_count;
    return *count < item_count ? VK_INCOMPLETE : VK_SUCCESS;
}

/* The same, and copies the items. */
VkResult driver_enumerate(uint32_t *count, void *out, const void *items, uint32_t item_count,
                          size_t item_size);

/* The callbacks that an object keeps: its own if it has any, else its parent's, else the C library's. */
VkAllocationCallbacks driver_choose_allocator(const VkAllocationCallbacks *own,
                                              const VkAllocationCallbacks *parent);
/* Zeroed memory, or NULL. */
void *driver_host_alloc(VkAllocationCallbacks allocator, size_t size, VkSystemAllocationScope scope);
void driver_host_free(VkAllocationCallbacks allocator, void *memory);
