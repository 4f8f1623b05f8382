/* Turns depth, stencil, multisample and blend state into the keys of the early-Z and fragment kernels.
 * State that can have no effect is left out of the keys, so that it makes no new kernel and costs no time.
 *
 * This file decides between early-Z and late-Z (needs_late_z), and whether a draw is opaque enough for
 * hidden-surface removal.
 */
#include "raster/draw/plan_pixels.h"

#include <math.h>

#include "raster/kernel/sample_positions.h"
#include "raster/kernel/texel.h"
#include "raster/program/program.h"

static raster_target_key target_key(VkFormat vk_format, const raster_fixed_state *state, unsigned slot,
                                    unsigned location)
{
    const VkPipelineColorBlendAttachmentState *blend = &state->blend[slot];
    const raster_format *format = raster_format_get(vk_format);
    raster_target_key key = {.format = vk_format,
                             .location = location,
                             .write_mask = blend->colorWriteMask & raster_channel_mask(format)};
    if (!key.write_mask)
        return (raster_target_key){0};
    if (state->uses_logic_op) {
        key.uses_logic_op = state->logic_op != VK_LOGIC_OP_COPY && !raster_format_is_float(format) &&
                            format->encoding != RASTER_SRGB;
        key.logic_op = key.uses_logic_op ? state->logic_op & VK_LOGIC_OP_SET : 0;
    } else if (blend->blendEnable && !raster_format_is_integer(format) &&
               state->advanced_blends[slot].advancedBlendOp) {
        const VkColorBlendAdvancedEXT *how = &state->advanced_blends[slot];
        key.blends = true;
        key.equations[0] = key.equations[1] = (raster_blend_equation){
            .source = how->srcPremultiplied,
            .destination = how->dstPremultiplied,
            .op = RASTER_FIRST_ADVANCED_OP + (how->advancedBlendOp - VK_BLEND_OP_MULTIPLY_EXT)};
    } else if (blend->blendEnable && !raster_format_is_integer(format)) {
        key.blends = true;
        key.equations[0] = (raster_blend_equation){blend->srcColorBlendFactor, blend->dstColorBlendFactor,
                                                   blend->colorBlendOp};
        key.equations[1] = (raster_blend_equation){blend->srcAlphaBlendFactor, blend->dstAlphaBlendFactor,
                                                   blend->alphaBlendOp};
    }
    return key;
}

/* Returns whether any colour target is written. */
static bool plan_targets(const raster_pass *pass, const raster_draw *draw, raster_fragment_key *key,
                         raster_draw_state *planned)
{
    bool writes = false;
    planned->is_opaque = true;
    for (unsigned i = 0; i < RASTER_MAX_COLOR_TARGETS; i++) {
        if (!pass->colors[i].view)
            continue;
        VkFormat format = pass->colors[i].view->image.format;
        raster_target_key *target = &key->targets[i];
        uint32_t location = draw->state->remaps_outputs ? draw->state->output_locations[i] : i;
        if (location < RASTER_MAX_COLOR_TARGETS &&
            draw->program->shaders[IR_STAGE_FRAGMENT].outputs >> location & 1)
            *target = target_key(format, draw->state, i, location);
        bool replaces = !target->blends && !target->uses_logic_op &&
                        target->write_mask == raster_channel_mask(raster_format_get(format));
        writes |= target->write_mask != 0;
        planned->reads_tile |= target->write_mask && !replaces;
        planned->is_opaque &= replaces;
    }
    return writes;
}

static raster_stencil_key stencil_key(const VkStencilOpState *face, const raster_depth_key *depth)
{
    raster_stencil_key key = {.compare = face->compareOp};
    if (!(face->writeMask & UINT8_MAX))
        return key;
    if (face->compareOp != VK_COMPARE_OP_ALWAYS)
        key.on_fail = face->failOp;
    if (depth->format && depth->compare != VK_COMPARE_OP_ALWAYS)
        key.on_depth_fail = face->depthFailOp;
    key.on_pass = face->passOp;
    return key;
}

/* Whether only rounding can take depth out of the viewport's range. */
static bool is_depth_in_range(const raster_draw *draw)
{
    const raster_fixed_state *state = draw->state;
    return !state->skips_depth_clip && !draw->program->shaders[IR_STAGE_FRAGMENT].writes_depth &&
           state->depth_bias.constant == 0 && state->depth_bias.slope == 0;
}

static raster_depth_key tests_key(const raster_pass *pass, const raster_draw *draw)
{
    const raster_fixed_state *state = draw->state;
    raster_depth_key key = {.counts_samples = draw->samples_passed != NULL};
    if (pass->depth.view && (state->depth_test || state->depth_bounds_test)) {
        key.format = pass->depth.view->image.format;
        key.compare = state->depth_test ? state->depth_compare : VK_COMPARE_OP_ALWAYS;
        key.writes = state->depth_test && state->depth_write;
        key.is_unrestricted =
            state->has_unrestricted_depth && raster_format_is_float(raster_format_get(key.format));
        key.clamps =
            state->depth_test && (state->depth_clamp || (key.is_unrestricted && is_depth_in_range(draw)));
        key.tests_bounds = state->depth_bounds_test;
    }
    key.tests_stencil = pass->stencil.view && state->stencil_test;
    for (unsigned i = 0; key.tests_stencil && i < 2; i++)
        key.stencil[i] = stencil_key(&state->stencil[i], &key);
    key.samples_log2 = state->samples_log2;
    key.sample_shifts = state->sample_shifts;
    return key;
}

static void plan_uniforms(const raster_fixed_state *state, raster_uniforms *uniforms)
{
    memcpy(uniforms->blend_constants, state->blend_constants, sizeof state->blend_constants);
    memcpy(uniforms->depth_bounds, state->depth_bounds, sizeof state->depth_bounds);
    const VkViewport *viewport = &state->viewports[uniforms->viewport_index];
    uniforms->depth_range[0] = MIN(viewport->minDepth, viewport->maxDepth);
    uniforms->depth_range[1] = MAX(viewport->minDepth, viewport->maxDepth);
    for (unsigned i = 0; i < 2; i++) {
        const VkStencilOpState *face = &state->stencil[i];
        uniforms->stencil[i] = (raster_stencil_face){
            face->reference & UINT8_MAX, face->compareMask & UINT8_MAX, face->writeMask & UINT8_MAX};
    }
}

/* The constant depth bias for a normalized depth buffer. Vulkan requires a bias of one unit to change the
 * stored depth of every pixel, but we add the bias to an f32 plane, and interpolation could round a tiny
 * one away.
 *
 * Below 1, a multiple of 2^-23 is an even number of f32 steps, and so survives rounding. Hence the unit is
 * at least 2^-23, which is two levels of a 24-bit format, as Vulkan allows. For 16 bits, 2^-16 is just
 * under one level (1/65535), so a bias of a whole unit is raised to the next multiple of 2^-23 above a
 * level.
 */
static float unorm_depth_bias(float units, unsigned bits)
{
    float bias = ldexpf(fabsf(units), -(int)MIN(bits, 23));
    float resolvable = (float)divide_up(1 << 23, bit_mask(bits)) * 0x1p-23f;
    return copysignf(fabsf(units) >= 1 ? fmaxf(bias, resolvable) : bias, units);
}

static void plan_depth_bias(const raster_pass *pass, const raster_fixed_state *state,
                            raster_draw_state *planned)
{
    if (!pass->depth.view || !raster_draws_triangles(planned))
        return;
    const raster_format *format = raster_format_get(pass->depth.view->image.format);
    const raster_depth_bias *bias = &state->depth_bias;
    bool is_float = format->encoding == RASTER_SFLOAT;
    planned->bias_follows_exponent =
        is_float && bias->unit == VK_DEPTH_BIAS_REPRESENTATION_LEAST_REPRESENTABLE_VALUE_FORMAT_EXT;
    if (bias->unit == VK_DEPTH_BIAS_REPRESENTATION_FLOAT_EXT)
        planned->bias_constant = bias->constant;
    else if (is_float && !planned->bias_follows_exponent)
        planned->bias_constant = bias->constant * 0x1p-24f;
    else
        planned->bias_constant =
            is_float ? bias->constant * 0x1p-23f : unorm_depth_bias(bias->constant, format->channels[0].bits);
    planned->bias_slope = state->depth_bias.slope;
    planned->bias_clamp = state->depth_bias.clamp;
}

static void plan_samples(const raster_draw *draw, raster_fragment_key *key, raster_draw_state *planned)
{
    const raster_fixed_state *state = draw->state;
    const raster_shader *shader = &draw->program->shaders[IR_STAGE_FRAGMENT];
    planned->sample_count = 1u << state->samples_log2;
    for (unsigned s = 0; s < planned->sample_count; s++)
        planned->sample_mask |=
            state->masked_samples >> s & 1 ? 0 : (uint32_t)RASTER_QUAD_MASK << RASTER_QUAD_PIXELS * s;
    planned->sample_reach = raster_sample_reach(state->samples_log2, &state->sample_shifts);
    planned->sample_shifts = key->sample_shifts = state->sample_shifts;
    planned->samples_passed = draw->samples_passed;
    key->samples_log2 = state->samples_log2;
    key->shades_samples = planned->sample_count > 1 && shader->module &&
                          (state->shades_samples || shader->module->info.sample_shading);
    key->alpha_to_coverage = state->alpha_to_coverage && shader->writes_alpha;
    key->alpha_to_one = state->alpha_to_one;
    key->smooths_lines = planned->line_mode == VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH;
}

/* Early-Z tests depth and stencil before the shader runs. It would give a wrong result if the shader
 * supplies the tested value, if the shader stores to memory even for pixels that fail, or if the shader
 * can drop a sample whose test has written or counted something. A shader may ask for early tests all the
 * same. */
static bool needs_late_z(const raster_depth_key *tests, const raster_shader *shader, bool drops_samples)
{
    if (!shader->module || shader->module->info.early_fragment_tests)
        return false;
    return (tests->format && (shader->writes_depth || shader->writes_buffers)) ||
           (tests->tests_stencil && (shader->writes_stencil || shader->writes_buffers)) ||
           (drops_samples && (tests->writes || raster_writes_stencil(tests) || tests->counts_samples));
}

static raster_hi_z_state plan_hi_z(const raster_depth_key *tests, bool is_late)
{
    static const int directions[VK_COMPARE_OP_ALWAYS + 1] = {
        [VK_COMPARE_OP_LESS] = 1,
        [VK_COMPARE_OP_LESS_OR_EQUAL] = 1,
        [VK_COMPARE_OP_GREATER] = -1,
        [VK_COMPARE_OP_GREATER_OR_EQUAL] = -1,
    };
    if (!tests->format || tests->compare >= COUNT_OF(directions))
        return (raster_hi_z_state){.writes = tests->writes};
    const raster_format *format = raster_format_get(tests->format);
    return (raster_hi_z_state){
        .direction = directions[tests->compare],
        .writes = tests->writes,
        .can_cull = directions[tests->compare] && !is_late && !tests->tests_stencil && !tests->tests_bounds &&
                    !tests->clamps && !tests->is_unrestricted,
        .bits = format->channels[0].bits,
        .step = raster_format_is_float(format) ? 0 : 4 / (float)bit_mask(format->channels[0].bits),
    };
}

static bool changes_stencil(const VkStencilOpState *face)
{
    return face->writeMask && (face->failOp != VK_STENCIL_OP_KEEP || face->passOp != VK_STENCIL_OP_KEEP ||
                               face->depthFailOp != VK_STENCIL_OP_KEEP);
}

/* A tile loads only the attachments that a draw uses, and stores only those that one writes. */
static void plan_slots(const raster_fixed_state *state, raster_draw_state *planned)
{
    raster_slots colors = 0;
    for (unsigned slot = 0; slot < RASTER_MAX_COLOR_TARGETS; slot++)
        colors |= (state->blend[slot].colorWriteMask != 0) << slot;
    bool uses_depth = state->depth_test || state->depth_bounds_test;
    bool writes_depth = state->depth_test && state->depth_write;
    bool writes_stencil =
        state->stencil_test && (changes_stencil(&state->stencil[0]) || changes_stencil(&state->stencil[1]));
    planned->used_slots =
        colors | uses_depth << RASTER_DEPTH_SLOT | state->stencil_test << RASTER_STENCIL_SLOT;
    planned->written_slots =
        colors | writes_depth << RASTER_DEPTH_SLOT | writes_stencil << RASTER_STENCIL_SLOT;
}

void raster_plan_pixels(const raster_pass *pass, const raster_draw *draw, raster_draw_state *planned,
                        raster_pixel_keys *keys)
{
    const raster_shader *shader = &draw->program->shaders[IR_STAGE_FRAGMENT];
    memset(keys, 0, sizeof *keys);
    plan_samples(draw, &keys->fragment, planned);
    if (!planned->sample_mask)
        return;
    plan_uniforms(draw->state, &planned->uniforms);
    plan_depth_bias(pass, draw->state, planned);

    raster_depth_key tests = tests_key(pass, draw);
    bool drops_samples = shader->discards || shader->writes_sample_mask || keys->fragment.alpha_to_coverage;
    planned->is_late_z = needs_late_z(&tests, shader, drops_samples);
    *(planned->is_late_z ? &keys->fragment.depth : &keys->early_z) = tests;
    planned->hi_z = plan_hi_z(&tests, planned->is_late_z);
    keys->has_early_z = raster_has_tests(&keys->early_z);
    bool is_counted =
        shader->module && draw->counters && draw->counters->statistics[RASTER_FRAGMENT_INVOCATIONS];
    keys->has_fragment = plan_targets(pass, draw, &keys->fragment, planned) || planned->is_late_z ||
                         shader->writes_buffers || is_counted || raster_prints(shader);
    planned->observes_wave = shader->observes_wave;
    planned->shades_when_hidden =
        planned->is_late_z || shader->writes_buffers || shader->observes_wave || is_counted;
    planned->interlocks = shader->module && shader->module->info.interlocks;
    planned->reads_tile |= planned->is_late_z || planned->interlocks;
    /* A block is drawn with all its samples. Blocks also group pixels into waves differently from quads,
     * which must not show. Blocks and hidden-surface removal take only quads of one record. */
    bool has_short_quads = raster_draw_quad_records(planned) == 1;
    planned->makes_blocks = has_short_quads &&
                            planned->sample_mask == bit_mask(RASTER_QUAD_PIXELS * planned->sample_count) &&
                            !shader->writes_buffers && !shader->observes_wave && !shader->site_count &&
                            !planned->viewport_splits_pixels && !planned->stipple.factor;
    planned->is_opaque &= has_short_quads && !drops_samples && !planned->shades_when_hidden;
    if (keys->has_early_z || keys->has_fragment)
        plan_slots(draw->state, planned);
}
