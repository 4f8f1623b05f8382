/* Descriptor set layouts and pipeline layouts. A set layout is built in two passes: one measures it, and one
 * sorts its bindings and gives each a place in the set. A pipeline layout keeps only what pipelines and
 * commands need later, which is the push descriptor layout and the list of partially bound bindings. */
#include <stdlib.h>

#include "driver/descriptor/descriptor.h"
#include "driver/resource/resource.h"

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

driver_descriptor_kind driver_kind_of(VkDescriptorType type)
{
    if ((size_t)type < COUNT_OF(kinds))
        return kinds[type];
    return (driver_descriptor_kind){.bytes = type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK};
}

static bool is_known(VkDescriptorType type)
{
    return (size_t)type < COUNT_OF(kinds) || type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ||
           type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT;
}

/* Reads everything about a binding except its place in the set. */
static driver_binding read_binding(const VkDescriptorSetLayoutCreateInfo *info, uint32_t index)
{
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *more =
        driver_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    VkDescriptorBindingFlags flags = more && more->bindingCount ? more->pBindingFlags[index] : 0;
    const VkDescriptorSetLayoutBinding *from = &info->pBindings[index];
    driver_descriptor_kind kind = driver_kind_of(from->descriptorType);
    return (driver_binding){
        .number = from->binding,
        .count = from->descriptorCount,
        .kind = kind,
        .has_immutable_samplers = kind.sampler && from->pImmutableSamplers,
        .is_partially_bound = flags & VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT,
        .has_variable_count = flags & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT,
    };
}

static uint32_t fixed_descriptors(const driver_binding *binding)
{
    return binding->kind.bytes ? 1 : binding->has_variable_count ? 0 : binding->count;
}

/* Fills in the layout's counts, and sets `variable_limit` to the largest variable descriptor count that it
 * could have. Returns NULL, or what is unsupported in the layout. */
static const char *measure_layout(const VkDescriptorSetLayoutCreateInfo *info, driver_layout *layout,
                                  uint32_t *variable_limit)
{
    *layout = (driver_layout){.binding_count = info->bindingCount};
    uint64_t total = 0;
    bool has_variable_array = false;
    *variable_limit = 0;
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        if (!is_known(info->pBindings[i].descriptorType))
            return "descriptor types of extensions that the device lacks";
        driver_binding binding = read_binding(info, i);
        if (binding.kind.bytes && binding.count > DRIVER_MAX_INLINE_BYTES)
            return "inline uniform blocks past maxInlineUniformBlockSize";
        total += binding.kind.bytes ? 1 + binding.count / sizeof(raster_descriptor) : binding.count;
        layout->descriptor_count += fixed_descriptors(&binding);
        layout->dynamic_count += binding.kind.dynamic ? binding.count : 0;
        layout->sampler_count += binding.has_immutable_samplers ? binding.count : 0;
        if (binding.kind.bytes && binding.has_variable_count)
            *variable_limit = DRIVER_MAX_INLINE_BYTES;
        else if (binding.kind.bytes)
            layout->byte_count += binding.count;
        else
            has_variable_array |= binding.has_variable_count;
    }
    if (total > RASTER_MAX_ARRAY_LENGTH)
        return "sets of more than 2^24 descriptors";
    if (has_variable_array)
        *variable_limit = MIN(DRIVER_MAX_DESCRIPTORS, RASTER_MAX_ARRAY_LENGTH - total);
    return NULL;
}

void driver_GetDescriptorSetLayoutSupport(VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                                          VkDescriptorSetLayoutSupport *out)
{
    uint32_t variable_limit;
    out->supported = !measure_layout(info, &(driver_layout){0}, &variable_limit);
    VkDescriptorSetVariableDescriptorCountLayoutSupport *variable = (void *)driver_find_in_chain(
        out->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_LAYOUT_SUPPORT);
    if (variable)
        variable->maxVariableDescriptorCount = variable_limit;
}

static size_t arrays_size(const driver_layout *layout)
{
    return layout->sampler_count * sizeof(raster_sampler *) + layout->binding_count * sizeof(driver_binding);
}

static int compare_bindings(const void *a, const void *b)
{
    uint32_t left = ((const driver_binding *)a)->number, right = ((const driver_binding *)b)->number;
    return (left > right) - (left < right);
}

static void fill_arrays(driver_layout *layout, const VkDescriptorSetLayoutCreateInfo *info, void *memory)
{
    const raster_sampler **samplers = memory;
    driver_binding *bindings = (driver_binding *)(samplers + layout->sampler_count);
    for (uint32_t i = 0, next_sampler = 0; i < layout->binding_count; i++) {
        bindings[i] = read_binding(info, i);
        bindings[i].first_sampler = next_sampler;
        for (uint32_t k = 0; bindings[i].has_immutable_samplers && k < bindings[i].count; k++)
            samplers[next_sampler++] = &info->pBindings[i].pImmutableSamplers[k]->raster;
    }
    qsort(bindings, layout->binding_count, sizeof *bindings, compare_bindings);
    uint32_t next_dynamic = 0, next_other = layout->dynamic_count;
    for (driver_binding *binding = bindings; binding < bindings + layout->binding_count; binding++) {
        uint32_t *next = binding->kind.dynamic ? &next_dynamic : &next_other;
        binding->first = *next;
        *next += fixed_descriptors(binding);
    }
    layout->samplers = samplers;
    layout->bindings = bindings;
}

VkResult driver_CreateDescriptorSetLayout(VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                                          const VkAllocationCallbacks *callbacks, VkDescriptorSetLayout *out)
{
    driver_layout contents;
    const char *unsupported = measure_layout(info, &contents, &(uint32_t){0});
    if (unsupported)
        return driver_refuse(device, unsupported);
    VkDescriptorSetLayout layout = driver_new(device, callbacks, sizeof *layout + arrays_size(&contents));
    if (!layout)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    fill_arrays(&contents, info, layout + 1);
    layout->contents = contents;
    layout->is_push_layout = info->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR;
    *out = layout;
    return VK_SUCCESS;
}

void driver_DestroyDescriptorSetLayout(VkDevice device, VkDescriptorSetLayout layout,
                                       const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, layout);
}

uint32_t driver_find_partial_bindings(const VkDescriptorSetLayout *sets, uint32_t set_count, ir_binding *out)
{
    uint32_t count = 0;
    for (uint32_t set = 0; set < set_count; set++) {
        if (!sets[set])
            continue;
        const driver_layout *layout = &sets[set]->contents;
        for (uint32_t i = 0; i < layout->binding_count; i++) {
            if (out && layout->bindings[i].is_partially_bound)
                out[count] = (ir_binding){set, layout->bindings[i].number};
            count += layout->bindings[i].is_partially_bound;
        }
    }
    return count;
}

VkResult driver_CreatePipelineLayout(VkDevice device, const VkPipelineLayoutCreateInfo *info,
                                     const VkAllocationCallbacks *callbacks, VkPipelineLayout *out)
{
    driver_layout pushed = {0};
    for (uint32_t set = 0; set < info->setLayoutCount; set++) {
        if (info->pSetLayouts[set] && info->pSetLayouts[set]->is_push_layout)
            pushed = info->pSetLayouts[set]->contents;
    }
    size_t list_size =
        driver_find_partial_bindings(info->pSetLayouts, info->setLayoutCount, NULL) * sizeof(ir_binding);
    VkPipelineLayout layout =
        driver_new(device, callbacks, sizeof *layout + list_size + arrays_size(&pushed));
    if (!layout)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    layout->partial_bindings = (ir_binding *)(layout + 1);
    layout->partial_binding_count =
        driver_find_partial_bindings(info->pSetLayouts, info->setLayoutCount, layout->partial_bindings);
    if (pushed.binding_count) {
        pushed.samplers = memcpy((char *)(layout + 1) + list_size, pushed.samplers, arrays_size(&pushed));
        pushed.bindings = (const driver_binding *)(pushed.samplers + pushed.sampler_count);
    }
    layout->pushed = pushed;
    *out = layout;
    return VK_SUCCESS;
}

void driver_DestroyPipelineLayout(VkDevice device, VkPipelineLayout layout,
                                  const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, layout);
}
