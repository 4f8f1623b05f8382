/* The workloads that each stress one part of a rasterizer, such as blending, texture sampling, triangle
 * setup, overdraw or the cost of a draw call. */
#include <math.h>

#include "demo/workloads/builders.h"
#include "demo/workloads/parts.h"

void workload_build_fill(scene *s, uint32_t factor)
{
    scene_pass *pass = workload_add_pass(s, s->output, NO_DEPTH);
    for (uint32_t i = 0; i < 8 * factor; i++)
        scene_add_full_screen(
            s, pass,
            workload_tinted(s, (scene_program){.fragment = &workload_fill_frag, .blend = SCENE_BLEND_OVER},
                            i));
}

void workload_build_textures(scene *s)
{
    scene_material material = {.program.fragment = &workload_textures_frag};
    for (uint32_t i = 0; i < 3; i++)
        material.textures[i] = workload_texture(s, 1024, i, 255);
    scene_add_full_screen(s, workload_add_pass(s, s->output, NO_DEPTH), material);
}

void workload_build_triangles(scene *s, uint32_t factor)
{
    uint32_t rows = (uint32_t)(500 * sqrt(factor));
    scene_material material =
        workload_tinted(s, workload_solid(&workload_sheet_vert, &workload_lit_frag, UNTEXTURED), 1);
    workload_add_draw(s, workload_add_pass(s, s->output, WITH_DEPTH),
                      workload_add_shape(s, SCENE_QUAD, 2 * rows, rows), scene_add_material(s, material),
                      (vec3){0, 0, 0.5}, 1);
}

/* Every other layer is nearer than all before it, so no one order of drawing is favoured. */
void workload_build_overdraw(scene *s, uint32_t factor)
{
    scene_pass *pass = workload_add_pass(s, s->output, WITH_DEPTH);
    const scene_mesh *quad = workload_add_shape(s, SCENE_QUAD, 1, 1);
    scene_texture texture = workload_texture(s, 512, 0, 255);
    for (uint32_t i = 0, count = 16 * factor; i < count; i++) {
        scene_material material =
            workload_tinted(s, workload_solid(&workload_sheet_vert, &workload_lit_frag, TEXTURED), i);
        material.textures[0] = texture;
        double depth = 0.5 + (i % 2 ? 0.4 : -0.4) * i / count;
        workload_add_draw(s, pass, quad, scene_add_material(s, material), (vec3){0, 0, depth}, 1);
    }
}

void workload_build_march(scene *s)
{
    scene_add_full_screen(s, workload_add_pass(s, s->output, NO_DEPTH),
                          (scene_material){.program.fragment = &workload_march_frag});
}

void workload_build_lights(scene *s)
{
    workload_add_balls(s, workload_add_pass(s, s->output, WITH_DEPTH),
                       workload_lit(s,
                                    workload_solid(&workload_object_vert, &workload_lights_frag, UNTEXTURED),
                                    WORKLOAD_LIGHTS, 6));
}

/* Each cube has a descriptor set of its own, with its own uniforms and one of sixteen textures. They are
 * faint, since drivers rasterize such small triangles differently. */
void workload_build_draws(scene *s, uint32_t factor)
{
    scene_pass *pass = workload_add_pass(s, s->output, WITH_DEPTH);
    const scene_mesh *cube = workload_add_shape(s, SCENE_CUBE, 1, 1);
    scene_texture textures[16];
    for (uint32_t i = 0; i < COUNT_OF(textures); i++)
        textures[i] = workload_texture(s, 32, i, 40);
    uint32_t side = (uint32_t)(100 * sqrt(factor));
    for (uint32_t i = 0; i < side * side; i++) {
        scene_material material =
            workload_tinted(s, workload_solid(&workload_object_vert, &workload_lit_frag, TEXTURED), i);
        material.textures[0] = textures[i % COUNT_OF(textures)];
        workload_add_draw(s, pass, cube, scene_add_material(s, material),
                          workload_grid_position(i, side, 10, 0), 2.5 / side);
    }
}

void workload_build_shadows(scene *s)
{
    scene_image *depths = scene_add_image(
        s, (scene_image){.name = s->path, .format = SCENE_DEPTH, .width = 2048, .height = 2048});
    scene_material material = {.program = workload_solid(&workload_object_vert, NULL, UNTEXTURED)};
    material.program.constants[0] = true;
    workload_add_balls(s, workload_add_pass(s, depths, WITH_DEPTH), material);

    scene_sampler compares = {
        .between_levels = SCENE_NO_MIPMAPS, .wrap_u = SCENE_CLAMP, .wrap_v = SCENE_CLAMP, .compares = true};
    workload_add_balls(s, workload_add_pass(s, s->output, WITH_DEPTH),
                       (scene_material){.program = workload_solid(&workload_object_vert,
                                                                  &workload_shadowed_frag, UNTEXTURED),
                                        .textures = {{depths, compares, false}}});
    s->min_samples = 4;
}

void workload_build_matmul(scene *s)
{
    const uint32_t elements = WORKLOAD_MATRIX_SIDE * WORKLOAD_MATRIX_SIDE,
                   groups = WORKLOAD_MATRIX_SIDE / WORKLOAD_MATRIX_TILE;
    float *matrices = arena_array(&s->bulk, float, 3 * elements);
    for (uint32_t i = 0; i < 2 * elements; i++)
        matrices[i] = (float)(2 * noise_white(i, 0, 0) - 1);
    s->compute = (scene_compute){
        &workload_multiply_comp, {groups, groups, 1}, matrices, 3 * elements * sizeof *matrices};
    scene_add_full_screen(s, workload_add_pass(s, s->output, NO_DEPTH),
                          (scene_material){.program.fragment = &workload_product_frag});
}

void workload_build_blur(scene *s)
{
    scene_material material = {.program.fragment = &workload_glow_frag};
    for (uint32_t i = 0; i < 3; i++) {
        const scene_image *target =
            i < 2 ? scene_add_image(s, (scene_image){.name = s->path, .format = SCENE_RGBA16F}) : s->output;
        scene_add_full_screen(s, workload_add_pass(s, target, NO_DEPTH), material);
        material.program = (scene_program){.fragment = &workload_blur_frag, .constants = {i == 1}};
        material.textures[0] = (scene_texture){
            target,
            {.between_levels = SCENE_NO_MIPMAPS, .wrap_u = SCENE_CLAMP, .wrap_v = SCENE_CLAMP},
            false};
    }
}

/* The patches are small because lavapipe draws garbage once a batch of them passes 65,536 vertices. */
void workload_build_tessellation(scene *s)
{
    scene_program program = workload_solid(&workload_ground_vert, &workload_lit_frag, UNTEXTURED);
    program.tess_control = &workload_ground_tesc;
    program.tess_evaluation = &workload_ground_tese;
    workload_add_draw(s, workload_add_pass(s, s->output, WITH_DEPTH),
                      workload_add_shape(s, SCENE_QUAD, 96, 96),
                      scene_add_material(s, workload_tinted(s, program, 1)), (vec3){0}, 1);
}

void workload_build_geometry(scene *s)
{
    scene_program program = workload_solid(&workload_ground_vert, &workload_lit_frag, UNTEXTURED);
    program.geometry = &workload_blades_geom;
    program.cull = SCENE_CULL_NONE;
    workload_add_draw(s, workload_add_pass(s, s->output, WITH_DEPTH),
                      workload_add_shape(s, SCENE_QUAD, 256, 256),
                      scene_add_material(s, workload_tinted(s, program, 2)), (vec3){0}, 1);
}

/* One pass computes a mesh's vertices and captures them, and the next draws them. */
void workload_build_feedback(scene *s)
{
    const size_t vertex_size = sizeof(float[2][4]);
    const scene_mesh *grid = workload_add_shape(s, SCENE_QUAD, 320, 320);
    s->compute.storage_size = grid->index_count * vertex_size;
    s->compute.storage = arena_alloc(&s->bulk, 1, s->compute.storage_size);

    const scene_image *unused =
        scene_add_image(s, (scene_image){.name = s->path, .format = SCENE_DEPTH, .width = 1, .height = 1});
    scene_pass *capture =
        scene_add_pass(s, (scene_pass){.target = unused, .has_depth = true, .captures = true});
    workload_add_draw(s, capture, grid,
                      scene_add_material(s, (scene_material){.program.vertex = &workload_capture_vert}),
                      (vec3){0}, 1);

    scene_material material =
        workload_tinted(s, workload_solid(&workload_captured_vert, &workload_lit_frag, UNTEXTURED), 3);
    workload_add_draw(s, workload_add_pass(s, s->output, WITH_DEPTH),
                      scene_add_mesh(s, (scene_mesh){.vertex_count = grid->index_count}),
                      scene_add_material(s, material), (vec3){0}, 1);
}
