/* The tabs of a shader that was exported from Shadertoy, and what their channels read.
 *
 * The site's pictures and sounds are not in the export, and nothing is downloaded. A copy beside the file is
 * used, or else a built-in texture. */
#include "client/load/shadertoy.h"

#include <unistd.h>

#include "base/os/file.h"
#include "base/text.h"
#include "client/glsl/token.h"
#include "client/load/common/channel.h"
#include "client/load/common/document.h"
#include "client/load/common/shader.h"

/* Those that are drawn come in the order of drawing. */
enum {
    BUFFER_COUNT = 4,
    CUBE_SIDE = 1024,
    TAB_CUBE = BUFFER_COUNT,
    TAB_IMAGE,
    TAB_COMMON,
    TAB_COUNT
};

static const char *const tab_names[TAB_COUNT] = {"Buffer A", "Buffer B", "Buffer C", "Buffer D",
                                                 "Cube A",   "Image",    "Common"};

typedef struct export_reader {
    doc_reader file; /* first, so that read_export can cast to this struct */
    const scene_options *options;
    doc_value tabs[TAB_COUNT];
    const scene_image *targets[TAB_COMMON];
} export_reader;

static bool is_one_of(const char *word, const char *list)
{
    return glsl_token_in((glsl_token){word, strlen(word)}, list);
}

/* The API and the site's own export name some members differently. */
static doc_value either_member(doc_value object, const char *key, const char *other_key)
{
    doc_value member = doc_member(object, key);
    return member.json ? member : doc_member(object, other_key);
}

static const char *kind_of(doc_value input)
{
    return doc_text(either_member(input, "ctype", "type"), "texture");
}

static bool is_true(doc_value value, bool fallback)
{
    if (json_is_string(value.json))
        return strcmp(doc_text(value, ""), "true") == 0;
    return value.json ? doc_flag(value) : fallback;
}

static doc_value find_shader(doc_value root)
{
    if (json_is_object(root.json) && doc_member(root, "Error").json)
        doc_fail(root, "Shadertoy answered with an error, not a shader: %.200s",
                 doc_text(doc_member(root, "Error"), ""));
    doc_value shader =
        json_is_object(root.json) && doc_member(root, "shaders").json ? doc_member(root, "shaders") : root;
    if (json_is_array(shader.json)) {
        size_t count = doc_length(shader);
        if (!count)
            doc_fail(shader, "the list holds no shader");
        if (count > 1)
            scene_warn(root.reader->scene, "it holds %zu shaders, and only the first is drawn", count);
        shader = doc_item(shader, 0);
    }
    if (json_object_get(shader.json, "Shader"))
        shader = doc_required(shader, "Shader");
    if (!json_object_get(shader.json, "renderpass"))
        doc_fail(
            shader,
            "not a Shadertoy export, since it has no 'renderpass'; a scene file's name ends in .scene.json");
    return shader;
}

/* Its name ends with its letter, except in some old exports. */
static int choose_buffer_slot(const export_reader *r, doc_value tab)
{
    const char *name = doc_text(doc_member(tab, "name"), "");
    int letter = *name ? name[strlen(name) - 1] - 'A' : -1;
    if (letter >= 0 && letter < BUFFER_COUNT && !r->tabs[letter].json)
        return letter;
    for (int i = 0; i < BUFFER_COUNT; i++) {
        if (!r->tabs[i].json)
            return i;
    }
    doc_fail(tab, "there are more than %d buffers", BUFFER_COUNT);
}

static void sort_tabs(export_reader *r, doc_value list)
{
    for (size_t i = 0; i < doc_length(list); i++) {
        doc_value tab = doc_item(list, i);
        const char *type = doc_text(doc_member(tab, "type"), "image");
        if (!is_one_of(type, "image common buffer cubemap")) {
            if (!is_one_of(type, "sound")) /* which has no part in the picture */
                scene_warn(r->file.scene, "its %.20s tab is left out", type);
            continue;
        }
        int slot = *type == 'b'                ? choose_buffer_slot(r, tab)
                   : *type == 'i'              ? TAB_IMAGE
                   : is_one_of(type, "common") ? TAB_COMMON
                                               : TAB_CUBE;
        if (r->tabs[slot].json)
            doc_fail(tab, "there is a second %s tab", tab_names[slot]);
        r->tabs[slot] = tab;
    }
    if (!r->tabs[TAB_IMAGE].json)
        doc_fail(list, "there is no Image tab");
}

static glsl_source read_code(export_reader *r, int tab)
{
    if (!r->tabs[tab].json)
        return (glsl_source){0};
    arena *scratch = &r->file.scratch;
    const char *code = doc_text(doc_required(r->tabs[tab], "code"), "");
    return (glsl_source){arena_printf(scratch, "%s (%s)", r->file.scene->path, tab_names[tab]),
                         text_decode(scratch, code, strlen(code), r->file.error)};
}

static glsl_sampler_kind sampler_kind_of(doc_value input)
{
    return is_one_of(kind_of(input), "cubemap")  ? GLSL_SAMPLER_CUBE
           : is_one_of(kind_of(input), "volume") ? GLSL_SAMPLER_3D
                                                 : GLSL_SAMPLER_2D;
}

/* What the site gives an empty channel. */
static scene_texture black(scene *s, glsl_sampler_kind kind)
{
    static const uint8_t zeros[4 * 256 * 3];
    scene_image flat = {.name = s->path, .pixels = zeros, .width = 256, .height = 3};
    scene_image cube = {.name = s->path,
                        .kind = kind,
                        .pixels = zeros,
                        .width = 1,
                        .height = 1,
                        .slice_count = SCENE_CUBE_FACES};
    return (scene_texture){.image = scene_add_image(s, kind ? cube : flat)};
}

/* The tab whose picture an input is, or -1. An input names it by its output's id, or by its preview. */
static int find_drawn_tab(export_reader *r, doc_value input)
{
    const json_t *id = doc_member(input, "id").json;
    const char *preview = doc_text(either_member(input, "src", "filepath"), "");
    bool is_cube = sampler_kind_of(input) == GLSL_SAMPLER_CUBE;
    int found = -1;
    for (int i = is_cube ? TAB_CUBE : 0; i < (is_cube ? TAB_IMAGE : TAB_CUBE); i++) {
        const json_t *output = json_array_get(json_object_get(r->tabs[i].json, "outputs"), 0);
        const char *own_preview =
            is_cube ? "cubemap00.png" : arena_printf(&r->file.scratch, "buffer0%d.png", i);
        if (json_equal(json_object_get(output, "id"), id) ||
            (found < 0 && file_has_extension(preview, own_preview)))
            found = i;
    }
    return found;
}

static scene_texture read_drawn(export_reader *r, doc_value input, int reader)
{
    int found = find_drawn_tab(r, input);
    if (found < 0 || !r->targets[found])
        return black(r->file.scene, sampler_kind_of(input));
    return (scene_texture){.image = r->targets[found], .previous_frame = found >= reader};
}

/* The site's path starts at the export's folder, where the file may also lie by itself. */
static const char *find_copy(doc_value source)
{
    doc_reader *file = source.reader;
    const char *name = doc_text(source, "");
    const char *names[] = {strstr(name, "//") ? "" : name + (*name == '/'), basename(name)};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!*names[i])
            continue;
        const char *path =
            path_follow(&file->scratch, &file->scene->boundary, file->scene->path, names[i], file->error);
        if (!path)
            doc_pass_on_error(source);
        if (access(path, F_OK) == 0)
            return path;
    }
    return NULL;
}

/* The site's photographs are JPEGs, and most of its PNGs are noise. */
static const char *choose_stand_in(doc_value input, const char *name)
{
    static const char font[] = "08b42b43ae9d3c0605da11d0eac86618ea888e62cdd9518ee8b9097488b31560.png";
    const char *kind = kind_of(input);
    if (is_one_of(kind, "music musicstream mic"))
        return "builtin:audio";
    if (is_one_of(kind, "texture") && file_has_extension(name, ".png"))
        return file_has_extension(name, font) ? "builtin:font" : "builtin:noise";
    return channel_default(0, sampler_kind_of(input));
}

static scene_texture load(doc_value at, const char *source, glsl_sampler_kind kind)
{
    scene_texture texture;
    if (!channel_load(at.reader->scene, source, kind, &texture, at.reader->error))
        doc_pass_on_error(at);
    return texture;
}

static scene_texture read_media(export_reader *r, doc_value input, int tab, uint32_t channel)
{
    scene *s = r->file.scene;
    doc_value named = either_member(input, "src", "filepath"), sampler = doc_member(input, "sampler");
    const char *kind = kind_of(input), *name = doc_text(named, kind),
               *source = scene_take_channel(s, r->options, channel);
    if (!source && is_one_of(kind, "keyboard"))
        source = "builtin:keyboard";
    if (!source && is_one_of(kind, "texture cubemap volume"))
        source = find_copy(named);
    if (!source) {
        source = choose_stand_in(input, name);
        scene_warn(
            s, "%s, iChannel%u: %s stands in for the %.20s '%.200s'; --channel %u=FILE gives it a picture",
            tab_names[tab], channel, source, kind, name, channel);
    }
    scene_texture texture = load(input, source, sampler_kind_of(input));
    channel_set_reading(s, &texture, is_true(doc_member(sampler, "srgb"), false),
                        is_true(doc_member(sampler, "vflip"), true) ||
                            !is_one_of(kind, "texture video webcam"));
    return texture;
}

static scene_texture read_input(export_reader *r, doc_value input, int tab, uint32_t channel)
{
    bool is_buffer = is_one_of(kind_of(input), "buffer") ||
                     (sampler_kind_of(input) == GLSL_SAMPLER_CUBE && find_drawn_tab(r, input) >= 0);
    scene_texture texture = is_buffer ? read_drawn(r, input, tab) : read_media(r, input, tab, channel);
    doc_value sampler = doc_member(input, "sampler");
    const char *filter = doc_text(doc_member(sampler, "filter"), is_buffer ? "linear" : "mipmap");
    const char *wrap = doc_text(doc_member(sampler, "wrap"), is_buffer ? "clamp" : "repeat");
    if (is_buffer && is_one_of(filter, "mipmap"))
        scene_edit_image(r->file.scene, texture.image)->mipmapped = true;
    scene_filter within = is_one_of(filter, "nearest") ? SCENE_NEAREST : SCENE_LINEAR;
    scene_wrap around = is_one_of(wrap, "repeat") ? SCENE_REPEAT : SCENE_CLAMP;
    texture.sampler =
        (scene_sampler){.magnify = within,
                        .minify = within,
                        .between_levels = is_one_of(filter, "mipmap") ? SCENE_LINEAR : SCENE_NO_MIPMAPS,
                        .wrap_u = around,
                        .wrap_v = around};
    return texture;
}

static void read_tab(export_reader *r, int tab)
{
    scene *s = r->file.scene;
    glsl_request request = {.shader = read_code(r, tab),
                            .common = read_code(r, TAB_COMMON),
                            .knows_channel_kinds = true,
                            .draws_cube_face = tab == TAB_CUBE};
    doc_value list = doc_member(r->tabs[tab], "inputs"), inputs[BINDING_CHANNEL_COUNT] = {0};
    for (size_t i = 0; i < doc_length(list); i++) {
        doc_value input = doc_item(list, i), channel = doc_required(input, "channel");
        if (doc_unsigned(channel, 0) >= BINDING_CHANNEL_COUNT)
            doc_fail(channel, "expected 0 to %d", BINDING_CHANNEL_COUNT - 1);
        inputs[doc_unsigned(channel, 0)] = input;
        request.channel_kinds[doc_unsigned(channel, 0)] = sampler_kind_of(input);
    }
    scene_material material;
    glsl_textures textures;
    if (!scene_compile_full_screen(s, r->options, request, &material, &textures, r->file.error))
        longjmp(r->file.failed, 1);
    for (uint32_t i = 0; i < BINDING_CHANNEL_COUNT; i++) {
        glsl_sampler_kind kind = textures.kinds[i];
        bool is_used = textures.used >> i & 1;
        if (is_used && kind != request.channel_kinds[i])
            doc_fail(r->tabs[tab],
                     "the code declares channel %u as another kind of sampler than its input is", i);
        if (inputs[i].json)
            material.textures[i] = read_input(r, inputs[i], tab, i);
        else if (is_used)
            material.textures[i] = scene_take_channel(s, r->options, i)
                                       ? load(r->tabs[tab], r->options->channels[i], kind)
                                       : black(s, kind);
    }
    for (uint32_t face = 0; face < (tab == TAB_CUBE ? SCENE_CUBE_FACES : 1); face++)
        scene_add_full_screen(s, scene_add_pass(s, (scene_pass){.target = r->targets[tab], .face = face}),
                              material);
}

static scene_image describe_target(const scene *s, int tab)
{
    scene_image target = {.name = s->path,
                          .pass_name = tab_names[tab],
                          .format = tab == TAB_IMAGE ? SCENE_RGBA8 : SCENE_RGBA32F};
    if (tab == TAB_CUBE) {
        target.format = SCENE_RGBA16F;
        target.kind = GLSL_SAMPLER_CUBE;
        target.width = target.height = CUBE_SIDE;
        target.slice_count = SCENE_CUBE_FACES;
    }
    return target;
}

static void read_export(doc_reader *file)
{
    export_reader *r = (export_reader *)file;
    scene *s = file->scene;
    doc_read_text(file);
    sort_tabs(r, doc_required(find_shader(doc_root(file)), "renderpass"));
    for (int tab = 0; tab <= TAB_IMAGE; tab++) {
        if (r->tabs[tab].json)
            r->targets[tab] = scene_add_image(s, describe_target(s, tab));
    }
    for (int tab = 0; tab <= TAB_IMAGE; tab++) {
        if (r->tabs[tab].json)
            read_tab(r, tab);
    }
    s->output = r->targets[TAB_IMAGE];
    s->bottom_up = true;
}

bool shadertoy_read(scene *s, const scene_options *options, tw_error *error)
{
    export_reader r = {.file = {.scene = s, .error = error}, .options = options};
    return doc_run(&r.file, read_export);
}

bool shadertoy_is_export(const char *path)
{
    arena scratch = {0};
    tw_error ignored;
    const char *text = file_read_text(&scratch, path, &ignored);
    bool is_export = text && strstr(text, "\"renderpass\"");
    arena_free(&scratch);
    return is_export;
}
