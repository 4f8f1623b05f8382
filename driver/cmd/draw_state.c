/* Translates the driver's state groups into the rasterizer's flat state, with one function for each of the
 * four parts. State that is switched off is given a neutral value here, so that draws which differ only in
 * unused state look the same to the rasterizer. */
#include "driver/cmd/draw_state.h"

static void flush_vertex_input(driver_draw_state *state, const driver_graphics_state *from)
{
    raster_fixed_state *raster = &state->raster;
    memcpy(raster->attributes, from->attributes, sizeof raster->attributes);
    raster->topology = from->topology;
    raster->primitive_restart = from->primitive_restart;
    for (size_t i = 0; i < RASTER_MAX_ATTRIBUTES; i++) {
        state->vertex_buffers[i].stride = from->strides[i];
        state->vertex_buffers[i].per_instance = from->rates[i].rate == VK_VERTEX_INPUT_RATE_INSTANCE;
        state->vertex_buffers[i].divisor = from->rates[i].divisor;
    }
}

static void flush_pre_rasterization(raster_fixed_state *raster, const driver_graphics_state *from)
{
    raster->viewport_count = MAX(from->viewport_count, 1);
    memcpy(raster->viewports, from->viewports, raster->viewport_count * sizeof *raster->viewports);
    memcpy(raster->scissors, from->scissors, raster->viewport_count * sizeof *raster->scissors);
    raster->patch_vertices = from->patch_vertices;
    raster->has_lower_left_domain = from->domain_origin == VK_TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT;
    raster->rasterized_stream = from->rasterized_stream;
    raster->discard_primitives = from->rasterizer_discard;
    raster->cull_mode = from->cull_mode;
    raster->front_face = from->front_face;
    raster->polygon_mode = from->polygon_mode;
    raster->last_vertex_provokes = from->provoking_vertex == VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT;
    raster->line_width = from->line_width;
    raster->line_mode = from->line_mode;
    raster->stipple = from->stipples_lines ? from->stipple : (raster_stipple){0};
    raster->skips_depth_clip = from->depth_clip == DRIVER_CLIP_UNLESS_CLAMPED
                                   ? from->depth_clamp
                                   : from->depth_clip == DRIVER_CLIP_NEVER;
    raster->has_signed_depth = from->has_signed_depth;
    raster->depth_clamp = from->depth_clamp;
    raster->depth_bias = from->depth_bias_enable ? from->depth_bias : (raster_depth_bias){0};
}

static void flush_fragment_shader(raster_fixed_state *raster, const driver_graphics_state *from)
{
    raster->depth_test = from->depth_test;
    raster->depth_write = from->depth_test && from->depth_write;
    raster->depth_compare = from->depth_test ? from->depth_compare : VK_COMPARE_OP_ALWAYS;
    raster->depth_bounds_test = from->depth_bounds_test;
    memcpy(raster->depth_bounds, from->depth_bounds, sizeof raster->depth_bounds);
    raster->stencil_test = from->stencil_test;
    for (size_t face = 0; face < COUNT_OF(raster->stencil); face++) {
        driver_stencil_ops ops = from->stencil_ops[face];
        raster->stencil[face] = (VkStencilOpState){
            .failOp = ops.fail,
            .passOp = ops.pass,
            .depthFailOp = ops.depth_fail,
            .compareOp = ops.compare,
            .compareMask = from->stencil_compare_mask[face],
            .writeMask = from->stencil_write_mask[face],
            .reference = from->stencil_reference[face],
        };
    }
}

static void flush_fragment_output(raster_fixed_state *raster, const driver_graphics_state *from)
{
    for (unsigned slot = 0; slot < RASTER_MAX_COLOR_TARGETS; slot++) {
        VkColorBlendEquationEXT how =
            from->blend_enables[slot] ? from->blend_equations[slot] : (VkColorBlendEquationEXT){0};
        raster->blend[slot] = (VkPipelineColorBlendAttachmentState){
            from->blend_enables[slot],
            how.srcColorBlendFactor,
            how.dstColorBlendFactor,
            how.colorBlendOp,
            how.srcAlphaBlendFactor,
            how.dstAlphaBlendFactor,
            how.alphaBlendOp,
            .colorWriteMask = from->disabled_targets >> slot & 1 ? 0 : from->write_masks[slot]};
    }
    memcpy(raster->advanced_blends, from->advanced_blends, sizeof raster->advanced_blends);
    memcpy(raster->blend_constants, from->blend_constants, sizeof raster->blend_constants);
    raster->uses_logic_op = from->uses_logic_op;
    raster->logic_op = from->logic_op;
    raster->samples_log2 = bit_width(from->samples >> 1);
    raster->shades_samples = from->min_sample_shading * (float)from->samples > 1;
    raster->masked_samples = from->masked_samples & bit_mask(1u << raster->samples_log2);
    raster->sample_shifts =
        from->has_custom_locations && raster->samples_log2 ? from->sample_shifts : (raster_sample_shifts){0};
    raster->alpha_to_coverage = from->alpha_to_coverage;
    raster->alpha_to_one = from->alpha_to_one;
}

const char *driver_flush_draw_state(driver_draw_state *state, const driver_pipeline_state *pipeline)
{
    const driver_state_mask dirty = state->dirty,
                            dynamic = pipeline ? pipeline->dynamic : DRIVER_ALL_STATE_GROUPS;
    if (!dirty)
        return NULL;
    if (pipeline && dirty == DRIVER_ALL_STATE_GROUPS)
        state->current = pipeline->fixed;
    driver_copy_state(&state->current, &state->dynamic, dirty & dynamic);
    if (dirty & DRIVER_VERTEX_INPUT_GROUPS)
        flush_vertex_input(state, &state->current);
    if (dirty & DRIVER_PRE_RASTERIZATION_GROUPS)
        flush_pre_rasterization(&state->raster, &state->current);
    if (dirty & DRIVER_FRAGMENT_SHADER_GROUPS)
        flush_fragment_shader(&state->raster, &state->current);
    if (dirty & DRIVER_FRAGMENT_OUTPUT_GROUPS)
        flush_fragment_output(&state->raster, &state->current);
    state->dirty = 0;
    state->is_repeat = false;
    return dirty & dynamic ? driver_check_state(&state->current, dynamic) : NULL;
}
