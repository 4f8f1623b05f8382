/* Draws one frame: poses the scene, writes its uniforms, sorts the blended draws from back to front, and
 * records all passes into one command buffer. It also reads the picture back. */
#include <stdlib.h>

#include "client/glsl/inputs.h"
#include "client/render/internal.h"
#include "client/scene/rig.h"

/* A scale that passes through zero turns a mesh's front to the back, which takes another pipeline. */
static bool follow_pose(renderer *r, tw_error *error)
{
    if (!device_write_buffer(r->device, &r->geometry, r->posed.data, r->posed.count, error))
        return false;
    const render_pass *pass = r->passes;
    for (render_draw *draw = pass->draws; draw < pass->draws + pass->source->draws.count; draw++) {
        if (draw->mirrors != mat4_mirrors(&draw->source->transform) &&
            !renderer_find_pipeline(r, pass, draw, error))
            return false;
    }
    return true;
}

static void write_light(const scene_light *light, const mat4 *view, light_block *block)
{
    vec3_store(mat4_point(view, light->position), block->position);
    vec3_store(mat4_direction(view, light->direction), block->direction);
    vec3_store(light->color, block->color);
    double inverse_range = light->range > 0 ? 1 / light->range : 0;
    block->inverse_range_squared = light->is_directional ? -1 : (float)(inverse_range * inverse_range);
    block->cone_scale = (float)light->cone_scale;
    block->cone_offset = (float)light->cone_offset;
}

static mat4 write_camera(const renderer *r, const scene_frame *frame)
{
    camera_view seen = scene_look(r->scene, frame, (double)r->size.width / r->size.height);
    camera_block *block = (camera_block *)(r->uniforms.mapped + r->camera);
    mat4_store(&seen.view, 4, block->view);
    mat4_store(&seen.projection, 4, block->projection);
    for (size_t i = 0; i < r->scene->lights.count; i++)
        write_light(&r->scene->lights.data[i], &seen.view, &block->lights[i]);
    return seen.view;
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
                          .sample_rate = 44100};
    memcpy(inputs.mouse, frame->mouse, sizeof inputs.mouse);
    for (int i = 0; pass->source->draws.count && i < BINDING_CHANNEL_COUNT; i++) {
        const device_image *channel =
            renderer_texture_image(r, &pass->source->draws.data->material->textures[i], 0);
        inputs.channel_time[i][0] = time;
        vec3_store((vec3){channel->width, channel->height, 1}, inputs.channel_resolution[i]);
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
}

bool renderer_draw(renderer *r, const scene_frame *frame, double *seconds, tw_error *error)
{
    if ((rig_pose(r->scene, frame->time) && !follow_pose(r, error)) || !device_begin(r->device, error))
        return renderer_blame_scene(r, error);
    r->parity = (r->parity + 1) % r->parity_count;
    mat4 view = write_camera(r, frame);
    renderer_record_compute(r);
    for (const render_pass *pass = r->passes; pass < r->passes + r->scene->passes.count; pass++) {
        write_inputs(r, pass, frame);
        sort_draws(pass, &view);
        record_pass(r, pass, &view);
    }
    return device_submit(r->device, seconds, error) || renderer_blame_scene(r, error);
}

bool renderer_read(renderer *r, uint8_t *pixels, tw_error *error)
{
    ptrdiff_t stride = (ptrdiff_t)r->size.width * 4, size = stride * r->size.height;
    bool flip = r->scene->bottom_up;
    if (!device_download(r->device, renderer_image(r, r->scene->output, r->parity),
                         flip ? pixels + size - stride : pixels, flip ? -stride : stride, error))
        return renderer_blame_scene(r, error);
    for (ptrdiff_t alpha = 3; alpha < size; alpha += 4)
        pixels[alpha] = UINT8_MAX;
    return true;
}
