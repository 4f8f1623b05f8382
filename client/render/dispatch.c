/* Copies each binding to the device, runs the shader once, and copies back. The kinds of descriptor come from
 * the shader's own declarations. */
#include "client/render/dispatch.h"

#include "client/render/internal.h"

enum {
    IMAGE_SAMPLED_WORD = 7, /* of OpTypeImage */
    IS_STORAGE_IMAGE = 2
};

typedef struct resource {
    const dispatch_binding *source;
    VkDescriptorType type;
    device_buffer buffer;
    device_image image;
    VkSampler sampler;
} resource;

typedef struct dispatcher {
    device *device;
    const dispatch_job *job;
    tw_error *error;

    resource *resources;
    VkDescriptorSetLayoutBinding *declarations;
    VkDescriptorPoolSize *pool_sizes;
    VkShaderModule module;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkDescriptorPool pool;
    VkDescriptorSet set;
} dispatcher;

static VkDescriptorType descriptor_type(const glsl_module *m, uint32_t binding)
{
    const glsl_id *variable = m->ids;
    while (variable < m->ids + m->id_count - 1 &&
           !(variable->binding && *variable->binding == binding && (!variable->set || !*variable->set)))
        variable++;
    const glsl_id *type = glsl_element_type(m, glsl_variable_type(m, variable));
    if (glsl_opcode(type) == SpvOpTypeStruct)
        return variable->definition[3] == SpvStorageClassStorageBuffer || type->is_storage_block
                   ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                   : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    if (glsl_opcode(type) == SpvOpTypeImage)
        return type->definition[IMAGE_SAMPLED_WORD] == IS_STORAGE_IMAGE ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                                                                        : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    return glsl_opcode(type) == SpvOpTypeSampler ? VK_DESCRIPTOR_TYPE_SAMPLER
                                                 : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

static bool is_buffer(const resource *r)
{
    return r->type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER || r->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
}

static bool create_buffer(const dispatcher *x, resource *r)
{
    const dispatch_binding *source = r->source;
    const VkPhysicalDeviceLimits *limits = &x->device->limits;
    uint32_t most = r->type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ? limits->maxStorageBufferRange
                                                                 : limits->maxUniformBufferRange;
    if (!source->size || source->size > most)
        return error_set(x->error, "binding %u has %zu bytes, and %s takes from 1 to %u", source->binding,
                         source->size, x->device->info.name, most);
    return device_create_buffer(x->device, source->size,
                                VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                                BUFFER_ON_HOST, &r->buffer, x->error) &&
           memcpy(r->buffer.mapped, source->data, source->size);
}

static bool create_image(const dispatcher *x, resource *r)
{
    device *d = x->device;
    const dispatch_binding *source = r->source;
    bool is_storage = r->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
         is_filtered = source->is_filtered && !is_storage;
    VkFormatFeatureFlags needs = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT |
                                 (is_storage ? VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT : 0) |
                                 (is_filtered ? VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT : 0);
    if (!device_format_has(d, source->format, needs) ||
        MAX(source->width, source->height) > d->limits.maxImageDimension2D)
        return error_set(x->error, "%s lacks the format or the size of the image at binding %u", d->info.name,
                         source->binding);
    r->image = (device_image){source->format,
                              .width = source->width,
                              .height = source->height,
                              .levels = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                       (is_storage ? VK_IMAGE_USAGE_STORAGE_BIT : 0),
                              .texel_size = source->texel_size};
    VkFilter filter = is_filtered ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    VkSamplerCreateInfo sampler = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .magFilter = filter, .minFilter = filter};
    return device_create_image(d, &r->image, x->error) &&
           device_upload(d, &r->image, 0, source->data, (ptrdiff_t)source->size, x->error) &&
           device_check(d, vkCreateSampler(d->handle, &sampler, NULL, &r->sampler), "create a sampler",
                        x->error);
}

static bool create_resources(dispatcher *x, arena *scratch)
{
    uint32_t count = x->job->binding_count;
    glsl_module m;
    x->resources = arena_array(scratch, resource, count);
    x->declarations = arena_array(scratch, VkDescriptorSetLayoutBinding, count);
    x->pool_sizes = arena_array(scratch, VkDescriptorPoolSize, count + 1);
    if (!x->resources || !x->declarations || !x->pool_sizes || !glsl_reflect(scratch, &x->job->shader, &m))
        return error_set(x->error, "out of memory");
    x->pool_sizes[count] =
        (VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_SAMPLER, 1}; /* a pool may not be empty */
    for (uint32_t i = 0; i < count; i++) {
        resource *r = &x->resources[i];
        r->source = &x->job->bindings[i];
        r->type = descriptor_type(&m, r->source->binding);
        x->declarations[i] =
            (VkDescriptorSetLayoutBinding){r->source->binding, r->type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
        x->pool_sizes[i] = (VkDescriptorPoolSize){r->type, 1};
        if (is_buffer(r) == (r->source->format != 0))
            return error_set(x->error, "binding %u needs %s", r->source->binding,
                             is_buffer(r) ? "--buffer" : "--image");
        if (!(is_buffer(r) ? create_buffer : create_image)(x, r))
            return false;
    }
    return true;
}

static bool create_pipeline(dispatcher *x)
{
    device *d = x->device;
    VkDescriptorSetLayoutCreateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = x->job->binding_count,
                                           .pBindings = x->declarations};
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &x->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){
            VK_SHADER_STAGE_COMPUTE_BIT, 0, MIN(x->job->push_size, d->limits.maxPushConstantsSize)}};
    return device_check(d, vkCreateDescriptorSetLayout(d->handle, &set, NULL, &x->set_layout),
                        "create a layout", x->error) &&
           device_check(d, vkCreatePipelineLayout(d->handle, &layout, NULL, &x->layout), "create a layout",
                        x->error) &&
           renderer_create_module(d, x->job->shader, VK_SHADER_STAGE_COMPUTE_BIT, &x->module, x->error) &&
           renderer_create_compute_pipeline(d, x->module, x->layout, &x->pipeline, x->error);
}

static bool create_set(dispatcher *x)
{
    device *d = x->device;
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = x->job->binding_count + 1,
                                       .pPoolSizes = x->pool_sizes};
    if (!device_check(d, vkCreateDescriptorPool(d->handle, &pool, NULL, &x->pool), "create a descriptor pool",
                      x->error))
        return false;
    VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = x->pool,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &x->set_layout};
    if (!device_check(d, vkAllocateDescriptorSets(d->handle, &set, &x->set), "allocate a descriptor set",
                      x->error))
        return false;
    for (const resource *r = x->resources; r < x->resources + x->job->binding_count; r++) {
        VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = x->set,
            .dstBinding = r->source->binding,
            .descriptorCount = 1,
            .descriptorType = r->type,
            .pImageInfo = &(VkDescriptorImageInfo){r->sampler, r->image.view, VK_IMAGE_LAYOUT_GENERAL},
            .pBufferInfo = &(VkDescriptorBufferInfo){r->buffer.handle, 0, VK_WHOLE_SIZE}};
        vkUpdateDescriptorSets(d->handle, 1, &write, 0, NULL);
    }
    return true;
}

static void change_layouts(const dispatcher *x, VkImageLayout from, VkImageLayout to)
{
    for (const resource *r = x->resources; r < x->resources + x->job->binding_count; r++) {
        if (!is_buffer(r))
            device_change_layout(x->device, &r->image, 0, from, to);
    }
}

static bool run(const dispatcher *x)
{
    device *d = x->device;
    const uint32_t *groups = x->job->groups;
    for (int axis = 0; axis < 3; axis++) {
        if (groups[axis] > d->limits.maxComputeWorkGroupCount[axis])
            return error_set(x->error, "%s takes at most %u workgroups along %c", d->info.name,
                             d->limits.maxComputeWorkGroupCount[axis], "xyz"[axis]);
    }
    if (!device_begin(d, x->error))
        return false;
    change_layouts(x, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdBindPipeline(d->commands, VK_PIPELINE_BIND_POINT_COMPUTE, x->pipeline);
    vkCmdBindDescriptorSets(d->commands, VK_PIPELINE_BIND_POINT_COMPUTE, x->layout, 0, 1, &x->set, 0, NULL);
    vkCmdPushConstants(d->commands, x->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                       MIN(x->job->push_size, d->limits.maxPushConstantsSize), x->job->push_constants);
    vkCmdDispatch(d->commands, groups[0], groups[1], groups[2]);
    VkMemoryBarrier written = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(d->commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &written, 0, NULL, 0, NULL);
    change_layouts(x, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    return device_submit(d, NULL, x->error);
}

static bool read_back(const dispatcher *x)
{
    for (const resource *r = x->resources; r < x->resources + x->job->binding_count; r++) {
        if (is_buffer(r))
            memcpy(r->source->data, r->buffer.mapped, r->source->size);
        else if (!device_download(x->device, &r->image, r->source->data, (ptrdiff_t)r->source->size,
                                  x->error))
            return false;
    }
    return true;
}

bool device_dispatch(device *d, const dispatch_job *job, tw_error *error)
{
    arena scratch = {0};
    dispatcher x = {d, job, .error = error};
    bool ok =
        create_resources(&x, &scratch) && create_pipeline(&x) && create_set(&x) && run(&x) && read_back(&x);
    vkDestroyDescriptorPool(d->handle, x.pool, NULL);
    vkDestroyPipeline(d->handle, x.pipeline, NULL);
    vkDestroyShaderModule(d->handle, x.module, NULL);
    vkDestroyPipelineLayout(d->handle, x.layout, NULL);
    vkDestroyDescriptorSetLayout(d->handle, x.set_layout, NULL);
    for (uint32_t i = 0; x.resources && i < job->binding_count; i++) {
        vkDestroySampler(d->handle, x.resources[i].sampler, NULL);
        device_destroy_image(d, &x.resources[i].image);
        device_destroy_buffer(d, &x.resources[i].buffer);
    }
    arena_free(&scratch);
    return ok;
}
