/* Descriptor update templates: a list of writes whose data comes later. */
#include "driver/device.h"

struct VkDescriptorUpdateTemplate_T {
    uint32_t count;
    VkDescriptorUpdateTemplateEntry entries[];
};

VkResult driver_CreateDescriptorUpdateTemplate(VkDevice device,
                                               const VkDescriptorUpdateTemplateCreateInfo *info,
                                               const VkAllocationCallbacks *callbacks,
                                               VkDescriptorUpdateTemplate *out)
{
    if (info->templateType != VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET)
        return driver_refuse(device, "push descriptors");
    size_t size = info->descriptorUpdateEntryCount * sizeof(VkDescriptorUpdateTemplateEntry);
    *out = driver_new(device, callbacks, sizeof **out + size);
    if (*out) {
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

void driver_UpdateDescriptorSetWithTemplate(VkDevice device, VkDescriptorSet set,
                                            VkDescriptorUpdateTemplate update, const void *data)
{
    for (uint32_t i = 0; i < update->count; i++) {
        const VkDescriptorUpdateTemplateEntry *entry = &update->entries[i];
        for (uint32_t k = 0; k < entry->descriptorCount; k++) {
            const void *info = (const char *)data + entry->offset + k * entry->stride;
            VkWriteDescriptorSet write = {.dstSet = set,
                                          .dstBinding = entry->dstBinding,
                                          .dstArrayElement = entry->dstArrayElement + k,
                                          .descriptorCount = 1,
                                          .descriptorType = entry->descriptorType,
                                          .pImageInfo = info,
                                          .pBufferInfo = info,
                                          .pTexelBufferView = info};
            driver_UpdateDescriptorSets(device, 1, &write, 0, NULL);
        }
    }
}
