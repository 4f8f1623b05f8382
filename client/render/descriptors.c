/* Descriptor sets and samplers. Each material has its own set, and all sets share the one layout of
 * client/glsl/bindings.h. */
#include "client/glsl/inputs.h"
#include "client/render/internal.h"

enum {
    BINDING_COUNT = BINDING_OF_TEXTURE(BINDING_TEXTURE_COUNT)
};

/* Returns how many it has listed. */
static uint32_t list_bindings(const renderer *r, uint32_t bindings[BINDING_COUNT])
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < BINDING_COUNT; i++) {
        if (i < BINDING_STORAGE ||
            (i == BINDING_STORAGE ? r->scene->compute.storage_size != 0 : r->has_many_textures))
            bindings[count++] = i;
    }
    return count;
}

static VkDescriptorType binding_type(uint32_t binding)
{
    if (binding < BINDING_BASIC_TEXTURES || binding > BINDING_STORAGE)
        return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    if (binding == BINDING_STORAGE)
        return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    /* Passes can share a material, and each has inputs of its own. */
    return binding == BINDING_INPUTS ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC
                                     : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
}

static bool create_layouts(renderer *r, tw_error *error)
{
    device *d = r->device;
    VkDescriptorSetLayoutBinding bindings[BINDING_COUNT];
    uint32_t used[BINDING_COUNT], count = list_bindings(r, used);
    for (uint32_t i = 0; i < count; i++)
        bindings[i] =
            (VkDescriptorSetLayoutBinding){used[i], binding_type(used[i]), 1,
                                           VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = count,
                                           .pBindings = bindings};
    VkPushConstantRange constants = {VK_SHADER_STAGE_ALL_GRAPHICS, 0, SCENE_PUSH_BYTES};
    VkPipelineLayoutCreateInfo pipeline = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                           .setLayoutCount = 1,
                                           .pSetLayouts = &r->set_layout,
                                           .pushConstantRangeCount = 1,
                                           .pPushConstantRanges = &constants};
    return device_check(d, vkCreateDescriptorSetLayout(d->handle, &set, NULL, &r->set_layout),
                        "create a set layout", error) &&
           device_check(d, vkCreatePipelineLayout(d->handle, &pipeline, NULL, &r->pipeline_layout),
                        "create a pipeline layout", error);
}

bool renderer_create_descriptors(renderer *r, tw_error *error)
{
    device *d = r->device;
    uint32_t set_count = MAX(r->scene->materials.count, 1) * r->parity_count;
    VkDescriptorPoolSize sizes[BINDING_COUNT];
    uint32_t used[BINDING_COUNT], count = list_bindings(r, used);
    for (uint32_t i = 0; i < count; i++)
        sizes[i] = (VkDescriptorPoolSize){binding_type(used[i]), set_count};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = set_count,
                                       .poolSizeCount = count,
                                       .pPoolSizes = sizes};
    bool ok = create_layouts(r, error) &&
              device_check(d, vkCreateDescriptorPool(d->handle, &pool, NULL, &r->descriptor_pool),
                           "create a descriptor pool", error);
    VkDescriptorSetAllocateInfo sets = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = r->descriptor_pool,
                                        .descriptorSetCount = r->parity_count,
                                        .pSetLayouts =
                                            (VkDescriptorSetLayout[PARITIES]){r->set_layout, r->set_layout}};
    for (size_t i = 0; ok && i < r->scene->materials.count; i++)
        ok = device_check(d, vkAllocateDescriptorSets(d->handle, &sets, r->materials[i].sets),
                          "create descriptor sets", error);
    return ok;
}

static bool find_sampler(renderer *r, scene_sampler key, VkSampler *sampler, tw_error *error)
{
    static const VkSamplerAddressMode wraps[] = {[SCENE_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
                                                 [SCENE_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                                 [SCENE_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
    void **slot = renderer_slot(r, &r->samplers, key);
    if (!slot)
        return error_set(error, "out of memory");
    if (!*slot) {
        /* A level of detail of at most 0.25 keeps to the first level, yet still tells the two filters apart.
         */
        VkSamplerCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
            .magFilter = key.magnify == SCENE_LINEAR ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
            .minFilter = key.minify == SCENE_LINEAR ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
            .mipmapMode = key.between_levels == SCENE_LINEAR ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                             : VK_SAMPLER_MIPMAP_MODE_NEAREST,
            .addressModeU = wraps[key.wrap_u],
            .addressModeV = wraps[key.wrap_v],
            .addressModeW = wraps[key.wrap_u],
            .anisotropyEnable = key.anisotropy && r->device->features.core.features.samplerAnisotropy,
            .maxAnisotropy = (float)key.anisotropy,
            .compareEnable = key.compares,
            .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
            .maxLod = key.between_levels == SCENE_NO_MIPMAPS ? 0.25f : VK_LOD_CLAMP_NONE};
        if (!device_check(r->device, vkCreateSampler(r->device->handle, &info, NULL, sampler),
                          "create a sampler", error))
            return false;
        *slot = r->samplers.data[r->samplers.count++] = *sampler;
    }
    *sampler = *slot;
    return true;
}

static bool write_set(renderer *r, const scene_material *source, uint32_t parity, tw_error *error)
{
    const render_material *material = &r->materials[source->index];
    VkDescriptorImageInfo images[BINDING_COUNT] = {0};
    for (uint32_t i = 0; i < (r->has_many_textures ? BINDING_TEXTURE_COUNT : BINDING_BASIC_TEXTURES); i++) {
        VkDescriptorImageInfo *image = &images[BINDING_OF_TEXTURE(i)];
        image->imageView = renderer_texture_image(r, &source->textures[i], parity)->view;
        image->imageLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
        if (!find_sampler(r, source->textures[i].sampler, &image->sampler, error))
            return false;
    }
    VkDescriptorBufferInfo buffers[BINDING_COUNT] = {
        [BINDING_INPUTS] = {r->uniforms.handle, r->passes[0].inputs, sizeof(glsl_inputs)},
        [BINDING_CAMERA] = {r->uniforms.handle, r->camera, sizeof(camera_block)},
        [BINDING_MATERIAL] = {r->uniforms.handle, material->uniforms, source->uniform_size},
        [BINDING_STORAGE] = {r->geometry.handle, 0, r->scene->compute.storage_size}};
    if (!source->uniform_size) /* some drivers follow every descriptor, used or not */
        buffers[BINDING_MATERIAL] = buffers[BINDING_CAMERA];

    VkWriteDescriptorSet writes[BINDING_COUNT];
    uint32_t used[BINDING_COUNT], count = list_bindings(r, used);
    for (uint32_t i = 0; i < count; i++)
        writes[i] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                           .dstSet = material->sets[parity],
                                           .dstBinding = used[i],
                                           .descriptorCount = 1,
                                           .descriptorType = binding_type(used[i]),
                                           .pImageInfo = &images[used[i]],
                                           .pBufferInfo = &buffers[used[i]]};
    vkUpdateDescriptorSets(r->device->handle, count, writes, 0, NULL);
    return true;
}

bool renderer_write_descriptors(renderer *r, tw_error *error)
{
    array_foreach (material, &r->scene->materials) {
        for (uint32_t parity = 0; parity < r->parity_count; parity++) {
            if (!write_set(r, *material, parity, error))
                return false;
        }
    }
    return true;
}
