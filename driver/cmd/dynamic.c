/* The commands that set dynamic state. A draw takes what its pipeline leaves open from these settings. */
#include "driver/cmd/state.h"

#define SET(field, ...) DRIVER_RECORD_SET(commands, dynamic.field, __VA_ARGS__)
#define SET_ARRAY(field, values)                                                       \
    driver_record_write(commands, offsetof(driver_bound_state, dynamic.field), values, \
                        sizeof((driver_settings *)0)->field)

/* A command whose one argument goes to one field. */
#define SETTER(name, type, field)                                  \
    void driver_CmdSet##name(VkCommandBuffer commands, type value) \
    {                                                              \
        SET(field, value);                                         \
    }

SETTER(PrimitiveRestartEnable, VkBool32, raster.primitive_restart)
SETTER(RasterizerDiscardEnable, VkBool32, raster.discard_primitives)
SETTER(CullMode, VkCullModeFlags, raster.cull_mode)
SETTER(FrontFace, VkFrontFace, raster.front_face)
SETTER(LineWidth, float, raster.line_width)
SETTER(DepthBiasEnable, VkBool32, depth_bias)
SETTER(DepthTestEnable, VkBool32, raster.depth_test)
SETTER(DepthWriteEnable, VkBool32, raster.depth_write)
SETTER(DepthCompareOp, VkCompareOp, raster.depth_compare)
SETTER(DepthBoundsTestEnable, VkBool32, raster.depth_bounds_test)
SETTER(StencilTestEnable, VkBool32, raster.stencil_test)
SETTER(LogicOpEXT, VkLogicOp, raster.logic_op)

#define SET_FACES(field, value)                     \
    for (unsigned face = 0; face < 2; face++) {     \
        if (faces >> face & 1)                      \
            SET(raster.stencil[face].field, value); \
    }

#define STENCIL_SETTER(name, field)                                                                     \
    void driver_CmdSetStencil##name(VkCommandBuffer commands, VkStencilFaceFlags faces, uint32_t value) \
    {                                                                                                   \
        SET_FACES(field, value)                                                                         \
    }

STENCIL_SETTER(CompareMask, compareMask)
STENCIL_SETTER(WriteMask, writeMask)
STENCIL_SETTER(Reference, reference)

void driver_CmdSetStencilOp(VkCommandBuffer commands, VkStencilFaceFlags faces, VkStencilOp fail,
                            VkStencilOp pass, VkStencilOp depth_fail, VkCompareOp compare)
{
    SET_FACES(failOp, fail)
    SET_FACES(passOp, pass)
    SET_FACES(depthFailOp, depth_fail)
    SET_FACES(compareOp, compare)
}

void driver_CmdSetPrimitiveTopology(VkCommandBuffer commands, VkPrimitiveTopology topology)
{
    if (topology >= VK_PRIMITIVE_TOPOLOGY_PATCH_LIST)
        driver_refuse_command(commands, "patches");
    SET(raster.topology, topology);
}

void driver_CmdSetPatchControlPointsEXT(VkCommandBuffer commands, uint32_t count)
{
    driver_refuse_command(commands, "patches");
}

/* No pipeline can stipple, so no draw depends on the pattern. */
void driver_CmdSetLineStippleEXT(VkCommandBuffer commands, uint32_t factor, uint16_t pattern)
{
}

void driver_CmdSetViewport(VkCommandBuffer commands, uint32_t first, uint32_t count,
                           const VkViewport *viewports)
{
    if (first != 0 || count != 1)
        driver_refuse_command(commands, "multiple viewports");
    else
        SET(raster.viewport, viewports[0]);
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
        SET(raster.scissor, scissors[0]);
}

void driver_CmdSetScissorWithCount(VkCommandBuffer commands, uint32_t count, const VkRect2D *scissors)
{
    driver_CmdSetScissor(commands, 0, count, scissors);
}

void driver_CmdSetDepthBias(VkCommandBuffer commands, float constant, float clamp, float slope)
{
    SET(raster.depth_bias_constant, constant);
    SET(raster.depth_bias_slope, slope);
    SET(raster.depth_bias_clamp, clamp);
}

void driver_CmdSetDepthBounds(VkCommandBuffer commands, float least, float most)
{
    SET_ARRAY(raster.depth_bounds, ((float[]){least, most}));
}

void driver_CmdSetBlendConstants(VkCommandBuffer commands, const float constants[4])
{
    SET_ARRAY(raster.blend_constants, constants);
}

void driver_CmdSetColorWriteEnableEXT(VkCommandBuffer commands, uint32_t count, const VkBool32 *enables)
{
    uint32_t unwritten = 0;
    for (uint32_t slot = 0; slot < MIN(count, RASTER_MAX_COLOR_TARGETS); slot++)
        unwritten |= (uint32_t)!enables[slot] << slot;
    SET(unwritten_targets, unwritten);
}

void driver_CmdSetVertexInputEXT(VkCommandBuffer commands, uint32_t binding_count,
                                 const VkVertexInputBindingDescription2EXT *bindings,
                                 uint32_t attribute_count,
                                 const VkVertexInputAttributeDescription2EXT *attributes)
{
    for (const VkVertexInputBindingDescription2EXT *b = bindings; binding_count--; b++) {
        if (b->binding >= RASTER_MAX_ATTRIBUTES)
            driver_refuse_command(commands, "vertex bindings past maxVertexInputBindings");
        SET(strides[b->binding], b->stride);
        SET(rates[b->binding],
            (driver_vertex_rate){b->inputRate == VK_VERTEX_INPUT_RATE_INSTANCE, b->divisor});
    }
    raster_attribute by_location[RASTER_MAX_ATTRIBUTES] = {0};
    for (const VkVertexInputAttributeDescription2EXT *a = attributes; attribute_count--; a++) {
        raster_attribute attribute = {a->format, a->binding, a->offset};
        const char *unsupported = driver_check_attribute(a->location, attribute);
        if (unsupported)
            driver_refuse_command(commands, unsupported);
        else
            by_location[a->location] = attribute;
    }
    SET_ARRAY(raster.attributes, by_location);
}
