/* The scene of a lone fragment shader is a pass that draws a full-screen triangle. Two tools let such a
 * shader ask for more passes. glslViewer compiles the same file again for each buffer, with a macro defined,
 * and VS Code's Shader Toy extension lets a channel name another shader.
 *
 * The passes are drawn bottom row first, as on the web, and flipped when they are read back. gl_FragCoord,
 * derivatives and textures then all have the direction that the author saw, with no change to the shader. */
#include "client/load/fragment/fragment.h"

#include <strings.h>
#include <unistd.h>

#include "base/os/file.h"
#include "client/load/common/channel.h"
#include "client/load/common/shader.h"
#include "client/load/fragment/headers.h"

enum {
    MAX_PASSES = 32
};

typedef struct shader_pass {
    const char *path, *macro; /* `macro` may be NULL */
    scene_image *target;
    scene_material material;
    bool is_added;
} shader_pass;

typedef struct lone_reader {
    scene *scene;
    const scene_options *options;
    tw_error *error;
    shader_pass passes[MAX_PASSES];
    size_t pass_count;
    shader_pass *buffers[BINDING_TEXTURE_COUNT]; /* glslViewer's, by their texture */
} lone_reader;

static const scene_sampler buffer_sampler = {
    .between_levels = SCENE_NO_MIPMAPS, .wrap_u = SCENE_CLAMP, .wrap_v = SCENE_CLAMP};

static bool read_pass(lone_reader *r, shader_pass *pass);

static shader_pass *start_pass(lone_reader *r, const char *path, const char *macro, scene_format format)
{
    if (r->pass_count == MAX_PASSES) {
        error_format(r->error, "%s: it has more than the limit of %d passes", r->scene->path, MAX_PASSES);
        return NULL;
    }
    scene_image target = {.name = r->scene->path, .pass_name = macro ?: basename(path), .format = format};
    r->passes[r->pass_count] = (shader_pass){path, macro, .target = scene_add_image(r->scene, target)};
    return &r->passes[r->pass_count++];
}

static void add_pass(lone_reader *r, shader_pass *pass)
{
    scene_add_full_screen(r->scene, scene_add_pass(r->scene, (scene_pass){.target = pass->target}),
                          pass->material);
    pass->is_added = true;
}

/* People save a shader's tabs as Image.glsl, BufferA.glsl and Common.glsl. NULL if this is not one of those.
 */
static const char *find_common_tab(scene *s, const char *path)
{
    const char *name = basename(path), *extension = strrchr(name, '.') ?: "";
    if (strncasecmp(name, "image", strlen("image")) != 0 && strncasecmp(name, "buf", strlen("buf")) != 0)
        return NULL;
    const char *const names[] = {"Common", "common"}, *const extensions[] = {extension, ".glsl"};
    for (size_t i = 0; i < 4; i++) {
        tw_error not_followed;
        const char *common =
            path_follow(&s->memory, &s->boundary, path,
                        arena_printf(&s->memory, "%s%s", names[i % 2], extensions[i / 2]), &not_followed);
        if (common && access(common, F_OK) == 0)
            return common;
    }
    return NULL;
}

static bool compile(lone_reader *r, shader_pass *pass, const channel_header headers[],
                    glsl_textures *textures)
{
    glsl_request request = {.shader.path = pass->path, .macro = pass->macro};
    for (int i = 0; i < BINDING_CHANNEL_COUNT; i++) {
        const char *source = r->options->channels[i] ?: headers[i].source;
        request.channel_kinds[i] = source ? channel_likely_kind(source) : GLSL_SAMPLER_2D;
    }
    if (scene_compile_full_screen(r->scene, r->options, request, &pass->material, textures, r->error))
        return true;
    request.common.path = find_common_tab(r->scene, pass->path);
    return request.common.path &&
           scene_compile_full_screen(r->scene, r->options, request, &pass->material, textures, r->error);
}

/* A pass that is not drawn yet, such as the reader itself, is read as the frame before left it. */
static bool connect_shader(lone_reader *r, const char *path, scene_texture *texture)
{
    shader_pass *other = r->passes;
    while (other < r->passes + r->pass_count && (other->macro || !file_is_same(other->path, path)))
        other++;
    if (other == r->passes + r->pass_count) {
        other = start_pass(r, path, NULL, SCENE_RGBA32F);
        if (!other || !read_pass(r, other))
            return false;
        add_pass(r, other);
    }
    other->target->format = SCENE_RGBA32F;
    *texture = (scene_texture){other->target, buffer_sampler, .previous_frame = !other->is_added};
    return true;
}

static bool connect_header(lone_reader *r, const shader_pass *pass, const channel_header *header,
                           glsl_sampler_kind kind, scene_texture *texture)
{
    scene *s = r->scene;
    const char *path = strcmp(header->source, "self") == 0
                           ? pass->path
                           : path_follow(&s->memory, &s->boundary, pass->path, header->source, r->error);
    if (!path)
        return error_wrap(r->error, "%s: ", pass->path);
    bool is_shader =
        path == pass->path || file_has_extension(path, ".glsl") || file_has_extension(path, ".frag");
    if (is_shader && kind)
        return error_set(r->error, "%s: a channel that is another shader's picture is a sampler2D",
                         pass->path);
    if (!(is_shader ? connect_shader(r, path, texture) : channel_load(s, path, kind, texture, r->error)))
        return false;
    headers_apply(header, &texture->sampler);
    scene_edit_image(s, texture->image)->mipmapped |= texture->sampler.between_levels != SCENE_NO_MIPMAPS;
    return true;
}

static bool connect_channel(lone_reader *r, shader_pass *pass, uint32_t channel, const channel_header *header,
                            glsl_sampler_kind kind)
{
    scene_texture *texture = &pass->material.textures[channel];
    const char *source = scene_take_channel(r->scene, r->options, channel);
    if (!source && header->source)
        return connect_header(r, pass, header, kind, texture);
    if (!source) {
        source = channel_default(channel, kind);
        scene_warn(r->scene, "%s stands in for iChannel%u; --channel %u=FILE gives it a picture", source,
                   channel, channel);
    }
    return channel_load(r->scene, source, kind, texture, r->error);
}

/* Buffers are drawn in the order of their textures, before the pass that has no macro. */
static bool connect_buffer(lone_reader *r, shader_pass *pass, uint32_t index)
{
    bool is_double = index >= BINDING_FIRST_DOUBLE_BUFFER;
    if (!r->buffers[index]) {
        const char *macro =
            arena_printf(&r->scene->memory, "%sBUFFER_%u", is_double ? "DOUBLE_" : "",
                         index - (is_double ? BINDING_FIRST_DOUBLE_BUFFER : BINDING_FIRST_BUFFER));
        r->buffers[index] = start_pass(r, pass->path, macro, SCENE_RGBA32F);
        if (!r->buffers[index] || !read_pass(r, r->buffers[index]))
            return false;
    }
    bool is_drawn_later = pass != r->passes;
    for (uint32_t later = index + 1; later < BINDING_TEXTURE_COUNT; later++)
        is_drawn_later &= r->buffers[later] != pass;
    pass->material.textures[index] =
        (scene_texture){r->buffers[index]->target, buffer_sampler, is_drawn_later};
    return true;
}

static bool read_pass(lone_reader *r, shader_pass *pass)
{
    static const scene_sampler nearest = {SCENE_NEAREST, SCENE_NEAREST, SCENE_NO_MIPMAPS, SCENE_CLAMP,
                                          .wrap_v = SCENE_CLAMP};
    tw_error left_to_the_compiler;
    channel_header headers[BINDING_CHANNEL_COUNT];
    headers_read(&r->scene->memory, file_read_text(&r->scene->bulk, pass->path, &left_to_the_compiler) ?: "",
                 headers);
    glsl_textures textures;
    bool ok = compile(r, pass, headers, &textures);
    for (uint32_t i = 0; ok && i < BINDING_TEXTURE_COUNT; i++) {
        if (!(textures.used >> i & 1))
            continue;
        if (i == BINDING_BACKBUFFER)
            pass->material.textures[i] = (scene_texture){r->scene->output, nearest, .previous_frame = true};
        else
            ok = i < BINDING_CHANNEL_COUNT ? connect_channel(r, pass, i, &headers[i], textures.kinds[i])
                                           : connect_buffer(r, pass, i);
    }
    return ok;
}

bool scene_read_shader(scene *s, const scene_options *options, tw_error *error)
{
    lone_reader *r = arena_new(&s->bulk, lone_reader);
    r->scene = s;
    r->options = options;
    r->error = error;
    shader_pass *last = start_pass(r, s->path, NULL, SCENE_RGBA8);
    s->output = r->passes[0].target;
    s->bottom_up = true;
    if (!last || !read_pass(r, last))
        return false;
    for (uint32_t i = 0; i < BINDING_TEXTURE_COUNT; i++) {
        if (r->buffers[i])
            add_pass(r, r->buffers[i]);
    }
    add_pass(r, last);
    for (uint32_t i = 0; i < BINDING_CHANNEL_COUNT; i++) {
        if (s->channels_taken >> i & 1 || !scene_take_channel(s, options, i))
            continue;
        scene_warn(s, "--channel gives iChannel%u a picture, but the shader does not read it", i);
        if (!channel_load(s, options->channels[i], GLSL_SAMPLER_2D,
                          &s->materials.data[s->materials.count - 1]->textures[i], error))
            return false;
    }
    return true;
}
