/* Recording a render pass. Draws only pile up here, until the pass ends or there are too many. */
#include "raster/assemble.h"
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

/* An attachment whose contents are undefined is cleared to zero, so that no picture depends on what a worker
 * drew before. */
static bool add_target(raster_recording *r, const raster_attachment *attachment, unsigned slot)
{
    if (!attachment->view)
        return true;
    const raster_image *image = &attachment->view->image;
    raster_target *target = &r->targets[r->target_count++];
    *target = (raster_target){
        image, slot, raster_format_get(image->format)->size, attachment->load, attachment->store, {0}};
    r->area = raster_box_intersect(
        r->area, raster_box_of((VkRect2D){.extent = {image->levels[0].width, image->levels[0].height}}));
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
    for (unsigned slot = 0; slot < RASTER_MAX_TARGETS; slot++) {
        if (!add_target(r, slot < RASTER_MAX_COLOR_TARGETS ? &pass->colors[slot] : &pass->depth, slot))
            return fail(r, error);
    }
    r->grid = grid_of(r->area);
    r->is_started = arena_array(&r->arena, bool, r->grid.count);
    return r->is_started || fail(r, error);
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

static bool flush(raster_device *device, bool ends_pass, tw_error *error)
{
    device->recording.has_failed = !raster_flush(device, ends_pass, error);
    raster_check_publish(device->check);
    return !device->recording.has_failed;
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
        !require_kernel(r, job->depth_kernel))
        return fail(r, error);

    for (uint32_t i = 0; i < draw->instance_count; i++) {
        raster_chunk chunk = {.job = job, .instance = draw->first_instance + i};
        while (raster_next_chunk(&chunk, draw->count)) {
            if (r->chunks.count == MAX_WAITING_CHUNKS && !flush(device, false, error))
                return false;
            if (!array_push(&r->arena, &r->chunks, chunk))
                return fail(r, error);
        }
    }
    return true;
}

bool raster_end_pass(raster_device *device, tw_error *error)
{
    return device->recording.has_failed || flush(device, true, error);
}
