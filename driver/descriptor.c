/* Descriptor set layouts, pools and sets, and the pipeline layout. */
#include "driver/descriptor.h"

#include <stdlib.h>

#include "driver/resource.h"

struct VkDescriptorSetLayout_T {
    driver_set contents;
};

struct VkDescriptorPool_T {
    VkAllocationCallbacks allocator;
    LIST_HEAD(, VkDescriptorSet_T) sets;
    uint32_t sets_left;
};

struct VkPipelineLayout_T {
    char unused; /* a draw finds its descriptors by set and binding number, in the sets themselves */
};

static const driver_descriptor_kind kinds[] = {
    [VK_DESCRIPTOR_TYPE_SAMPLER] = {.sampler = true},
    [VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER] = {.view = true, .sampler = true},
    [VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] = {.view = true},
    [VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] = {.view = true},
    [VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER] = {.texels = true},
    [VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER] = {.texels = true},
    [VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER] = {.buffer = true},
    [VK_DESCRIPTOR_TYPE_STORAGE_BUFFER] = {.buffer = true},
    [VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC] = {.buffer = true, .dynamic = true},
    [VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC] = {.buffer = true, .dynamic = true},
    [VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT] = {.view = true},
};

static size_t arrays_size(const driver_set *set)
{
    return set->descriptor_count * sizeof(raster_descriptor) + set->binding_count * sizeof(driver_binding);
}

static void place_arrays(driver_set *set, void *memory)
{
    set->descriptors = memory;
    set->bindings = (driver_binding *)(set->descriptors + set->descriptor_count);
}

static int compare_bindings(const void *a, const void *b)
{
    uint32_t left = ((const driver_binding *)a)->number, right = ((const driver_binding *)b)->number;
    return (left > right) - (left < right);
}

static driver_binding *find_binding(const driver_set *set, uint32_t number)
{
    return bsearch(&(driver_binding){.number = number}, set->bindings, set->binding_count,
                   sizeof(driver_binding), compare_bindings);
}

static void lay_out_bindings(driver_set *set, const VkDescriptorSetLayoutBinding *infos)
{
    for (uint32_t i = 0; i < set->binding_count; i++)
        set->bindings[i] = (driver_binding){.number = infos[i].binding,
                                            .count = infos[i].descriptorCount,
                                            .kind = kinds[infos[i].descriptorType]};
    qsort(set->bindings, set->binding_count, sizeof(driver_binding), compare_bindings);
    uint32_t first = 0;
    for (driver_binding *binding = set->bindings; binding < set->bindings + set->binding_count; binding++) {
        binding->first = first;
        binding->first_offset = set->offset_count;
        first += binding->count;
        set->offset_count += binding->kind.dynamic ? binding->count : 0;
    }
}

static void set_immutable_samplers(driver_set *set, const VkDescriptorSetLayoutBinding *info)
{
    driver_binding *binding = find_binding(set, info->binding);
    if (!binding->kind.sampler || !info->pImmutableSamplers)
        return;
    binding->kind.sampler = false;
    for (uint32_t i = 0; i < binding->count; i++)
        set->descriptors[binding->first + i].sampler = &info->pImmutableSamplers[i]->raster;
}

/* Counts the layout's descriptors. Returns what is unsupported in it, or NULL. */
static const char *measure_layout(const VkDescriptorSetLayoutCreateInfo *info, uint32_t *count)
{
    if (info->flags)
        return "push and update-after-bind descriptors";
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        if ((size_t)info->pBindings[i].descriptorType >= COUNT_OF(kinds))
            return "descriptor types beyond those of Vulkan 1.0";
        if (__builtin_add_overflow(*count, info->pBindings[i].descriptorCount, count))
            return "sets of 2^32 descriptors";
    }
    return NULL;
}

void driver_GetDescriptorSetLayoutSupport(VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                                          VkDescriptorSetLayoutSupport *out)
{
    out->supported = !measure_layout(info, &(uint32_t){0});
}

VkResult driver_CreateDescriptorSetLayout(VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                                          const VkAllocationCallbacks *callbacks, VkDescriptorSetLayout *out)
{
    driver_set set = {.binding_count = info->bindingCount};
    const char *unsupported = measure_layout(info, &set.descriptor_count);
    if (unsupported)
        return driver_refuse(device, unsupported);
    VkDescriptorSetLayout layout = driver_new(device, callbacks, sizeof *layout + arrays_size(&set));
    if (!layout)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    place_arrays(&set, layout + 1);
    lay_out_bindings(&set, info->pBindings);
    for (uint32_t i = 0; i < info->bindingCount; i++)
        set_immutable_samplers(&set, &info->pBindings[i]);
    layout->contents = set;
    *out = layout;
    return VK_SUCCESS;
}

void driver_DestroyDescriptorSetLayout(VkDevice device, VkDescriptorSetLayout layout,
                                       const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, layout);
}

VkResult driver_CreatePipelineLayout(VkDevice device, const VkPipelineLayoutCreateInfo *info,
                                     const VkAllocationCallbacks *callbacks, VkPipelineLayout *out)
{
    *out = driver_new(device, callbacks, sizeof **out);
    return driver_created(*out);
}

void driver_DestroyPipelineLayout(VkDevice device, VkPipelineLayout layout,
                                  const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, layout);
}

VkResult driver_CreateDescriptorPool(VkDevice device, const VkDescriptorPoolCreateInfo *info,
                                     const VkAllocationCallbacks *callbacks, VkDescriptorPool *out)
{
    *out = driver_new(device, callbacks, sizeof **out);
    if (*out)
        **out = (struct VkDescriptorPool_T){
            .allocator = driver_choose_allocator(callbacks, &device->allocator), .sets_left = info->maxSets};
    return driver_created(*out);
}

VkResult driver_FreeDescriptorSets(VkDevice device, VkDescriptorPool pool, uint32_t count,
                                   const VkDescriptorSet *sets)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!sets[i])
            continue;
        LIST_REMOVE(sets[i], link);
        driver_host_free(pool->allocator, sets[i]);
        pool->sets_left++;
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

static VkDescriptorSet new_set(VkDevice device, VkDescriptorPool pool, const driver_set *initial)
{
    VkDescriptorSet set = driver_new(device, &pool->allocator, sizeof *set + arrays_size(initial));
    if (!set)
        return NULL;
    set->contents = *initial;
    place_arrays(&set->contents, memcpy(set + 1, initial->descriptors, arrays_size(initial)));
    LIST_INSERT_HEAD(&pool->sets, set, link);
    pool->sets_left--;
    return set;
}

VkResult driver_AllocateDescriptorSets(VkDevice device, const VkDescriptorSetAllocateInfo *info,
                                       VkDescriptorSet *out)
{
    uint32_t count = info->descriptorSetCount;
    memset(out, 0, count * sizeof *out);
    /* Applications fill a pool until it says so, which makes this an answer and not a failure to log. */
    if (count > info->descriptorPool->sets_left)
        return VK_ERROR_OUT_OF_POOL_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        out[i] = new_set(device, info->descriptorPool, &info->pSetLayouts[i]->contents);
        if (!out[i]) {
            driver_FreeDescriptorSets(device, info->descriptorPool, i, out);
            memset(out, 0, count * sizeof *out);
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        }
    }
    return VK_SUCCESS;
}

/* An update may run on into the next bindings, which are of the same kind and come next in the array. */

static void write_descriptors(const VkWriteDescriptorSet *write)
{
    const driver_set *set = &write->dstSet->contents;
    const driver_binding *binding = find_binding(set, write->dstBinding);
    raster_descriptor *to = &set->descriptors[binding->first + write->dstArrayElement];
    for (uint32_t i = 0; i < write->descriptorCount; i++) {
        if (binding->kind.buffer) {
            const VkDescriptorBufferInfo *info = &write->pBufferInfo[i];
            driver_span span = driver_buffer_span(info->buffer, info->offset, MIN(info->range, INT32_MAX));
            to[i] = (raster_descriptor){.address = span.address, .size = span.size};
        }
        if (binding->kind.texels)
            to[i].view = write->pTexelBufferView[i] ? &write->pTexelBufferView[i]->raster : NULL;
        if (binding->kind.view)
            to[i].view = &write->pImageInfo[i].imageView->raster;
        if (binding->kind.sampler)
            to[i].sampler = &write->pImageInfo[i].sampler->raster;
    }
}

static void copy_descriptors(const VkCopyDescriptorSet *copy)
{
    const driver_set *source = &copy->srcSet->contents, *set = &copy->dstSet->contents;
    const driver_binding *binding = find_binding(set, copy->dstBinding);
    const raster_descriptor *from =
        &source->descriptors[find_binding(source, copy->srcBinding)->first + copy->srcArrayElement];
    raster_descriptor *to = &set->descriptors[binding->first + copy->dstArrayElement];
    for (uint32_t i = 0; i < copy->descriptorCount; i++) {
        const raster_sampler *sampler = binding->kind.sampler ? from[i].sampler : to[i].sampler;
        to[i] = from[i];
        to[i].sampler = sampler;
    }
}

void driver_UpdateDescriptorSets(VkDevice device, uint32_t write_count, const VkWriteDescriptorSet *writes,
                                 uint32_t copy_count, const VkCopyDescriptorSet *copies)
{
    for (uint32_t i = 0; i < write_count; i++)
        write_descriptors(&writes[i]);
    for (uint32_t i = 0; i < copy_count; i++)
        copy_descriptors(&copies[i]);
}

void driver_gather_descriptors(driver_bound_set bound, raster_binding wanted, raster_descriptor *out)
{
    const driver_binding *binding = bound.set ? find_binding(bound.set, wanted.binding) : NULL;
    uint32_t present = binding ? MIN(binding->count, wanted.count) : 0;
    for (uint32_t i = 0; i < present; i++) {
        out[i] = bound.set->descriptors[binding->first + i];
        if (binding->kind.dynamic && out[i].address)
            out[i].address += bound.offsets[binding->first_offset + i];
    }
    memset(out + present, 0, (wanted.count - present) * sizeof *out);
}
