/* The scene of a lone fragment shader: one pass over the whole picture.
 *
 * It is drawn bottom up, as on the web. Then gl_FragCoord, derivatives and textures all have the direction
 * that the author saw, with no change to the shader. */
#include "demo/scene/channel.h"
#include "demo/scene/load.h"

bool scene_read_shader(scene *s, const scene_options *options, tw_error *error)
{
    glsl_spirv *fragment = arena_new(&s->memory, glsl_spirv);
    uint32_t channels_read;
    scene_note_file(s, s->path);
    if (!glsl_compile_file(&s->memory, s->path, fragment, error) ||
        !glsl_check_full_screen(fragment, s->path, &channels_read, error))
        return false;

    scene_material material = {.program.fragment = fragment};
    for (uint32_t i = 0; i < BINDING_CHANNEL_COUNT; i++) {
        const char *source = options->channels[i];
        if (!source && channels_read >> i & 1)
            source = channel_default(i);
        if (source && !channel_load(s, source, &material.textures[i], error))
            return false;
    }
    s->output = scene_add_image(s, (scene_image){.name = s->path, .format = SCENE_RGBA8});
    s->bottom_up = true;
    scene_add_full_screen(s, scene_add_pass(s, (scene_pass){.target = s->output}), material);
    return true;
}
