/* Creates and destroys a renderer. Textures, buffers and pipelines are made once for a scene. Targets,
 * framebuffers and the contents of descriptor sets are made again for each size. */
#include <ctype.h>
#include <stdlib.h>

#include "base/os/clock.h"
#include "client/render/internal.h"

bool renderer_blame_scene(const renderer *r, tw_error *error)
{
    const char *path = r->scene->path, *place = strstr(error->text, path);
    size_t length = strlen(path);
    if (!place || place[length] != ':' || !isdigit((unsigned char)place[length + 1]))
        return error_wrap(error, "%s: ", path);
    memmove(error->text, place, strlen(place) + 1);
    return false;
}

static bool allocate_arrays(renderer *r, tw_error *error)
{
    const scene *s = r->scene;
    r->images = arena_array(&r->memory, render_image, s->images.count);
    r->meshes = arena_array(&r->memory, render_mesh, s->meshes.count);
    r->materials = arena_array(&r->memory, render_material, s->materials.count);
    r->passes = arena_array(&r->memory, render_pass, s->passes.count);
    return (r->images && r->meshes && r->materials && r->passes) ||
           error_set(error, "%s: out of memory", s->path);
}

static void survey_materials(renderer *r)
{
    r->parity_count = 1;
    array_foreach (material, &r->scene->materials) {
        r->has_many_textures |= (*material)->has_many_textures;
        for (size_t i = 0; i < BINDING_TEXTURE_COUNT; i++) {
            const scene_texture *texture = &(*material)->textures[i];
            if (texture->previous_frame) {
                r->images[texture->image->index].has_history = true;
                r->parity_count = PARITIES;
            }
        }
    }
}

static bool prepare_pass(renderer *r, render_pass *pass, tw_error *error)
{
    size_t count = pass->source->draws.count;
    pass->draws = arena_array(&r->memory, render_draw, count);
    if (!pass->draws)
        return error_set(error, "out of memory");
    if (!renderer_create_pass(r, pass, error))
        return false;
    size_t sorted_start = count;
    array_foreach (source, &pass->source->draws) {
        render_draw *draw = &pass->draws[source->sorted ? --sorted_start : pass->unsorted_count++];
        draw->source = source;
        if (!renderer_find_pipeline(r, pass, draw, error))
            return false;
    }
    return true;
}

static bool prepare_passes(renderer *r, uint32_t samples, tw_error *error)
{
    const VkPhysicalDeviceLimits *limits = &r->device->limits;
    if (!(limits->framebufferColorSampleCounts & limits->framebufferDepthSampleCounts & samples))
        return error_set(error, "%s cannot draw with %u samples a pixel", r->device->info.name, samples);
    r->shaders_started_at = clock_seconds();
    for (size_t i = 0; i < r->scene->passes.count; i++) {
        render_pass *pass = &r->passes[i];
        pass->source = r->scene->passes.data[i];
        pass->samples = pass->source->target == r->scene->output ? samples : VK_SAMPLE_COUNT_1_BIT;
        if (!prepare_pass(r, pass, error))
            return false;
    }
    return true;
}

static bool prepare(renderer *r, frame_size size, uint32_t samples, tw_error *error)
{
    if (!renderer_check_scene(r, error))
        return renderer_blame_scene(r, error);
    if (!allocate_arrays(r, error) || !renderer_upload_pictures(r, error))
        return false;
    survey_materials(r);
    if (!renderer_fill_buffers(r, error) || !renderer_create_descriptors(r, error) ||
        !prepare_passes(r, samples, error) || !renderer_create_compute(r, error))
        return renderer_blame_scene(r, error);
    return renderer_resize(r, size, error);
}

renderer *renderer_create(device *d, scene *s, frame_size size, uint32_t samples, tw_error *error)
{
    renderer *r = calloc(1, sizeof *r);
    if (!r) {
        error_format(error, "%s: out of memory", s->path);
        return NULL;
    }
    r->device = d;
    r->scene = s;
    if (prepare(r, size, samples, error))
        return r;
    renderer_destroy(r);
    return NULL;
}

double renderer_shaders_started_at(const renderer *r)
{
    return r->shaders_started_at;
}

bool renderer_resize(renderer *r, frame_size size, tw_error *error)
{
    r->size = size;
    for (size_t i = 0; i < r->scene->passes.count; i++)
        renderer_destroy_framebuffers(r, &r->passes[i]);
    bool ok = renderer_create_targets(r, error) && renderer_write_descriptors(r, error);
    for (size_t i = 0; ok && i < r->scene->passes.count; i++)
        ok = renderer_create_framebuffers(r, &r->passes[i], error);
    return ok || renderer_blame_scene(r, error);
}

void renderer_destroy(renderer *r)
{
    if (!r)
        return;
    device *d = r->device;
    /* Recorded commands still refer to what is about to go. */
    vkResetCommandBuffer(d->commands, 0);
    array_foreach (pipeline, &r->pipelines)
        vkDestroyPipeline(d->handle, *pipeline, NULL);
    vkDestroyPipeline(d->handle, r->compute, NULL);
    array_foreach (module, &r->modules)
        vkDestroyShaderModule(d->handle, *module, NULL);
    for (size_t i = 0; r->passes && i < r->scene->passes.count; i++) {
        renderer_destroy_framebuffers(r, &r->passes[i]);
        vkDestroyRenderPass(d->handle, r->passes[i].handle, NULL);
    }
    vkDestroyDescriptorPool(d->handle, r->descriptor_pool, NULL);
    vkDestroyPipelineLayout(d->handle, r->pipeline_layout, NULL);
    vkDestroyDescriptorSetLayout(d->handle, r->set_layout, NULL);
    array_foreach (sampler, &r->samplers)
        vkDestroySampler(d->handle, *sampler, NULL);
    for (size_t i = 0; r->images && i < r->scene->images.count * PARITIES; i++)
        device_destroy_image(d, &r->images[i / PARITIES].copies[i % PARITIES]);
    device_destroy_image(d, &r->white);
    device_destroy_buffer(d, &r->uniforms);
    device_destroy_buffer(d, &r->geometry);
    arena_free(&r->memory);
    free(r);
}
