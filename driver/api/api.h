/* What every file of the driver needs from Vulkan: the prototypes of the entry points, and helpers for the
 * API's conventions. The command vkX is implemented by the function driver_X, whose prototype is generated.
 *
 * On a 64-bit machine each Vulkan handle is a pointer to a struct of its own, such as `struct VkImage_T`. The
 * driver defines those structs, so handles need no casts. */
#pragma once

#include <vulkan/vulkan_core.h>

#include <vulkan/vk_icd.h>

#include "base/util.h"
#include "driver/generated/declarations.h"

/* Returns the first struct of this type in a pNext chain, or NULL. */
const void *driver_find_in_chain(const void *chain, VkStructureType type);

/* Implements Vulkan's two-call idiom. With a null `out`, it sets `count` to the number of items. Otherwise it
 * lowers `count` to the number that the caller is to write, and returns VK_INCOMPLETE if that is not all of
 * them. */
static inline VkResult driver_limit_count(uint32_t *count, const void *out, uint32_t item_count)
{
    *count = out ? MIN(*count, item_count) : item_count;
    return *count < item_count ? VK_INCOMPLETE : VK_SUCCESS;
}

/* Like driver_limit_count, and also copies the items to `out`. */
VkResult driver_enumerate(uint32_t *count, void *out, const void *items, uint32_t item_count,
                          size_t item_size);

/* Returns an object's own callbacks if it has any, and otherwise its parent's. With neither, the result is
 * all zeros, which stands for the C library's allocator. */
VkAllocationCallbacks driver_choose_allocator(const VkAllocationCallbacks *own,
                                              const VkAllocationCallbacks *parent);
/* Returns zeroed memory, or NULL. */
void *driver_host_alloc(VkAllocationCallbacks allocator, size_t size, VkSystemAllocationScope scope);
void driver_host_free(VkAllocationCallbacks allocator, void *memory);
