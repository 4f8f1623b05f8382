/* The vkCmdSet* commands for dynamic state. Each records its value. When the command runs, it stores the
 * value in the executor's draw state and marks the state group dirty (see draw_state.h). */
#include "driver/cmd/command.h"

typedef struct state_update {
    driver_state_group group;
    uint32_t offset, size;
    const void *value;
} state_update;

static bool run_set(driver_executor *executor, const void *arguments)
{
    const state_update *update = arguments;
    driver_set_dynamic(&executor->draw_state, update->group, update->offset, update->value, update->size);
    return true;
}

/* Sets `count` elements of a group, from element `first` on. */
static void set_elements(VkCommandBuffer commands, driver_state_group group, uint32_t first, uint32_t count,
                         const void *values, size_t size)
{
    if (((uint64_t)first + count) * size > driver_state_fields[group].size)
        driver_refuse_command(commands,
                              "viewports, vertex bindings or colour attachments past the device's limits");
    else if (count)
        DRIVER_RECORD_AHEAD(commands, run_set,
                            (state_update){group, (uint32_t)(first * size), (uint32_t)(count * size),
                                           driver_command_copy(commands, values, count, size)});
}

#define SET_ELEMENTS(group, first, count, values) \
    set_elements(commands, DRIVER_STATE_##group, first, count, values, sizeof *(values))
#define SET(group, value) SET_ELEMENTS(group, 0, 1, &(value))

/* Defines the whole of vkCmdSet<name>, for a command whose one argument is the group's new value. */
#define SETTER(name, type, group, field)                                   \
    void driver_CmdSet##name(VkCommandBuffer commands, type value)         \
    {                                                                      \
        __typeof__(((driver_graphics_state *)0)->field) converted = value; \
        SET(group, converted);                                             \
    }

SETTER(PrimitiveTopology, VkPrimitiveTopology, TOPOLOGY, topology)
SETTER(PrimitiveRestartEnable, VkBool32, PRIMITIVE_RESTART, primitive_restart)
SETTER(PatchControlPointsEXT, uint32_t, PATCH_VERTICES, patch_vertices)
SETTER(TessellationDomainOriginEXT, VkTessellationDomainOrigin, DOMAIN_ORIGIN, domain_origin)
SETTER(RasterizationStreamEXT, uint32_t, RASTERIZED_STREAM, rasterized_stream)
SETTER(RasterizerDiscardEnable, VkBool32, RASTERIZER_DISCARD, rasterizer_discard)
SETTER(CullMode, VkCullModeFlags, CULL_MODE, cull_mode)
SETTER(FrontFace, VkFrontFace, FRONT_FACE, front_face)
SETTER(PolygonModeEXT, VkPolygonMode, POLYGON_MODE, polygon_mode)
SETTER(ProvokingVertexModeEXT, VkProvokingVertexModeEXT, PROVOKING_VERTEX, provoking_vertex)
SETTER(LineWidth, float, LINE_WIDTH, line_width)
SETTER(LineRasterizationModeEXT, VkLineRasterizationMode, LINE_MODE, line_mode)
SETTER(LineStippleEnableEXT, VkBool32, LINE_STIPPLE_ENABLE, stipples_lines)
SETTER(DepthClipNegativeOneToOneEXT, VkBool32, SIGNED_DEPTH, has_signed_depth)
SETTER(DepthClampEnableEXT, VkBool32, DEPTH_CLAMP, depth_clamp)
SETTER(DepthBiasEnable, VkBool32, DEPTH_BIAS_ENABLE, depth_bias_enable)
SETTER(DepthTestEnable, VkBool32, DEPTH_TEST, depth_test)
SETTER(DepthWriteEnable, VkBool32, DEPTH_WRITE, depth_write)
SETTER(DepthCompareOp, VkCompareOp, DEPTH_COMPARE, depth_compare)
SETTER(DepthBoundsTestEnable, VkBool32, DEPTH_BOUNDS_TEST, depth_bounds_test)
SETTER(StencilTestEnable, VkBool32, STENCIL_TEST, stencil_test)
SETTER(LogicOpEnableEXT, VkBool32, LOGIC_OP_ENABLE, uses_logic_op)
SETTER(LogicOpEXT, VkLogicOp, LOGIC_OP, logic_op)
SETTER(RasterizationSamplesEXT, VkSampleCountFlagBits, SAMPLES, samples)
SETTER(SampleLocationsEnableEXT, VkBool32, CUSTOM_LOCATIONS, has_custom_locations)
SETTER(AlphaToCoverageEnableEXT, VkBool32, ALPHA_TO_COVERAGE, alpha_to_coverage)
SETTER(AlphaToOneEnableEXT, VkBool32, ALPHA_TO_ONE, alpha_to_one)

/* The same for one that sets some elements of an array. */
#define ARRAY_SETTER(name, type, group)                                                                    \
    void driver_CmdSet##name(VkCommandBuffer commands, uint32_t first, uint32_t count, const type *values) \
    {                                                                                                      \
        SET_ELEMENTS(group, first, count, values);                                                         \
    }

ARRAY_SETTER(Viewport, VkViewport, VIEWPORTS)
ARRAY_SETTER(Scissor, VkRect2D, SCISSORS)
ARRAY_SETTER(ColorBlendEnableEXT, VkBool32, BLEND_ENABLES)
ARRAY_SETTER(ColorBlendAdvancedEXT, VkColorBlendAdvancedEXT, BLEND_ADVANCED)
ARRAY_SETTER(ColorWriteMaskEXT, VkColorComponentFlags, WRITE_MASKS)

static void set_faces(VkCommandBuffer commands, driver_state_group group, VkStencilFaceFlags faces,
                      const void *value, size_t size)
{
    if (faces & VK_STENCIL_FACE_FRONT_BIT)
        set_elements(commands, group, 0, 1, value, size);
    if (faces & VK_STENCIL_FACE_BACK_BIT)
        set_elements(commands, group, 1, 1, value, size);
}

#define STENCIL_SETTER(name, group)                                                                     \
    void driver_CmdSetStencil##name(VkCommandBuffer commands, VkStencilFaceFlags faces, uint32_t value) \
    {                                                                                                   \
        set_faces(commands, DRIVER_STATE_##group, faces, &value, sizeof value);                         \
    }

STENCIL_SETTER(CompareMask, STENCIL_COMPARE_MASK)
STENCIL_SETTER(WriteMask, STENCIL_WRITE_MASK)
STENCIL_SETTER(Reference, STENCIL_REFERENCE)

void driver_CmdSetStencilOp(VkCommandBuffer commands, VkStencilFaceFlags faces, VkStencilOp fail,
                            VkStencilOp pass, VkStencilOp depth_fail, VkCompareOp compare)
{
    driver_stencil_ops ops = {fail, pass, depth_fail, compare};
    set_faces(commands, DRIVER_STATE_STENCIL_OPS, faces, &ops, sizeof ops);
}

void driver_CmdSetLineStipple(VkCommandBuffer commands, uint32_t factor, uint16_t pattern)
{
    raster_stipple stipple = {factor, pattern};
    SET(LINE_STIPPLE, stipple);
}

/* An attachment blends by whichever was set last: this equation, or an advanced op. */
void driver_CmdSetColorBlendEquationEXT(VkCommandBuffer commands, uint32_t first, uint32_t count,
                                        const VkColorBlendEquationEXT *equations)
{
    static const VkColorBlendAdvancedEXT none[RASTER_MAX_COLOR_TARGETS];
    SET_ELEMENTS(BLEND_EQUATIONS, first, count, equations);
    SET_ELEMENTS(BLEND_ADVANCED, first, count, none);
}

/* A barrier stores the attachments to memory, so a feedback loop needs no other preparation. */
void driver_CmdSetAttachmentFeedbackLoopEnableEXT(VkCommandBuffer commands, VkImageAspectFlags aspects)
{
}

void driver_CmdSetViewportWithCount(VkCommandBuffer commands, uint32_t count, const VkViewport *viewports)
{
    SET_ELEMENTS(VIEWPORTS, 0, count, viewports);
    SET(VIEWPORT_COUNT, count);
}

void driver_CmdSetScissorWithCount(VkCommandBuffer commands, uint32_t count, const VkRect2D *scissors)
{
    SET_ELEMENTS(SCISSORS, 0, count, scissors);
}

void driver_CmdSetDepthClipEnableEXT(VkCommandBuffer commands, VkBool32 enable)
{
    driver_depth_clip clip = enable ? DRIVER_CLIP_ALWAYS : DRIVER_CLIP_NEVER;
    SET(DEPTH_CLIP, clip);
}

void driver_CmdSetDepthBias(VkCommandBuffer commands, float constant, float clamp, float slope)
{
    raster_depth_bias bias = driver_depth_bias(constant, slope, clamp, NULL);
    SET(DEPTH_BIAS, bias);
}

void driver_CmdSetDepthBias2EXT(VkCommandBuffer commands, const VkDepthBiasInfoEXT *info)
{
    raster_depth_bias bias = driver_depth_bias(info->depthBiasConstantFactor, info->depthBiasSlopeFactor,
                                               info->depthBiasClamp, info->pNext);
    SET(DEPTH_BIAS, bias);
}

void driver_CmdSetDepthBounds(VkCommandBuffer commands, float min, float max)
{
    const float bounds[] = {min, max};
    SET_ELEMENTS(DEPTH_BOUNDS, 0, 2, bounds);
}

void driver_CmdSetSampleMaskEXT(VkCommandBuffer commands, VkSampleCountFlagBits samples,
                                const VkSampleMask *mask)
{
    uint32_t masked_samples = ~mask[0];
    SET(SAMPLE_MASK, masked_samples);
}

void driver_CmdSetSampleLocationsEXT(VkCommandBuffer commands, const VkSampleLocationsInfoEXT *info)
{
    raster_sample_shifts shifts = driver_sample_shifts(info);
    SET(SAMPLE_LOCATIONS, shifts);
}

void driver_CmdSetBlendConstants(VkCommandBuffer commands, const float constants[4])
{
    SET_ELEMENTS(BLEND_CONSTANTS, 0, 4, constants);
}

void driver_CmdSetColorWriteEnableEXT(VkCommandBuffer commands, uint32_t count, const VkBool32 *enables)
{
    uint32_t disabled_targets = 0;
    for (uint32_t slot = 0; slot < MIN(count, RASTER_MAX_COLOR_TARGETS); slot++)
        disabled_targets |= (uint32_t)!enables[slot] << slot;
    SET(COLOR_WRITE_ENABLE, disabled_targets);
}

void driver_CmdSetVertexInputEXT(VkCommandBuffer commands, uint32_t binding_count,
                                 const VkVertexInputBindingDescription2EXT *bindings,
                                 uint32_t attribute_count,
                                 const VkVertexInputAttributeDescription2EXT *attributes)
{
    for (const VkVertexInputBindingDescription2EXT *b = bindings; binding_count--; b++) {
        driver_vertex_rate rate = {b->inputRate, b->divisor};
        SET_ELEMENTS(VERTEX_STRIDES, b->binding, 1, &b->stride);
        SET_ELEMENTS(VERTEX_RATES, b->binding, 1, &rate);
    }
    raster_attribute by_location[RASTER_MAX_ATTRIBUTES] = {0};
    for (const VkVertexInputAttributeDescription2EXT *a = attributes; attribute_count--; a++) {
        raster_attribute attribute = {a->format, a->binding, a->offset};
        const char *unsupported = driver_set_attribute(&commands->device->instance->physical.offer,
                                                       by_location, a->location, attribute);
        if (unsupported)
            driver_refuse_command(commands, unsupported);
    }
    SET_ELEMENTS(VERTEX_ATTRIBUTES, 0, RASTER_MAX_ATTRIBUTES, by_location);
}
