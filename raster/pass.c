/* The life of a draw. This is a sort-middle tile renderer: a front end sorts triangles into the 64x64
 * tiles of the screen, and a back end then renders each tile on one thread, in that thread's cache.
 *
 *   On the queue's thread, in raster_add_draw:
 *     1. Plan     Reduce the draw's state to kernels and a raster_draw_state.      draw/plan.c
 *     2. Cut      Split it into chunks of up to 2,048 primitives.                  geometry/assemble.c
 *
 *   On any worker, a chunk at a time, while the queue's thread goes on:
 *     3. Bin      Assemble, shade the vertices, cull, clip, and list each          geometry/binner.c
 *                 triangle in the tiles that it may touch. Once a draw needs a
 *                 kernel that is not prepared yet, chunks wait until finish_binning
 *                 has prepared all such kernels together.
 *                 Tessellation, geometry shaders and transform feedback come       geometry/stages.h
 *                 between the vertex shader and culling.
 *
 *   In flush, when the pass ends or the batch of binned chunks is full, a tile at a time on every worker:
 *     4. Load     Bring the attachments into the worker's memory.                  tile/render.c
 *     5. Scan     Turn the tile's triangles into 2x2 quads and 8x8 blocks.         tile/scan.c
 *     6. Test     Hi-Z, then early-Z.                                              tile/quad_buffer.c
 *     7. Hide     Drop the pixels that a later opaque triangle covers.             tile/hidden_surfaces.c
 *     8. Shade    Interpolate, run the fragment shader, late-Z, blend.             kernel/pixel/fragment.c
 *     9. Store    Write the attachments back, and resolve MSAA.                    tile/render.c
 *
 * The last tiles of a pass are left to the workers, while the queue's thread plans the next pass and has it
 * binned. That must wait only if its vertex stages could read an image or write anything, as they then might
 * meet those tiles. So the program's barriers are not needed for this, and a missing one changes nothing.
 *
 * Chunks are numbered as they are cut, and a tile takes its triangles in that order. So primitives keep
 * their order, and the picture does not depend on the number of threads.
 */
#include "raster/check/attachments.h"
#include "raster/device.h"
#include "raster/draw/plan_check.h"
#include "raster/draw/plan_stages.h"
#include "raster/geometry/assemble.h"
#include "raster/program/program.h"

enum {
    /* A larger batch is not left in the background, where its memory would add to the next one's. */
    MOST_BACKGROUND_BYTES = 8 << 20
};

/* Whether all tiles so far were rendered in full. None may be in the background. */
static bool check_tiles(const raster_device *device, tw_error *error)
{
    return raster_compiler_check(&device->compiler, error) &&
           watchdog_check(raster_device_alarm(device), error);
}

static void wait_for_earlier_pass(raster_device *device)
{
    if (!device->earlier_pass)
        return;
    pool_finish_background(device->pool);
    raster_batch_reset(device->earlier_pass->batch);
    device->earlier_pass = NULL;
}

bool raster_finish_earlier_pass(raster_device *device, tw_error *error)
{
    if (!device->earlier_pass)
        return true;
    wait_for_earlier_pass(device);
    return check_tiles(device, error);
}

/* Empties the batch. If `ok` is false, the pass has failed, and ignores its remaining draws and clears.
 * Returns `ok`, for the caller to pass on. */
static bool end_batch(raster_device *device, bool ok)
{
    if (device->pass->batch)
        raster_batch_reset(device->pass->batch);
    device->pass->framebuffer.clears.count = 0;
    device->pass->has_failed = !ok;
    raster_check_publish(device->compiler.check);
    raster_observer_publish(device->compiler.observer);
    return ok;
}

void raster_abandon_pass(raster_device *device)
{
    wait_for_earlier_pass(device);
    end_batch(device, false);
}

static bool fail_for_memory(raster_device *device, tw_error *error)
{
    raster_abandon_pass(device);
    return error_set(error, "out of memory in a render pass");
}

/* Kernels are not prepared one by one as draws need them, but together, on all the workers. */
static bool require_kernel(raster_open_pass *pass, raster_kernel *kernel, uint64_t invocations)
{
    return raster_require_kernel(&pass->arena, &pass->kernels, kernel, invocations);
}

/* The guesses at the invocations err on the low side. An indexed mesh uses each vertex several times, and a
 * draw is taken to cover its scissor only if it begins the pass and is one or two triangles. */
static bool require_kernels(raster_open_pass *pass, const raster_draw_state *planned, const raster_draw *draw)
{
    const unsigned uses_of_a_vertex = 4, vertices_of_a_quad = 6;
    uint64_t vertices = (uint64_t)draw->count * draw->instance_count / uses_of_a_vertex;
    raster_box box = planned->bounds;
    bool may_fill = !planned->stages && !pass->framebuffer.used && draw->count <= vertices_of_a_quad &&
                    raster_draws_triangles(planned);
    uint64_t pixels = may_fill ? (uint64_t)(box.right - box.left + 1) * (box.bottom - box.top + 1) : 0;
    pass->framebuffer.used |= planned->used_slots;
    pass->framebuffer.written |= planned->written_slots;
    pass->framebuffer.needs_whole_tiles |=
        planned->observes_wave || planned->traced || draw->program->is_checked ||
        (planned->fragment_kernel && planned->fragment_kernel->is_observed);
    const raster_draw_state *traced = planned->traced;
    return (!traced || (require_kernel(pass, traced->fragment_kernel, 0) &&
                        require_kernel(pass, traced->early_z_kernel, 0))) &&
           require_kernel(pass, planned->fragment_kernel, pixels) &&
           require_kernel(pass, planned->vertex_kernel, vertices) &&
           require_kernel(pass, planned->early_z_kernel, 0);
}

static bool require_stage_kernels(raster_open_pass *pass, const raster_stage_plan *plan,
                                  const raster_draw *draw)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < plan->viewport_count; i++)
        ok = require_kernels(pass, plan->viewports[i], draw);
    for (ir_stage stage = IR_STAGE_VERTEX; ok && stage < IR_STAGE_FRAGMENT; stage++)
        ok = require_kernel(pass, plan->kernels[stage], 0);
    return ok;
}

static bool prepare_kernels(raster_device *device, tw_error *error)
{
    if (!device->pass->kernels.unprepared.count)
        return true;
    wait_for_earlier_pass(device);
    pool_finish(device->pool, 0);
    return raster_prepare_kernels(device->compiler.jit, device->pool, &device->pass->kernels, error);
}

/* Step 3, for the chunks that the workers have not got to. */
static bool finish_binning(raster_device *device, tw_error *error)
{
    return prepare_kernels(device, error) && raster_batch_finish_binning(device->pass->batch, error);
}

/* Steps 4 to 9, for all the draws and clears in the batch. */
static bool flush(raster_device *device, raster_flush_mode mode, tw_error *error)
{
    if (device->pass->has_failed)
        return true;
    if (!finish_binning(device, error))
        return end_batch(device, false);
    wait_for_earlier_pass(device);
    raster_open_pass *pass = device->pass;
    device->tile_job.mode = mode;
    device->tile_job.workers = device->tile_workers;
    device->tile_job.alarm = raster_device_alarm(device);
    raster_start_tiles(&device->tile_job, pass->batch, &pass->framebuffer);
    if (mode == RASTER_FLUSH_END_PASS && !pass->must_end_at_once &&
        pass->batch->binned_bytes <= MOST_BACKGROUND_BYTES) {
        device->earlier_pass = pass;
        return true;
    }
    pool_finish_background(device->pool);
    return end_batch(device, check_tiles(device, error));
}

/* Flushes the batch if it is full. Its exact size is known only when all its chunks are binned, and
 * waiting for that stalls the queue's thread. So we wait only when an estimate says that the batch may be
 * full, and then decide by the exact size. Neither figure depends on the threads or their timing, so a
 * batch always ends at the same chunk. */
static bool make_room(raster_device *device, tw_error *error)
{
    if (!raster_batch_may_be_full(device->pass->batch))
        return true;
    if (!finish_binning(device, error))
        return end_batch(device, false);
    return !raster_batch_is_full(device->pass->batch) || flush(device, RASTER_FLUSH_CONTINUE, error);
}

/* Step 2, for one view. */
static bool add_chunks(raster_device *device, const raster_draw_state *planned, const raster_draw *draw,
                       uint32_t view, tw_error *error)
{
    if (draw->counters)
        raster_count(planned, RASTER_INPUT_VERTICES,
                     (uint64_t)raster_count_input_vertices(planned) * draw->instance_count);
    uint32_t step = planned->mixes_instances ? raster_instances_in_chunk(planned, draw->count) : 1;
    for (uint64_t i = 0; i < draw->instance_count; i += step) {
        raster_chunk chunk = {.draw = planned,
                              .instance = draw->first_instance + (uint32_t)i,
                              .instance_count = (uint32_t)MIN(step, draw->instance_count - i),
                              .view = view};
        while (raster_next_chunk(&chunk, draw->count)) {
            if (!make_room(device, error))
                return false;
            /* Binning runs the vertex kernel, so it can start only while nothing waits to be prepared. */
            if (raster_batch_add(device->pass->batch, &chunk) && !device->pass->kernels.unprepared.count)
                raster_batch_start_binning(device->pass->batch);
        }
    }
    return true;
}

static void begin_observing(raster_observer *observer, const raster_pass *pass, raster_box area)
{
    const raster_image *colors[RASTER_MAX_COLOR_TARGETS] = {0};
    raster_level size = {.width = (uint32_t)area.right + 1, .height = (uint32_t)area.bottom + 1};
    for (unsigned i = RASTER_MAX_COLOR_TARGETS; i-- > 0;) {
        const raster_view *result = pass->colors[i].resolve ?: pass->colors[i].view;
        colors[i] = result ? &result->image : NULL;
        size = result ? result->image.levels[0] : size;
    }
    raster_observer_begin_pass(observer, colors, size.width, size.height);
}

static bool must_end_at_once(const raster_device *device, const raster_pass *description)
{
    bool is_watched = false;
    for (const raster_attachment *each = description->slots; each < description->slots + RASTER_SLOT_COUNT;
         each++)
        is_watched |= (each->view && each->view->written) || (each->resolve && each->resolve->written);
    return is_watched || !description->may_end_late || pool_width(device->pool) == 1 ||
           device->is_instrumented;
}

bool raster_begin_pass(raster_device *device, const raster_pass *description, tw_error *error)
{
    raster_open_pass *pass = device->pass = &device->passes[device->earlier_pass == device->passes];
    raster_framebuffer *framebuffer = &pass->framebuffer;
    arena_reset(&pass->arena);
    *pass = (raster_open_pass){
        .kernels.serial = ++device->work_serial,
        .arena = pass->arena,
        .batch = pass->batch ?: raster_batch_create(device->pool, jit_register_lanes(device->compiler.jit)),
        .must_end_at_once = must_end_at_once(device, description)};
    if (!pass->batch)
        return fail_for_memory(device, error);
    bool ok = raster_framebuffer_init(framebuffer, &pass->arena, description, &device->resolve_kernels);
    for (unsigned i = 0; ok && i < framebuffer->target_count; i++)
        ok = require_kernel(pass, framebuffer->targets[i].resolve_kernel, 0);
    if (!ok)
        return fail_for_memory(device, error);
    pass->planner =
        (raster_planner){*description, framebuffer->area, .early_z_kernels = &device->early_z_kernels,
                         .register_lanes = jit_register_lanes(device->compiler.jit)};
    begin_observing(device->compiler.observer, description, framebuffer->area);
    raster_batch_begin_pass(device->pass->batch, framebuffer->grid);
    raster_plan_checked_pass(device->compiler.check, description, framebuffer->area);
    return true;
}

static bool geometry_may_read_images(const raster_program *program)
{
    for (ir_stage stage = IR_STAGE_VERTEX; stage < IR_STAGE_FRAGMENT; stage++) {
        if (program->shaders[stage].has_image_ops)
            return true;
    }
    return false;
}

bool raster_add_draw(raster_device *device, const raster_draw *draw, tw_error *error)
{
    raster_open_pass *pass = device->pass;
    raster_batch *batch = device->pass->batch;
    bool must_shade_vertices = raster_geometry_has_effects(draw);
    if (pass->has_failed)
        return true;
    if (draw->state->discard_primitives && !must_shade_vertices) {
        batch->last_draw = NULL;
        pass->planner.draw_count++;
        return true;
    }
    if (!make_room(device, error))
        return false;

    bool has_patches = draw->state->topology == VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    if (has_patches != (draw->program->shaders[IR_STAGE_TESS_CONTROL].module != NULL) ||
        (has_patches && draw->state->patch_vertices - 1 >= IR_MAX_PATCH_VERTICES)) {
        raster_abandon_pass(device);
        return error_set(
            error, "tessellation shaders need patches of 1 to %d vertices, and patches need those shaders",
            IR_MAX_PATCH_VERTICES);
    }

    if (must_shade_vertices || geometry_may_read_images(draw->program))
        wait_for_earlier_pass(device);
    const raster_shader *fragment = &draw->program->shaders[IR_STAGE_FRAGMENT];
    pass->must_end_at_once |= must_shade_vertices || fragment->writes_buffers || fragment->observed;

    /* Step 1. */
    arena *a = raster_batch_draw_arena(batch);
    const raster_draw_state *planned = batch->last_draw =
        raster_plan_draw(a, &pass->planner, batch->last_draw, draw);
    pass->planner.draw_count++;
    if (!planned)
        return fail_for_memory(device, error);
    if (draw->program->is_checked)
        raster_check_draw(device->compiler.check, draw, planned);
    const raster_stage_plan *stages = planned->stages;
    if (!must_shade_vertices && !(stages ? raster_stages_draw_pixels(stages) : raster_draws_pixels(planned)))
        return true;
    if (!(stages ? require_stage_kernels(pass, stages, draw) : require_kernels(pass, planned, draw)))
        return fail_for_memory(device, error);

    for (uint32_t views = MAX(pass->framebuffer.view_mask, 1); views; views &= views - 1) {
        if (!add_chunks(device, planned, draw, (uint32_t)__builtin_ctz(views), error))
            return false;
    }
    return true;
}

bool raster_add_clear(raster_device *device, unsigned slot, VkClearColorValue value, VkClearRect where,
                      tw_error *error)
{
    raster_open_pass *pass = device->pass;
    raster_check_clear_attachment(device->compiler.check, slot, where);
    return pass->has_failed ||
           raster_framebuffer_add_clear(&pass->framebuffer, &pass->arena, slot, value, where,
                                        device->pass->batch->chunk_count) ||
           fail_for_memory(device, error);
}

bool raster_finish_feedback(raster_device *device, tw_error *error)
{
    return device->pass->has_failed || finish_binning(device, error) || end_batch(device, false);
}

bool raster_run_waiting_draws(raster_device *device, tw_error *error)
{
    return flush(device, RASTER_FLUSH_CONTINUE, error);
}

bool raster_flush_pass(raster_device *device, tw_error *error)
{
    return flush(device, RASTER_FLUSH_STORE_ALL, error);
}

static void mark_written(const raster_view *view)
{
    if (view && view->written)
        *view->written = true;
}

bool raster_end_pass(raster_device *device, tw_error *error)
{
    const raster_attachment *colors = device->pass->planner.pass.colors;
    for (unsigned i = 0; i < RASTER_MAX_COLOR_TARGETS; i++) {
        mark_written(colors[i].view);
        mark_written(colors[i].resolve);
    }
    bool ok = flush(device, RASTER_FLUSH_END_PASS, error);
    raster_check_end_pass(device->compiler.check, device->pass->framebuffer.written);
    raster_observer_end_pass(device->compiler.observer);
    raster_check_set_paused(device->compiler.check, !raster_observer_is_active(device->compiler.observer));
    return ok;
}

void raster_note_present(raster_device *device, const raster_image *image)
{
    raster_check_present(device->compiler.check, raster_area_of_level(image, 0));
    raster_check_publish(device->compiler.check);
    raster_observer_present(device->compiler.observer, image);
    raster_check_set_paused(device->compiler.check, !raster_observer_is_active(device->compiler.observer));
}
