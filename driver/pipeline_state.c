/* From a pipeline's create info to the rasterizer's fixed-function state. Each reader returns NULL, or what
 * it found that cannot be done. */
#include "driver/physical_device.h"
#include "driver/pipeline.h"
#include "driver/render_pass.h"

#define FIELDS(first, last) \
    {offsetof(raster_state, first), offsetof(raster_state, last) + sizeof((raster_state *)0)->last}

/* The bytes of raster_state behind each dynamic state. The empty ones can change nothing: lines are one pixel
 * wide, and there is no depth bounds test and no stencil attachment. */
static const struct {
    size_t start, end;
} dynamic_fields[] = {
    [VK_DYNAMIC_STATE_VIEWPORT] = FIELDS(viewport, viewport),
    [VK_DYNAMIC_STATE_SCISSOR] = FIELDS(scissor, scissor),
    [VK_DYNAMIC_STATE_LINE_WIDTH] = {0},
    [VK_DYNAMIC_STATE_DEPTH_BIAS] = FIELDS(depth_bias_constant, depth_bias_slope),
    [VK_DYNAMIC_STATE_BLEND_CONSTANTS] = FIELDS(blend_constants, blend_constants),
    [VK_DYNAMIC_STATE_DEPTH_BOUNDS] = {0},
    [VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK] = {0},
    [VK_DYNAMIC_STATE_STENCIL_WRITE_MASK] = {0},
    [VK_DYNAMIC_STATE_STENCIL_REFERENCE] = {0},
};

static bool is_dynamic(const driver_fixed_state *state, VkDynamicState which)
{
    return state->dynamic >> which & 1;
}

raster_state driver_apply_dynamic_state(const driver_fixed_state *state, const raster_state *set)
{
    raster_state result = state->raster;
    for (size_t i = 0; i < COUNT_OF(dynamic_fields); i++) {
        size_t start = dynamic_fields[i].start;
        if (is_dynamic(state, i))
            memcpy((char *)&result + start, (const char *)set + start, dynamic_fields[i].end - start);
    }
    return result;
}

static const driver_subpass *subpass_of(const VkGraphicsPipelineCreateInfo *info)
{
    return &info->renderPass->subpasses[info->subpass];
}

static const char *read_dynamic(driver_fixed_state *state, const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineDynamicStateCreateInfo *info = pipeline->pDynamicState;
    for (uint32_t i = 0; info && i < info->dynamicStateCount; i++) {
        if ((size_t)info->pDynamicStates[i] >= COUNT_OF(dynamic_fields))
            return "dynamic states beyond those of Vulkan 1.0";
        state->dynamic |= (uint64_t)1 << info->pDynamicStates[i];
    }
    return NULL;
}

static const char *read_vertex_input(driver_fixed_state *state, const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineVertexInputStateCreateInfo *info = pipeline->pVertexInputState;
    for (uint32_t i = 0; i < info->vertexBindingDescriptionCount; i++) {
        const VkVertexInputBindingDescription *binding = &info->pVertexBindingDescriptions[i];
        if (binding->binding >= RASTER_MAX_ATTRIBUTES)
            return "vertex bindings past maxVertexInputBindings";
        state->vertex_layouts[binding->binding] = (raster_vertex_buffer){
            .stride = binding->stride, .per_instance = binding->inputRate == VK_VERTEX_INPUT_RATE_INSTANCE};
    }
    for (uint32_t i = 0; i < info->vertexAttributeDescriptionCount; i++) {
        const VkVertexInputAttributeDescription *attribute = &info->pVertexAttributeDescriptions[i];
        if (attribute->location >= RASTER_MAX_ATTRIBUTES || attribute->binding >= RASTER_MAX_ATTRIBUTES)
            return "vertex attributes past maxVertexInputAttributes";
        if (!(driver_format_properties(attribute->format).bufferFeatures &
              VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT))
            return "vertex attributes in a format without the vertex buffer feature";
        state->raster.attributes[attribute->location] =
            (raster_attribute){attribute->format, attribute->binding, attribute->offset};
    }
    return NULL;
}

static const char *read_input_assembly(driver_fixed_state *state,
                                       const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineInputAssemblyStateCreateInfo *info = pipeline->pInputAssemblyState;
    if (info->topology > VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN)
        return "patches and primitives with adjacency";
    state->raster.topology = info->topology;
    state->raster.primitive_restart = info->primitiveRestartEnable;
    return NULL;
}

static const char *read_rasterization(driver_fixed_state *state, const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineRasterizationStateCreateInfo *info = pipeline->pRasterizationState;
    if (info->polygonMode != VK_POLYGON_MODE_FILL)
        return "polygon modes other than fill";
    if (info->depthClampEnable)
        return "pipelines that clamp depth";
    if (!is_dynamic(state, VK_DYNAMIC_STATE_LINE_WIDTH) && info->lineWidth > 1)
        return "wide lines";
    state->raster.discard_primitives = info->rasterizerDiscardEnable;
    state->raster.cull_mode = info->cullMode;
    state->raster.front_face = info->frontFace;
    if (!info->depthBiasEnable) {
        state->dynamic &= ~((uint64_t)1 << VK_DYNAMIC_STATE_DEPTH_BIAS);
        return NULL;
    }
    if (!is_dynamic(state, VK_DYNAMIC_STATE_DEPTH_BIAS) && info->depthBiasClamp != 0)
        return "clamps on depth bias";
    state->raster.depth_bias_constant = info->depthBiasConstantFactor;
    state->raster.depth_bias_slope = info->depthBiasSlopeFactor;
    return NULL;
}

static const char *read_multisample(driver_fixed_state *state, const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineMultisampleStateCreateInfo *info = pipeline->pMultisampleState;
    if (info->rasterizationSamples != VK_SAMPLE_COUNT_1_BIT)
        return "multisampled pipelines";
    if (info->alphaToCoverageEnable || info->alphaToOneEnable)
        return "alpha to coverage and alpha to one";
    /* Fragment shaders write nothing but attachments, so masking the only sample leaves no trace of a draw.
     */
    state->raster.discard_primitives = info->pSampleMask && !(info->pSampleMask[0] & 1);
    return NULL;
}

static const char *read_viewport(driver_fixed_state *state, const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineViewportStateCreateInfo *info = pipeline->pViewportState;
    if (info->viewportCount != 1 || info->scissorCount != 1)
        return "multiple viewports";
    if (!is_dynamic(state, VK_DYNAMIC_STATE_VIEWPORT))
        state->raster.viewport = info->pViewports[0];
    if (!is_dynamic(state, VK_DYNAMIC_STATE_SCISSOR))
        state->raster.scissor = info->pScissors[0];
    return NULL;
}

/* A stencil test needs no refusal: with no stencil attachment it always passes. */
static const char *read_depth(driver_fixed_state *state, const VkGraphicsPipelineCreateInfo *pipeline)
{
    if (!driver_subpass_has(subpass_of(pipeline), DRIVER_DEPTH_SLOT))
        return NULL;
    const VkPipelineDepthStencilStateCreateInfo *info = pipeline->pDepthStencilState;
    if (info->depthBoundsTestEnable)
        return "depth bounds tests";
    state->raster.depth_test = info->depthTestEnable;
    state->raster.depth_write = info->depthTestEnable && info->depthWriteEnable;
    state->raster.depth_compare = info->depthTestEnable ? info->depthCompareOp : VK_COMPARE_OP_ALWAYS;
    return NULL;
}

static bool uses_second_source(const VkPipelineColorBlendAttachmentState *blend)
{
    return MAX(blend->srcColorBlendFactor, blend->dstColorBlendFactor) >= VK_BLEND_FACTOR_SRC1_COLOR ||
           MAX(blend->srcAlphaBlendFactor, blend->dstAlphaBlendFactor) >= VK_BLEND_FACTOR_SRC1_COLOR;
}

/* The blend state may be an invalid pointer when the subpass has no colour attachment. */
static const char *read_blend(driver_fixed_state *state, const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineColorBlendStateCreateInfo *info = pipeline->pColorBlendState;
    for (unsigned slot = 0; slot < RASTER_MAX_COLOR_TARGETS; slot++) {
        if (!driver_subpass_has(subpass_of(pipeline), slot))
            continue;
        if (info->logicOpEnable)
            return "logic ops";
        VkPipelineColorBlendAttachmentState blend = info->pAttachments[slot];
        if (!blend.blendEnable)
            blend = (VkPipelineColorBlendAttachmentState){.colorWriteMask = blend.colorWriteMask};
        if (uses_second_source(&blend))
            return "dual-source blend factors";
        if (MAX(blend.colorBlendOp, blend.alphaBlendOp) > VK_BLEND_OP_MAX)
            return "advanced blend ops";
        state->raster.blend[slot] = blend;
        memcpy(state->raster.blend_constants, info->blendConstants, sizeof info->blendConstants);
    }
    return NULL;
}

const char *driver_read_fixed_state(driver_fixed_state *state, const VkGraphicsPipelineCreateInfo *info)
{
    static const char *(*const readers[])(driver_fixed_state *, const VkGraphicsPipelineCreateInfo *) = {
        read_dynamic,     read_vertex_input, read_input_assembly, read_rasterization,
        read_multisample, read_viewport,     read_depth,          read_blend};

    if (!info->renderPass)
        return "pipelines without a render pass";
    /* Once primitives are discarded, the later stages' pointers may be invalid. */
    const char *unsupported = NULL;
    for (size_t i = 0; i < COUNT_OF(readers) && !unsupported && !state->raster.discard_primitives; i++)
        unsupported = readers[i](state, info);
    return unsupported;
}
