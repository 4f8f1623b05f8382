/* Textures, materials, passes and draws for the workloads. */
#include "demo/workloads/parts.h"

scene_texture workload_texture(scene *s, uint32_t side, uint32_t seed, double contrast)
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

scene_material workload_tinted(scene *s, scene_program program, uint32_t seed)
{
    float *tint = arena_array(&s->memory, float, 4);
    for (uint32_t i = 0; i < 4; i++)
        tint[i] = (float)noise_white(seed, i, 0);
    return (scene_material){.program = program, .uniforms = tint, .uniform_size = 4 * sizeof *tint};
}

scene_material workload_lit(scene *s, scene_program program, uint32_t count, uint32_t side)
{
    struct {
        struct {
            float position[4], power[4];
        } lights[WORKLOAD_LIGHTS];
        int32_t count[4];
    } block = {.count = {(int32_t)count}};
    for (uint32_t i = 0; i < count; i++) {
        vec3_store(workload_grid_position(i, side, 16, 1.6), block.lights[i].position);
        for (uint32_t channel = 0; channel < 3; channel++)
            block.lights[i].power[channel] = (float)(6 * noise_white(i, channel, 1));
    }
    return (scene_material){.program = program,
                            .uniforms = arena_copy(&s->memory, &block, sizeof block),
                            .uniform_size = sizeof block};
}

scene_program workload_solid(const glsl_spirv *vertex, const glsl_spirv *fragment, surface_look look)
{
    return (scene_program){.vertex = vertex,
                           .fragment = fragment,
                           .constants[1] = look == TEXTURED,
                           .cull = SCENE_CULL_BACK,
                           .depth_test = true,
                           .depth_write = true};
}

scene_pass *workload_add_pass(scene *s, const scene_image *target, pass_depth depth)
{
    return scene_add_pass(s, (scene_pass){.target = target,
                                          .clear_color = {0.1f, 0.1f, 0.15f, 1},
                                          .clear_depth = 1,
                                          .has_depth = depth == WITH_DEPTH});
}

const scene_mesh *workload_add_shape(scene *s, scene_shape shape, uint32_t columns, uint32_t rows)
{
    return scene_add_mesh(s, scene_make_grid(&s->bulk, shape, columns, rows));
}

void workload_add_draw(scene *s, scene_pass *pass, const scene_mesh *mesh, const scene_material *material,
                       vec3 position, double size)
{
    mat4 transform = {{{size}, {0, size}, {0, 0, size}, {position.x, position.y, position.z, 1}}};
    array_push(&s->memory, &pass->draws,
               (scene_draw){.mesh = mesh, .material = material, .transform = transform});
}

vec3 workload_grid_position(uint32_t index, uint32_t side, double width, double height)
{
    uint32_t column = index % side, row = index / side;
    return (vec3){((column + 0.5) / side - 0.5) * width, height, ((row + 0.5) / side - 0.5) * width};
}

void workload_add_balls(scene *s, scene_pass *pass, scene_material material)
{
    const scene_material *own = scene_add_material(s, material);
    const scene_mesh *ball = workload_add_shape(s, SCENE_SPHERE, 32, 16);
    workload_add_draw(s, pass, workload_add_shape(s, SCENE_CUBE, 1, 1), own, (vec3){0, -20, 0}, 20);
    for (uint32_t i = 0; i < 100; i++)
        workload_add_draw(s, pass, ball, own, workload_grid_position(i, 10, 14, 0.5), 0.45);
}
