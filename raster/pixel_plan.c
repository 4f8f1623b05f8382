#include "raster/pixel_plan.h"

#include <math.h>

#include "raster/kernel/texel.h"
#include "raster/program.h"

static raster_target_key target_key(VkFormat vk_format, const VkPipelineColorBlendAttachmentState *blend)
{
    const raster_format *format = raster_format_get(vk_format);
    raster_target_key key = {.write_mask = blend->colorWriteMask & raster_channel_mask(format)};
    key.format = key.write_mask ? vk_format : VK_FORMAT_UNDEFINED;
    if (!key.write_mask || !blend->blendEnable || raster_format_is_integer(format))
        return key;
    key.blends = true;
    key.equations[0] =
        (raster_blend_equation){blend->srcColorBlendFactor, blend->dstColorBlendFactor, blend->colorBlendOp};
    key.equations[1] =
        (raster_blend_equation){blend->srcAlphaBlendFactor, blend->dstAlphaBlendFactor, blend->alphaBlendOp};
    return key;
}

/* Says whether any target is written. */
static bool fill_targets(const raster_pass *pass, const raster_draw *draw, raster_fragment_key *key,
                         raster_job *job)
{
    bool writes = false;
    job->hides = true;
    for (unsigned i = 0; i < RASTER_MAX_COLOR_TARGETS; i++) {
        if (!pass->colors[i].view)
            continue;
        VkFormat format = pass->colors[i].view->image.format;
        raster_target_key *target = &key->targets[i];
        if (draw->program->fragment.outputs >> i & 1)
            *target = target_key(format, &draw->state->blend[i]);
        bool replaces =
            !target->blends && target->write_mask == raster_channel_mask(raster_format_get(format));
        writes |= target->write_mask != 0;
        job->reads_tile |= target->write_mask && !replaces;
        job->hides &= replaces;
    }
    return writes;
}

static void fill_depth_bias(const raster_pass *pass, const raster_state *state, raster_job *job)
{
    if (!pass->depth.view || !raster_job_draws_triangles(job))
        return;
    const raster_format *format = raster_format_get(pass->depth.view->image.format);
    job->bias_follows_exponent = format->encoding == RASTER_SFLOAT;
    job->bias_constant =
        ldexpf(state->depth_bias_constant, job->bias_follows_exponent ? -23 : -format->channels[0].bits);
    job->bias_slope = state->depth_bias_slope;
    job->bias_clamp = state->depth_bias_clamp;
}

void raster_plan_pixels(const raster_pass *pass, const raster_draw *draw, raster_job *job,
                        raster_pixel_plan *plan)
{
    const raster_state *state = draw->state;
    const raster_shader *shader = &draw->program->fragment;
    memset(plan, 0, sizeof *plan);
    memcpy(job->uniforms.blend_constants, state->blend_constants, sizeof state->blend_constants);
    fill_depth_bias(pass, state, job);
    raster_depth_key depth = {0};
    if (pass->depth.view && state->depth_test)
        depth = (raster_depth_key){pass->depth.view->image.format, state->depth_compare, state->depth_write};
    job->tests_depth_late =
        depth.format &&
        (shader->writes_depth || shader->writes_buffers || (shader->discards && depth.writes)) &&
        !shader->module->info.early_fragment_tests;
    plan->tests_early = depth.format && !job->tests_depth_late;
    *(job->tests_depth_late ? &plan->fragment.depth : &plan->early) = depth;
    plan->shades =
        fill_targets(pass, draw, &plan->fragment, job) || job->tests_depth_late || shader->writes_buffers;
    job->shades_hidden = job->tests_depth_late || shader->writes_buffers || shader->observes_wave;
    job->reads_tile |= job->tests_depth_late;
    job->hides &= !shader->discards && !job->shades_hidden;
}
