/* The vkCmdSet* commands for dynamic state. Each records its value. When the command runs, it stores the
 * value in the executor's draw state and marks the state group dirty (see draw_state.h). */
#include "driver/cmd/command.h"

#define FIELD_TYPE(field) __typeof__(((driver_graphics_state *)0)->field)

/* Defines the handler run_set_<group>, whose argument is the field's new value. */
#define HANDLER(group, field)                                                     \
    static bool run_set_##group(driver_executor *executor, const void *arguments) \
    {                                                                             \
        DRIVER_SET_DYNAMIC(&executor->draw_state, group, field, arguments);       \
        return true;                                                              \
    }

/* Defines the whole of vkCmdSet<name>, for a command whose one argument is the field's new value. */
#define SETTER(name, type, group, field)                           \
    HANDLER(group, field)                                          \
    void driver_CmdSet##name(VkCommandBuffer commands, type value) \
    {                                                              \
        FIELD_TYPE(field) converted = value;                       \
        DRIVER_RECORD(commands, run_set_##group, converted);       \
    }

SETTER(PrimitiveRestartEnable, VkBool32, PRIMITIVE_RESTART, vertex_input.primitive_restart)
SETTER(RasterizerDiscardEnable, VkBool32, RASTERIZER_DISCARD, pre_rasterization.rasterizer_discard)
SETTER(CullMode, VkCullModeFlags, CULL_MODE, pre_rasterization.cull_mode)
SETTER(FrontFace, VkFrontFace, FRONT_FACE, pre_rasterization.front_face)
SETTER(LineWidth, float, LINE_WIDTH, pre_rasterization.line_width)
SETTER(DepthBiasEnable, VkBool32, DEPTH_BIAS_ENABLE, pre_rasterization.depth_bias_enable)
SETTER(DepthTestEnable, VkBool32, DEPTH_TEST, fragment_shader.depth_test)
SETTER(DepthWriteEnable, VkBool32, DEPTH_WRITE, fragment_shader.depth_write)
SETTER(DepthCompareOp, VkCompareOp, DEPTH_COMPARE, fragment_shader.depth_compare)
SETTER(DepthBoundsTestEnable, VkBool32, DEPTH_BOUNDS_TEST, fragment_shader.depth_bounds_test)
SETTER(StencilTestEnable, VkBool32, STENCIL_TEST, fragment_shader.stencil_test)
SETTER(LogicOpEXT, VkLogicOp, LOGIC_OP, fragment_output.logic_op)

HANDLER(VERTEX_ATTRIBUTES, vertex_input.attributes)
HANDLER(TOPOLOGY, vertex_input.topology)
HANDLER(VIEWPORT, pre_rasterization.viewport)
HANDLER(SCISSOR, pre_rasterization.scissor)
HANDLER(DEPTH_BIAS, pre_rasterization.depth_bias)
HANDLER(DEPTH_BOUNDS, fragment_shader.depth_bounds)
HANDLER(BLEND_CONSTANTS, fragment_output.blend_constants)
HANDLER(COLOR_WRITE_ENABLE, fragment_output.disabled_targets)

/* Only the field of `values` that the handler names is used. */
typedef struct stencil_update {
    VkStencilFaceFlags faces;
    driver_stencil_face values;
} stencil_update;

#define STENCIL_HANDLER(group, field)                                                          \
    static bool run_set_##group(driver_executor *executor, const void *arguments)              \
    {                                                                                          \
        const stencil_update *update = arguments;                                              \
        driver_draw_state *state = &executor->draw_state;                                      \
        if (update->faces & VK_STENCIL_FACE_FRONT_BIT)                                         \
            DRIVER_SET_DYNAMIC(state, group, fragment_shader.stencil[DRIVER_FRONT_FACE].field, \
                               &update->values.field);                                         \
        if (update->faces & VK_STENCIL_FACE_BACK_BIT)                                          \
            DRIVER_SET_DYNAMIC(state, group, fragment_shader.stencil[DRIVER_BACK_FACE].field,  \
                               &update->values.field);                                         \
        return true;                                                                           \
    }

#define STENCIL_SETTER(name, group, field)                                                              \
    STENCIL_HANDLER(group, field)                                                                       \
    void driver_CmdSetStencil##name(VkCommandBuffer commands, VkStencilFaceFlags faces, uint32_t value) \
    {                                                                                                   \
        DRIVER_RECORD(commands, run_set_##group, (stencil_update){faces, {.field = value}});            \
    }

STENCIL_SETTER(CompareMask, STENCIL_COMPARE_MASK, compare_mask)
STENCIL_SETTER(WriteMask, STENCIL_WRITE_MASK, write_mask)
STENCIL_SETTER(Reference, STENCIL_REFERENCE, reference)
STENCIL_HANDLER(STENCIL_OPS, ops)

void driver_CmdSetStencilOp(VkCommandBuffer commands, VkStencilFaceFlags faces, VkStencilOp fail,
                            VkStencilOp pass, VkStencilOp depth_fail, VkCompareOp compare)
{
    DRIVER_RECORD(commands, run_set_STENCIL_OPS,
                  (stencil_update){faces, {.ops = {fail, pass, depth_fail, compare}}});
}

void driver_CmdSetPrimitiveTopology(VkCommandBuffer commands, VkPrimitiveTopology topology)
{
    if (topology >= VK_PRIMITIVE_TOPOLOGY_PATCH_LIST)
        driver_refuse_command(commands, "patches");
    DRIVER_RECORD(commands, run_set_TOPOLOGY, topology);
}

void driver_CmdSetPatchControlPointsEXT(VkCommandBuffer commands, uint32_t count)
{
    driver_refuse_command(commands, "patches");
}

/* No pipeline can enable stippling, so no draw depends on the pattern. */
void driver_CmdSetLineStippleEXT(VkCommandBuffer commands, uint32_t factor, uint16_t pattern)
{
}

void driver_CmdSetViewport(VkCommandBuffer commands, uint32_t first, uint32_t count,
                           const VkViewport *viewports)
{
    if (first != 0 || count != 1)
        driver_refuse_command(commands, "multiple viewports");
    else
        DRIVER_RECORD(commands, run_set_VIEWPORT, viewports[0]);
}

void driver_CmdSetViewportWithCount(VkCommandBuffer commands, uint32_t count, const VkViewport *viewports)
{
    driver_CmdSetViewport(commands, 0, count, viewports);
}

void driver_CmdSetScissor(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkRect2D *scissors)
{
    if (first != 0 || count != 1)
        driver_refuse_command(commands, "multiple scissors");
    else
        DRIVER_RECORD(commands, run_set_SCISSOR, scissors[0]);
}

void driver_CmdSetScissorWithCount(VkCommandBuffer commands, uint32_t count, const VkRect2D *scissors)
{
    driver_CmdSetScissor(commands, 0, count, scissors);
}

void driver_CmdSetDepthBias(VkCommandBuffer commands, float constant, float clamp, float slope)
{
    DRIVER_RECORD(commands, run_set_DEPTH_BIAS,
                  (driver_depth_bias){.constant = constant, .slope = slope, .clamp = clamp});
}

void driver_CmdSetDepthBounds(VkCommandBuffer commands, float min, float max)
{
    DRIVER_RECORD(commands, run_set_DEPTH_BOUNDS, (driver_depth_bounds){min, max});
}

void driver_CmdSetBlendConstants(VkCommandBuffer commands, const float constants[4])
{
    driver_record(commands, run_set_BLEND_CONSTANTS, constants, 4 * sizeof *constants);
}

void driver_CmdSetColorWriteEnableEXT(VkCommandBuffer commands, uint32_t count, const VkBool32 *enables)
{
    uint32_t disabled_targets = 0;
    for (uint32_t slot = 0; slot < MIN(count, RASTER_MAX_COLOR_TARGETS); slot++)
        disabled_targets |= (uint32_t)!enables[slot] << slot;
    DRIVER_RECORD(commands, run_set_COLOR_WRITE_ENABLE, disabled_targets);
}

typedef struct vertex_binding {
    uint32_t index, stride;
    driver_vertex_rate rate;
} vertex_binding;

static bool run_set_vertex_binding(driver_executor *executor, const void *arguments)
{
    const vertex_binding *binding = arguments;
    driver_draw_state *state = &executor->draw_state;
    DRIVER_SET_DYNAMIC(state, VERTEX_STRIDES, vertex_input.strides[binding->index], &binding->stride);
    DRIVER_SET_DYNAMIC(state, VERTEX_RATES, vertex_input.rates[binding->index], &binding->rate);
    return true;
}

void driver_CmdSetVertexInputEXT(VkCommandBuffer commands, uint32_t binding_count,
                                 const VkVertexInputBindingDescription2EXT *bindings,
                                 uint32_t attribute_count,
                                 const VkVertexInputAttributeDescription2EXT *attributes)
{
    for (const VkVertexInputBindingDescription2EXT *b = bindings; binding_count--; b++) {
        if (b->binding >= RASTER_MAX_ATTRIBUTES)
            driver_refuse_command(commands, "vertex bindings past maxVertexInputBindings");
        DRIVER_RECORD(commands, run_set_vertex_binding,
                      (vertex_binding){b->binding, b->stride, {b->inputRate, b->divisor}});
    }
    raster_attribute by_location[RASTER_MAX_ATTRIBUTES] = {0};
    for (const VkVertexInputAttributeDescription2EXT *a = attributes; attribute_count--; a++) {
        raster_attribute attribute = {a->format, a->binding, a->offset};
        const char *unsupported =
            driver_check_attribute(&commands->device->instance->physical.offer, a->location, attribute);
        if (unsupported)
            driver_refuse_command(commands, unsupported);
        else
            by_location[a->location] = attribute;
    }
    DRIVER_RECORD(commands, run_set_VERTEX_ATTRIBUTES, by_location);
}
