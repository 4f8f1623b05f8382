/* Builds a probe as a scene for the ordinary renderer. Each column of the picture evaluates one set of
 * arguments. The target has only 8 bits a channel, so the shader spreads the 32 bits of an answer over two
 * pixels, and we put them together again. */
#include "client/measure/probe.h"

#include "client/render/renderer.h"
#include "client/render/resources.h"
#include "client/shaders/shaders.h"

enum {
    RECTANGLE_VERTICES = 6, /* of a rectangle's two triangles */
};

static const char scene_name[] = "probe shader";

/* Its edges are given in pixels. */
static void write_rectangle(float left, float right, float positions[RECTANGLE_VERTICES][3])
{
    for (unsigned i = 0; i < RECTANGLE_VERTICES; i++) {
        positions[i][0] = (i % 2 ? right : left) * 2 / PROBE_COLUMNS - 1;
        positions[i][1] = i >= 2 && i != 3 ? 1 : -1;
    }
}

static scene_mesh make_mesh(scene *s, const probe *p)
{
    bool is_striped = p->question == PROBE_COVERAGE;
    uint32_t count = is_striped ? PROBE_COLUMNS : 1;
    float(*rectangles)[RECTANGLE_VERTICES][3] = arena_alloc(&s->memory, count, sizeof *rectangles);
    for (uint32_t x = 0; x < count; x++) {
        float left = is_striped ? (float)x + 0.5f + p->arguments[x][0] : 0;
        write_rectangle(left, is_striped ? (float)x + 1 : PROBE_COLUMNS, rectangles[x]);
    }
    return (scene_mesh){.vertex_count = count * RECTANGLE_VERTICES,
                        .attributes[SCENE_POSITION] = rectangles[0][0]};
}

static const glsl_spirv *fragment_shader(int question)
{
    return question == PROBE_SUBGROUP_SIZE   ? &shader_probe_subgroup_frag
           : question == PROBE_SHARED_MEMORY ? &shader_probe_shared_frag
                                             : &shader_probe_frag;
}

/* Returns its target. */
static const scene_image *add_pass(scene *s, const probe *p, scene_material material, scene_format format)
{
    const scene_image *target = scene_add_image(s, (scene_image){.name = scene_name, .format = format});
    scene_draw draw = {.mesh = scene_add_mesh(s, make_mesh(s, p)),
                       .material = scene_add_material(s, material),
                       .transform = mat4_identity()};
    scene_pass *pass = scene_add_pass(s, (scene_pass){.target = target});
    array_push(&s->memory, &pass->draws, draw);
    return target;
}

static void describe(scene *s, const probe *p)
{
    static const uint32_t one_black_texel[] = {0, UINT32_MAX, UINT32_MAX, UINT32_MAX};
    scene_image texture = {.name = scene_name,
                           .pixels = (const uint8_t *)one_black_texel,
                           .width = 2,
                           .height = 2,
                           .mipmapped = true};
    scene_texture corner = {
        scene_add_image(s, texture), {.wrap_u = SCENE_CLAMP, .wrap_v = SCENE_CLAMP}, false};
    scene_material material = {
        .program = {.vertex = &shader_probe_vert, .fragment = fragment_shader(p->question)},
        .textures = {corner, corner},
        .uniforms = p->arguments,
        .uniform_size = sizeof p->arguments,
    };
    if (p->question == PROBE_WRITTEN) {
        material.program.constants[0] = PROBE_WRITE;
        const scene_image *written = add_pass(s, p, material, p->target);
        material.textures[2] = (scene_texture){.image = written, .sampler.between_levels = SCENE_NO_MIPMAPS};
    }
    static const uint32_t no_count = 0;
    if (p->question == PROBE_SHARED_MEMORY)
        s->compute = (scene_compute){&shader_probe_shared_comp, {1, 1, 1}, &no_count, sizeof no_count};
    material.program.constants[0] = (uint32_t)p->question;
    s->output = add_pass(s, p, material, SCENE_RGBA8);
}

static bool build_scene(scene *s, const probe *p, tw_error *error)
{
    jmp_buf out_of_memory;
    s->memory.on_failure = &out_of_memory;
    bool ok = false;
    if (setjmp(out_of_memory) == 0) {
        describe(s, p);
        ok = true;
    }
    s->memory.on_failure = NULL;
    return ok || error_set(error, "out of memory");
}

bool probe_run(device *d, probe *p, tw_error *error)
{
    scene s = {.path = scene_name};
    frame_size size = {PROBE_COLUMNS, PROBE_ROWS};
    renderer *r = build_scene(&s, p, error) ? renderer_create(d, &s, size, 1, error) : NULL;
    uint8_t pixels[PROBE_ROWS][PROBE_COLUMNS][4];
    bool ok = r && renderer_draw(r, &(scene_frame){0}, NULL, error) &&
              renderer_read(r, &(picture){size.width, size.height, .pixels = pixels[0][0]}, error);
    for (unsigned x = 0; ok && x < PROBE_COLUMNS; x++) {
        const uint8_t *low = pixels[0][x], *high = pixels[2][x];
        p->answers[x] = float_from_bits(low[0] | low[1] << 8 | high[0] << 16 | (uint32_t)high[1] << 24);
    }
    renderer_destroy(r);
    scene_free(&s);
    return ok;
}

uint32_t probe_reported_subgroup_size(const device *d, bool *can_run)
{
    *can_run = d->features.subgroups.supportedStages & VK_SHADER_STAGE_FRAGMENT_BIT;
    return d->features.subgroups.subgroupSize;
}

bool probe_reports_strict_lines(const device *d)
{
    return d->limits.strictLines;
}
