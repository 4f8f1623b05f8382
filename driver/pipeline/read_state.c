/* Reads a graphics pipeline's create info into the state groups of state.h, with one function for each of
 * Vulkan's state structs. Vulkan lets an application leave a pointer null or invalid when its state is
 * dynamic, unused or in another library, so the readers check for that before following one. */
#include "driver/pipeline/read_state.h"

#include "driver/pipeline/render_pass.h"

#define GROUP DRIVER_STATE_BIT

/* The supported dynamic states, and the groups that each one makes dynamic. */
static const struct {
    VkDynamicState state;
    driver_state_mask groups;
} dynamic_states[] = {
    {VK_DYNAMIC_STATE_VERTEX_INPUT_EXT,
     GROUP(VERTEX_ATTRIBUTES) | GROUP(VERTEX_STRIDES) | GROUP(VERTEX_RATES)},
    {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, GROUP(VIEWPORTS) | GROUP(VIEWPORT_COUNT)},
    {VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE, GROUP(VERTEX_STRIDES)},
    {VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY, GROUP(TOPOLOGY)},
    {VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE, GROUP(PRIMITIVE_RESTART)},
    {VK_DYNAMIC_STATE_VIEWPORT, GROUP(VIEWPORTS)},
    {VK_DYNAMIC_STATE_SCISSOR, GROUP(SCISSORS)},
    {VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT, GROUP(SCISSORS)},
    {VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT, GROUP(PATCH_VERTICES)},
    {VK_DYNAMIC_STATE_TESSELLATION_DOMAIN_ORIGIN_EXT, GROUP(DOMAIN_ORIGIN)},
    {VK_DYNAMIC_STATE_RASTERIZATION_STREAM_EXT, GROUP(RASTERIZED_STREAM)},
    {VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE, GROUP(RASTERIZER_DISCARD)},
    {VK_DYNAMIC_STATE_CULL_MODE, GROUP(CULL_MODE)},
    {VK_DYNAMIC_STATE_FRONT_FACE, GROUP(FRONT_FACE)},
    {VK_DYNAMIC_STATE_POLYGON_MODE_EXT, GROUP(POLYGON_MODE)},
    {VK_DYNAMIC_STATE_PROVOKING_VERTEX_MODE_EXT, GROUP(PROVOKING_VERTEX)},
    {VK_DYNAMIC_STATE_LINE_WIDTH, GROUP(LINE_WIDTH)},
    {VK_DYNAMIC_STATE_LINE_RASTERIZATION_MODE_EXT, GROUP(LINE_MODE)},
    {VK_DYNAMIC_STATE_DEPTH_CLIP_ENABLE_EXT, GROUP(DEPTH_CLIP)},
    {VK_DYNAMIC_STATE_DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT, GROUP(SIGNED_DEPTH)},
    {VK_DYNAMIC_STATE_DEPTH_CLAMP_ENABLE_EXT, GROUP(DEPTH_CLAMP)},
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
    {VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT, GROUP(BLEND_ENABLES)},
    {VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT, GROUP(BLEND_EQUATIONS) | GROUP(BLEND_ADVANCED)},
    {VK_DYNAMIC_STATE_COLOR_BLEND_ADVANCED_EXT, GROUP(BLEND_EQUATIONS) | GROUP(BLEND_ADVANCED)},
    {VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT, GROUP(WRITE_MASKS)},
    {VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT, GROUP(COLOR_WRITE_ENABLE)},
    {VK_DYNAMIC_STATE_LOGIC_OP_ENABLE_EXT, GROUP(LOGIC_OP_ENABLE)},
    {VK_DYNAMIC_STATE_LOGIC_OP_EXT, GROUP(LOGIC_OP)},
    {VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT, GROUP(SAMPLES)},
    {VK_DYNAMIC_STATE_SAMPLE_MASK_EXT, GROUP(SAMPLE_MASK)},
    {VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_ENABLE_EXT, GROUP(CUSTOM_LOCATIONS)},
    {VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_EXT, GROUP(SAMPLE_LOCATIONS)},
    {VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT, GROUP(ALPHA_TO_COVERAGE)},
    {VK_DYNAMIC_STATE_ALPHA_TO_ONE_ENABLE_EXT, GROUP(ALPHA_TO_ONE)},
    {VK_DYNAMIC_STATE_ATTACHMENT_FEEDBACK_LOOP_ENABLE_EXT, 0},
    {VK_DYNAMIC_STATE_LINE_STIPPLE, GROUP(LINE_STIPPLE)},
    {VK_DYNAMIC_STATE_LINE_STIPPLE_ENABLE_EXT, GROUP(LINE_STIPPLE_ENABLE)},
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

static const char *read_dynamic(driver_pipeline_state *state, const VkGraphicsPipelineCreateInfo *pipeline,
                                driver_state_mask groups)
{
    const VkPipelineDynamicStateCreateInfo *info = pipeline->pDynamicState;
    for (uint32_t i = 0; info && i < info->dynamicStateCount; i++) {
        size_t row = 0;
        while (row < COUNT_OF(dynamic_states) && dynamic_states[row].state != info->pDynamicStates[i])
            row++;
        if (row == COUNT_OF(dynamic_states))
            return "dynamic states of features that the device lacks";
        state->dynamic |= dynamic_states[row].groups & groups;
    }
    return NULL;
}

static const char *read_vertex_bindings(driver_graphics_state *fixed,
                                        const VkPipelineVertexInputStateCreateInfo *info)
{
    for (uint32_t i = 0; i < info->vertexBindingDescriptionCount; i++) {
        const VkVertexInputBindingDescription *binding = &info->pVertexBindingDescriptions[i];
        if (binding->binding >= RASTER_MAX_ATTRIBUTES)
            return "vertex bindings past maxVertexInputBindings";
        fixed->strides[binding->binding] = binding->stride;
        fixed->rates[binding->binding] = (driver_vertex_rate){.rate = binding->inputRate, .divisor = 1};
    }
    const VkPipelineVertexInputDivisorStateCreateInfoEXT *divisors =
        FIND(info, VkPipelineVertexInputDivisorStateCreateInfoEXT,
             PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT);
    for (uint32_t i = 0; divisors && i < divisors->vertexBindingDivisorCount; i++) {
        const VkVertexInputBindingDivisorDescriptionEXT *divisor = &divisors->pVertexBindingDivisors[i];
        if (divisor->binding >= RASTER_MAX_ATTRIBUTES)
            return "vertex bindings past maxVertexInputBindings";
        fixed->rates[divisor->binding].divisor = divisor->divisor;
    }
    return NULL;
}

static const char *read_vertex_input(const driver_offer *offer, driver_pipeline_state *state,
                                     const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineInputAssemblyStateCreateInfo *assembly = pipeline->pInputAssemblyState;
    if (assembly) {
        state->fixed.topology = assembly->topology;
        state->fixed.primitive_restart = assembly->primitiveRestartEnable;
    }
    if (state->dynamic & GROUP(VERTEX_ATTRIBUTES) || !pipeline->pVertexInputState)
        return NULL;
    const VkPipelineVertexInputStateCreateInfo *info = pipeline->pVertexInputState;
    for (uint32_t i = 0; i < info->vertexAttributeDescriptionCount; i++) {
        const VkVertexInputAttributeDescription *given = &info->pVertexAttributeDescriptions[i];
        raster_attribute attribute = {given->format, given->binding, given->offset};
        const char *unsupported =
            driver_set_attribute(offer, state->fixed.attributes, given->location, attribute);
        if (unsupported)
            return unsupported;
    }
    return read_vertex_bindings(&state->fixed, info);
}

static void read_tessellation(driver_graphics_state *fixed, const VkGraphicsPipelineCreateInfo *pipeline)
{
    bool has_shader = false;
    for (uint32_t i = 0; i < pipeline->stageCount; i++)
        has_shader |= pipeline->pStages[i].stage == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
    const VkPipelineTessellationStateCreateInfo *info = pipeline->pTessellationState;
    if (!has_shader || !info)
        return;
    const VkPipelineTessellationDomainOriginStateCreateInfo *origin =
        FIND(info, VkPipelineTessellationDomainOriginStateCreateInfo,
             PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO);
    fixed->patch_vertices = info->patchControlPoints;
    fixed->domain_origin = origin ? origin->domainOrigin : VK_TESSELLATION_DOMAIN_ORIGIN_UPPER_LEFT;
}

static void read_rasterization_extensions(driver_graphics_state *fixed,
                                          const VkPipelineRasterizationStateCreateInfo *info)
{
    const VkPipelineRasterizationDepthClipStateCreateInfoEXT *clip =
        FIND(info, VkPipelineRasterizationDepthClipStateCreateInfoEXT,
             PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT);
    const VkPipelineRasterizationProvokingVertexStateCreateInfoEXT *provoking =
        FIND(info, VkPipelineRasterizationProvokingVertexStateCreateInfoEXT,
             PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT);
    const VkPipelineRasterizationLineStateCreateInfoEXT *lines =
        FIND(info, VkPipelineRasterizationLineStateCreateInfoEXT,
             PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT);
    const VkPipelineRasterizationStateStreamCreateInfoEXT *stream =
        FIND(info, VkPipelineRasterizationStateStreamCreateInfoEXT,
             PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT);
    if (clip)
        fixed->depth_clip = clip->depthClipEnable ? DRIVER_CLIP_ALWAYS : DRIVER_CLIP_NEVER;
    if (provoking)
        fixed->provoking_vertex = provoking->provokingVertexMode;
    if (stream)
        fixed->rasterized_stream = stream->rasterizationStream;
    if (lines) {
        fixed->line_mode = lines->lineRasterizationMode;
        fixed->stipples_lines = lines->stippledLineEnable;
        fixed->stipple = (raster_stipple){lines->lineStippleFactor, lines->lineStipplePattern};
    }
}

static void read_rasterization(driver_graphics_state *fixed,
                               const VkPipelineRasterizationStateCreateInfo *info)
{
    if (!info)
        return;
    fixed->rasterizer_discard = info->rasterizerDiscardEnable;
    fixed->cull_mode = info->cullMode;
    fixed->front_face = info->frontFace;
    fixed->polygon_mode = info->polygonMode;
    fixed->line_width = info->lineWidth;
    fixed->depth_clamp = info->depthClampEnable;
    fixed->depth_bias_enable = info->depthBiasEnable;
    fixed->depth_bias = driver_depth_bias(info->depthBiasConstantFactor, info->depthBiasSlopeFactor,
                                          info->depthBiasClamp, info->pNext);
    read_rasterization_extensions(fixed, info);
}

static bool always_discards(const driver_pipeline_state *state)
{
    return state->fixed.rasterizer_discard && !(state->dynamic & GROUP(RASTERIZER_DISCARD));
}

static const char *read_viewports(driver_pipeline_state *state, const VkPipelineViewportStateCreateInfo *info)
{
    if (always_discards(state) || !info)
        return NULL;
    if (info->viewportCount > RASTER_MAX_VIEWPORTS || info->scissorCount > RASTER_MAX_VIEWPORTS)
        return "viewports past maxViewports";
    driver_graphics_state *fixed = &state->fixed;
    fixed->viewport_count = info->viewportCount;
    for (uint32_t i = 0; !(state->dynamic & GROUP(VIEWPORTS)) && i < info->viewportCount; i++)
        fixed->viewports[i] = info->pViewports[i];
    for (uint32_t i = 0; !(state->dynamic & GROUP(SCISSORS)) && i < info->scissorCount; i++)
        fixed->scissors[i] = info->pScissors[i];
    const VkPipelineViewportDepthClipControlCreateInfoEXT *control =
        FIND(info, VkPipelineViewportDepthClipControlCreateInfoEXT,
             PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT);
    fixed->has_signed_depth = control && control->negativeOneToOne;
    return NULL;
}

static void read_depth_and_stencil(driver_graphics_state *fixed,
                                   const VkPipelineDepthStencilStateCreateInfo *info)
{
    fixed->depth_test = info->depthTestEnable;
    fixed->depth_write = info->depthWriteEnable;
    fixed->depth_compare = info->depthCompareOp;
    fixed->depth_bounds_test = info->depthBoundsTestEnable;
    fixed->depth_bounds[0] = info->minDepthBounds;
    fixed->depth_bounds[1] = info->maxDepthBounds;
    fixed->stencil_test = info->stencilTestEnable;
    for (unsigned i = 0; i < 2; i++) {
        const VkStencilOpState *face = i ? &info->back : &info->front;
        fixed->stencil_ops[i] =
            (driver_stencil_ops){face->failOp, face->passOp, face->depthFailOp, face->compareOp};
        fixed->stencil_compare_mask[i] = face->compareMask;
        fixed->stencil_write_mask[i] = face->writeMask;
        fixed->stencil_reference[i] = face->reference;
    }
}

/* A library for dynamic rendering that lacks the fragment output part does not know the attachments. */
static void read_fragment_shader(driver_graphics_state *fixed, const VkGraphicsPipelineCreateInfo *pipeline,
                                 driver_state_mask groups)
{
    bool knows_attachments = pipeline->renderPass || groups & DRIVER_FRAGMENT_OUTPUT_GROUPS;
    if ((!knows_attachments || has_depth_or_stencil(pipeline)) && pipeline->pDepthStencilState)
        read_depth_and_stencil(fixed, pipeline->pDepthStencilState);
    const VkPipelineMultisampleStateCreateInfo *multisample = pipeline->pMultisampleState;
    if (multisample && multisample->sampleShadingEnable)
        fixed->min_sample_shading = multisample->minSampleShading;
}

static void read_multisample(driver_pipeline_state *state, const VkPipelineMultisampleStateCreateInfo *info)
{
    driver_graphics_state *fixed = &state->fixed;
    fixed->samples = info->rasterizationSamples;
    if (!(state->dynamic & GROUP(SAMPLE_MASK)) && info->pSampleMask)
        fixed->masked_samples = ~info->pSampleMask[0];
    fixed->alpha_to_coverage = info->alphaToCoverageEnable;
    fixed->alpha_to_one = info->alphaToOneEnable;
    const VkPipelineSampleLocationsStateCreateInfoEXT *custom = FIND(
        info, VkPipelineSampleLocationsStateCreateInfoEXT, PIPELINE_SAMPLE_LOCATIONS_STATE_CREATE_INFO_EXT);
    if (!custom)
        return;
    fixed->has_custom_locations = custom->sampleLocationsEnable;
    if ((custom->sampleLocationsEnable || state->dynamic & GROUP(CUSTOM_LOCATIONS)) &&
        !(state->dynamic & GROUP(SAMPLE_LOCATIONS)))
        fixed->sample_shifts = driver_sample_shifts(&custom->sampleLocationsInfo);
}

static VkColorBlendAdvancedEXT read_advanced_blend(const VkPipelineColorBlendStateCreateInfo *info,
                                                   VkBlendOp op)
{
    const VkPipelineColorBlendAdvancedStateCreateInfoEXT *how =
        FIND(info, VkPipelineColorBlendAdvancedStateCreateInfoEXT,
             PIPELINE_COLOR_BLEND_ADVANCED_STATE_CREATE_INFO_EXT);
    return (VkColorBlendAdvancedEXT){op, .srcPremultiplied = !how || how->srcPremultiplied,
                                     .dstPremultiplied = !how || how->dstPremultiplied,
                                     .blendOverlap =
                                         how ? how->blendOverlap : VK_BLEND_OVERLAP_UNCORRELATED_EXT};
}

static void read_target(driver_pipeline_state *state, const VkPipelineColorBlendStateCreateInfo *info,
                        unsigned slot)
{
    const driver_state_mask groups = GROUP(BLEND_ENABLES) | GROUP(BLEND_EQUATIONS) | GROUP(WRITE_MASKS);
    driver_graphics_state *fixed = &state->fixed;
    if ((state->dynamic & groups) != groups && slot < info->attachmentCount && info->pAttachments) {
        const VkPipelineColorBlendAttachmentState *blend = &info->pAttachments[slot];
        fixed->blend_enables[slot] = blend->blendEnable;
        fixed->blend_equations[slot] = (VkColorBlendEquationEXT){
            blend->srcColorBlendFactor, blend->dstColorBlendFactor, blend->colorBlendOp,
            blend->srcAlphaBlendFactor, blend->dstAlphaBlendFactor, blend->alphaBlendOp};
        if (blend->colorBlendOp > VK_BLEND_OP_MAX)
            fixed->advanced_blends[slot] = read_advanced_blend(info, blend->colorBlendOp);
        fixed->write_masks[slot] = blend->colorWriteMask;
    }
    const VkPipelineColorWriteCreateInfoEXT *writes =
        FIND(info, VkPipelineColorWriteCreateInfoEXT, PIPELINE_COLOR_WRITE_CREATE_INFO_EXT);
    if (writes && !(state->dynamic & GROUP(COLOR_WRITE_ENABLE)) && slot < writes->attachmentCount)
        fixed->disabled_targets |= (uint32_t)!writes->pColorWriteEnables[slot] << slot;
}

static void read_fragment_output(driver_pipeline_state *state, const VkGraphicsPipelineCreateInfo *pipeline)
{
    if (pipeline->pMultisampleState)
        read_multisample(state, pipeline->pMultisampleState);
    const VkPipelineColorBlendStateCreateInfo *info = pipeline->pColorBlendState;
    for (unsigned slot = 0; info && slot < RASTER_MAX_COLOR_TARGETS; slot++) {
        if (!has_color(pipeline, slot))
            continue;
        state->fixed.uses_logic_op = info->logicOpEnable;
        state->fixed.logic_op = info->logicOp;
        memcpy(state->fixed.blend_constants, info->blendConstants, sizeof info->blendConstants);
        read_target(state, info, slot);
    }
}

const char *driver_read_pipeline_state(const driver_offer *offer, driver_pipeline_state *state,
                                       const VkGraphicsPipelineCreateInfo *info,
                                       VkGraphicsPipelineLibraryFlagsEXT parts)
{
    const driver_state_mask groups = driver_groups_of(parts);
    const char *unsupported = groups ? read_dynamic(state, info, groups) : NULL;
    if (!unsupported && groups & DRIVER_VERTEX_INPUT_GROUPS)
        unsupported = read_vertex_input(offer, state, info);
    if (!unsupported && groups & DRIVER_PRE_RASTERIZATION_GROUPS) {
        read_tessellation(&state->fixed, info);
        read_rasterization(&state->fixed, info->pRasterizationState);
        unsupported = read_viewports(state, info->pViewportState);
    }
    if (unsupported)
        return unsupported;
    if (groups & DRIVER_FRAGMENT_SHADER_GROUPS && !always_discards(state))
        read_fragment_shader(&state->fixed, info, groups);
    if (groups & DRIVER_FRAGMENT_OUTPUT_GROUPS && !always_discards(state))
        read_fragment_output(state, info);
    return driver_check_state(&state->fixed, groups & ~state->dynamic);
}
