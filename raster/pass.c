/* Recording a render pass. A draw becomes a job and its chunks, which go straight to the workers. */
#include "raster/geometry/batch.h"
#include "raster/draw/block_variant.h"
#include "raster/draw/plan.h"
#include "raster/program/program.h"
#include "raster/simd/simd.h"

void raster_abandon_pass(raster_device *device)
{
    raster_drop_chunks(device);
    device->recording.has_failed = true;
}

static bool fail(raster_device *device, tw_error *error)
{
    raster_abandon_pass(device);
    return error_set(error, "out of memory in a render pass");
}

static bool require_kernel(raster_recording *r, raster_kernel *kernel)
{
    if (!kernel || kernel->entry || kernel->is_given_up)
        return true;
    array_foreach (waiting, &r->uncompiled) {
        if (*waiting == kernel)
            return true;
    }
    return array_push(&r->arena, &r->uncompiled, kernel);
}

static bool require_block_kernels(raster_device *device, const raster_draw *draw,
                                  const raster_draw_state *job)
{
    raster_kernel *fragment =
        raster_plan_block_variant(&draw->program->fragment_kernels, job->fragment_kernel, job, draw->count);
    raster_kernel *depth =
        raster_plan_block_variant(&device->depth_kernels, job->depth_kernel, job, draw->count);
    return require_kernel(&device->recording, fragment) && require_kernel(&device->recording, depth);
}

static void fit_inside(raster_recording *r, const raster_image *image)
{
    const raster_level *level = &image->levels[0];
    r->area =
        raster_box_intersect(r->area, raster_box_of((VkRect2D){.extent = {level->width, level->height}}));
    r->layer_count = MIN(r->layer_count, level->slices);
}

static bool add_resolve(raster_device *device, raster_target *target, const raster_attachment *attachment)
{
    raster_recording *r = &device->recording;
    target->resolve = &attachment->resolve->image;
    r->resolved |= 1 << target->slot;
    fit_inside(r, target->resolve);

    VkFormat format = target->image->format;
    VkResolveModeFlagBits mode = attachment->resolve_mode;
    if (mode == VK_RESOLVE_MODE_SAMPLE_ZERO_BIT || target->samples == 1 ||
        (mode == VK_RESOLVE_MODE_AVERAGE_BIT && raster_format_is_integer(raster_format_get(format))))
        return true;
    raster_key key;
    raster_clear_key(&key);
    key.resolve = (raster_resolve_key){format, mode};
    target->resolve_kernel = raster_variants_find(&device->resolve_kernels, &key, NULL);
    return target->resolve_kernel && require_kernel(r, target->resolve_kernel);
}

/* An attachment whose contents are undefined is cleared to zero, so that no picture depends on what a worker
 * drew before. */
static bool add_target(raster_device *device, const raster_attachment *attachment, unsigned slot)
{
    raster_recording *r = &device->recording;
    const raster_image *image = &attachment->view->image;
    raster_target *target = &r->targets[r->target_count];
    *target = (raster_target){
        .image = image,
        .slot = slot,
        .texel_size = raster_format_get(image->format)->size,
        .samples = raster_image_samples(image),
        .offset = r->target_count ? target[-1].offset + raster_tile_size(&target[-1]) : 0,
        .store = attachment->store,
    };
    r->target_count++;
    r->loaded |= (attachment->load == VK_ATTACHMENT_LOAD_OP_LOAD) << slot;
    fit_inside(r, image);
    if (attachment->resolve && !add_resolve(device, target, attachment))
        return false;
    return attachment->load != VK_ATTACHMENT_LOAD_OP_CLEAR ||
           raster_encode_texel(image->format, attachment->clear, target->clear);
}

static raster_grid grid_of(raster_box area)
{
    if (raster_box_is_empty(area))
        return (raster_grid){0};
    uint32_t left = area.left / RASTER_TILE_SIZE, top = area.top / RASTER_TILE_SIZE;
    uint32_t columns = area.right / RASTER_TILE_SIZE - left + 1;
    return (raster_grid){left, top, columns, columns * (area.bottom / RASTER_TILE_SIZE - top + 1)};
}

bool raster_begin_pass(raster_device *device, const raster_pass *pass, tw_error *error)
{
    raster_recording *r = &device->recording;
    arena_reset(&r->arena);
    *r = (raster_recording){.pass = *pass, .area = raster_box_of(pass->area), .arena = r->arena};
    r->layer_count =
        pass->view_mask ? 32 - (uint32_t)__builtin_clz(pass->view_mask) : MAX(pass->layer_count, 1);
    for (unsigned slot = 0; slot < RASTER_SLOT_COUNT; slot++) {
        if (pass->slots[slot].view && !add_target(device, &pass->slots[slot], slot))
            return fail(device, error);
    }
    if (!r->target_count && !pass->view_mask)
        r->layer_count = 1; /* the others have nothing to clear or resolve */
    r->grid = grid_of(r->area);
    r->stored = arena_array(&r->arena, raster_slots, (size_t)r->grid.count * r->layer_count);
    return r->stored || fail(device, error);
}

static void note_access(raster_recording *r, unsigned slot, bool is_used, bool is_written)
{
    r->used |= is_used << slot;
    r->written |= (is_used && is_written) << slot;
}

static bool changes_stencil(const VkStencilOpState *face)
{
    return face->writeMask && (face->failOp != VK_STENCIL_OP_KEEP || face->passOp != VK_STENCIL_OP_KEEP ||
                               face->depthFailOp != VK_STENCIL_OP_KEEP);
}

static void note_accesses(raster_recording *r, const raster_state *state)
{
    for (unsigned slot = 0; slot < RASTER_MAX_COLOR_TARGETS; slot++)
        note_access(r, slot, state->blend[slot].colorWriteMask, true);
    note_access(r, RASTER_DEPTH_SLOT, state->depth_test || state->depth_bounds_test,
                state->depth_test && state->depth_write);
    note_access(r, RASTER_STENCIL_SLOT, state->stencil_test,
                changes_stencil(&state->stencil[0]) || changes_stencil(&state->stencil[1]));
}

static bool add_chunks(raster_device *device, const raster_draw_state *job, const raster_draw *draw,
                       uint32_t view, tw_error *error)
{
    uint32_t step = job->mixes_instances ? raster_instances_in_chunk(job, draw->count) : 1;
    for (uint64_t i = 0; i < draw->instance_count; i += step) {
        raster_chunk chunk = {.job = job,
                              .instance = draw->first_instance + (uint32_t)i,
                              .instance_count = (uint32_t)MIN(step, draw->instance_count - i),
                              .view = view};
        while (raster_next_chunk(&chunk, draw->count)) {
            if (!raster_add_chunk(device, &chunk, error))
                return false;
        }
    }
    return true;
}

static raster_draw_state *plan_job(raster_device *device, arena *a, const raster_draw *draw)
{
    raster_recording *r = &device->recording;
    raster_draw_state *job = raster_plan_draw(a, &device->depth_kernels, &r->pass, draw);
    if (!job)
        return NULL;
    job->lanes = raster_choose_simd_stages(jit_register_lanes(device->jit));
    job->bounds = raster_box_intersect(job->bounds, r->area);
    if (raster_box_is_empty(job->bounds) || draw->state->discard_primitives)
        job->depth_kernel = job->fragment_kernel = NULL;
    if (job->depth_kernel || job->fragment_kernel)
        note_accesses(r, draw->state);
    return job;
}

bool raster_add_draw(raster_device *device, const raster_draw *draw, tw_error *error)
{
    raster_recording *r = &device->recording;
    bool must_shade_vertices = draw->program->vertex.writes_buffers;
    if (r->has_failed || (draw->state->discard_primitives && !must_shade_vertices)) {
        r->last_job = NULL;
        return true;
    }
    arena *a = raster_make_room_for_draw(device, error);
    if (!a)
        return false;
    const raster_draw_state *job = r->last_job = raster_is_repeated_draw(r->last_job, draw)
                                                     ? raster_repeat_draw(a, r->last_job, draw)
                                                     : plan_job(device, a, draw);
    if (!job)
        return fail(device, error);
    if (!job->depth_kernel && !job->fragment_kernel && !must_shade_vertices)
        return true;
    if (!require_kernel(r, job->fragment_kernel) || !require_kernel(r, job->vertex_kernel) ||
        !require_kernel(r, job->depth_kernel) || !require_block_kernels(device, draw, job))
        return fail(device, error);

    for (uint32_t views = MAX(r->pass.view_mask, 1); views; views &= views - 1) {
        if (!add_chunks(device, job, draw, (uint32_t)__builtin_ctz(views), error))
            return false;
    }
    return true;
}

static const raster_target *target_in(const raster_recording *r, unsigned slot)
{
    for (unsigned i = 0; i < r->target_count; i++) {
        if (r->targets[i].slot == slot)
            return &r->targets[i];
    }
    return NULL;
}

bool raster_add_clear(raster_device *device, unsigned slot, VkClearColorValue value, VkClearRect where,
                      tw_error *error)
{
    raster_recording *r = &device->recording;
    raster_waiting_clear clear = {
        .target = target_in(r, slot),
        .box = raster_box_intersect(raster_box_of(where.rect), r->area),
        .first_layer = where.baseArrayLayer,
        .layer_count = r->pass.view_mask ? r->layer_count : where.layerCount,
        .next_chunk = device->backlog.chunk_count,
    };
    if (r->has_failed || !clear.target)
        return true;
    note_access(r, slot, true, true);
    return (raster_encode_texel(clear.target->image->format, value, clear.texel) &&
            array_push(&r->arena, &r->clears, clear)) ||
           fail(device, error);
}

bool raster_run_waiting_draws(raster_device *device, tw_error *error)
{
    return device->recording.has_failed || raster_flush(device, RASTER_FLUSH_CONTINUE, error);
}

bool raster_flush_pass(raster_device *device, tw_error *error)
{
    return device->recording.has_failed || raster_flush(device, RASTER_FLUSH_STORE_ALL, error);
}

static void report_write(const raster_view *view)
{
    if (view && view->written)
        *view->written = true;
}

bool raster_end_pass(raster_device *device, tw_error *error)
{
    for (unsigned i = 0; i < RASTER_MAX_COLOR_TARGETS; i++) {
        report_write(device->recording.pass.colors[i].view);
        report_write(device->recording.pass.colors[i].resolve);
    }
    return device->recording.has_failed || raster_flush(device, RASTER_FLUSH_END_PASS, error);
}
