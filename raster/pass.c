/* Recording a render pass. Draws only pile up here, until the pass ends or there are too many. */
#include "raster/assemble.h"
#include "raster/block_kernel.h"
#include "raster/check/check.h"
#include "raster/flush.h"
#include "raster/job.h"
#include "raster/program.h"

enum {
    MAX_WAITING_CHUNKS = 1 << 15
};

static bool fail(raster_recording *r, tw_error *error)
{
    r->has_failed = true;
    return error_set(error, "out of memory in a render pass");
}

static bool require_kernel(raster_recording *r, raster_kernel *kernel)
{
    if (!kernel || kernel->entry)
        return true;
    array_foreach (waiting, &r->uncompiled) {
        if (*waiting == kernel)
            return true;
    }
    return array_push(&r->arena, &r->uncompiled, kernel);
}

static bool require_block_kernels(raster_device *device, const raster_draw *draw, const raster_job *job)
{
    raster_kernel *fragment =
        raster_plan_block_kernel(&draw->program->fragment_kernels, job->fragment_kernel, job, draw->count);
    raster_kernel *depth =
        raster_plan_block_kernel(&device->depth_kernels, job->depth_kernel, job, draw->count);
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
            return fail(r, error);
    }
    if (!r->target_count && !pass->view_mask)
        r->layer_count = 1; /* the others have nothing to clear or resolve */
    r->grid = grid_of(r->area);
    r->stored = arena_array(&r->arena, raster_slots, (size_t)r->grid.count * r->layer_count);
    return r->stored || fail(r, error);
}

static bool flush(raster_device *device, raster_goal goal, tw_error *error)
{
    device->recording.has_failed = !raster_flush(device, goal, error) ||
                                   !raster_routines_check(device->routines, error) ||
                                   !watchdog_check(jit_alarm(device->jit), error);
    raster_check_publish(device->check);
    return !device->recording.has_failed;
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

/* `chunk` has its job, instance and view. */
static bool add_chunks(raster_device *device, raster_chunk chunk, uint32_t count, tw_error *error)
{
    raster_recording *r = &device->recording;
    while (raster_next_chunk(&chunk, count)) {
        if (r->chunks.count == MAX_WAITING_CHUNKS && !flush(device, RASTER_GOAL_CONTINUE, error))
            return false;
        if (!array_push(&r->arena, &r->chunks, chunk))
            return fail(r, error);
    }
    return true;
}

bool raster_add_draw(raster_device *device, const raster_draw *draw, tw_error *error)
{
    raster_recording *r = &device->recording;
    bool must_shade_vertices = draw->program->vertex.writes_buffers;
    if (r->has_failed || (draw->state->discard_primitives && !must_shade_vertices))
        return true;
    raster_job *job = raster_job_create(&r->arena, &device->depth_kernels, &r->pass, draw);
    if (!job)
        return fail(r, error);
    job->bounds = raster_box_intersect(job->bounds, r->area);
    if (raster_box_is_empty(job->bounds) || draw->state->discard_primitives)
        job->depth_kernel = job->fragment_kernel = NULL;
    if (!job->depth_kernel && !job->fragment_kernel && !must_shade_vertices)
        return true;
    if (!require_kernel(r, job->fragment_kernel) || !require_kernel(r, job->vertex_kernel) ||
        !require_kernel(r, job->depth_kernel) || !require_block_kernels(device, draw, job))
        return fail(r, error);

    note_accesses(r, draw->state);
    for (uint32_t views = MAX(r->pass.view_mask, 1); views; views &= views - 1) {
        raster_chunk chunk = {.job = job, .view = (uint32_t)__builtin_ctz(views)};
        for (uint32_t i = 0; i < draw->instance_count; i++) {
            chunk.instance = draw->first_instance + i;
            if (!add_chunks(device, chunk, draw->count, error))
                return false;
        }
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
        .next_chunk = (uint32_t)r->chunks.count,
    };
    if (r->has_failed || !clear.target)
        return true;
    note_access(r, slot, true, true);
    return (raster_encode_texel(clear.target->image->format, value, clear.texel) &&
            array_push(&r->arena, &r->clears, clear)) ||
           fail(r, error);
}

bool raster_settle_pass(raster_device *device, tw_error *error)
{
    return device->recording.has_failed || flush(device, RASTER_GOAL_SETTLE, error);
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
    return device->recording.has_failed || flush(device, RASTER_GOAL_END, error);
}
