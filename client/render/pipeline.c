/* Graphics pipelines, one for each distinct combination of program, mesh layout and pass. */
#include "client/render/internal.h"

/* In the order of the bits of VkShaderStageFlags. */
enum {
    VERTEX,
    TESS_CONTROL,
    TESS_EVALUATION,
    GEOMETRY,
    FRAGMENT,
    STAGE_COUNT
};

/* It is hashed as bytes, so it has no padding. */
typedef struct pipeline_key {
    VkRenderPass pass;
    VkShaderModule modules[STAGE_COUNT];
    uint32_t patch_vertices;
    uint16_t has_lower_left_domain, last_vertex_provokes;
    uint32_t constants[SCENE_MAX_CONSTANTS];
    VkSampleCountFlagBits samples;
    VkPrimitiveTopology topology;
    VkCullModeFlags cull;
    VkFrontFace front;
    scene_blend blend;
    VkBool32 depth_test, depth_write;
    VkCompareOp depth_compare;
    uint16_t keeps_constants, color_count;
    uint32_t attributes; /* a bit for each that the mesh has; 0 without a mesh */
} pipeline_key;

/* Checks a shader against the device, and gives it WebGL's zeros. Tilewave needs neither: it refuses what it
 * lacks by itself, at the line that uses it, and its profile says what OpUndef is. */
static bool adapt_shader(const device *d, arena *scratch, glsl_spirv *spirv, VkShaderStageFlagBits stage,
                         tw_error *error)
{
    glsl_module copy;
    if (!glsl_reflect(scratch, spirv, &copy))
        return error_set(error, "out of memory");
    if (spirv->expects_zeros)
        glsl_zero_undefined(&copy);
    *spirv = copy.spirv;
    return renderer_check_shader(d, &copy, stage, error);
}

bool renderer_create_module(device *d, glsl_spirv spirv, VkShaderStageFlagBits stage, VkShaderModule *module,
                            tw_error *error)
{
    arena scratch = {0};
    bool ok = d->is_tilewave || adapt_shader(d, &scratch, &spirv, stage, error);
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = spirv.word_count * sizeof(uint32_t),
                                     .pCode = spirv.words};
    ok = ok && device_check(d, vkCreateShaderModule(d->handle, &info, NULL, module), "load a shader", error);
    arena_free(&scratch);
    return ok;
}

bool renderer_find_module(renderer *r, const glsl_spirv *spirv, VkShaderStageFlagBits stage,
                          VkShaderModule *module, tw_error *error)
{
    void **slot = renderer_slot(r, &r->modules, spirv);
    if (!slot)
        return error_set(error, "out of memory");
    if (!*slot) {
        if (!renderer_create_module(r->device, *spirv, stage, module, error))
            return false;
        *slot = r->modules.data[r->modules.count++] = *module;
    }
    *module = *slot;
    return true;
}

typedef struct vertex_layout {
    VkVertexInputBindingDescription bindings[SCENE_ATTRIBUTE_COUNT];
    VkVertexInputAttributeDescription attributes[SCENE_ATTRIBUTE_COUNT];
    VkPipelineVertexInputStateCreateInfo info;
} vertex_layout;

/* An attribute that the mesh lacks has one value for all vertices, through a stride of 0. A portability
 * driver forbids that, and there it belongs to the draw's one instance. */
static void describe_vertices(const device *d, uint32_t present, vertex_layout *layout)
{
    static const VkFormat formats[] = {
        [2] = VK_FORMAT_R32G32_SFLOAT, [3] = VK_FORMAT_R32G32B32_SFLOAT, [4] = VK_FORMAT_R32G32B32A32_SFLOAT};
    for (scene_attribute a = 0; a < SCENE_ATTRIBUTE_COUNT; a++) {
        VkVertexInputBindingDescription *binding = &layout->bindings[a];
        *binding = (VkVertexInputBindingDescription){a, scene_attribute_size(a) * sizeof(float),
                                                     VK_VERTEX_INPUT_RATE_VERTEX};
        if (!(present >> a & 1) && d->features.is_subset)
            binding->inputRate = VK_VERTEX_INPUT_RATE_INSTANCE;
        else if (!(present >> a & 1))
            binding->stride = 0;
        layout->attributes[a] =
            (VkVertexInputAttributeDescription){a, a, formats[scene_attribute_size(a)], 0};
    }
    uint32_t count = present ? SCENE_ATTRIBUTE_COUNT : 0;
    layout->info = (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = count,
        .pVertexBindingDescriptions = layout->bindings,
        .vertexAttributeDescriptionCount = count,
        .pVertexAttributeDescriptions = layout->attributes};
}

static VkPipelineColorBlendAttachmentState describe_blend(scene_blend blend)
{
    static const struct {
        VkBlendFactor color, alpha, kept;
    } factors[] = {[SCENE_BLEND_OVER] = {VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE,
                                         VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA},
                   [SCENE_BLEND_ADD] = {VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE},
                   [SCENE_BLEND_PREMULTIPLIED] = {VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE,
                                                  VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA},
                   [SCENE_BLEND_MULTIPLY] = {VK_BLEND_FACTOR_DST_COLOR, VK_BLEND_FACTOR_DST_ALPHA,
                                             VK_BLEND_FACTOR_ZERO}};
    return (VkPipelineColorBlendAttachmentState){.blendEnable = blend != SCENE_OPAQUE,
                                                 .srcColorBlendFactor = factors[blend].color,
                                                 .dstColorBlendFactor = factors[blend].kept,
                                                 .srcAlphaBlendFactor = factors[blend].alpha,
                                                 .dstAlphaBlendFactor = factors[blend].kept,
                                                 .colorWriteMask =
                                                     VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                                     VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
}

static VkPipelineShaderStageCreateInfo describe_stage(VkShaderStageFlagBits stage, VkShaderModule module,
                                                      const VkSpecializationInfo *constants)
{
    return (VkPipelineShaderStageCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = stage,
                                             .module = module,
                                             .pName = "main",
                                             .pSpecializationInfo = constants};
}

static bool create_pipeline(renderer *r, const pipeline_key *key, VkPipeline *pipeline, tw_error *error)
{
    VkSpecializationMapEntry entries[SCENE_MAX_CONSTANTS];
    for (uint32_t id = 0; id < SCENE_MAX_CONSTANTS; id++)
        entries[id] = (VkSpecializationMapEntry){id, id * sizeof(uint32_t), sizeof(uint32_t)};
    VkSpecializationInfo constants = {key->keeps_constants ? 0 : SCENE_MAX_CONSTANTS, entries,
                                      sizeof key->constants, key->constants};
    VkPipelineShaderStageCreateInfo stages[STAGE_COUNT];
    uint32_t stage_count = 0;
    for (unsigned stage = 0; stage < STAGE_COUNT; stage++) {
        if (key->modules[stage])
            stages[stage_count++] = describe_stage(1 << stage, key->modules[stage], &constants);
    }
    VkPipelineTessellationDomainOriginStateCreateInfo lower_left = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO,
        .domainOrigin = VK_TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT};
    VkPipelineTessellationStateCreateInfo tessellation = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
        .pNext = key->has_lower_left_domain ? &lower_left : NULL,
        .patchControlPoints = key->patch_vertices};
    VkPipelineRasterizationProvokingVertexStateCreateInfoEXT last_vertex = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT,
        .provokingVertexMode = VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT};
    vertex_layout vertices;
    describe_vertices(r->device, key->attributes, &vertices);

    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = key->topology};
    VkPipelineViewportStateCreateInfo viewport = {.sType =
                                                      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                  .viewportCount = 1,
                                                  .scissorCount = 1};
    VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .pNext = key->last_vertex_provokes ? &last_vertex : NULL,
        .cullMode = key->cull,
        .frontFace = key->front,
        .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = key->samples};
    VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = key->depth_test,
        .depthWriteEnable = key->depth_write,
        .depthCompareOp = key->depth_compare};
    VkPipelineColorBlendAttachmentState targets[1 + SCENE_MAX_MORE_TARGETS];
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        targets[i] = describe_blend(key->blend);
    VkPipelineColorBlendStateCreateInfo blend = {.sType =
                                                     VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = key->color_count,
                                                 .pAttachments = targets};
    VkDynamicState resizable[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VkPipelineDynamicStateCreateInfo dynamic = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                .dynamicStateCount = COUNT_OF(resizable),
                                                .pDynamicStates = resizable};

    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = stage_count,
                                         .pStages = stages,
                                         .pVertexInputState = &vertices.info,
                                         .pInputAssemblyState = &assembly,
                                         .pTessellationState = key->patch_vertices ? &tessellation : NULL,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &rasterization,
                                         .pMultisampleState = &multisample,
                                         .pDepthStencilState = &depth,
                                         .pColorBlendState = &blend,
                                         .pDynamicState = &dynamic,
                                         .layout = r->pipeline_layout,
                                         .renderPass = key->pass};
    return device_check(
        r->device, vkCreateGraphicsPipelines(r->device->handle, VK_NULL_HANDLE, 1, &info, NULL, pipeline),
        "build a pipeline", error);
}

static bool add_stages(renderer *r, const scene_program *program, scene_topology topology, pipeline_key *key,
                       tw_error *error)
{
    static const uint32_t primitive_sizes[] = {[SCENE_TRIANGLES] = 3, [SCENE_LINES] = 2, [SCENE_POINTS] = 1};
    const glsl_spirv *shaders[STAGE_COUNT] = {program->vertex, program->tess_control,
                                              program->tess_evaluation, program->geometry, program->fragment};
    for (unsigned stage = 0; stage < STAGE_COUNT; stage++) {
        if (shaders[stage] &&
            !renderer_find_module(r, shaders[stage], 1 << stage, &key->modules[stage], error))
            return false;
    }
    key->last_vertex_provokes = program->last_vertex_provokes;
    if (program->tess_control) {
        key->topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
        key->patch_vertices = program->patch_vertices ?: primitive_sizes[topology];
        key->has_lower_left_domain = program->has_lower_left_domain;
    }
    return true;
}

bool renderer_find_pipeline(renderer *r, const render_pass *pass, render_draw *draw, tw_error *error)
{
    static const VkPrimitiveTopology topologies[] = {[SCENE_TRIANGLES] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
                                                     [SCENE_LINES] = VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
                                                     [SCENE_POINTS] = VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
    static const VkCullModeFlags culls[] = {
        [SCENE_CULL_BACK] = VK_CULL_MODE_BACK_BIT, [SCENE_CULL_FRONT] = VK_CULL_MODE_FRONT_BIT};
    static const VkCompareOp compares[] = {[SCENE_LESS_EQUAL] = VK_COMPARE_OP_LESS_OR_EQUAL,
                                           [SCENE_LESS] = VK_COMPARE_OP_LESS,
                                           [SCENE_EQUAL] = VK_COMPARE_OP_EQUAL,
                                           [SCENE_NOT_EQUAL] = VK_COMPARE_OP_NOT_EQUAL,
                                           [SCENE_GREATER_EQUAL] = VK_COMPARE_OP_GREATER_OR_EQUAL,
                                           [SCENE_GREATER] = VK_COMPARE_OP_GREATER,
                                           [SCENE_ALWAYS] = VK_COMPARE_OP_ALWAYS,
                                           [SCENE_NEVER] = VK_COMPARE_OP_NEVER};
    const scene_program *program = &draw->source->material->program;
    const scene_mesh *mesh = draw->source->mesh;
    draw->mirrors = mat4_mirrors(&draw->source->transform);
    bool mirrored = draw->mirrors != r->scene->bottom_up;
    pipeline_key key = {.pass = pass->handle,
                        .samples = pass->samples,
                        .topology = topologies[mesh ? mesh->topology : SCENE_TRIANGLES],
                        .cull = culls[program->cull],
                        .front = mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
                        .keeps_constants = program->keeps_constants,
                        .color_count = render_pass_has_color(pass) + pass->source->more_target_count,
                        .blend = program->blend,
                        .depth_test = program->depth_test,
                        .depth_write = program->depth_write,
                        .depth_compare = compares[program->depth_compare],
                        .attributes = mesh ? r->meshes[mesh->index].present : 0};
    memcpy(key.constants, program->constants, sizeof key.constants);
    if (!add_stages(r, program, mesh ? mesh->topology : SCENE_TRIANGLES, &key, error))
        return false;

    void **slot = renderer_slot(r, &r->pipelines, key);
    if (!slot)
        return error_set(error, "out of memory");
    if (!*slot) {
        if (!create_pipeline(r, &key, &draw->pipeline, error))
            return false;
        *slot = r->pipelines.data[r->pipelines.count++] = draw->pipeline;
    }
    draw->pipeline = *slot;
    return true;
}
