/* Builds the contents of a descriptor set, and applies writes and copies to them. A set's memory holds its
 * descriptors, then its bindings, then the bytes of its inline uniform blocks. */
#include "driver/descriptor/descriptor.h"

#include "driver/resource/resource.h"

typedef struct set_extent {
    uint32_t descriptors, bytes;
} set_extent;

/* Only the last binding may have a variable count. */
static set_extent extent_of(const driver_layout *layout, uint32_t variable_count)
{
    set_extent extent = {layout->descriptor_count, layout->byte_count};
    const driver_binding *last = layout->binding_count ? &layout->bindings[layout->binding_count - 1] : NULL;
    if (last && last->has_variable_count)
        *(last->kind.bytes ? &extent.bytes : &extent.descriptors) += MIN(variable_count, last->count);
    return extent;
}

size_t driver_set_size(const driver_layout *layout, uint32_t variable_count)
{
    set_extent extent = extent_of(layout, variable_count);
    return extent.descriptors * sizeof(raster_descriptor) + layout->binding_count * sizeof(driver_binding) +
           extent.bytes;
}

static bool has_same_bindings(const driver_set *set, const driver_layout *layout)
{
    bool is_same = set->binding_count == layout->binding_count;
    for (uint32_t i = 0; is_same && i < set->binding_count; i++) {
        const driver_binding *x = &set->bindings[i], *y = &layout->bindings[i];
        is_same = x->number == y->number && x->count == y->count && x->first == y->first &&
                  x->kind.bytes == y->kind.bytes;
    }
    return is_same;
}

driver_set driver_set_create(const driver_layout *layout, uint32_t variable_count, const driver_set *previous,
                             void *memory)
{
    driver_set set = {layout->binding_count, extent_of(layout, variable_count).descriptors,
                      layout->dynamic_count, .descriptors = memory};
    set.bindings = (driver_binding *)(set.descriptors + set.descriptor_count);
    if (previous && has_same_bindings(previous, layout))
        memcpy(set.descriptors, previous->descriptors, set.descriptor_count * sizeof *set.descriptors);
    uint8_t *bytes = (uint8_t *)(set.bindings + set.binding_count);
    for (uint32_t i = 0; i < set.binding_count; i++) {
        driver_binding binding = layout->bindings[i];
        if (binding.has_variable_count)
            binding.count = i + 1 == set.binding_count ? MIN(variable_count, binding.count) : 0;
        raster_descriptor *first = &set.descriptors[binding.first];
        if (binding.kind.bytes) {
            *first = (raster_descriptor){.address = bytes, .size = binding.count};
            bytes += binding.count;
        }
        for (uint32_t k = 0; binding.has_immutable_samplers && k < binding.count; k++)
            raster_descriptor_set_sampler(&first[k], layout->samplers[binding.first_sampler + k]);
        set.bindings[i] = binding;
    }
    return set;
}

/* Vulkan lets an update run past the end of its binding into the following ones. That needs no special code:
 * those bindings have the same type, so their descriptors, or the bytes of their inline blocks, come next in
 * memory. */

static const driver_binding *find_binding(const driver_set *set, uint32_t number)
{
    return driver_find_binding(set->bindings, set->binding_count, number);
}

static void write_buffer(raster_descriptor *to, const VkDescriptorBufferInfo *info)
{
    driver_span span = info->buffer
                           ? driver_buffer_span(info->buffer, info->offset, MIN(info->range, INT32_MAX))
                           : (driver_span){0};
    *to = (raster_descriptor){.address = span.address, .size = span.size};
}

static void write_image(raster_descriptor *to, const driver_binding *binding, driver_descriptor_kind kind,
                        const VkDescriptorImageInfo *info)
{
    if (kind.view)
        raster_descriptor_set_view(to, info->imageView ? info->imageView->sampled : NULL);
    if (kind.sampler && !binding->has_immutable_samplers)
        raster_descriptor_set_sampler(to, info->sampler ? &info->sampler->raster : NULL);
}

void driver_write_set(const driver_set *set, const VkWriteDescriptorSet *write)
{
    const driver_binding *binding = find_binding(set, write->dstBinding);
    raster_descriptor *first = &set->descriptors[binding->first];
    if (binding->kind.bytes) {
        const VkWriteDescriptorSetInlineUniformBlock *block =
            driver_find_in_chain(write->pNext, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK);
        memcpy(first->address + write->dstArrayElement, block->pData, block->dataSize);
        return;
    }
    raster_descriptor *to = first + write->dstArrayElement;
    driver_descriptor_kind kind = driver_kind_of(write->descriptorType);
    for (uint32_t i = 0; i < write->descriptorCount; i++) {
        /* A mutable descriptor may have had another type. */
        if (!binding->has_immutable_samplers)
            to[i] = (raster_descriptor){0};
        if (kind.buffer) {
            write_buffer(&to[i], &write->pBufferInfo[i]);
        } else if (kind.texels) {
            VkBufferView view = write->pTexelBufferView[i];
            raster_descriptor_set_view(&to[i], view ? &view->raster : NULL);
        } else {
            write_image(&to[i], binding, kind, &write->pImageInfo[i]);
        }
    }
}

/* The objects that the source descriptors refer to may have been destroyed, so the copy must not follow their
 * pointers. */
static void copy_descriptors(const VkCopyDescriptorSet *copy)
{
    const driver_set *source = &copy->srcSet->contents, *set = &copy->dstSet->contents;
    const driver_binding *binding = find_binding(set, copy->dstBinding);
    const raster_descriptor *from = &source->descriptors[find_binding(source, copy->srcBinding)->first];
    raster_descriptor *to = &set->descriptors[binding->first];
    if (binding->kind.bytes) {
        memmove(to->address + copy->dstArrayElement, from->address + copy->srcArrayElement,
                copy->descriptorCount);
        return;
    }
    from += copy->srcArrayElement;
    to += copy->dstArrayElement;
    for (uint32_t i = 0; i < copy->descriptorCount; i++) {
        const raster_sampler *sampler = to[i].sampler;
        to[i] = from[i];
        if (binding->has_immutable_samplers)
            raster_descriptor_set_sampler(&to[i], sampler);
    }
}

void driver_UpdateDescriptorSets(VkDevice device, uint32_t write_count, const VkWriteDescriptorSet *writes,
                                 uint32_t copy_count, const VkCopyDescriptorSet *copies)
{
    for (uint32_t i = 0; i < write_count; i++)
        driver_write_set(&writes[i].dstSet->contents, &writes[i]);
    for (uint32_t i = 0; i < copy_count; i++)
        copy_descriptors(&copies[i]);
}
