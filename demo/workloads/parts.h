/* The pieces that the workloads are built from. All their data comes from a fixed hash, so every run draws
 * the same frame. */
#pragma once

#include "client/scene/noise.h"
#include "client/scene/shapes.h"
#include "demo/workloads/shaders.h"
#include "demo/workloads/sizes.h"

typedef enum surface_look {
    UNTEXTURED,
    TEXTURED
} surface_look;
typedef enum pass_depth {
    NO_DEPTH,
    WITH_DEPTH
} pass_depth;

/* A noise texture whose values lie in the top `contrast` of the 256 levels. */
scene_texture workload_texture(scene *s, uint32_t side, uint32_t seed, double contrast);
scene_material workload_tinted(scene *s, scene_program program, uint32_t seed);
/* A material whose uniforms are `count` lights, in rows of `side` above the ground. */
scene_material workload_lit(scene *s, scene_program program, uint32_t count, uint32_t side);
scene_program workload_solid(const glsl_spirv *vertex, const glsl_spirv *fragment, surface_look look);
scene_pass *workload_add_pass(scene *s, const scene_image *target, pass_depth depth);
const scene_mesh *workload_add_shape(scene *s, scene_shape shape, uint32_t columns, uint32_t rows);
void workload_add_draw(scene *s, scene_pass *pass, const scene_mesh *mesh, const scene_material *material,
                       vec3 position, double size);
/* One of `side` by `side` places on the ground, `width` across. */
vec3 workload_grid_position(uint32_t index, uint32_t side, double width, double height);
/* A hundred balls on a floor that fills the view. */
void workload_add_balls(scene *s, scene_pass *pass, scene_material material);
