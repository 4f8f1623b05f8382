/* State that can have no effect is left out of the keys, so that it makes no new kernel and costs no time. */
#include "raster/draw/plan_pixels.h"

#include <math.h>

#include "raster/kernel/sample_positions.h"
#include "raster/kernel/texel.h"
#include "raster/program/program.h"

static raster_target_key target_key(VkFormat vk_format, const raster_state *state, unsigned location)
{
    const VkPipelineColorBlendAttachmentState *blend = &state->blend[location];
    const raster_format *format = raster_format_get(vk_format);
    raster_target_key key = {.format = vk_format,
                             .write_mask = blend->colorWriteMask & raster_channel_mask(format)};
    if (!key.write_mask)
        return (raster_target_key){0};
    if (state->uses_logic_op) {
        key.uses_logic_op = state->logic_op != VK_LOGIC_OP_COPY && !raster_format_is_float(format) &&
                            format->encoding != RASTER_SRGB;
        key.logic_op = key.uses_logic_op ? state->logic_op & VK_LOGIC_OP_SET : 0;
    } else if (blend->blendEnable && !raster_format_is_integer(format)) {
        key.blends = true;
        key.equations[0] = (raster_blend_equation){blend->srcColorBlendFactor, blend->dstColorBlendFactor,
                                                   blend->colorBlendOp};
        key.equations[1] = (raster_blend_equation){blend->srcAlphaBlendFactor, blend->dstAlphaBlendFactor,
                                                   blend->alphaBlendOp};
    }
    return key;
}

/* Says whether any target is written. */
static bool fill_targets(const raster_pass *pass, const raster_draw *draw, raster_fragment_key *key,
                         raster_draw_state *job)
{
    bool writes = false;
    job->hides = true;
    for (unsigned i = 0; i < RASTER_MAX_COLOR_TARGETS; i++) {
        if (!pass->colors[i].view)
            continue;
        VkFormat format = pass->colors[i].view->image.format;
        raster_target_key *target = &key->targets[i];
        if (draw->program->fragment.outputs >> i & 1)
            *target = target_key(format, draw->state, i);
        bool replaces = !target->blends && !target->uses_logic_op &&
                        target->write_mask == raster_channel_mask(raster_format_get(format));
        writes |= target->write_mask != 0;
        job->reads_tile |= target->write_mask && !replaces;
        job->hides &= replaces;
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
    const raster_state *state = draw->state;
    return !state->skips_depth_clip && !draw->program->fragment.writes_depth &&
           state->depth_bias_constant == 0 && state->depth_bias_slope == 0;
}

static raster_depth_key tests_key(const raster_pass *pass, const raster_draw *draw)
{
    const raster_state *state = draw->state;
    raster_depth_key key = {.counts = draw->samples_passed != NULL};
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
    key.is_multisampled = state->is_multisampled;
    return key;
}

static void fill_uniforms(const raster_state *state, raster_uniforms *uniforms)
{
    memcpy(uniforms->blend_constants, state->blend_constants, sizeof state->blend_constants);
    memcpy(uniforms->depth_bounds, state->depth_bounds, sizeof state->depth_bounds);
    uniforms->depth_range[0] = MIN(state->viewport.minDepth, state->viewport.maxDepth);
    uniforms->depth_range[1] = MAX(state->viewport.minDepth, state->viewport.maxDepth);
    for (unsigned i = 0; i < 2; i++) {
        const VkStencilOpState *face = &state->stencil[i];
        uniforms->stencil[i] = (raster_stencil_face){
            face->reference & UINT8_MAX, face->compareMask & UINT8_MAX, face->writeMask & UINT8_MAX};
    }
}

/* A bias of one unit must change the stored depth at every pixel, but it is added to an f32 plane. A multiple
 * of 2^-23 is an even number of an f32's steps anywhere below 1, so interpolation cannot round it away. Hence
 * the unit is never less than that, which is two levels of a 24-bit format, as Vulkan allows. And 2^-16 is a
 * hair under a 16-bit level, so a whole unit is raised to the next such multiple. */
static float unorm_depth_bias(float units, unsigned bits)
{
    float bias = ldexpf(fabsf(units), -(int)MIN(bits, 23));
    float resolvable = (float)divide_up(1 << 23, bit_mask(bits)) * 0x1p-23f;
    return copysignf(fabsf(units) >= 1 ? fmaxf(bias, resolvable) : bias, units);
}

static void fill_depth_bias(const raster_pass *pass, const raster_state *state, raster_draw_state *job)
{
    if (!pass->depth.view || !raster_draws_triangles(job))
        return;
    const raster_format *format = raster_format_get(pass->depth.view->image.format);
    job->bias_follows_exponent = format->encoding == RASTER_SFLOAT;
    job->bias_constant = job->bias_follows_exponent
                             ? state->depth_bias_constant * 0x1p-23f
                             : unorm_depth_bias(state->depth_bias_constant, format->channels[0].bits);
    job->bias_slope = state->depth_bias_slope;
    job->bias_clamp = state->depth_bias_clamp;
}

static void fill_samples(const raster_draw *draw, raster_fragment_key *key, raster_draw_state *job)
{
    const raster_state *state = draw->state;
    const raster_shader *shader = &draw->program->fragment;
    for (unsigned s = 0; s < (state->is_multisampled ? RASTER_MAX_SAMPLES : 1); s++)
        job->drawn_samples |= state->masked_samples >> s & 1 ? 0 : 0xf << 4 * s;
    job->sample_reach = state->is_multisampled ? RASTER_SAMPLE_REACH : 0;
    job->samples_passed = draw->samples_passed;
    key->is_multisampled = state->is_multisampled;
    key->shades_samples = state->is_multisampled && shader->module &&
                          (state->shades_samples || shader->module->info.sample_shading);
    key->alpha_to_coverage = state->alpha_to_coverage && shader->writes_alpha;
    key->alpha_to_one = state->alpha_to_one;
}

/* Whether it would show if the tests did not wait for the shader. */
static bool must_test_late(const raster_depth_key *tests, const raster_shader *shader, bool drops_samples)
{
    if (!shader->module || shader->module->info.early_fragment_tests)
        return false;
    return (tests->format && (shader->writes_depth || shader->writes_buffers)) ||
           (tests->tests_stencil && (shader->writes_stencil || shader->writes_buffers)) ||
           (drops_samples && (tests->writes || raster_writes_stencil(tests) || tests->counts));
}

static raster_depth_order depth_order(const raster_depth_key *tests, bool is_late)
{
    static const int directions[VK_COMPARE_OP_ALWAYS + 1] = {
        [VK_COMPARE_OP_LESS] = 1,
        [VK_COMPARE_OP_LESS_OR_EQUAL] = 1,
        [VK_COMPARE_OP_GREATER] = -1,
        [VK_COMPARE_OP_GREATER_OR_EQUAL] = -1,
    };
    if (!tests->format || tests->compare >= COUNT_OF(directions))
        return (raster_depth_order){.writes = tests->writes};
    const raster_format *format = raster_format_get(tests->format);
    return (raster_depth_order){
        .direction = directions[tests->compare],
        .writes = tests->writes,
        .is_plain = directions[tests->compare] && !is_late && !tests->tests_stencil && !tests->tests_bounds &&
                    !tests->clamps && !tests->is_unrestricted,
        .step = raster_format_is_float(format) ? 0 : 4 / (float)bit_mask(format->channels[0].bits),
    };
}

void raster_plan_pixels(const raster_pass *pass, const raster_draw *draw, raster_draw_state *job,
                        raster_pixel_plan *plan)
{
    const raster_shader *shader = &draw->program->fragment;
    memset(plan, 0, sizeof *plan);
    fill_samples(draw, &plan->fragment, job);
    if (!job->drawn_samples)
        return;
    fill_uniforms(draw->state, &job->uniforms);
    fill_depth_bias(pass, draw->state, job);

    raster_depth_key tests = tests_key(pass, draw);
    bool drops_samples = shader->discards || shader->writes_sample_mask || plan->fragment.alpha_to_coverage;
    job->tests_depth_late = must_test_late(&tests, shader, drops_samples);
    *(job->tests_depth_late ? &plan->fragment.depth : &plan->early) = tests;
    job->depth_order = depth_order(&tests, job->tests_depth_late);
    plan->tests_early = raster_has_tests(&plan->early);
    plan->shades =
        fill_targets(pass, draw, &plan->fragment, job) || job->tests_depth_late || shader->writes_buffers;
    job->observes_wave = shader->observes_wave;
    job->shades_hidden = job->tests_depth_late || shader->writes_buffers || shader->observes_wave;
    job->reads_tile |= job->tests_depth_late;
    /* Blocks put other pixels together in a wave, which these shaders could tell. */
    job->makes_blocks = job->drawn_samples == bit_mask(job->sample_reach ? 4 * RASTER_MAX_SAMPLES : 4) &&
                        !shader->writes_buffers && !shader->observes_wave && !shader->site_count &&
                        !job->splits_pixels;
    job->hides &= !drops_samples && !job->shades_hidden;
}
