/* Reads a graphics pipeline's create info into the state groups of state.h. Each reader handles one of
 * Vulkan's state structs, and returns NULL or the unsupported thing that it found. Vulkan lets an application
 * leave some pointers invalid when their state is dynamic or unused, so the readers check for that before
 * following one. */
#include "driver/pipeline/state.h"

#include "driver/caps/caps.h"
#include "driver/pipeline/render_pass.h"

#define GROUP DRIVER_STATE_BIT

/* The supported dynamic states, and the groups that each one makes dynamic. */
static const struct {
    VkDynamicState state;
    driver_state_mask groups;
} dynamic_states[] = {
    {VK_DYNAMIC_STATE_VERTEX_INPUT_EXT,
     GROUP(VERTEX_ATTRIBUTES) | GROUP(VERTEX_STRIDES) | GROUP(VERTEX_RATES)},
    {VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE, GROUP(VERTEX_STRIDES)},
    {VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY, GROUP(TOPOLOGY)},
    {VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE, GROUP(PRIMITIVE_RESTART)},
    {VK_DYNAMIC_STATE_VIEWPORT, GROUP(VIEWPORT)},
    {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, GROUP(VIEWPORT)},
    {VK_DYNAMIC_STATE_SCISSOR, GROUP(SCISSOR)},
    {VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT, GROUP(SCISSOR)},
    {VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE, GROUP(RASTERIZER_DISCARD)},
    {VK_DYNAMIC_STATE_CULL_MODE, GROUP(CULL_MODE)},
    {VK_DYNAMIC_STATE_FRONT_FACE, GROUP(FRONT_FACE)},
    {VK_DYNAMIC_STATE_LINE_WIDTH, GROUP(LINE_WIDTH)},
    {VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE, GROUP(DEPTH_BIAS_ENABLE)},
    {VK_DYNAMIC_STATE_DEPTH_BIAS, GROUP(DEPTH_BIAS)},
    {VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE, GROUP(DEPTH_TEST)},
    {VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE, GROUP(DEPTH_WRITE)},
    {VK_DYNAMIC_STATE_DEPTH_COMPARE_OP, GROUP(DEPTH_COMPARE)},
    {VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE, GROUP(DEPTH_BOUNDS_TEST)},
    {VK_DYNAMIC_STATE_DEPTH_BOUNDS, GROUP(DEPTH_BOUNDS)},
    {VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE, GROUP(STENCIL_TEST)},
    {VK_DYNAMIC_STATE_STENCIL_OP, GROUP(STENCIL_OPS)},
    {VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK, GROUP(STENCIL_COMPARE_MASK)},
    {VK_DYNAMIC_STATE_STENCIL_WRITE_MASK, GROUP(STENCIL_WRITE_MASK)},
    {VK_DYNAMIC_STATE_STENCIL_REFERENCE, GROUP(STENCIL_REFERENCE)},
    {VK_DYNAMIC_STATE_BLEND_CONSTANTS, GROUP(BLEND_CONSTANTS)},
    {VK_DYNAMIC_STATE_LOGIC_OP_EXT, GROUP(LOGIC_OP)},
    {VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT, GROUP(COLOR_WRITE_ENABLE)},
    {VK_DYNAMIC_STATE_LINE_STIPPLE_EXT, 0}, /* no pipeline can enable stippling */
};

#define FIND(info, type, name) ((const type *)driver_find_in_chain((info)->pNext, VK_STRUCTURE_TYPE_##name))

static const VkPipelineRenderingCreateInfo *rendering_of(const VkGraphicsPipelineCreateInfo *info)
{
    static const VkPipelineRenderingCreateInfo no_attachments;
    const VkPipelineRenderingCreateInfo *rendering =
        FIND(info, VkPipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO);
    return rendering ? rendering : &no_attachments;
}

static bool has_color(const VkGraphicsPipelineCreateInfo *info, unsigned slot)
{
    if (info->renderPass)
        return driver_subpass_has(&info->renderPass->subpasses[info->subpass], slot);
    const VkPipelineRenderingCreateInfo *rendering = rendering_of(info);
    return slot < rendering->colorAttachmentCount && rendering->pColorAttachmentFormats[slot];
}

static bool has_depth_or_stencil(const VkGraphicsPipelineCreateInfo *info)
{
    if (info->renderPass)
        return driver_subpass_has(&info->renderPass->subpasses[info->subpass], RASTER_DEPTH_SLOT);
    const VkPipelineRenderingCreateInfo *rendering = rendering_of(info);
    return rendering->depthAttachmentFormat || rendering->stencilAttachmentFormat;
}

static const char *read_dynamic(driver_pipeline_state *state, const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineDynamicStateCreateInfo *info = pipeline->pDynamicState;
    for (uint32_t i = 0; info && i < info->dynamicStateCount; i++) {
        size_t row = 0;
        while (row < COUNT_OF(dynamic_states) && dynamic_states[row].state != info->pDynamicStates[i])
            row++;
        if (row == COUNT_OF(dynamic_states))
            return "dynamic states of features that the device lacks";
        state->dynamic |= dynamic_states[row].groups;
    }
    return NULL;
}

const char *driver_check_attribute(const driver_offer *offer, uint32_t location, raster_attribute attribute)
{
    if (location >= RASTER_MAX_ATTRIBUTES || attribute.buffer >= RASTER_MAX_ATTRIBUTES)
        return "vertex attributes past maxVertexInputAttributes";
    if (!(driver_format_properties(offer, attribute.format).bufferFeatures &
          VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT))
        return "vertex attributes in a format without the vertex buffer feature";
    return NULL;
}

static const char *read_vertex_bindings(driver_vertex_input_state *part,
                                        const VkPipelineVertexInputStateCreateInfo *info)
{
    for (uint32_t i = 0; i < info->vertexBindingDescriptionCount; i++) {
        const VkVertexInputBindingDescription *binding = &info->pVertexBindingDescriptions[i];
        if (binding->binding >= RASTER_MAX_ATTRIBUTES)
            return "vertex bindings past maxVertexInputBindings";
        part->strides[binding->binding] = binding->stride;
        part->rates[binding->binding] = (driver_vertex_rate){.rate = binding->inputRate, .divisor = 1};
    }
    const VkPipelineVertexInputDivisorStateCreateInfoEXT *divisors =
        FIND(info, VkPipelineVertexInputDivisorStateCreateInfoEXT,
             PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT);
    for (uint32_t i = 0; divisors && i < divisors->vertexBindingDivisorCount; i++) {
        const VkVertexInputBindingDivisorDescriptionEXT *divisor = &divisors->pVertexBindingDivisors[i];
        if (divisor->binding >= RASTER_MAX_ATTRIBUTES)
            return "vertex bindings past maxVertexInputBindings";
        part->rates[divisor->binding].divisor = divisor->divisor;
    }
    return NULL;
}

static const char *read_vertex_input(const driver_offer *offer, driver_pipeline_state *state,
                                     const VkGraphicsPipelineCreateInfo *pipeline)
{
    if (state->dynamic & GROUP(VERTEX_ATTRIBUTES))
        return NULL;
    const VkPipelineVertexInputStateCreateInfo *info = pipeline->pVertexInputState;
    for (uint32_t i = 0; i < info->vertexAttributeDescriptionCount; i++) {
        const VkVertexInputAttributeDescription *given = &info->pVertexAttributeDescriptions[i];
        raster_attribute attribute = {given->format, given->binding, given->offset};
        const char *unsupported = driver_check_attribute(offer, given->location, attribute);
        if (unsupported)
            return unsupported;
        state->fixed.vertex_input.attributes[given->location] = attribute;
    }
    return read_vertex_bindings(&state->fixed.vertex_input, info);
}

static const char *read_input_assembly(driver_pipeline_state *state,
                                       const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineInputAssemblyStateCreateInfo *info = pipeline->pInputAssemblyState;
    if (info->topology >= VK_PRIMITIVE_TOPOLOGY_PATCH_LIST)
        return "patches";
    state->fixed.vertex_input.topology = info->topology;
    state->fixed.vertex_input.primitive_restart = info->primitiveRestartEnable;
    return NULL;
}

static const char *read_rasterization(driver_pipeline_state *state,
                                      const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineRasterizationStateCreateInfo *info = pipeline->pRasterizationState;
    driver_pre_rasterization_state *part = &state->fixed.pre_rasterization;
    part->rasterizer_discard = info->rasterizerDiscardEnable && !(state->dynamic & GROUP(RASTERIZER_DISCARD));
    part->cull_mode = info->cullMode;
    part->front_face = info->frontFace;
    part->polygon_mode = info->polygonMode;
    part->line_width = info->lineWidth;
    part->depth_clamp = info->depthClampEnable;
    part->depth_bias_enable = info->depthBiasEnable;
    part->depth_bias.constant = info->depthBiasConstantFactor;
    part->depth_bias.slope = info->depthBiasSlopeFactor;
    part->depth_bias.clamp = info->depthBiasClamp;
    return info->polygonMode > VK_POLYGON_MODE_POINT ? "polygons drawn as rectangles" : NULL;
}

static const char *read_rasterization_extensions(driver_pipeline_state *state,
                                                 const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineRasterizationStateCreateInfo *info = pipeline->pRasterizationState;
    const VkPipelineRasterizationDepthClipStateCreateInfoEXT *clip =
        FIND(info, VkPipelineRasterizationDepthClipStateCreateInfoEXT,
             PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT);
    const VkPipelineRasterizationProvokingVertexStateCreateInfoEXT *provoking =
        FIND(info, VkPipelineRasterizationProvokingVertexStateCreateInfoEXT,
             PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT);
    const VkPipelineRasterizationLineStateCreateInfoEXT *lines =
        FIND(info, VkPipelineRasterizationLineStateCreateInfoEXT,
             PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT);
    driver_pre_rasterization_state *part = &state->fixed.pre_rasterization;
    part->skips_depth_clip = clip ? !clip->depthClipEnable : info->depthClampEnable;
    part->last_vertex_provokes =
        provoking && provoking->provokingVertexMode == VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT;
    part->line_mode = lines ? lines->lineRasterizationMode : VK_LINE_RASTERIZATION_MODE_DEFAULT_EXT;
    if (part->line_mode == VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH_EXT)
        return "smooth lines";
    return lines && lines->stippledLineEnable ? "stippled lines" : NULL;
}

static const char *read_multisample(driver_pipeline_state *state,
                                    const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineMultisampleStateCreateInfo *info = pipeline->pMultisampleState;
    unsigned samples = info->rasterizationSamples;
    if (samples != 1 && samples != RASTER_MAX_SAMPLES)
        return "pipelines with other than 1 or 4 samples";
    driver_fragment_output_state *part = &state->fixed.fragment_output;
    part->is_multisampled = samples > 1;
    state->fixed.fragment_shader.shades_samples =
        info->sampleShadingEnable && info->minSampleShading * (float)samples > 1;
    part->masked_samples = info->pSampleMask ? ~info->pSampleMask[0] & bit_mask(samples) : 0;
    part->alpha_to_coverage = info->alphaToCoverageEnable;
    part->alpha_to_one = info->alphaToOneEnable;
    return NULL;
}

static const char *read_viewport(driver_pipeline_state *state, const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineViewportStateCreateInfo *info = pipeline->pViewportState;
    if (info->viewportCount > 1 || info->scissorCount > 1)
        return "multiple viewports";
    driver_pre_rasterization_state *part = &state->fixed.pre_rasterization;
    if (!(state->dynamic & GROUP(VIEWPORT)))
        part->viewport = info->pViewports[0];
    if (!(state->dynamic & GROUP(SCISSOR)))
        part->scissor = info->pScissors[0];
    const VkPipelineViewportDepthClipControlCreateInfoEXT *control =
        FIND(info, VkPipelineViewportDepthClipControlCreateInfoEXT,
             PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT);
    part->has_signed_depth = control && control->negativeOneToOne;
    return NULL;
}

static driver_stencil_face read_stencil_face(const VkStencilOpState *face)
{
    return (driver_stencil_face){.ops = {face->failOp, face->passOp, face->depthFailOp, face->compareOp},
                                 .compare_mask = face->compareMask,
                                 .write_mask = face->writeMask,
                                 .reference = face->reference};
}

static const char *read_depth_and_stencil(driver_pipeline_state *state,
                                          const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineDepthStencilStateCreateInfo *info = pipeline->pDepthStencilState;
    if (!has_depth_or_stencil(pipeline) || !info)
        return NULL;
    driver_fragment_shader_state *part = &state->fixed.fragment_shader;
    part->depth_test = info->depthTestEnable;
    part->depth_write = info->depthWriteEnable;
    part->depth_compare = info->depthCompareOp;
    part->depth_bounds_test = info->depthBoundsTestEnable;
    part->depth_bounds.min = info->minDepthBounds;
    part->depth_bounds.max = info->maxDepthBounds;
    part->stencil_test = info->stencilTestEnable;
    part->stencil[DRIVER_FRONT_FACE] = read_stencil_face(&info->front);
    part->stencil[DRIVER_BACK_FACE] = read_stencil_face(&info->back);
    return NULL;
}

static const char *read_target(driver_pipeline_state *state, const VkPipelineColorBlendStateCreateInfo *info,
                               unsigned slot)
{
    VkPipelineColorBlendAttachmentState blend = info->pAttachments[slot];
    if (!blend.blendEnable)
        blend = (VkPipelineColorBlendAttachmentState){.colorWriteMask = blend.colorWriteMask};
    state->fixed.fragment_output.blend[slot] = blend;
    const VkPipelineColorWriteCreateInfoEXT *writes =
        FIND(info, VkPipelineColorWriteCreateInfoEXT, PIPELINE_COLOR_WRITE_CREATE_INFO_EXT);
    if (writes && !(state->dynamic & GROUP(COLOR_WRITE_ENABLE)) && slot < writes->attachmentCount)
        state->fixed.fragment_output.disabled_targets |= (uint32_t)!writes->pColorWriteEnables[slot] << slot;
    return MAX(blend.colorBlendOp, blend.alphaBlendOp) > VK_BLEND_OP_MAX ? "advanced blend ops" : NULL;
}

static const char *read_blend(driver_pipeline_state *state, const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineColorBlendStateCreateInfo *info = pipeline->pColorBlendState;
    driver_fragment_output_state *part = &state->fixed.fragment_output;
    const char *unsupported = NULL;
    for (unsigned slot = 0; slot < RASTER_MAX_COLOR_TARGETS && !unsupported; slot++) {
        if (!has_color(pipeline, slot) || !info || slot >= info->attachmentCount)
            continue;
        part->uses_logic_op = info->logicOpEnable;
        part->logic_op = info->logicOp;
        memcpy(part->blend_constants, info->blendConstants, sizeof info->blendConstants);
        unsupported = read_target(state, info, slot);
    }
    return unsupported;
}

const char *driver_read_pipeline_state(const driver_offer *offer, driver_pipeline_state *state,
                                       const VkGraphicsPipelineCreateInfo *info)
{
    static const char *(*const readers[])(driver_pipeline_state *, const VkGraphicsPipelineCreateInfo *) = {
        read_input_assembly, read_rasterization, read_rasterization_extensions,
        read_multisample,    read_viewport,      read_depth_and_stencil,
        read_blend};

    /* With rasterizer discard enabled, the pointers to the later stages' state may be invalid, so reading
     * stops there. */
    const bool *discards = &state->fixed.pre_rasterization.rasterizer_discard;
    const char *unsupported = read_dynamic(state, info) ?: read_vertex_input(offer, state, info);
    for (size_t i = 0; i < COUNT_OF(readers) && !unsupported && !*discards; i++)
        unsupported = readers[i](state, info);
    return unsupported;
}
