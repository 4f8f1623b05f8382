/* Runs the control kernel on a batch of patches, and then tessellates them one by one. The points of several
 * patches gather into one group for the evaluation kernel, whose primitives are the next batch. */
#include "raster/geometry/stages.h"
#include "raster/geometry/tessellator.h"

enum {
    FULL_GROUP = 1024, /* points; a group ends with the patch that takes it past this */
    GROUP_POINTS = FULL_GROUP + RASTER_MAX_PATCH_POINTS + 2 * IR_MAX_WIDTH,
    GROUP_PRIMITIVES = 2 * GROUP_POINTS,
};

typedef struct patch_group {
    raster_patch_mesh mesh; /* of the latest patch; the next often has the same levels */
    uint32_t point_count, primitive_count;
    float coordinates[GROUP_POINTS][2];
    uint32_t patches[GROUP_POINTS / RASTER_QUAD_PIXELS];
    uint32_t indices[3 * GROUP_PRIMITIVES], ids[GROUP_PRIMITIVES];
} patch_group;

/* The kernel knows padding by its negative u. */
static void pad_points(patch_group *group, unsigned multiple, uint32_t patch)
{
    for (; group->point_count % multiple; group->point_count++) {
        group->coordinates[group->point_count][0] = group->coordinates[group->point_count][1] = -0.0f;
        group->patches[group->point_count / RASTER_QUAD_PIXELS] = patch;
    }
}

static void add_patch(patch_group *group, unsigned primitive_size, uint32_t patch, uint32_t id)
{
    const raster_patch_mesh *mesh = &group->mesh;
    const uint32_t base = group->point_count, index_count = mesh->index_count,
                   primitives = index_count / primitive_size;
    memcpy(group->coordinates[base], mesh->points, mesh->point_count * sizeof mesh->points[0]);
    for (uint32_t i = 0; i < mesh->point_count; i += RASTER_QUAD_PIXELS)
        group->patches[(base + i) / RASTER_QUAD_PIXELS] = patch;
    uint32_t *indices = &group->indices[group->primitive_count * primitive_size],
             *ids = &group->ids[group->primitive_count];
    for (uint32_t i = 0; i < index_count; i++)
        indices[i] = base + mesh->indices[i];
    for (uint32_t i = 0; i < primitives; i++)
        ids[i] = id;
    group->point_count += mesh->point_count;
    group->primitive_count += primitives;
    pad_points(group, RASTER_QUAD_PIXELS, patch);
}

/* Empties the group. `params` has the control kernel's results. */
static bool evaluate(const raster_stage *stage, patch_group *group, raster_stage_params params)
{
    const raster_kernel *kernel = stage->chunk->draw->stages->kernels[IR_STAGE_TESS_EVALUATION];
    const raster_tessellation *modes = &kernel->source.linkage->tessellation;
    raster_primitive_batch out = {.layout = kernel->source.shader->output_layout,
                                  .count = group->primitive_count,
                                  .size = raster_tessellated_size(modes),
                                  .indices = group->indices,
                                  .ids = group->ids};
    params.count = group->point_count;
    pad_points(group, kernel->source.width, 0);
    params.inputs = params.outputs;
    params.input_size = modes->patch_vertices;
    params.indices = group->patches;
    params.coordinates = group->coordinates[0];
    params.outputs = out.vertices =
        raster_scratch_reserve(&stage->memory->vertices[IR_STAGE_TESS_EVALUATION],
                               (size_t)GROUP_POINTS * raster_io_stride(out.layout));
    group->point_count = group->primitive_count = 0;
    return out.vertices &&
           (!out.count || !raster_run_kernel(kernel, &params) || stage->sink(stage->context, &out));
}

/* Gives the control kernel zeroed memory for its outputs and its state. */
static bool reserve_patches(const raster_stage *stage, const raster_kernel *kernel,
                            raster_stage_params *params)
{
    const raster_linkage *linkage = kernel->source.linkage;
    size_t patches = params->count * raster_io_stride(linkage->patch_layout),
           vertices = params->count * linkage->tessellation.patch_vertices *
                      raster_io_stride(kernel->source.shader->output_layout),
           size = patches + vertices + align_up(params->count, kernel->source.width) * kernel->memory_size;
    params->patches = raster_scratch_reserve(&stage->memory->vertices[IR_STAGE_TESS_CONTROL], size);
    if (!params->patches)
        return false;
    memset(params->patches, 0, size);
    params->outputs = params->patches + patches;
    params->state = params->outputs + vertices;
    return true;
}

bool raster_run_tessellation_stage(void *context, const raster_primitive_batch *batch)
{
    const raster_stage *stage = context;
    const raster_draw_state *draw = stage->chunk->draw;
    const raster_kernel *kernel = draw->stages->kernels[IR_STAGE_TESS_CONTROL];
    raster_stage_params params = raster_stage_inputs(stage, batch);
    params.count = batch->count;
    patch_group *group =
        raster_scratch_reserve(&stage->memory->connectivity[IR_STAGE_TESS_EVALUATION], sizeof *group);
    if (!group || !reserve_patches(stage, kernel, &params))
        return false;
    if (!raster_run_kernel(kernel, &params))
        return true;
    raster_count(draw, RASTER_CONTROL_PATCHES, batch->count);

    raster_tessellation modes = draw->linkage->tessellation;
    modes.is_clockwise ^= draw->stages->has_lower_left_domain;
    const raster_io_layout layout = draw->linkage->patch_layout;
    raster_tess_levels levels;
    raster_patch_divisions previous = {0};
    group->point_count = group->primitive_count = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        const uint8_t *patch = params.patches + (size_t)i * raster_io_stride(layout);
        memcpy(levels.outer, patch + raster_io_offset(layout, IR_OUTER_LEVELS_WORD), sizeof levels.outer);
        memcpy(levels.inner, patch + raster_io_offset(layout, IR_INNER_LEVELS_WORD), sizeof levels.inner);
        raster_patch_divisions divisions = raster_divide_patch(&modes, &levels);
        if (i == 0 || memcmp(&divisions, &previous, sizeof divisions) != 0)
            raster_tessellate(&modes, &divisions, &group->mesh);
        previous = divisions;
        raster_count(draw, RASTER_EVALUATION_INVOCATIONS, group->mesh.point_count);
        add_patch(group, raster_tessellated_size(&modes), i, batch->ids[i]);
        if (group->point_count >= FULL_GROUP && !evaluate(stage, group, params))
            return false;
    }
    return evaluate(stage, group, params);
}
