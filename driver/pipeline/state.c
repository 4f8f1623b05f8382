/* From a pipeline's create info to the rasterizer's fixed-function state. Each reader returns NULL, or what
 * it found that cannot be done. None follows a pointer that Vulkan lets the application leave invalid. */
#include "driver/pipeline/state.h"

#include "driver/caps/physical_device.h"
#include "driver/pipeline/render_pass.h"

#define FIELDS(state, first, last)                               \
    {VK_DYNAMIC_STATE_##state, offsetof(driver_settings, first), \
     offsetof(driver_settings, last) + sizeof((driver_settings *)0)->last}
#define FIELD(state, field) FIELDS(state, field, field)
#define BOTH_FACES(state, first, last)                              \
    FIELDS(state, raster.stencil[0].first, raster.stencil[0].last), \
        FIELDS(state, raster.stencil[1].first, raster.stencil[1].last)

/* The bytes of driver_settings behind each dynamic state. */
static const struct {
    VkDynamicState state;
    uint16_t start, end;
} dynamic_fields[] = {
    FIELD(VIEWPORT, raster.viewport),
    FIELD(VIEWPORT_WITH_COUNT, raster.viewport),
    FIELD(SCISSOR, raster.scissor),
    FIELD(SCISSOR_WITH_COUNT, raster.scissor),
    FIELD(VERTEX_INPUT_EXT, raster.attributes),
    FIELDS(VERTEX_INPUT_EXT, strides, rates),
    FIELD(VERTEX_INPUT_BINDING_STRIDE, strides),
    FIELD(PRIMITIVE_TOPOLOGY, raster.topology),
    FIELD(PRIMITIVE_RESTART_ENABLE, raster.primitive_restart),
    FIELD(RASTERIZER_DISCARD_ENABLE, raster.discard_primitives),
    FIELD(CULL_MODE, raster.cull_mode),
    FIELD(FRONT_FACE, raster.front_face),
    FIELD(LINE_WIDTH, raster.line_width),
    {.state = VK_DYNAMIC_STATE_LINE_STIPPLE_EXT}, /* no pipeline stipples */
    FIELD(DEPTH_BIAS_ENABLE, depth_bias),
    FIELDS(DEPTH_BIAS, raster.depth_bias_constant, raster.depth_bias_clamp),
    FIELD(DEPTH_TEST_ENABLE, raster.depth_test),
    FIELD(DEPTH_WRITE_ENABLE, raster.depth_write),
    FIELD(DEPTH_COMPARE_OP, raster.depth_compare),
    FIELD(DEPTH_BOUNDS_TEST_ENABLE, raster.depth_bounds_test),
    FIELD(DEPTH_BOUNDS, raster.depth_bounds),
    FIELD(STENCIL_TEST_ENABLE, raster.stencil_test),
    BOTH_FACES(STENCIL_OP, failOp, compareOp),
    BOTH_FACES(STENCIL_COMPARE_MASK, compareMask, compareMask),
    BOTH_FACES(STENCIL_WRITE_MASK, writeMask, writeMask),
    BOTH_FACES(STENCIL_REFERENCE, reference, reference),
    FIELD(BLEND_CONSTANTS, raster.blend_constants),
    FIELD(LOGIC_OP_EXT, raster.logic_op),
    FIELD(COLOR_WRITE_ENABLE_EXT, unwritten_targets),
};

_Static_assert(COUNT_OF(dynamic_fields) <= 64, "driver_fixed_state.dynamic has a bit for each row");

static uint64_t rows_of(VkDynamicState which)
{
    uint64_t rows = 0;
    for (size_t i = 0; i < COUNT_OF(dynamic_fields); i++)
        rows |= (uint64_t)(dynamic_fields[i].state == which) << i;
    return rows;
}

static bool is_dynamic(const driver_fixed_state *state, VkDynamicState which)
{
    return state->dynamic & rows_of(which);
}

void driver_apply_dynamic_state(const driver_fixed_state *state, const driver_settings *set,
                                driver_settings *out)
{
    *out = state->settings;
    for (uint64_t rows = state->dynamic; rows; rows &= rows - 1) {
        size_t row = __builtin_ctzll(rows), start = dynamic_fields[row].start;
        memcpy((char *)out + start, (const char *)set + start, dynamic_fields[row].end - start);
    }
    raster_state *raster = &out->raster;
    if (!out->depth_bias)
        raster->depth_bias_constant = raster->depth_bias_slope = raster->depth_bias_clamp = 0;
    if (!raster->depth_test) {
        raster->depth_write = false;
        raster->depth_compare = VK_COMPARE_OP_ALWAYS;
    }
    for (uint32_t targets = out->unwritten_targets; targets; targets &= targets - 1)
        raster->blend[__builtin_ctz(targets)].colorWriteMask = 0;
}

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

static const char *read_dynamic(driver_fixed_state *state, const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineDynamicStateCreateInfo *info = pipeline->pDynamicState;
    for (uint32_t i = 0; info && i < info->dynamicStateCount; i++) {
        uint64_t rows = rows_of(info->pDynamicStates[i]);
        if (!rows)
            return "dynamic states of features that the device lacks";
        state->dynamic |= rows;
    }
    return NULL;
}

const char *driver_check_attribute(uint32_t location, raster_attribute attribute)
{
    if (location >= RASTER_MAX_ATTRIBUTES || attribute.buffer >= RASTER_MAX_ATTRIBUTES)
        return "vertex attributes past maxVertexInputAttributes";
    if (!(driver_format_properties(attribute.format).bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT))
        return "vertex attributes in a format without the vertex buffer feature";
    return NULL;
}

static const char *read_vertex_bindings(driver_settings *settings,
                                        const VkPipelineVertexInputStateCreateInfo *info)
{
    for (uint32_t i = 0; i < info->vertexBindingDescriptionCount; i++) {
        const VkVertexInputBindingDescription *binding = &info->pVertexBindingDescriptions[i];
        if (binding->binding >= RASTER_MAX_ATTRIBUTES)
            return "vertex bindings past maxVertexInputBindings";
        settings->strides[binding->binding] = binding->stride;
        settings->rates[binding->binding] =
            (driver_vertex_rate){binding->inputRate == VK_VERTEX_INPUT_RATE_INSTANCE, 1};
    }
    const VkPipelineVertexInputDivisorStateCreateInfoEXT *divisors =
        FIND(info, VkPipelineVertexInputDivisorStateCreateInfoEXT,
             PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT);
    for (uint32_t i = 0; divisors && i < divisors->vertexBindingDivisorCount; i++) {
        const VkVertexInputBindingDivisorDescriptionEXT *divisor = &divisors->pVertexBindingDivisors[i];
        if (divisor->binding >= RASTER_MAX_ATTRIBUTES)
            return "vertex bindings past maxVertexInputBindings";
        settings->rates[divisor->binding].divisor = divisor->divisor;
    }
    return NULL;
}

static const char *read_vertex_input(driver_fixed_state *state, const VkGraphicsPipelineCreateInfo *pipeline)
{
    if (is_dynamic(state, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT))
        return NULL;
    const VkPipelineVertexInputStateCreateInfo *info = pipeline->pVertexInputState;
    for (uint32_t i = 0; i < info->vertexAttributeDescriptionCount; i++) {
        const VkVertexInputAttributeDescription *given = &info->pVertexAttributeDescriptions[i];
        raster_attribute attribute = {given->format, given->binding, given->offset};
        const char *unsupported = driver_check_attribute(given->location, attribute);
        if (unsupported)
            return unsupported;
        state->settings.raster.attributes[given->location] = attribute;
    }
    return read_vertex_bindings(&state->settings, info);
}

static const char *read_input_assembly(driver_fixed_state *state,
                                       const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineInputAssemblyStateCreateInfo *info = pipeline->pInputAssemblyState;
    if (info->topology >= VK_PRIMITIVE_TOPOLOGY_PATCH_LIST)
        return "patches";
    state->settings.raster.topology = info->topology;
    state->settings.raster.primitive_restart = info->primitiveRestartEnable;
    return NULL;
}

static const char *read_rasterization(driver_fixed_state *state, const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineRasterizationStateCreateInfo *info = pipeline->pRasterizationState;
    raster_state *raster = &state->settings.raster;
    raster->discard_primitives =
        info->rasterizerDiscardEnable && !is_dynamic(state, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
    raster->cull_mode = info->cullMode;
    raster->front_face = info->frontFace;
    raster->polygon_mode = info->polygonMode;
    raster->line_width = info->lineWidth;
    raster->depth_clamp = info->depthClampEnable;
    state->settings.depth_bias = info->depthBiasEnable;
    raster->depth_bias_constant = info->depthBiasConstantFactor;
    raster->depth_bias_slope = info->depthBiasSlopeFactor;
    raster->depth_bias_clamp = info->depthBiasClamp;
    return info->polygonMode > VK_POLYGON_MODE_POINT ? "polygons drawn as rectangles" : NULL;
}

static const char *read_rasterization_extensions(driver_fixed_state *state,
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
    raster_state *raster = &state->settings.raster;
    raster->skips_depth_clip = clip ? !clip->depthClipEnable : info->depthClampEnable;
    raster->last_vertex_provokes =
        provoking && provoking->provokingVertexMode == VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT;
    raster->line_mode = lines ? lines->lineRasterizationMode : VK_LINE_RASTERIZATION_MODE_DEFAULT_EXT;
    if (raster->line_mode == VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH_EXT)
        return "smooth lines";
    return lines && lines->stippledLineEnable ? "stippled lines" : NULL;
}

static const char *read_multisample(driver_fixed_state *state, const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineMultisampleStateCreateInfo *info = pipeline->pMultisampleState;
    unsigned samples = info->rasterizationSamples;
    if (samples != 1 && samples != RASTER_MAX_SAMPLES)
        return "pipelines with other than 1 or 4 samples";
    raster_state *raster = &state->settings.raster;
    raster->is_multisampled = samples > 1;
    raster->shades_samples = info->sampleShadingEnable && info->minSampleShading * (float)samples > 1;
    raster->masked_samples = info->pSampleMask ? ~info->pSampleMask[0] & bit_mask(samples) : 0;
    raster->alpha_to_coverage = info->alphaToCoverageEnable;
    raster->alpha_to_one = info->alphaToOneEnable;
    return NULL;
}

static const char *read_viewport(driver_fixed_state *state, const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineViewportStateCreateInfo *info = pipeline->pViewportState;
    if (info->viewportCount > 1 || info->scissorCount > 1)
        return "multiple viewports";
    raster_state *raster = &state->settings.raster;
    if (!is_dynamic(state, VK_DYNAMIC_STATE_VIEWPORT) &&
        !is_dynamic(state, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT))
        raster->viewport = info->pViewports[0];
    if (!is_dynamic(state, VK_DYNAMIC_STATE_SCISSOR) &&
        !is_dynamic(state, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT))
        raster->scissor = info->pScissors[0];
    const VkPipelineViewportDepthClipControlCreateInfoEXT *control =
        FIND(info, VkPipelineViewportDepthClipControlCreateInfoEXT,
             PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT);
    raster->has_signed_depth = control && control->negativeOneToOne;
    return NULL;
}

static const char *read_depth_and_stencil(driver_fixed_state *state,
                                          const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineDepthStencilStateCreateInfo *info = pipeline->pDepthStencilState;
    if (!has_depth_or_stencil(pipeline) || !info)
        return NULL;
    raster_state *raster = &state->settings.raster;
    raster->depth_test = info->depthTestEnable;
    raster->depth_write = info->depthWriteEnable;
    raster->depth_compare = info->depthCompareOp;
    raster->depth_bounds_test = info->depthBoundsTestEnable;
    raster->depth_bounds[0] = info->minDepthBounds;
    raster->depth_bounds[1] = info->maxDepthBounds;
    raster->stencil_test = info->stencilTestEnable;
    raster->stencil[0] = info->front;
    raster->stencil[1] = info->back;
    return NULL;
}

static const char *read_target(driver_fixed_state *state, const VkPipelineColorBlendStateCreateInfo *info,
                               unsigned slot)
{
    VkPipelineColorBlendAttachmentState blend = info->pAttachments[slot];
    if (!blend.blendEnable)
        blend = (VkPipelineColorBlendAttachmentState){.colorWriteMask = blend.colorWriteMask};
    state->settings.raster.blend[slot] = blend;
    const VkPipelineColorWriteCreateInfoEXT *writes =
        FIND(info, VkPipelineColorWriteCreateInfoEXT, PIPELINE_COLOR_WRITE_CREATE_INFO_EXT);
    if (writes && !is_dynamic(state, VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT) &&
        slot < writes->attachmentCount)
        state->settings.unwritten_targets |= (uint32_t)!writes->pColorWriteEnables[slot] << slot;
    return MAX(blend.colorBlendOp, blend.alphaBlendOp) > VK_BLEND_OP_MAX ? "advanced blend ops" : NULL;
}

static const char *read_blend(driver_fixed_state *state, const VkGraphicsPipelineCreateInfo *pipeline)
{
    const VkPipelineColorBlendStateCreateInfo *info = pipeline->pColorBlendState;
    raster_state *raster = &state->settings.raster;
    const char *unsupported = NULL;
    for (unsigned slot = 0; slot < RASTER_MAX_COLOR_TARGETS && !unsupported; slot++) {
        if (!has_color(pipeline, slot) || !info || slot >= info->attachmentCount)
            continue;
        raster->uses_logic_op = info->logicOpEnable;
        raster->logic_op = info->logicOp;
        memcpy(raster->blend_constants, info->blendConstants, sizeof info->blendConstants);
        unsupported = read_target(state, info, slot);
    }
    return unsupported;
}

const char *driver_read_fixed_state(driver_fixed_state *state, const VkGraphicsPipelineCreateInfo *info)
{
    static const char *(*const readers[])(driver_fixed_state *, const VkGraphicsPipelineCreateInfo *) = {
        read_dynamic,
        read_vertex_input,
        read_input_assembly,
        read_rasterization,
        read_rasterization_extensions,
        read_multisample,
        read_viewport,
        read_depth_and_stencil,
        read_blend};

    /* Once primitives are discarded, the later stages' pointers may be invalid. */
    const bool *discards = &state->settings.raster.discard_primitives;
    const char *unsupported = NULL;
    for (size_t i = 0; i < COUNT_OF(readers) && !unsupported && !*discards; i++)
        unsupported = readers[i](state, info);
    return unsupported;
}
