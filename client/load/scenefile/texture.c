/* Gives each sampler of a draw's shaders the picture or the pass that the scene file names for it. */
#include "client/load/common/channel.h"
#include "client/load/scenefile/reader.h"

/* The samplers, by binding. iChannelN keeps binding N, which iChannelResolution describes. */
typedef struct sampler_slot {
    const char *name;
    glsl_sampler_kind kind;
} sampler_slots[BINDING_BASIC_TEXTURES];

static int channel_of(const char *name)
{
    return scenefile_find_word("iChannel0 iChannel1 iChannel2 iChannel3", name);
}

static uint32_t find_binding(doc_value draw, sampler_slots slots, const char *name, glsl_sampler_kind kind)
{
    int channel = channel_of(name);
    /* Others count down, to leave the channels free for as long as possible. */
    for (int i = channel < 0 ? BINDING_BASIC_TEXTURES - 1 : channel; i >= MAX(channel, 0); i--) {
        if (!slots[i].name || strcmp(slots[i].name, name) == 0) {
            slots[i] = (struct sampler_slot){name, kind};
            return i;
        }
    }
    doc_fail(draw, "there is no room for the texture '%s'; a draw has at most %d", name,
             BINDING_BASIC_TEXTURES);
}

static scene_texture load_picture(doc_value at, const char *source, glsl_sampler_kind kind, bool srgb,
                                  bool flip)
{
    scenefile_reader *r = scenefile_of(at);
    arena *scratch = &r->file.scratch;
    const char *key = arena_printf(scratch, "%d%d%d%s", kind, srgb, flip, source);
    void **slot = hash_map_slot(scratch, &r->pictures, key, strlen(key));
    if (!*slot) {
        scene *s = r->file.scene;
        *slot = arena_new(scratch, scene_texture);
        if (!channel_load(s, source, kind, *slot, r->file.error))
            doc_pass_on_error(at);
        channel_set_reading(s, *slot, srgb, flip);
    }
    return *(scene_texture *)*slot;
}

/* `options` is absent when the texture is only a name. */
static scene_texture read_source(doc_value draw, doc_value source, doc_value options, glsl_sampler_kind kind,
                                 const scene_pass *pass)
{
    const char *name = doc_text(source, "");
    const scene_image *target = hash_map_get(&scenefile_of(draw)->targets, name, strlen(name));
    if (target && kind)
        doc_fail(source, "a pass is read through a sampler2D");
    if (target) {
        scenefile_check_keys(options, "source filter wrap");
        return (scene_texture){
            .image = target,
            .sampler = {.between_levels = SCENE_NO_MIPMAPS, .wrap_u = SCENE_CLAMP, .wrap_v = SCENE_CLAMP},
            .previous_frame = target->index >= pass->target->index};
    }
    scenefile_check_keys(options, "source filter wrap srgb flip");
    if (!channel_is_builtin(name) && !strchr(name, '.'))
        doc_fail(source, "'%s' is not the name of a pass, a picture file or a builtin: texture", name);
    /* glTF's texture coordinates start at the top. */
    bool flip = draw.reader->scene->bottom_up && !scenefile_is_model(doc_member(draw, "mesh"));
    return load_picture(source, scenefile_picture_source(source), kind, doc_flag(doc_member(options, "srgb")),
                        scenefile_flag(doc_member(options, "flip"), flip));
}

static scene_texture read_texture(doc_value draw, doc_value value, glsl_sampler_kind kind,
                                  const scene_pass *pass)
{
    bool has_options = json_is_object(value.json);
    doc_value options = has_options ? value : (doc_value){value.reader, NULL, value.json_path};
    if (has_options && !doc_member(value, "source").json)
        scenefile_check_keys(value, "source filter wrap srgb flip");
    scene_texture texture =
        read_source(draw, has_options ? doc_required(value, "source") : value, options, kind, pass);

    scene_sampler *sampler = &texture.sampler;
    doc_value filter = doc_member(options, "filter");
    if (filter.json) {
        bool mipmap = scenefile_choice(filter, "linear nearest mipmap", 0) == SCENE_NO_MIPMAPS;
        scene_edit_image(draw.reader->scene, texture.image)->mipmapped |=
            mipmap && !texture.image->is_keyboard;
        sampler->magnify = sampler->minify =
            mipmap ? SCENE_LINEAR : scenefile_choice(filter, "linear nearest", 0);
        sampler->between_levels = mipmap ? SCENE_LINEAR : SCENE_NO_MIPMAPS;
    }
    sampler->wrap_u = sampler->wrap_v =
        scenefile_choice(doc_member(options, "wrap"), "repeat clamp mirror", sampler->wrap_u);
    return texture;
}

/* Returns `declared` with the shader's samplers added. */
static const char *assign_bindings(doc_value draw, const scenefile_shader *shader, sampler_slots slots,
                                   const char *declared)
{
    const glsl_module *m = &shader->module;
    for (glsl_id *sampler = NULL;
         (sampler = glsl_next_variable(m, SpvStorageClassUniformConstant, sampler));) {
        declared = scenefile_add_word(draw, declared, sampler->name);
        if (!sampler->used && !doc_member(doc_member(draw, "textures"), sampler->name).json)
            continue;
        glsl_sampler_kind kind;
        if (!glsl_find_sampler_kind(m, glsl_variable_type(m, sampler), &kind))
            doc_fail(draw,
                     "%s: '%s' is not a sampler2D, samplerCube or sampler3D, the kinds of texture that a "
                     "scene has",
                     shader->name, sampler->name);
        if (sampler->binding && sampler->set) {
            *sampler->binding = find_binding(draw, slots, sampler->name, kind);
            *sampler->set = 0;
        }
    }
    return declared;
}

void scenefile_bind_textures(doc_value draw, const scenefile_shader shaders[], const scene_pass *pass,
                             scene_material *material)
{
    sampler_slots slots = {0};
    const char *declared = "";
    for (int stage = 0; stage < SCENEFILE_STAGE_COUNT; stage++)
        declared = assign_bindings(draw, &shaders[stage], slots, declared);
    doc_value textures = doc_member(draw, "textures");
    scenefile_check_keys(textures, declared);

    for (int i = 0; i < BINDING_BASIC_TEXTURES; i++) {
        if (!slots[i].name)
            continue;
        doc_value value = doc_member(textures, slots[i].name);
        const char *option = channel_of(slots[i].name) == i && !value.json
                                 ? scene_take_channel(draw.reader->scene, scenefile_of(draw)->options, i)
                                 : NULL;
        if (value.json)
            material->textures[i] = read_texture(draw, value, slots[i].kind, pass);
        else if (option)
            material->textures[i] =
                load_picture(draw, option, slots[i].kind, false, draw.reader->scene->bottom_up);
        else
            doc_fail(textures, "the shaders read '%s'; name its picture or pass in 'textures'",
                     slots[i].name);
    }
}
