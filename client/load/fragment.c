/* The scene of a lone fragment shader is one pass that draws a full-screen triangle.
 *
 * The pass is drawn bottom row first, as on the web, and flipped when it is read back. gl_FragCoord,
 * derivatives and textures then all have the direction that the author saw, with no change to the shader. */
#include "client/load/fragment.h"

#include "client/load/common/channel.h"
#include "client/load/common/shader.h"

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
