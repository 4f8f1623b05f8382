/* Translates the driver's state groups into the rasterizer's flat state, with one function for each of the
 * four parts. State that is switched off is given a neutral value here, so that draws which differ only in
 * unused state look the same to the rasterizer. */
#include "driver/cmd/draw_state.h"

/* The state that a draw takes a group from. It needs `state` and `pipeline` in scope. */
#define SOURCE(group) (pipeline->dynamic & DRIVER_STATE_BIT(group) ? &state->dynamic : &pipeline->fixed)

static void flush_vertex_input(driver_draw_state *state, const driver_pipeline_state *pipeline)
{
    raster_fixed_state *raster = &state->raster;
    memcpy(raster->attributes, SOURCE(VERTEX_ATTRIBUTES)->vertex_input.attributes, sizeof raster->attributes);
    raster->topology = SOURCE(TOPOLOGY)->vertex_input.topology;
    raster->primitive_restart = SOURCE(PRIMITIVE_RESTART)->vertex_input.primitive_restart;

    const uint32_t *strides = SOURCE(VERTEX_STRIDES)->vertex_input.strides;
    const driver_vertex_rate *rates = SOURCE(VERTEX_RATES)->vertex_input.rates;
    for (size_t i = 0; i < RASTER_MAX_ATTRIBUTES; i++) {
        state->vertex_buffers[i].stride = strides[i];
        state->vertex_buffers[i].per_instance = rates[i].rate == VK_VERTEX_INPUT_RATE_INSTANCE;
        state->vertex_buffers[i].divisor = rates[i].divisor;
    }
}

static void flush_pre_rasterization(driver_draw_state *state, const driver_pipeline_state *pipeline)
{
    raster_fixed_state *raster = &state->raster;
    raster->viewport = SOURCE(VIEWPORT)->pre_rasterization.viewport;
    raster->scissor = SOURCE(SCISSOR)->pre_rasterization.scissor;
    raster->discard_primitives = SOURCE(RASTERIZER_DISCARD)->pre_rasterization.rasterizer_discard;
    raster->cull_mode = SOURCE(CULL_MODE)->pre_rasterization.cull_mode;
    raster->front_face = SOURCE(FRONT_FACE)->pre_rasterization.front_face;
    raster->line_width = SOURCE(LINE_WIDTH)->pre_rasterization.line_width;

    driver_depth_bias bias = {0};
    if (SOURCE(DEPTH_BIAS_ENABLE)->pre_rasterization.depth_bias_enable)
        bias = SOURCE(DEPTH_BIAS)->pre_rasterization.depth_bias;
    raster->depth_bias_constant = bias.constant;
    raster->depth_bias_slope = bias.slope;
    raster->depth_bias_clamp = bias.clamp;

    const driver_pre_rasterization_state *fixed = &pipeline->fixed.pre_rasterization;
    raster->polygon_mode = fixed->polygon_mode;
    raster->line_mode = fixed->line_mode;
    raster->last_vertex_provokes = fixed->last_vertex_provokes;
    raster->skips_depth_clip = fixed->skips_depth_clip;
    raster->has_signed_depth = fixed->has_signed_depth;
    raster->depth_clamp = fixed->depth_clamp;
    raster->has_unrestricted_depth = fixed->has_unrestricted_depth;
}

static void flush_fragment_shader(driver_draw_state *state, const driver_pipeline_state *pipeline)
{
    raster_fixed_state *raster = &state->raster;
    raster->depth_test = SOURCE(DEPTH_TEST)->fragment_shader.depth_test;
    raster->depth_write = raster->depth_test && SOURCE(DEPTH_WRITE)->fragment_shader.depth_write;
    raster->depth_compare =
        raster->depth_test ? SOURCE(DEPTH_COMPARE)->fragment_shader.depth_compare : VK_COMPARE_OP_ALWAYS;
    raster->depth_bounds_test = SOURCE(DEPTH_BOUNDS_TEST)->fragment_shader.depth_bounds_test;
    driver_depth_bounds bounds = SOURCE(DEPTH_BOUNDS)->fragment_shader.depth_bounds;
    raster->depth_bounds[0] = bounds.min;
    raster->depth_bounds[1] = bounds.max;

    raster->stencil_test = SOURCE(STENCIL_TEST)->fragment_shader.stencil_test;
    for (unsigned face = 0; face < DRIVER_FACE_COUNT; face++) {
        driver_stencil_ops ops = SOURCE(STENCIL_OPS)->fragment_shader.stencil[face].ops;
        raster->stencil[face] = (VkStencilOpState){
            .failOp = ops.fail,
            .passOp = ops.pass,
            .depthFailOp = ops.depth_fail,
            .compareOp = ops.compare,
            .compareMask = SOURCE(STENCIL_COMPARE_MASK)->fragment_shader.stencil[face].compare_mask,
            .writeMask = SOURCE(STENCIL_WRITE_MASK)->fragment_shader.stencil[face].write_mask,
            .reference = SOURCE(STENCIL_REFERENCE)->fragment_shader.stencil[face].reference,
        };
    }
    raster->shades_samples = pipeline->fixed.fragment_shader.shades_samples;
}

static void flush_fragment_output(driver_draw_state *state, const driver_pipeline_state *pipeline)
{
    raster_fixed_state *raster = &state->raster;
    const driver_fragment_output_state *fixed = &pipeline->fixed.fragment_output;
    memcpy(raster->blend, fixed->blend, sizeof raster->blend);
    uint32_t disabled = SOURCE(COLOR_WRITE_ENABLE)->fragment_output.disabled_targets;
    for (; disabled; disabled &= disabled - 1)
        raster->blend[__builtin_ctz(disabled)].colorWriteMask = 0;
    memcpy(raster->blend_constants, SOURCE(BLEND_CONSTANTS)->fragment_output.blend_constants,
           sizeof raster->blend_constants);
    raster->logic_op = SOURCE(LOGIC_OP)->fragment_output.logic_op;

    raster->uses_logic_op = fixed->uses_logic_op;
    raster->is_multisampled = fixed->is_multisampled;
    raster->masked_samples = fixed->masked_samples;
    raster->alpha_to_coverage = fixed->alpha_to_coverage;
    raster->alpha_to_one = fixed->alpha_to_one;
}

void driver_flush_draw_state(driver_draw_state *state, const driver_pipeline_state *pipeline)
{
    if (!state->dirty)
        return;
    if (state->dirty & DRIVER_VERTEX_INPUT_GROUPS)
        flush_vertex_input(state, pipeline);
    if (state->dirty & DRIVER_PRE_RASTERIZATION_GROUPS)
        flush_pre_rasterization(state, pipeline);
    if (state->dirty & DRIVER_FRAGMENT_SHADER_GROUPS)
        flush_fragment_shader(state, pipeline);
    if (state->dirty & DRIVER_FRAGMENT_OUTPUT_GROUPS)
        flush_fragment_output(state, pipeline);
    state->dirty = 0;
    state->is_repeat = false;
}
