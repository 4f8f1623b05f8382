/* Builds the render passes, pipelines and descriptor sets of draw.h with plain Vulkan calls, and compiles
 * their GLSL with shaderc. */
#include "tests/driver/draw.h"

#include <math.h>

static const VkShaderStageFlags both_stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

gpu_image *draw_new_target(gpu *g, VkFormat format)
{
    bool is_depth = gpu_aspects(format) != VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageUsageFlags usage =
        is_depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    return gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                .format = format,
                                                .extent = {WIDTH, HEIGHT, 1},
                                                .usage = usage | VK_IMAGE_USAGE_SAMPLED_BIT});
}

void draw_begin_pass_with(gpu *g, VkRenderPass pass, const VkImageView *views, const VkClearValue *clears,
                          uint32_t count, uint32_t layers, const pass_info *info)
{
    g->pass = pass;
    VkFramebuffer framebuffer = GPU_CREATE(
        g, Framebuffer,
        INFO(VkFramebufferCreateInfo, FRAMEBUFFER_CREATE_INFO, .renderPass = pass, .attachmentCount = count,
             .pAttachments = views, .width = WIDTH, .height = HEIGHT, .layers = layers));
    vkCmdBeginRenderPass(g->commands,
                         INFO(VkRenderPassBeginInfo, RENDER_PASS_BEGIN_INFO, .renderPass = pass,
                              .framebuffer = framebuffer,
                              .renderArea = info->area.extent.width ? info->area : WHOLE_TARGET,
                              .clearValueCount = count, .pClearValues = clears),
                         info->contents);
}

void draw_begin_pass(gpu *g, pass_info info)
{
    VkAttachmentDescription descriptions[MAX_TARGETS + 1];
    VkAttachmentReference references[MAX_TARGETS + 1];
    VkImageView views[MAX_TARGETS + 1];
    VkClearValue clears[MAX_TARGETS + 1];
    uint32_t count = 0, layers = MAX(info.layers, 1);
    g->color_count = 0;
    for (uint32_t slot = 0; slot <= MAX_TARGETS; slot++) {
        bool is_depth = slot == MAX_TARGETS;
        const attachment *a = is_depth ? &info.depth : &info.colors[slot];
        VkImageLayout layout = is_depth ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                                        : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
        references[slot] = (VkAttachmentReference){a->image ? count : VK_ATTACHMENT_UNUSED, layout};
        if (!a->image)
            continue;
        g->color_count = is_depth ? g->color_count : slot + 1;
        gpu_transition(g, a->image, layout);
        descriptions[count] = (VkAttachmentDescription){
            .format = a->image->info.format,
            .samples = a->image->info.samples,
            .loadOp = a->keep ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR,
            .storeOp = a->drop ? VK_ATTACHMENT_STORE_OP_DONT_CARE : VK_ATTACHMENT_STORE_OP_STORE,
            .initialLayout = layout,
            .finalLayout = layout};
        descriptions[count].stencilLoadOp = descriptions[count].loadOp;
        descriptions[count].stencilStoreOp = descriptions[count].storeOp;
        layers = a->image->info.arrayLayers;
        views[count] =
            gpu_new_view(g, a->image, (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY});
        memcpy(&clears[count++], &a->clear, sizeof a->clear);
    }
    VkSubpassDescription subpass = {.colorAttachmentCount = g->color_count,
                                    .pColorAttachments = references,
                                    .pDepthStencilAttachment = &references[MAX_TARGETS]};
    VkRenderPass pass =
        GPU_CREATE(g, RenderPass,
                   INFO(VkRenderPassCreateInfo, RENDER_PASS_CREATE_INFO, .attachmentCount = count,
                        .pAttachments = descriptions, .subpassCount = 1, .pSubpasses = &subpass));
    draw_begin_pass_with(g, pass, views, clears, count, layers, &info);
}

gpu_image *draw_begin(gpu *g)
{
    gpu_image *target = draw_new_target(g, VK_FORMAT_R32G32B32A32_SFLOAT);
    draw_begin_pass(g, (pass_info){.colors = {{.image = target}}});
    return target;
}

void *draw_end(gpu *g, gpu_image *target)
{
    vkCmdEndRenderPass(g->commands);
    return gpu_read_image(g, target, 0);
}

VkCommandBuffer draw_begin_secondary(gpu *g, VkCommandBufferInheritanceInfo inherited)
{
    VkCommandBuffer primary = g->commands;
    inherited.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO;
    inherited.renderPass = g->pass;
    g->commands = gpu_new_commands(g, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    CHECK(vkBeginCommandBuffer(g->commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO,
                                                 .flags = VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
                                                 .pInheritanceInfo = &inherited)));
    return primary;
}

void draw_execute_secondary(gpu *g, VkCommandBuffer primary)
{
    CHECK(vkEndCommandBuffer(g->commands));
    vkCmdExecuteCommands(primary, 1, &g->commands);
    g->commands = primary;
}

pipeline_info draw_default_pipeline(void)
{
    static const VkVertexInputBindingDescription binding = {.stride = sizeof(vertex)};
    static const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(vertex, position)},
        {1, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(vertex, color)}};
    pipeline_info info = {
        .vertex = VERTEX_PRELUDE "void main() { gl_Position = position; gl_PointSize = 1; shade = color; }",
        .fragment = FRAGMENT_PRELUDE "void main() { result = shade; }",
        .input = *INFO(VkPipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                       .vertexBindingDescriptionCount = 1, .pVertexBindingDescriptions = &binding,
                       .vertexAttributeDescriptionCount = COUNT_OF(attributes),
                       .pVertexAttributeDescriptions = attributes),
        .assembly = *INFO(VkPipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                          .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .viewport = {0, 0, WIDTH, HEIGHT, 0, 1},
        .scissor = WHOLE_TARGET,
        .rasterization = *INFO(VkPipelineRasterizationStateCreateInfo,
                               PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1),
        .multisample = *INFO(VkPipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                             .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
        .depth =
            *INFO(VkPipelineDepthStencilStateCreateInfo, PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                  .depthTestEnable = true, .depthWriteEnable = true, .depthCompareOp = VK_COMPARE_OP_LESS),
        .dynamic = *INFO(VkPipelineDynamicStateCreateInfo, PIPELINE_DYNAMIC_STATE_CREATE_INFO),
    };
    for (size_t i = 0; i < MAX_TARGETS; i++)
        info.blend[i].colorWriteMask = 0xf;
    return info;
}

pipeline_info draw_adding_pipeline(void)
{
    pipeline_info info = draw_default_pipeline();
    info.blend[0].blendEnable = true;
    info.blend[0].srcColorBlendFactor = info.blend[0].dstColorBlendFactor = VK_BLEND_FACTOR_ONE;
    info.blend[0].srcAlphaBlendFactor = info.blend[0].dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE;
    return info;
}

pipeline_info draw_screen_pipeline(const char *fragment)
{
    pipeline_info info = draw_default_pipeline();
    info.input.vertexBindingDescriptionCount = info.input.vertexAttributeDescriptionCount = 0;
    info.vertex =
        "void main() { gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1); }";
    info.fragment = fragment;
    return info;
}

VkShaderModule draw_new_module(gpu *g, const uint32_t *words, size_t size)
{
    return GPU_CREATE(
        g, ShaderModule,
        INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = words));
}

uint32_t *draw_compile(gpu *g, shaderc_shader_kind kind, const char *text, size_t *size)
{
    const char *source = arena_printf(&g->memory, "#version 450\n%s\n", text);
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    if (strstr(text, "GL_KHR_shader_subgroup"))
        shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan,
                                               shaderc_env_version_vulkan_1_1);
    shaderc_compilation_result_t result =
        shaderc_compile_into_spv(g->compiler, source, strlen(source), kind, "test", "main", options);
    shaderc_compile_options_release(options);
    if (shaderc_result_get_compilation_status(result) != shaderc_compilation_status_success)
        fail_msg("%s%s", source, shaderc_result_get_error_message(result));
    *size = shaderc_result_get_length(result);
    uint32_t *words = arena_copy(&g->memory, shaderc_result_get_bytes(result), *size);
    shaderc_result_release(result);
    return words;
}

static VkShaderModule compile_module(gpu *g, shaderc_shader_kind kind, const char *text)
{
    size_t size;
    const uint32_t *words = draw_compile(g, kind, text, &size);
    return draw_new_module(g, words, size);
}

static void use_layouts(gpu *g, const VkDescriptorSetLayout *layouts, uint32_t count)
{
    g->layout = GPU_CREATE(g, PipelineLayout,
                           INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
                                .setLayoutCount = count, .pSetLayouts = layouts, .pushConstantRangeCount = 1,
                                .pPushConstantRanges = &(VkPushConstantRange){both_stages, 0, 128}));
}

/* The fragment shader must be the last stage. */
static VkResult link_libraries(gpu *g, const VkGraphicsPipelineCreateInfo *whole, VkPipeline *out)
{
    VkPipeline libraries[4];
    for (unsigned i = 0; i < COUNT_OF(libraries); i++) {
        VkGraphicsPipelineCreateInfo part = *whole;
        VkGraphicsPipelineLibraryFlagsEXT flag = 1u << i;
        part.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
        part.pNext = INFO(VkGraphicsPipelineLibraryCreateInfoEXT, GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
                          .flags = flag);
        part.stageCount = flag == VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT
                              ? whole->stageCount - 1
                              : 0;
        if (flag == VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT) {
            part.stageCount = 1;
            part.pStages += whole->stageCount - 1;
        }
        CHECK(vkCreateGraphicsPipelines(g->device, VK_NULL_HANDLE, 1, &part, NULL, &libraries[i]));
    }
    VkResult result = vkCreateGraphicsPipelines(
        g->device, VK_NULL_HANDLE, 1,
        INFO(VkGraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO, .layout = whole->layout,
             .pNext = INFO(VkPipelineLibraryCreateInfoKHR, PIPELINE_LIBRARY_CREATE_INFO_KHR,
                           .libraryCount = COUNT_OF(libraries), .pLibraries = libraries)),
        NULL, out);
    for (unsigned i = 0; i < COUNT_OF(libraries); i++)
        gpu_own(g, libraries[i], (PFN_vkVoidFunction)vkDestroyPipeline);
    return result;
}

VkResult draw_try_pipeline(gpu *g, const pipeline_info *info, VkShaderModule vertex_module, VkPipeline *out)
{
    if (!g->layout)
        use_layouts(g, NULL, 0);
    const char *const texts[] = {info->vertex, info->tess_control, info->tess_evaluation, info->geometry,
                                 info->fragment};
    const shaderc_shader_kind kinds[] = {shaderc_vertex_shader, shaderc_tess_control_shader,
                                         shaderc_tess_evaluation_shader, shaderc_geometry_shader,
                                         shaderc_fragment_shader};
    VkPipelineShaderStageCreateInfo stages[COUNT_OF(texts)];
    uint32_t stage_count = 0;
    for (unsigned i = 0; i < COUNT_OF(texts); i++) {
        VkShaderModule module = i == 0 && vertex_module ? vertex_module
                                : texts[i]              ? compile_module(g, kinds[i], texts[i])
                                                        : VK_NULL_HANDLE;
        if (module)
            stages[stage_count++] =
                *INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = 1 << i,
                      .module = module, .pName = "main", .pSpecializationInfo = info->constants);
    }
    VkViewport viewports[16];
    VkRect2D scissors[COUNT_OF(viewports)];
    for (unsigned i = 0; i < COUNT_OF(viewports); i++) {
        viewports[i] = info->viewport;
        viewports[i].x += (float)i * info->viewport.width;
        scissors[i] = info->scissor;
    }
    VkPipelineColorBlendStateCreateInfo *blend =
        INFO(VkPipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
             .logicOpEnable = info->uses_logic_op, .logicOp = info->logic_op,
             .attachmentCount = g->color_count, .pAttachments = info->blend);
    memcpy(blend->blendConstants, &info->blend_constants, sizeof blend->blendConstants);
    VkGraphicsPipelineCreateInfo *create =
        INFO(VkGraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO, .pNext = info->next,
             .stageCount = stage_count, .pStages = stages, .pVertexInputState = &info->input,
             .pInputAssemblyState = &info->assembly,
             .pViewportState = INFO(VkPipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                    .pNext = info->viewport_chain, .viewportCount = 1 + info->more_viewports,
                                    .pViewports = viewports, .scissorCount = 1 + info->more_viewports,
                                    .pScissors = scissors),
             .pTessellationState =
                 INFO(VkPipelineTessellationStateCreateInfo, PIPELINE_TESSELLATION_STATE_CREATE_INFO,
                      .patchControlPoints = info->patch_vertices),
             .pRasterizationState = &info->rasterization, .pMultisampleState = &info->multisample,
             .pDepthStencilState = &info->depth, .pColorBlendState = blend, .pDynamicState = &info->dynamic,
             .layout = g->layout, .renderPass = g->pass, .subpass = info->subpass, .flags = info->flags);
    VkResult result = info->from_libraries
                          ? link_libraries(g, create, out)
                          : vkCreateGraphicsPipelines(g->device, VK_NULL_HANDLE, 1, create, NULL, out);
    gpu_own(g, *out, (PFN_vkVoidFunction)vkDestroyPipeline);
    return result;
}

void draw_use_pipeline(gpu *g, pipeline_info info)
{
    VkPipeline pipeline;
    CHECK(draw_try_pipeline(g, &info, VK_NULL_HANDLE, &pipeline));
    vkCmdBindPipeline(g->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
}

VkResult draw_try_compute(gpu *g, const char *text, const VkSpecializationInfo *constants, VkPipeline *out)
{
    if (!g->layout)
        use_layouts(g, NULL, 0);
    size_t size;
    const uint32_t *code = draw_compile(g, shaderc_compute_shader, text, &size);
    VkPipelineShaderStageCreateInfo *stage =
        INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
             .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = draw_new_module(g, code, size), .pName = "main",
             .pSpecializationInfo = constants);
    return vkCreateComputePipelines(g->device, VK_NULL_HANDLE, 1,
                                    INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
                                         .flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT, .stage = *stage,
                                         .layout = g->layout),
                                    NULL, out);
}

void draw_use_compute(gpu *g, const char *text, const VkSpecializationInfo *constants)
{
    VkPipeline pipeline;
    CHECK(draw_try_compute(g, text, constants, &pipeline));
    gpu_own(g, pipeline, (PFN_vkVoidFunction)vkDestroyPipeline);
    vkCmdBindPipeline(g->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
}

void draw_dispatch(gpu *g, const char *text)
{
    draw_use_compute(g, text, NULL);
    vkCmdDispatch(g->commands, 1, 1, 1);
}

void draw_new_sets(gpu *g, const VkDescriptorSetLayoutCreateInfo *layouts, uint32_t count,
                   VkDescriptorSet *sets)
{
    VkDescriptorSetLayout *handles = arena_array(&g->memory, VkDescriptorSetLayout, count);
    ARRAY(VkDescriptorPoolSize) sizes = {0};
    for (uint32_t i = 0; i < count; i++) {
        VkDescriptorSetLayoutCreateInfo info = layouts[i];
        info.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO;
        handles[i] = GPU_CREATE(g, DescriptorSetLayout, &info);
        for (uint32_t j = 0; j < info.bindingCount; j++)
            array_push(&g->memory, &sizes,
                       (VkDescriptorPoolSize){info.pBindings[j].descriptorType,
                                              MAX(info.pBindings[j].descriptorCount, 1)});
    }
    VkDescriptorPool pool =
        GPU_CREATE(g, DescriptorPool,
                   INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = count,
                        .poolSizeCount = sizes.count, .pPoolSizes = sizes.data));
    CHECK(vkAllocateDescriptorSets(g->device,
                                   INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pool, .descriptorSetCount = count,
                                        .pSetLayouts = handles),
                                   sets));
    use_layouts(g, handles, count);
}

void draw_write_descriptor(gpu *g, VkDescriptorSet set, uint32_t binding, uint32_t element, descriptor d)
{
    vkUpdateDescriptorSets(g->device, 1,
                           INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set,
                                .dstBinding = binding, .dstArrayElement = element, .descriptorCount = 1,
                                .descriptorType = d.type, .pImageInfo = &d.image, .pBufferInfo = &d.buffer,
                                .pTexelBufferView = &d.texels),
                           0, NULL);
}

void draw_bind(gpu *g, const descriptor *descriptors, uint32_t count)
{
    VkDescriptorSetLayoutBinding *bindings = arena_array(&g->memory, VkDescriptorSetLayoutBinding, count);
    for (uint32_t i = 0; i < count; i++) {
        bindings[i] = (VkDescriptorSetLayoutBinding){i, descriptors[i].type, 1, VK_SHADER_STAGE_ALL, NULL};
        if (descriptors[i].type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
            bindings[i].stageFlags = VK_SHADER_STAGE_FRAGMENT_BIT;
    }
    VkDescriptorSet set;
    draw_new_sets(g, &(VkDescriptorSetLayoutCreateInfo){.bindingCount = count, .pBindings = bindings}, 1,
                  &set);
    for (uint32_t i = 0; i < count; i++)
        draw_write_descriptor(g, set, i, 0, descriptors[i]);
    vkCmdBindDescriptorSets(g->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, g->layout, 0, 1, &set, 0, NULL);
    vkCmdBindDescriptorSets(g->commands, VK_PIPELINE_BIND_POINT_COMPUTE, g->layout, 0, 1, &set, 0, NULL);
}

descriptor draw_storage(gpu *g, const void *data, size_t size)
{
    return (descriptor){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                        .buffer = {gpu_new_buffer(g, data, size).handle, 0, VK_WHOLE_SIZE}};
}

descriptor draw_texture(gpu *g, gpu_image *image, VkImageViewCreateInfo view, VkSamplerCreateInfo sampler)
{
    sampler.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO;
    gpu_transition(g, image, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    return (descriptor){
        VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        .image = {GPU_CREATE(g, Sampler, &sampler), gpu_new_view(g, image, view), image->layout}};
}

void draw_bind_texture(gpu *g, gpu_image *image)
{
    descriptor texture = draw_texture(g, image, (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D},
                                      (VkSamplerCreateInfo){0});
    draw_bind(g, &texture, 1);
}

vertex draw_vertex(float x, float y, float z, vec4 color)
{
    return (vertex){{2 * x / WIDTH - 1, 2 * y / HEIGHT - 1, z, 1}, color};
}

void draw_bind_vertices(gpu *g, uint32_t binding, const void *data, size_t size)
{
    VkBuffer buffer = gpu_new_buffer(g, data, size).handle;
    vkCmdBindVertexBuffers(g->commands, binding, 1, &buffer, &(VkDeviceSize){0});
}

void draw_vertices(gpu *g, const vertex *vertices, uint32_t count)
{
    draw_bind_vertices(g, 0, vertices, count * sizeof *vertices);
    vkCmdDraw(g->commands, count, 1, 0, 0);
}

void draw_make_rectangle(vertex out[6], VkRect2D rectangle, float z, vec4 color)
{
    static const int corners[6][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        out[i] = draw_vertex(rectangle.offset.x + corners[i][0] * (int)rectangle.extent.width,
                             rectangle.offset.y + corners[i][1] * (int)rectangle.extent.height, z, color);
}

void draw_rectangle(gpu *g, VkRect2D rectangle, float z, vec4 color)
{
    vertex vertices[6];
    draw_make_rectangle(vertices, rectangle, z, color);
    draw_vertices(g, vertices, COUNT_OF(vertices));
}

void draw_everywhere(gpu *g, const char *fragment)
{
    draw_use_pipeline(g, draw_screen_pipeline(fragment));
    vkCmdDraw(g->commands, 3, 1, 0, 0);
}

bool draw_contains(VkRect2D rectangle, int x, int y)
{
    return (uint32_t)(x - rectangle.offset.x) < rectangle.extent.width &&
           (uint32_t)(y - rectangle.offset.y) < rectangle.extent.height;
}

void draw_expect_pixel(const vec4 *pixels, int x, int y, float tolerance, vec4 expected, const char *file,
                       int line)
{
    vec4 got = pixels[y * WIDTH + x];
    for (int i = 0; i < 4; i++) {
        if (fabsf(got[i] - expected[i]) <= tolerance)
            continue;
        print_error("pixel (%d, %d) is (%.9g, %.9g, %.9g, %.9g), not (%.9g, %.9g, %.9g, %.9g)\n", x, y,
                    got[0], got[1], got[2], got[3], expected[0], expected[1], expected[2], expected[3]);
        _fail(file, line);
    }
}
