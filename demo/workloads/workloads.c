/* Builds the benchmark's workloads in code. Each stresses one part of a rasterizer, such as blending,
 * texture sampling, triangle setup, overdraw or the cost of a draw call. All their data comes from a fixed
 * hash, so every run draws the same frame. */
#include "demo/workloads/workloads.h"

#include <math.h>
#include <stdlib.h>

#include "client/scene/noise.h"
#include "client/scene/shapes.h"
#include "demo/workloads/shaders.h"
#include "demo/workloads/sizes.h"

enum {
    MAX_FACTOR = 16
};

/* A noise texture whose values lie in the top `contrast` of the 256 levels. */
static scene_texture make_texture(scene *s, uint32_t side, uint32_t seed, double contrast)
{
    uint8_t *pixels = arena_array(&s->bulk, uint8_t, (size_t)4 * side * side);
    for (uint32_t i = 0; i < 4 * side * side; i++) {
        uint32_t x = i / 4 % side, y = i / 4 / side, channel = 4 * seed + i % 4;
        double noise =
            0.8 * noise_white(8 * x / side, 8 * y / side, channel) + 0.2 * noise_white(x / 4, y / 4, channel);
        pixels[i] = (uint8_t)(255 - contrast * noise);
    }
    scene_image image = {.name = s->path,
                         .format = SCENE_SRGBA8,
                         .pixels = pixels,
                         .width = side,
                         .height = side,
                         .mipmapped = true};
    return (scene_texture){.image = scene_add_image(s, image)};
}

static scene_material tinted(scene *s, scene_program program, uint32_t seed)
{
    float *tint = arena_array(&s->memory, float, 4);
    for (uint32_t i = 0; i < 4; i++)
        tint[i] = (float)noise_white(seed, i, 0);
    return (scene_material){.program = program, .uniforms = tint, .uniform_size = 4 * sizeof *tint};
}

typedef enum surface_look {
    UNTEXTURED,
    TEXTURED
} surface_look;
typedef enum pass_depth {
    NO_DEPTH,
    WITH_DEPTH
} pass_depth;

static scene_program solid(const glsl_spirv *vertex, const glsl_spirv *fragment, surface_look look)
{
    return (scene_program){.vertex = vertex,
                           .fragment = fragment,
                           .constants[1] = look == TEXTURED,
                           .cull = SCENE_CULL_BACK,
                           .depth_test = true,
                           .depth_write = true};
}

static scene_pass *add_pass(scene *s, const scene_image *target, pass_depth depth)
{
    return scene_add_pass(s, (scene_pass){.target = target,
                                          .clear_color = {0.1f, 0.1f, 0.15f, 1},
                                          .clear_depth = 1,
                                          .has_depth = depth == WITH_DEPTH});
}

static const scene_mesh *add_shape(scene *s, scene_shape shape, uint32_t columns, uint32_t rows)
{
    return scene_add_mesh(s, scene_make_grid(&s->bulk, shape, columns, rows));
}

static void add_draw(scene *s, scene_pass *pass, const scene_mesh *mesh, const scene_material *material,
                     vec3 position, double size)
{
    mat4 transform = {{{size}, {0, size}, {0, 0, size}, {position.x, position.y, position.z, 1}}};
    array_push(&s->memory, &pass->draws,
               (scene_draw){.mesh = mesh, .material = material, .transform = transform});
}

/* One of `side` by `side` places on the ground, `width` across. */
static vec3 grid_position(uint32_t index, uint32_t side, double width, double height)
{
    uint32_t column = index % side, row = index / side;
    return (vec3){((column + 0.5) / side - 0.5) * width, height, ((row + 0.5) / side - 0.5) * width};
}

/* A hundred balls on a floor that fills the view. */
static void add_balls(scene *s, scene_pass *pass, scene_material material)
{
    const scene_material *own = scene_add_material(s, material);
    const scene_mesh *ball = add_shape(s, SCENE_SPHERE, 32, 16);
    add_draw(s, pass, add_shape(s, SCENE_CUBE, 1, 1), own, (vec3){0, -20, 0}, 20);
    for (uint32_t i = 0; i < 100; i++)
        add_draw(s, pass, ball, own, grid_position(i, 10, 14, 0.5), 0.45);
}

static void build_fill(scene *s, uint32_t factor)
{
    scene_pass *pass = add_pass(s, s->output, NO_DEPTH);
    for (uint32_t i = 0; i < 8 * factor; i++)
        scene_add_full_screen(
            s, pass,
            tinted(s, (scene_program){.fragment = &workload_fill_frag, .blend = SCENE_BLEND_OVER}, i));
}

static void build_textures(scene *s)
{
    scene_material material = {.program.fragment = &workload_textures_frag};
    for (uint32_t i = 0; i < 3; i++)
        material.textures[i] = make_texture(s, 1024, i, 255);
    scene_add_full_screen(s, add_pass(s, s->output, NO_DEPTH), material);
}

static void build_triangles(scene *s, uint32_t factor)
{
    uint32_t rows = (uint32_t)(500 * sqrt(factor));
    scene_material material = tinted(s, solid(&workload_sheet_vert, &workload_lit_frag, UNTEXTURED), 1);
    add_draw(s, add_pass(s, s->output, WITH_DEPTH), add_shape(s, SCENE_QUAD, 2 * rows, rows),
             scene_add_material(s, material), (vec3){0, 0, 0.5}, 1);
}

/* Every other layer is nearer than all before it, so no one order of drawing is favoured. */
static void build_overdraw(scene *s, uint32_t factor)
{
    scene_pass *pass = add_pass(s, s->output, WITH_DEPTH);
    const scene_mesh *quad = add_shape(s, SCENE_QUAD, 1, 1);
    scene_texture texture = make_texture(s, 512, 0, 255);
    for (uint32_t i = 0, count = 16 * factor; i < count; i++) {
        scene_material material = tinted(s, solid(&workload_sheet_vert, &workload_lit_frag, TEXTURED), i);
        material.textures[0] = texture;
        double depth = 0.5 + (i % 2 ? 0.4 : -0.4) * i / count;
        add_draw(s, pass, quad, scene_add_material(s, material), (vec3){0, 0, depth}, 1);
    }
}

static void build_march(scene *s)
{
    scene_add_full_screen(s, add_pass(s, s->output, NO_DEPTH),
                          (scene_material){.program.fragment = &workload_march_frag});
}

static void build_lights(scene *s)
{
    struct {
        struct {
            float position[4], power[4];
        } lights[WORKLOAD_LIGHTS];
        int32_t count[4];
    } block = {.count = {WORKLOAD_LIGHTS}};
    for (uint32_t i = 0; i < WORKLOAD_LIGHTS; i++) {
        vec3_store(grid_position(i, 6, 16, 1.6), block.lights[i].position);
        for (uint32_t channel = 0; channel < 3; channel++)
            block.lights[i].power[channel] = (float)(6 * noise_white(i, channel, 1));
    }
    add_balls(s, add_pass(s, s->output, WITH_DEPTH),
              (scene_material){.program = solid(&workload_object_vert, &workload_lights_frag, UNTEXTURED),
                               .uniforms = arena_copy(&s->memory, &block, sizeof block),
                               .uniform_size = sizeof block});
}

/* Each cube has a descriptor set of its own, with its own uniforms and one of sixteen textures. They are
 * faint, since drivers rasterize such small triangles differently. */
static void build_draws(scene *s, uint32_t factor)
{
    scene_pass *pass = add_pass(s, s->output, WITH_DEPTH);
    const scene_mesh *cube = add_shape(s, SCENE_CUBE, 1, 1);
    scene_texture textures[16];
    for (uint32_t i = 0; i < COUNT_OF(textures); i++)
        textures[i] = make_texture(s, 32, i, 40);
    uint32_t side = (uint32_t)(100 * sqrt(factor));
    for (uint32_t i = 0; i < side * side; i++) {
        scene_material material = tinted(s, solid(&workload_object_vert, &workload_lit_frag, TEXTURED), i);
        material.textures[0] = textures[i % COUNT_OF(textures)];
        add_draw(s, pass, cube, scene_add_material(s, material), grid_position(i, side, 10, 0), 2.5 / side);
    }
}

static void build_shadows(scene *s)
{
    scene_image *depths = scene_add_image(
        s, (scene_image){.name = s->path, .format = SCENE_DEPTH, .width = 2048, .height = 2048});
    scene_material material = {.program = solid(&workload_object_vert, NULL, UNTEXTURED)};
    material.program.constants[0] = true;
    add_balls(s, add_pass(s, depths, WITH_DEPTH), material);

    scene_sampler compares = {
        .between_levels = SCENE_NO_MIPMAPS, .wrap_u = SCENE_CLAMP, .wrap_v = SCENE_CLAMP, .compares = true};
    add_balls(s, add_pass(s, s->output, WITH_DEPTH),
              (scene_material){.program = solid(&workload_object_vert, &workload_shadowed_frag, UNTEXTURED),
                               .textures = {{depths, compares, false}}});
    s->min_samples = 4;
}

static void build_matmul(scene *s)
{
    const uint32_t elements = WORKLOAD_MATRIX_SIDE * WORKLOAD_MATRIX_SIDE,
                   groups = WORKLOAD_MATRIX_SIDE / WORKLOAD_MATRIX_TILE;
    float *matrices = arena_array(&s->bulk, float, 3 * elements);
    for (uint32_t i = 0; i < 2 * elements; i++)
        matrices[i] = (float)(2 * noise_white(i, 0, 0) - 1);
    s->compute = (scene_compute){
        &workload_multiply_comp, {groups, groups, 1}, matrices, 3 * elements * sizeof *matrices};
    scene_add_full_screen(s, add_pass(s, s->output, NO_DEPTH),
                          (scene_material){.program.fragment = &workload_product_frag});
}

static void build_blur(scene *s)
{
    scene_material material = {.program.fragment = &workload_glow_frag};
    for (uint32_t i = 0; i < 3; i++) {
        const scene_image *target =
            i < 2 ? scene_add_image(s, (scene_image){.name = s->path, .format = SCENE_RGBA16F}) : s->output;
        scene_add_full_screen(s, add_pass(s, target, NO_DEPTH), material);
        material.program = (scene_program){.fragment = &workload_blur_frag, .constants = {i == 1}};
        material.textures[0] = (scene_texture){
            target,
            {.between_levels = SCENE_NO_MIPMAPS, .wrap_u = SCENE_CLAMP, .wrap_v = SCENE_CLAMP},
            false};
    }
}

/* The patches are small because lavapipe draws garbage once a batch of them passes 65,536 vertices. */
static void build_tessellation(scene *s)
{
    scene_program program = solid(&workload_ground_vert, &workload_lit_frag, UNTEXTURED);
    program.tess_control = &workload_ground_tesc;
    program.tess_evaluation = &workload_ground_tese;
    add_draw(s, add_pass(s, s->output, WITH_DEPTH), add_shape(s, SCENE_QUAD, 96, 96),
             scene_add_material(s, tinted(s, program, 1)), (vec3){0}, 1);
}

static void build_geometry(scene *s)
{
    scene_program program = solid(&workload_ground_vert, &workload_lit_frag, UNTEXTURED);
    program.geometry = &workload_blades_geom;
    program.cull = SCENE_CULL_NONE;
    add_draw(s, add_pass(s, s->output, WITH_DEPTH), add_shape(s, SCENE_QUAD, 256, 256),
             scene_add_material(s, tinted(s, program, 2)), (vec3){0}, 1);
}

/* One pass computes a mesh's vertices and captures them, and the next draws them. */
static void build_feedback(scene *s)
{
    const size_t vertex_size = sizeof(float[2][4]);
    const scene_mesh *grid = add_shape(s, SCENE_QUAD, 320, 320);
    s->compute.storage_size = grid->index_count * vertex_size;
    s->compute.storage = arena_alloc(&s->bulk, 1, s->compute.storage_size);

    const scene_image *unused =
        scene_add_image(s, (scene_image){.name = s->path, .format = SCENE_DEPTH, .width = 1, .height = 1});
    scene_pass *capture =
        scene_add_pass(s, (scene_pass){.target = unused, .has_depth = true, .captures = true});
    add_draw(s, capture, grid,
             scene_add_material(s, (scene_material){.program.vertex = &workload_capture_vert}), (vec3){0}, 1);

    scene_material material = tinted(s, solid(&workload_captured_vert, &workload_lit_frag, UNTEXTURED), 3);
    add_draw(s, add_pass(s, s->output, WITH_DEPTH),
             scene_add_mesh(s, (scene_mesh){.vertex_count = grid->index_count}),
             scene_add_material(s, material), (vec3){0}, 1);
}

static const struct workload {
    const char *path;
    void (*build)(scene *s);
    void (*build_scaled)(scene *s, uint32_t factor); /* in place of `build` */
} workloads[] = {
    {WORKLOAD_PREFIX "fill", NULL, build_fill},
    {WORKLOAD_PREFIX "textures", build_textures, NULL},
    {WORKLOAD_PREFIX "triangles", NULL, build_triangles},
    {WORKLOAD_PREFIX "overdraw", NULL, build_overdraw},
    {WORKLOAD_PREFIX "march", build_march, NULL},
    {WORKLOAD_PREFIX "lights", build_lights, NULL},
    {WORKLOAD_PREFIX "draws", NULL, build_draws},
    {WORKLOAD_PREFIX "shadows", build_shadows, NULL},
    {WORKLOAD_PREFIX "matmul", build_matmul, NULL},
    {WORKLOAD_PREFIX "blur", build_blur, NULL},
    {WORKLOAD_PREFIX "tessellation", build_tessellation, NULL},
    {WORKLOAD_PREFIX "geometry", build_geometry, NULL},
    {WORKLOAD_PREFIX "feedback", build_feedback, NULL},
};

const char *workload_path(size_t index)
{
    return index < COUNT_OF(workloads) ? workloads[index].path : NULL;
}

static bool build(scene *s, const struct workload *workload, const char *suffix, tw_error *error)
{
    char *end = NULL;
    long factor = *suffix ? strtol(suffix + 1, &end, 10) : 1;
    if (*suffix && !workload->build_scaled)
        return error_set(error, "%s: this workload takes no factor", s->path);
    if ((end && *end) || factor < 1 || factor > MAX_FACTOR)
        return error_set(error, "%s: the factor must be from 1 to %d", s->path, MAX_FACTOR);
    s->output = scene_add_image(s, (scene_image){.name = s->path, .format = SCENE_RGBA8});
    if (workload->build_scaled)
        workload->build_scaled(s, (uint32_t)factor);
    else
        workload->build(s);
    return true;
}

static bool read_workload(scene *s, const scene_options *options, tw_error *error)
{
    (void)options;
    const char *names = "";
    for (const struct workload *w = workloads; w < workloads + COUNT_OF(workloads); w++) {
        size_t length = strlen(w->path);
        if (strncmp(s->path, w->path, length) == 0 && (!s->path[length] || s->path[length] == ':'))
            return build(s, w, s->path + length, error);
        names =
            arena_printf(&s->memory, "%s%s%s", names, *names ? ", " : "", w->path + strlen(WORKLOAD_PREFIX));
    }
    return error_set(error, "%s: there is no such workload; they are %s", s->path, names);
}

const scene_generator workload_generator = {WORKLOAD_PREFIX, read_workload};
