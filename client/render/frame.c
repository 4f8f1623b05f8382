/* Draws one frame: poses the scene, writes its uniforms, sorts the blended draws from back to front, and
 * records all passes into one command buffer. */
#include <stdlib.h>

#include "client/glsl/inputs.h"
#include "client/render/internal.h"
#include "client/scene/rig.h"

/* A scale that passes through zero turns a mesh's front to the back, which takes another pipeline. */
static bool follow_pose(renderer *r, tw_error *error)
{
    if (!device_write_buffer(r->device, &r->geometry, r->posed.data, r->posed.count, error))
        return false;
    for (const render_pass *pass = r->passes; pass < r->passes + r->scene->passes.count; pass++) {
        for (render_draw *draw = pass->draws; draw < pass->draws + pass->source->draws.count; draw++) {
            if (draw->mirrors != mat4_mirrors(&draw->source->transform) &&
                !renderer_find_pipeline(r, pass, draw, error))
                return false;
        }
    }
    return true;
}

static uint8_t *uniforms_of(const renderer *r, const scene_draw *draw)
{
    return r->uniforms.mapped + r->materials[draw->material->index].uniforms;
}

static void write_inputs(const renderer *r, const render_pass *pass, const scene_frame *frame)
{
    const device_image *target = renderer_image(r, pass->source->target, 0);
    float time = (float)frame->time;
    /* The date is 1 January 2000, whose month counts from 0 on the site. */
    glsl_inputs inputs = {.resolution = {(float)target->width, (float)target->height, 1},
                          .time = time,
                          .date = {2000, 0, 1, time},
                          .time_delta = (float)frame->time_step,
                          .frame_rate =
                              frame->time_step > 0 ? (float)(1 / frame->time_step) : SCENE_FRAME_RATE,
                          .frame = frame->index,
                          .sample_rate = 44100,
                          .face = (int32_t)pass->source->face};
    memcpy(inputs.mouse, frame->input.mouse, sizeof inputs.mouse);
    vec3_store(camera_orbit_eye(&frame->orbit), inputs.eye);
    for (int i = 0; pass->source->draws.count && i < BINDING_CHANNEL_COUNT; i++) {
        const device_image *channel =
            renderer_texture_image(r, &pass->source->draws.data->material->textures[i], 0);
        inputs.channel_time[i][0] = time;
        vec3_store((vec3){channel->width, channel->height, device_level_extent(channel, 0).depth},
                   inputs.channel_resolution[i]);
    }
    memcpy(r->uniforms.mapped + pass->inputs, &inputs, sizeof inputs);
    array_foreach (draw, &pass->source->draws)
        scene_write_frame_uniforms(r->scene, draw, frame, target->width, target->height,
                                   uniforms_of(r, draw));
}

/* Ties keep the scene's order, so the result does not depend on qsort or on earlier frames. */
static int farthest_first(const void *left, const void *right)
{
    const render_draw *a = left, *b = right;
    if (a->view_z != b->view_z)
        return a->view_z < b->view_z ? -1 : 1;
    return (a->source > b->source) - (a->source < b->source);
}

static void sort_draws(const render_pass *pass, const mat4 *view)
{
    render_draw *sorted = pass->draws + pass->unsorted_count;
    size_t count = pass->source->draws.count - pass->unsorted_count;
    for (render_draw *draw = sorted; draw < sorted + count; draw++) {
        const scene_draw *source = draw->source;
        vec3 centre = source->mesh ? box3_centre(&source->mesh->bounds) : (vec3){0, 0, 0};
        draw->view_z = mat4_point(view, mat4_point(&source->transform, centre)).z;
    }
    qsort(sorted, count, sizeof *sorted, farthest_first);
}

static void bind_mesh(const renderer *r, const scene_mesh *source)
{
    const render_mesh *mesh = &r->meshes[source->index];
    VkBuffer buffers[SCENE_ATTRIBUTE_COUNT];
    for (scene_attribute a = 0; a < SCENE_ATTRIBUTE_COUNT; a++)
        buffers[a] = r->geometry.handle;
    vkCmdBindVertexBuffers(r->device->commands, 0, SCENE_ATTRIBUTE_COUNT, buffers, mesh->attributes);
    if (source->index_count)
        vkCmdBindIndexBuffer(r->device->commands, r->geometry.handle, mesh->indices, VK_INDEX_TYPE_UINT32);
}

/* Binds only what differs from `before`, which is NULL for a pass's first draw. */
static void record_draw(const renderer *r, const render_pass *pass, const render_draw *draw,
                        const render_draw *before, const mat4 *view)
{
    VkCommandBuffer commands = r->device->commands;
    const scene_draw *source = draw->source;
    const scene_mesh *mesh = source->mesh;
    if (!before || before->pipeline != draw->pipeline)
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, draw->pipeline);
    if (!before || before->source->material != source->material) {
        uint32_t inputs_offset = (uint32_t)(pass->inputs - r->passes[0].inputs);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, r->pipeline_layout, 0, 1,
                                &r->materials[source->material->index].sets[r->parity], 1, &inputs_offset);
    }
    if (mesh && (!before || before->source->mesh != mesh))
        bind_mesh(r, mesh);

    mat4 model_view = mat4_multiply(view, &source->transform), for_normals = mat4_for_normals(&model_view);
    draw_block block;
    mat4_store(&model_view, 4, block.model_view);
    mat4_store(&for_normals, 3, block.normal_to_view);
    uint32_t own_size = source->material->push_size;
    vkCmdPushConstants(commands, r->pipeline_layout, VK_SHADER_STAGE_ALL_GRAPHICS, 0,
                       own_size ? own_size : sizeof block,
                       own_size ? uniforms_of(r, source) : (uint8_t *)&block);
    if (pass->source->captures)
        renderer_begin_capture(r);
    if (mesh && mesh->index_count)
        vkCmdDrawIndexed(commands, mesh->index_count, 1, 0, 0, 0);
    else
        vkCmdDraw(commands, mesh ? mesh->vertex_count : 3, 1, 0, 0);
    if (pass->source->captures)
        renderer_end_capture(r);
}

static void record_pass(const renderer *r, const render_pass *pass, const mat4 *view)
{
    VkCommandBuffer commands = r->device->commands;
    const device_image *target = renderer_image(r, pass->source->target, r->parity);
    VkClearValue clears[2] = {[1].depthStencil.depth = pass->source->clear_depth};
    memcpy(clears[0].color.float32, pass->source->clear_color, sizeof pass->source->clear_color);
    bool has_color = render_pass_has_color(pass);
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass->handle,
                                   .framebuffer = pass->framebuffers[r->parity],
                                   .renderArea.extent = {target->width, target->height},
                                   .clearValueCount = has_color + pass->source->has_depth,
                                   .pClearValues = clears + !has_color};
    VkViewport viewport = {0, 0, (float)target->width, (float)target->height, 0, 1};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &begin.renderArea);
    for (size_t i = 0; i < pass->source->draws.count; i++)
        record_draw(r, pass, &pass->draws[i], i ? &pass->draws[i - 1] : NULL, view);
    vkCmdEndRenderPass(commands);
    if (pass->source->captures)
        renderer_wait_for_capture(r);
    if (pass->source->face + 1 == device_layer_count(target))
        device_record_mipmaps(r->device, target);
}

bool renderer_draw(renderer *r, const scene_frame *frame, double *seconds, tw_error *error)
{
    if ((rig_pose(r->scene, frame->time) && !follow_pose(r, error)) ||
        !renderer_update_keyboard(r, &frame->input, error) || !device_begin(r->device, error))
        return renderer_blame_scene(r, error);
    r->parity = (r->parity + 1) % r->parity_count;
    mat4 view = renderer_write_camera(r, frame);
    renderer_record_compute(r);
    for (const render_pass *pass = r->passes; pass < r->passes + r->scene->passes.count; pass++) {
        write_inputs(r, pass, frame);
        sort_draws(pass, &view);
        record_pass(r, pass, &view);
    }
    return device_submit(r->device, seconds, error) || renderer_blame_scene(r, error);
}
