/* Descriptor pools. A pool only counts what has been taken from it. Each set is a separate allocation, so a
 * pool cannot fragment. All descriptor types share one total, because applications rely on that behaviour of
 * drivers whose pools are plain memory. */
#include "driver/descriptor/descriptor.h"

struct VkDescriptorPool_T {
    VkAllocationCallbacks allocator;
    LIST_HEAD(, VkDescriptorSet_T) sets;
    uint32_t sets_left;
    uint64_t descriptors_left; /* a byte of an inline block counts as one */
};

VkResult driver_CreateDescriptorPool(VkDevice device, const VkDescriptorPoolCreateInfo *info,
                                     const VkAllocationCallbacks *callbacks, VkDescriptorPool *out)
{
    VkDescriptorPool pool = driver_new(device, callbacks, sizeof *pool);
    if (!pool)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    pool->allocator = driver_choose_allocator(callbacks, &device->allocator);
    pool->sets_left = info->maxSets;
    for (uint32_t i = 0; i < info->poolSizeCount; i++)
        pool->descriptors_left += info->pPoolSizes[i].descriptorCount;
    *out = pool;
    return VK_SUCCESS;
}

VkResult driver_FreeDescriptorSets(VkDevice device, VkDescriptorPool pool, uint32_t count,
                                   const VkDescriptorSet *sets)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!sets[i])
            continue;
        pool->sets_left++;
        pool->descriptors_left += sets[i]->cost;
        LIST_REMOVE(sets[i], link);
        driver_delete(device, &pool->allocator, sets[i]);
    }
    return VK_SUCCESS;
}

VkResult driver_ResetDescriptorPool(VkDevice device, VkDescriptorPool pool, VkDescriptorPoolResetFlags flags)
{
    while (!LIST_EMPTY(&pool->sets))
        driver_FreeDescriptorSets(device, pool, 1, &(VkDescriptorSet){LIST_FIRST(&pool->sets)});
    return VK_SUCCESS;
}

void driver_DestroyDescriptorPool(VkDevice device, VkDescriptorPool pool,
                                  const VkAllocationCallbacks *callbacks)
{
    if (pool)
        driver_ResetDescriptorPool(device, pool, 0);
    driver_delete(device, callbacks, pool);
}

static uint64_t cost_of(const driver_layout *layout, uint32_t variable_count)
{
    uint64_t cost = 0;
    for (uint32_t i = 0; i < layout->binding_count; i++)
        cost += layout->bindings[i].has_variable_count ? variable_count : layout->bindings[i].count;
    return cost;
}

static VkResult allocate_set(VkDevice device, VkDescriptorPool pool, const driver_layout *layout,
                             uint32_t variable_count, VkDescriptorSet *out)
{
    /* Applications allocate until a pool is full and then make another, so a full pool is not logged as a
     * failure. */
    uint64_t cost = cost_of(layout, variable_count);
    if (!pool->sets_left || cost > pool->descriptors_left)
        return VK_ERROR_OUT_OF_POOL_MEMORY;
    VkDescriptorSet set =
        driver_new(device, &pool->allocator, sizeof *set + driver_set_size(layout, variable_count));
    if (!set)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    set->cost = cost;
    set->contents = driver_set_create(layout, variable_count, NULL, set + 1);
    LIST_INSERT_HEAD(&pool->sets, set, link);
    pool->sets_left--;
    pool->descriptors_left -= cost;
    *out = set;
    return VK_SUCCESS;
}

VkResult driver_AllocateDescriptorSets(VkDevice device, const VkDescriptorSetAllocateInfo *info,
                                       VkDescriptorSet *out)
{
    const VkDescriptorSetVariableDescriptorCountAllocateInfo *variable = driver_find_in_chain(
        info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO);
    for (uint32_t i = 0; i < info->descriptorSetCount; i++) {
        uint32_t count = variable && variable->descriptorSetCount ? variable->pDescriptorCounts[i] : 0;
        VkResult result =
            allocate_set(device, info->descriptorPool, &info->pSetLayouts[i]->contents, count, &out[i]);
        if (result != VK_SUCCESS) {
            driver_FreeDescriptorSets(device, info->descriptorPool, i, out);
            memset(out, 0, info->descriptorSetCount * sizeof *out);
            return result;
        }
    }
    return VK_SUCCESS;
}
