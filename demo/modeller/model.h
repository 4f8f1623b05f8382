/* Builds a binary glTF file out of parametric surfaces and painted materials. */
#pragma once

#include <jansson.h>

#include "base/array.h"
#include "base/error.h"
#include "client/scene/linear.h"

/* The arena has `on_failure` set. */
typedef struct model {
    arena memory;
    json_t *root;
    ARRAY(uint8_t) binary;
} model;

typedef struct surface_point {
    vec3 position;
    double u, v; /* u must grow with s, and v fall with t */
} surface_point;

/* A sheet over s and t from 0 to 1. Seen from its front, s runs to the right and t upwards. */
typedef struct surface {
    surface_point (*shape)(const void *context, double s, double t);
    vec3 (*tint)(const void *context, double s, double t, vec3 position, vec3 normal); /* in linear light */
    const void *context;
    int columns, rows;
    bool textured;
} surface;

typedef struct material_sample {
    vec3 color;    /* sRGB */
    double height; /* as a share of the texture's width */
    double roughness, metallic;
} material_sample;

/* A pattern that repeats when u or v gains 1. */
typedef material_sample material_pattern(double u, double v);

/* model.c. Each of the `add` functions takes over the JSON that it is given, and returns an index. */
void model_start(model *m);
int model_add(model *m, const char *list, json_t *item);
int model_add_view(model *m, const void *data, size_t size);
int model_add_mesh(model *m, const json_t *geometry, int material);
/* Puts a mesh in the scene. The transform must have no shear. */
void model_place(model *m, int mesh, const mat4 *transform);
void model_place_camera(model *m, const mat4 *pose, double vertical_fov);
/* A rigid transform whose z points along `back`, and whose y is as near to `up` as that allows. */
mat4 model_aim(vec3 origin, vec3 back, vec3 up);
bool model_write(model *m, const char *path, tw_error *error);

/* surface.c: a primitive without a material, for model_add_mesh. The caller releases it. */
json_t *model_tessellate(model *m, const surface *sheet);

/* bake.c: a material with colour, roughness and normal maps. `side` is that of the colour map. */
int model_bake_material(model *m, material_pattern *pattern, int side);

/* The models. */
void model_dahlias(model *m);
void model_still_life(model *m);

/* patterns.c */
material_pattern pattern_star_tiles, pattern_planks, pattern_porcelain, pattern_hammered_brass,
    pattern_orange_peel;
