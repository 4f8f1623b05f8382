/* The scene of a lone fragment shader: one pass over the whole picture.
 *
 * It is drawn bottom up, as on the web. Then gl_FragCoord, derivatives and textures all have the direction
 * that the author saw, with no change to the shader. */
#include "client/load/shader.h"

#include "client/load/channel.h"

bool scene_compile(scene *s, const scene_options *options, arena *a, glsl_request request,
                   glsl_result *result, tw_error *error)
{
    request.fence = s->fence;
    request.settings = &options->settings;
    request.use = &s->settings;
    bool ok = glsl_compile(a, &request, result, error);
    array_foreach (path, &result->files)
        scene_note_file(s, *path);
    array_foreach (warning, &result->warnings)
        scene_warn(s, "%s", *warning);
    return ok;
}

bool scene_compile_full_screen(scene *s, const scene_options *options, glsl_request request,
                               scene_material *material, uint32_t *textures, tw_error *error)
{
    glsl_result *result = arena_new(&s->memory, glsl_result);
    request.stage = GLSL_FRAGMENT;
    request.purpose = GLSL_FOR_PICTURE;
    *material = (scene_material){.program = {.fragment = &result->spirv, .keeps_constants = true}};
    return scene_compile(s, options, &s->memory, request, result, error) &&
           glsl_check_full_screen(&result->spirv, request.shader.path, textures, error);
}

bool scene_read_shader(scene *s, const scene_options *options, tw_error *error)
{
    scene_material material;
    uint32_t used;
    if (!scene_compile_full_screen(s, options, (glsl_request){.shader.path = s->path}, &material, &used,
                                   error))
        return false;
    for (uint32_t i = 0; i < BINDING_CHANNEL_COUNT; i++) {
        const char *source = scene_take_channel(s, options, i);
        if (source && !(used >> i & 1))
            scene_warn(s, "--channel gives iChannel%u a picture, but the shader does not read it", i);
        if (!source && used >> i & 1)
            source = channel_default(i);
        if (source && !channel_load(s, source, &material.textures[i], error))
            return false;
    }
    s->output = scene_add_image(s, (scene_image){.name = s->path, .format = SCENE_RGBA8});
    s->bottom_up = true;
    if (used >> BINDING_BACKBUFFER & 1) {
        scene_sampler sampler = {SCENE_NEAREST, SCENE_NEAREST, SCENE_NO_MIPMAPS, SCENE_CLAMP,
                                 .wrap_v = SCENE_CLAMP};
        material.textures[BINDING_BACKBUFFER] = (scene_texture){s->output, sampler, .previous_frame = true};
    }
    scene_add_full_screen(s, scene_add_pass(s, (scene_pass){.target = s->output}), material);
    return true;
}
