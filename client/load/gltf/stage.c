/* Sets the stage for a model: its backdrop, its environment, and up to two passes before its own. One draws a
 * shadow map. The other draws the frame without its transmissive surfaces, for those to refract. */
#include <math.h>

#include "client/load/common/channel.h"
#include "client/load/gltf/material.h"
#include "client/scene/environment.h"
#include "client/shaders/shaders.h"

enum {
    SHADOW_MAP_SIDE = 2048,
    SECONDS_A_TURN = 6
};

static const scene_sampler clamping = {.wrap_u = SCENE_CLAMP, .wrap_v = SCENE_CLAMP};

static staging_background background_of(const scene_options *options)
{
    return options->staging.background
               ?: options->picture.alpha ? STAGING_NO_BACKGROUND
                                         : STAGING_DEFAULT_BACKGROUND;
}

void gltf_plan_stage(doc_reader *r)
{
    const scene_options *options = gltf_of(r)->options;
    const staging *staged = &options->staging;
    gltf_of(r)->stage_flags = (staged->environment ? MODEL_ENVIRONMENT : 0) |
                              (staged->shadows ? MODEL_SHADOWS : 0) |
                              (staged->exposure != 0 ? MODEL_EXPOSED : 0) |
                              (options->picture.depth == PICTURE_FLOATS ? MODEL_UNBOUNDED : 0);
    if (staged->variant)
        gltf_of(r)->variant =
            gltf_choose(gltf_material_extension(doc_root(r), "variants"), "variant", staged->variant).json;
}

static uint32_t flags_of(const scene_draw *draw)
{
    return draw->material->program.constants[MODEL_FLAGS];
}

static void bind_everywhere(scene *s, uint32_t flag, uint32_t index, scene_texture texture)
{
    array_foreach (material, &s->materials) {
        uint32_t flags = (*material)->program.constants[MODEL_FLAGS];
        if (flags & flag && !(flags & MODEL_CASTER))
            (*material)->textures[index] = texture;
    }
}

static scene_pass *add_pass_before_last(scene *s, scene_image target)
{
    scene_pass *last = scene_last_pass(s);
    scene_pass *added = scene_add_pass(
        s, (scene_pass){.target = scene_add_image(s, target), .has_depth = true, .clear_depth = 1});
    s->passes.data[s->passes.count - 2] = added;
    s->passes.data[s->passes.count - 1] = last;
    return added;
}

static void add_backdrop(doc_reader *r)
{
    static const uint32_t background_flags[] = {
        [STAGING_PLAIN_BACKGROUND] = MODEL_PLAIN_BACKGROUND, [STAGING_NO_BACKGROUND] = MODEL_NO_BACKGROUND};
    scene *s = r->scene;
    staging_background background = background_of(gltf_of(r)->options);
    uint32_t flags = gltf_of(r)->stage_flags | background_flags[background];
    scene_program program = {.fragment = flags ? &shader_stage_frag : &shader_backdrop_frag,
                             .constants[MODEL_FLAGS] = flags,
                             .depth_test = true};
    scene_add_full_screen(s, scene_last_pass(s), (scene_material){.program = program});
    if (background == STAGING_NO_BACKGROUND)
        s->readout.keeps_alpha = s->readout.is_premultiplied = true;
}

static void add_environment(doc_reader *r, const char *source)
{
    picture panorama;
    bool is_bottom_up;
    if (!channel_read_picture(r->scene, source, &panorama, &is_bottom_up, r->error))
        longjmp(r->failed, 1);
    scene_texture texture = {environment_add(r->scene, &r->scratch, &panorama, is_bottom_up),
                             .sampler.wrap_v = SCENE_CLAMP};
    bind_everywhere(r->scene, MODEL_ENVIRONMENT, MODEL_ENVIRONMENT_TEXTURE, texture);
}

/* A blended surface casts a shadow where it is more than half opaque. */
static const scene_material *make_caster(scene *s, const scene_material *shown)
{
    uint32_t flags = shown->program.constants[MODEL_FLAGS];
    bool has_holes = flags & (MODEL_MASKED | MODEL_BLENDED);
    scene_material caster = {
        .program = {.vertex = &shader_model_vert,
                    .fragment = has_holes ? &shader_caster_frag : NULL,
                    .constants[MODEL_FLAGS] = MODEL_CASTER | MODEL_MASKED | (flags & MODEL_HAS_COLORS),
                    .constants[MODEL_BASE_COLOR_MAP] =
                        has_holes ? shown->program.constants[MODEL_BASE_COLOR_MAP] : 0,
                    .depth_test = true,
                    .depth_write = true},
        .textures[MODEL_BASE_COLOR_MAP] = shown->textures[MODEL_BASE_COLOR_MAP],
        .uniforms = shown->uniforms,
        .uniform_size = shown->uniform_size};
    return scene_add_material(s, caster);
}

static void add_shadows(doc_reader *r)
{
    scene *s = r->scene;
    scene_pass *pass = add_pass_before_last(
        s, (scene_image){
               .name = s->path, .format = SCENE_DEPTH, .width = SHADOW_MAP_SIDE, .height = SHADOW_MAP_SIDE});
    const scene_material **casters = arena_array(&r->scratch, const scene_material *, s->materials.count);
    array_foreach (draw, &scene_last_pass(s)->draws) {
        if (!draw->mesh || flags_of(draw) & MODEL_TRANSMISSION)
            continue;
        const scene_material **caster = &casters[draw->material->index];
        *caster = *caster ?: make_caster(s, draw->material);
        array_push(&s->memory, &pass->draws,
                   (scene_draw){draw->mesh, *caster, draw->transform, .follows = draw->follows});
    }
    scene_texture map = {pass->target, .sampler = clamping};
    map.sampler.between_levels = SCENE_NO_MIPMAPS;
    map.sampler.compares = true;
    bind_everywhere(s, MODEL_SHADOWS, MODEL_SHADOW_TEXTURE, map);
    array_foreach (light, &s->lights) {
        if (light->is_directional) {
            s->stage.shadow_light = vec3_scale(light->direction, -1);
            break;
        }
    }
}

static void add_refraction(scene *s)
{
    bool is_needed = false;
    array_foreach (draw, &scene_last_pass(s)->draws)
        is_needed |= (flags_of(draw) & MODEL_TRANSMISSION) != 0;
    if (!is_needed)
        return;
    scene_pass *pass =
        add_pass_before_last(s, (scene_image){.name = s->path, .format = SCENE_RGBA16F, .mipmapped = true});
    array_foreach (draw, &scene_last_pass(s)->draws) {
        if (!(flags_of(draw) & MODEL_TRANSMISSION))
            array_push(&s->memory, &pass->draws, *draw);
    }
    bind_everywhere(s, MODEL_TRANSMISSION, MODEL_BEHIND_TEXTURE,
                    (scene_texture){pass->target, .sampler = clamping});
}

/* Frames the upright cylinder that the model sweeps as it turns. */
static void frame_turntable(scene *s, const box3 *bounds)
{
    vec3 centre = box3_centre(bounds), half_size = vec3_subtract(bounds->high, centre);
    double radius = 0;
    for (int step = 0; step < 8; step++) {
        camera side = camera_framing(M_PI * step / 8, 0);
        mat4 view = mat4_invert_rigid(&side.pose);
        box3 seen = scene_bounds_seen_by(s, &side);
        double middle = mat4_point(&view, centre).x;
        radius = MAX(radius, MAX(seen.high.x - middle, middle - seen.low.x));
    }
    camera_fit_cylinder(&s->camera, centre, radius, half_size.y);
}

void gltf_build_stage(doc_reader *r)
{
    scene *s = r->scene;
    const staging *staged = &gltf_of(r)->options->staging;
    s->stage.exposure = number_exp2(staged->exposure);
    s->stage.background = staged->background_color;
    s->stage.turn_seconds = staged->turntable ? SECONDS_A_TURN : 0;
    if (staged->shadows || staged->turntable) {
        box3 bounds = scene_bounds_seen_by(s, &(camera){.pose = mat4_identity()});
        s->stage.ground_height = bounds.low.y;
        if (staged->turntable && s->camera.fits_subject)
            frame_turntable(s, &bounds);
    }
    add_backdrop(r);
    if (staged->environment)
        add_environment(r, staged->environment);
    if (staged->shadows)
        add_shadows(r);
    add_refraction(s);
}
