/* Descriptor update templates. A template is a stored list of writes whose data comes later. Applying it
 * turns each element into an ordinary VkWriteDescriptorSet. */
#include "driver/descriptor/descriptor.h"

struct VkDescriptorUpdateTemplate_T {
    VkPipelineBindPoint bind_point;
    uint32_t count;
    VkDescriptorUpdateTemplateEntry entries[];
};

VkResult driver_CreateDescriptorUpdateTemplate(VkDevice device,
                                               const VkDescriptorUpdateTemplateCreateInfo *info,
                                               const VkAllocationCallbacks *callbacks,
                                               VkDescriptorUpdateTemplate *out)
{
    size_t size = info->descriptorUpdateEntryCount * sizeof(VkDescriptorUpdateTemplateEntry);
    *out = driver_new(device, callbacks, sizeof **out + size);
    if (*out) {
        (*out)->bind_point = info->pipelineBindPoint;
        (*out)->count = info->descriptorUpdateEntryCount;
        memcpy((*out)->entries, info->pDescriptorUpdateEntries, size);
    }
    return driver_created(*out);
}

void driver_DestroyDescriptorUpdateTemplate(VkDevice device, VkDescriptorUpdateTemplate update,
                                            const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, update);
}

VkPipelineBindPoint driver_template_bind_point(VkDescriptorUpdateTemplate update)
{
    return update->bind_point;
}

/* The bytes of an inline uniform block are contiguous, whatever the entry's stride. */
static void apply_entry(const driver_set *set, const VkDescriptorUpdateTemplateEntry *entry, const char *data)
{
    VkWriteDescriptorSetInlineUniformBlock block = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK, NULL, entry->descriptorCount, data};
    bool is_block = entry->descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
    for (uint32_t i = 0; i < (is_block ? 1 : entry->descriptorCount); i++) {
        const void *info = data + i * entry->stride;
        driver_write_set(set, &(VkWriteDescriptorSet){.pNext = &block,
                                                      .dstBinding = entry->dstBinding,
                                                      .dstArrayElement = entry->dstArrayElement + i,
                                                      .descriptorCount = 1,
                                                      .descriptorType = entry->descriptorType,
                                                      .pImageInfo = info,
                                                      .pBufferInfo = info,
                                                      .pTexelBufferView = info});
    }
}

void driver_apply_template(const driver_set *set, VkDescriptorUpdateTemplate update, const void *data)
{
    for (uint32_t i = 0; i < update->count; i++)
        apply_entry(set, &update->entries[i], (const char *)data + update->entries[i].offset);
}

void driver_UpdateDescriptorSetWithTemplate(VkDevice device, VkDescriptorSet set,
                                            VkDescriptorUpdateTemplate update, const void *data)
{
    driver_apply_template(&set->contents, update, data);
}
