/* A draw is planned once, in the order of raster_plan_draw. State that shapes code goes into a key, which
 * selects a kernel. All other state goes into the raster_draw_state.
 *
 * Programs often make thousands of draws that differ only in their buffers, descriptors and push
 * constants. Such a draw starts from a copy of the previous plan.
 */
#include "raster/draw/plan.h"

#include "base/prefetch.h"
#include "raster/draw/block_variant.h"
#include "raster/draw/plan_check.h"
#include "raster/draw/plan_geometry.h"
#include "raster/draw/plan_pixels.h"
#include "raster/draw/plan_stages.h"
#include "raster/draw/scan_kernel.h"
#include "raster/program/bindings.h"

enum {
    BYTES_AHEAD = 4096 /* in the arena, to memory that a later draw will be planned in */
};

static bool repeats(const raster_draw_state *previous, const raster_draw *draw)
{
    return previous && draw->repeats_state && previous->samples_passed == draw->samples_passed &&
           previous->mixes_instances == raster_mixes_instances(draw) && !previous->stages &&
           !draw->counters && !draw->feedback && !previous->traced;
}

static bool plan_vertex_kernel(const raster_planner *planner, const raster_draw *draw,
                               raster_draw_state *planned)
{
    raster_key key;
    raster_clear_key(&key);
    raster_plan_geometry(draw, planner->area, planned, &key.vertex);
    if (!planned->stages)
        raster_plan_attributes(draw, &key.vertex);
    raster_variants *variants =
        planned->stages ? &draw->program->projection_kernels : &draw->program->kernels[IR_STAGE_VERTEX];
    planned->vertex_kernel = raster_variants_find(variants, &key, planned->uniforms.descriptors);
    return planned->vertex_kernel;
}

static bool plan_pixel_kernels(const raster_planner *planner, const raster_draw *draw,
                               raster_draw_state *planned)
{
    if (raster_box_is_empty(planned->bounds) || draw->state->discard_primitives)
        return true;
    raster_pixel_keys keys;
    raster_plan_pixels(&planner->pass, draw, planned, &keys);
    raster_key key;
    if (keys.has_early_z) {
        raster_clear_key(&key);
        key.depth = keys.early_z;
        planned->early_z_kernel = raster_variants_find(planner->early_z_kernels, &key, NULL);
        if (!planned->early_z_kernel)
            return false;
    }
    if (!keys.has_fragment)
        return true;
    raster_clear_key(&key);
    key.fragment = keys.fragment;
    planned->fragment_kernel =
        raster_variants_find(&draw->program->kernels[IR_STAGE_FRAGMENT], &key, planned->uniforms.descriptors);
    return planned->fragment_kernel;
}

/* A repeated draw has the previous draw's keys, except that its textures may have other formats or filters.
 */
static bool update_for_textures(raster_variants *variants, const raster_draw_state *planned,
                                raster_kernel **kernel)
{
    if (!*kernel || !variants->shader->textures)
        return true;
    raster_key key;
    memcpy(&key, (*kernel)->source.key, offsetof(raster_key, textures));
    key.calls_sampler_functions = false;
    *kernel = raster_variants_find(variants, &key, planned->uniforms.descriptors);
    return *kernel;
}

/* Faster variants of the pixel kernels, once they are worth compiling. */
static void plan_faster_kernels(const raster_planner *planner, const raster_draw_state *planned)
{
    raster_plan_scan_kernel(planner->early_z_kernels, planned);
    raster_plan_block_variant(planned->fragment_kernel, planned, planner->register_lanes);
    raster_plan_block_variant(planned->early_z_kernel, planned, planner->register_lanes);
}

static bool use_traced_kernel(raster_variants *variants, const raster_draw_state *traced,
                              raster_kernel **kernel)
{
    if (!*kernel)
        return true;
    raster_key key;
    memcpy(&key, (*kernel)->source.key, offsetof(raster_key, textures));
    key.calls_sampler_functions = false;
    key.is_traced = true;
    *kernel = raster_variants_find(variants, &key, traced->uniforms.descriptors);
    return *kernel;
}

/* The traced pixel's tile takes no shortcut that would hide a fragment from the trace, and none of those
 * shortcuts shows in a picture. Nor does starting a new wave where two quads overlap, unless the shader can
 * see its wave. */
static bool plan_trace(arena *a, const raster_planner *planner, const raster_draw *draw,
                       raster_draw_state *planned)
{
    const raster_observer *observer = draw->program->observer;
    if (!raster_observer_traces_pass(observer))
        return true;
    const uint32_t *pixel = raster_observer_request(observer)->traced;
    int32_t x = (int32_t)pixel[0], y = (int32_t)pixel[1];
    if (raster_box_is_empty(raster_box_intersect(planned->bounds, (raster_box){x, y, x, y})))
        return true;
    raster_draw_state *traced = arena_copy(a, planned, sizeof *planned);
    if (!traced)
        return false;
    planned->traced = traced;
    traced->is_traced = traced->shades_when_hidden = true;
    traced->makes_blocks = traced->is_opaque = false;
    traced->reads_tile |= !traced->observes_wave;
    traced->uniforms.observing.traced_pixel =
        pixel[1] % RASTER_TILE_SIZE * RASTER_TILE_SIZE + pixel[0] % RASTER_TILE_SIZE;
    return use_traced_kernel(planner->early_z_kernels, traced, &traced->early_z_kernel) &&
           use_traced_kernel(&draw->program->traced_kernels, traced, &traced->fragment_kernel);
}

/* The fixed-function state, and the kernels for that: first the geometry, then the pixels. */
static bool plan_state(arena *a, const raster_planner *planner, const raster_draw *draw,
                       raster_draw_state *planned)
{
    if (!plan_vertex_kernel(planner, draw, planned) || !plan_pixel_kernels(planner, draw, planned))
        return false;
    plan_faster_kernels(planner, planned);
    return plan_trace(a, planner, draw, planned);
}

static bool plan_with_stages(arena *a, const raster_planner *planner, const raster_draw *draw,
                             raster_draw_state *planned)
{
    raster_stage_plan *stages = raster_plan_stages(a, &planner->pass, draw, &planned->uniforms);
    if (!stages)
        return false;
    planned->stages = stages;
    const raster_draw_state common = *planned;
    for (uint32_t i = 0; i < stages->viewport_count; i++) {
        raster_draw_state *each = i ? arena_copy(a, &common, sizeof common) : planned;
        if (!each)
            return false;
        each->uniforms.viewport_index = i;
        stages->viewports[i] = each;
        if (!plan_state(a, planner, draw, each))
            return false;
        for (uint32_t k = 0; k < i; k++)
            stages->viewports_overlap |=
                !raster_box_is_empty(raster_box_intersect(each->bounds, stages->viewports[k]->bounds));
    }
    return true;
}

const raster_draw_state *raster_plan_draw(arena *a, const raster_planner *planner,
                                          const raster_draw_state *previous, const raster_draw *draw)
{
    raster_program *program = draw->program;
    bool is_repeat = repeats(previous, draw);
    raster_draw_state *planned =
        is_repeat ? arena_copy(a, previous, sizeof *previous) : arena_new(a, raster_draw_state);

    prefetch_range((const uint8_t *)planned + BYTES_AHEAD, sizeof *planned + 4 * CACHE_LINE,
                   /*for_writing=*/true);

    /* First what the draw reads: descriptors, push constants, indices and vertex buffers. */
    if (!planned || !raster_bind(a, program, draw->descriptors, draw->push_constants, &planned->uniforms) ||
        !raster_plan_vertex_input(a, draw, planned))
        return NULL;
    planned->uniforms.observing.draw = planner->draw_count;
    planned->uniforms.observing.label = draw->label;
    if (program->is_checked)
        raster_plan_checking(draw, &planned->uniforms.checking);
    if (!is_repeat) {
        bool ok = raster_needs_stages(draw) ? plan_with_stages(a, planner, draw, planned)
                                            : plan_state(a, planner, draw, planned);
        return ok ? planned : NULL;
    }
    if (!update_for_textures(&program->kernels[IR_STAGE_VERTEX], planned, &planned->vertex_kernel) ||
        !update_for_textures(&program->kernels[IR_STAGE_FRAGMENT], planned, &planned->fragment_kernel))
        return NULL;
    plan_faster_kernels(planner, planned);
    return planned;
}
