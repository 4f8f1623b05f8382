/* Decides whether a draw goes through the general front end, finds the kernel of each stage, and sizes its
 * chunks by how much the stages can amplify their input. */
#include "raster/draw/plan_stages.h"

#include "raster/draw/plan_geometry.h"
#include "raster/program/program.h"

enum {
    CHUNK_PATCHES = 16,
    CHUNK_OUTPUTS = 16384, /* the vertices that a chunk is guessed to make, at most */
    /* A patch is guessed to have this fraction of the vertices that the highest levels give. A batch of such
     * patches can therefore overshoot its memory budget by this factor, and no more. */
    PATCH_FRACTION = 8,
};

static const ir_module *module_of(const raster_draw *draw, ir_stage stage)
{
    return draw->program->shaders[stage].module;
}

bool raster_needs_stages(const raster_draw *draw)
{
    const raster_linkage *linkage = &draw->program->linkage;
    return linkage->last != &draw->program->shaders[IR_STAGE_VERTEX] || linkage->needs_primitive_ids ||
           raster_writes_builtin(linkage->last, IR_BUILTIN_LAYER) ||
           raster_writes_builtin(linkage->last, IR_BUILTIN_VIEWPORT_INDEX) || draw->counters ||
           draw->feedback || draw->state->rasterized_stream;
}

bool raster_geometry_has_effects(const raster_draw *draw)
{
    bool has_effects = draw->counters || draw->feedback;
    for (ir_stage stage = IR_STAGE_VERTEX; stage < IR_STAGE_FRAGMENT; stage++)
        has_effects |=
            draw->program->shaders[stage].writes_buffers || raster_prints(&draw->program->shaders[stage]);
    return has_effects;
}

raster_topology raster_input_shape(const raster_draw *draw)
{
    if (module_of(draw, IR_STAGE_TESS_CONTROL)) {
        uint8_t size = (uint8_t)draw->state->patch_vertices;
        return (raster_topology){.vertex_count = size, .span = size, .step = size, .spacing = 1};
    }
    raster_topology shape = raster_topologies[draw->state->topology];
    if (module_of(draw, IR_STAGE_GEOMETRY)) {
        /* Only a geometry shader sees adjacent vertices. */
        shape.vertex_count = shape.span;
        shape.first = 0;
        shape.spacing = 1;
    }
    return shape;
}

unsigned raster_rasterized_size(const raster_draw *draw)
{
    const raster_tessellation *tessellation = &draw->program->linkage.tessellation;
    if (module_of(draw, IR_STAGE_GEOMETRY))
        return module_of(draw, IR_STAGE_GEOMETRY)->info.modes[IR_MODE_OUTPUT_SIZE];
    return module_of(draw, IR_STAGE_TESS_CONTROL) ? raster_tessellated_size(tessellation)
                                                  : raster_topologies[draw->state->topology].vertex_count;
}

static void plan_chunks(const raster_draw *draw, raster_stage_plan *plan)
{
    const uint32_t patch_points = (RASTER_MAX_TESS_LEVEL + 1) * (RASTER_MAX_TESS_LEVEL + 1);
    const ir_module *geometry = module_of(draw, IR_STAGE_GEOMETRY);
    bool has_patches = module_of(draw, IR_STAGE_TESS_CONTROL);
    uint32_t size = raster_input_shape(draw).vertex_count;
    plan->amplification = has_patches ? patch_points / PATCH_FRACTION : size;
    if (geometry) {
        const uint32_t *modes = geometry->info.modes;
        /* A mesh has about two triangles for each vertex. */
        plan->amplification = (has_patches ? 2 * plan->amplification : 1) *
                              MAX(modes[IR_MODE_INVOCATIONS], 1) * MAX(modes[IR_MODE_OUTPUT_VERTICES], 1);
    }
    plan->chunk_primitives =
        CLAMP(CHUNK_OUTPUTS / plan->amplification, 1, has_patches ? CHUNK_PATCHES : UINT16_MAX);
}

static bool find_kernels(const raster_draw *draw, const raster_uniforms *uniforms, raster_stage_plan *plan)
{
    for (ir_stage stage = IR_STAGE_VERTEX; stage < IR_STAGE_FRAGMENT; stage++) {
        if (!module_of(draw, stage))
            continue;
        raster_key key;
        raster_clear_key(&key);
        key.vertex.feeds_stages = true;
        if (stage == IR_STAGE_VERTEX)
            raster_plan_attributes(draw, &key.vertex);
        plan->kernels[stage] =
            raster_variants_find(&draw->program->kernels[stage], &key, uniforms->descriptors);
        if (!plan->kernels[stage])
            return false;
    }
    return true;
}

/* Without attachments, Zink 22 declares one layer and draws to many. */
static uint32_t count_layers(const raster_pass *pass)
{
    if (pass->view_mask)
        return 0;
    for (unsigned slot = 0; slot < RASTER_SLOT_COUNT; slot++) {
        if (pass->slots[slot].view)
            return MAX(pass->layer_count, 1);
    }
    return RASTER_MAX_LAYERS;
}

raster_stage_plan *raster_plan_stages(arena *a, const raster_pass *pass, const raster_draw *draw,
                                      const raster_uniforms *uniforms)
{
    raster_stage_plan *plan = arena_new(a, raster_stage_plan);
    if (!plan || !find_kernels(draw, uniforms, plan))
        return NULL;
    const raster_fixed_state *state = draw->state;
    plan_chunks(draw, plan);
    plan->has_lower_left_domain = state->has_lower_left_domain;
    if (draw->counters)
        plan->counters = *draw->counters;
    plan->feedback = draw->feedback;
    plan->rasterized_stream = state->rasterized_stream;
    plan->layer_count = count_layers(pass);
    bool chooses_viewport = raster_writes_builtin(draw->program->linkage.last, IR_BUILTIN_VIEWPORT_INDEX);
    plan->viewport_count = chooses_viewport ? MAX(state->viewport_count, 1) : 1;
    return plan;
}
