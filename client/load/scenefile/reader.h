/* What the parts of the scene file reader share. Any of these functions may end the reading through
 * doc_fail. */
#pragma once

#include "base/hash.h"
#include "client/glsl/reflect.h"
#include "client/load/common/document.h"
#include "client/load/scenefile/scenefile.h"

enum {
    SCENEFILE_MAX_UNIFORM_BYTES = 16384 /* what every Vulkan device offers */
};

typedef struct scenefile_reader {
    doc_reader file; /* first, so that scenefile_of can cast to this struct */
    const scene_options *options;
    const char *common;
    hash_map targets;  /* by pass name */
    hash_map compiled; /* shaders, by path */
    hash_map linked;   /* shaders, by their words */
    hash_map pictures; /* by source and the way it is read */
    hash_map meshes;   /* lists of draws, by source */
    hash_map rotated;  /* meshes with the last vertex of each shape first, by the original */
    bool has_meshes;   /* some draw names one */
    scene model;       /* while its meshes are being taken */
    uint8_t uniforms[SCENEFILE_MAX_UNIFORM_BYTES]; /* of the draw that is being read */
} scenefile_reader;

static inline scenefile_reader *scenefile_of(doc_value value)
{
    return (scenefile_reader *)value.reader;
}

typedef ARRAY(scene_draw) scenefile_draws;

/* A draw's shaders, while their interfaces are being connected. */
enum {
    SCENEFILE_VERTEX,
    SCENEFILE_TESS_CONTROL,
    SCENEFILE_TESS_EVALUATION,
    SCENEFILE_GEOMETRY,
    SCENEFILE_FRAGMENT,
    SCENEFILE_STAGE_COUNT
};

/* The key of each stage in a draw. */
extern const char *const scenefile_stage_keys[SCENEFILE_STAGE_COUNT];

typedef struct scenefile_shader {
    const char *name; /* NULL for a stage that the draw lacks */
    glsl_module module;
    bool states_locations;
    bool is_for_opengl;
    bool has_opengl_depth; /* its clip-space z runs from -w */
} scenefile_shader;

/* words.c: keys and choices. A list of words is one string, with a space between them. */

/* Fails on a key that is not in the list, and suggests the nearest one. */
void scenefile_check_keys(doc_value object, const char *keys);
/* Fails on any key of the list, since the object has the key `because`. */
void scenefile_refuse_keys(doc_value object, const char *keys, const char *because);
/* The index of a string in the list. */
uint32_t scenefile_choice(doc_value value, const char *words, uint32_t fallback);
/* The index of a word in the list, or -1. */
int scenefile_find_word(const char *words, const char *wanted);
const char *scenefile_add_word(doc_value any, const char *words, const char *added);

/* fields.c: other small values. */

/* Fails on a name that the scene's boundary does not let through. */
const char *scenefile_path(doc_value name);
/* The same, but builtin:NAME stays as it is. */
const char *scenefile_picture_source(doc_value name);
vec3 scenefile_vector(doc_value array, vec3 fallback);
void scenefile_size(doc_value array, uint32_t *width, uint32_t *height);
bool scenefile_flag(doc_value value, bool fallback);
/* Takes exactly `count` numbers from an array, which may group them in arrays of its own. */
void scenefile_numbers(doc_value array, double *numbers, size_t count);
size_t scenefile_count_numbers(doc_value array);

/* settings.c */

#define SCENEFILE_FRAME_KEYS "size time times samples "
#define SCENEFILE_TEST_KEYS "version profiles tolerance ignore "

/* Checks the version and the keys. `kind` is in the plural, such as "scene files". */
void scenefile_check_top(doc_value root, const char *kind, const char *keys);
/* A key that the file leaves out leaves its setting as it is. */
void scenefile_read_test_settings(arena *a, doc_value root, scene_test_settings *settings);

/* pass.c */

#define SCENEFILE_DRAW_KEYS                                                                          \
    "vertex tess_control tess_evaluation geometry fragment patch_vertices mesh attributes textures " \
    "uniforms transform depth blend cull"
#define SCENEFILE_PASS_KEYS "name format clear clear_depth draws " SCENEFILE_DRAW_KEYS

void scenefile_read_passes(doc_value root);

/* draw.c */
void scenefile_read_draw(doc_value draw, scene_pass *pass);

/* mesh.c: the draws have a mesh and a transform, but no material. */
const scenefile_draws *scenefile_read_mesh(doc_value value);
bool scenefile_is_model(doc_value mesh);
/* In the order of scene_shape. */
#define SCENEFILE_SHAPES "builtin:quad builtin:cube builtin:sphere"

/* link.c, texture.c and uniform.c: each rewrites the shaders' decorations to suit the renderer. */
void scenefile_link_attributes(doc_value draw, const scenefile_shader *vertex);
void scenefile_link_stages(doc_value draw, const scenefile_shader shaders[]);
/* Fails unless the draw's geometry shader, if it has one, takes what it gets from a mesh of this topology. */
void scenefile_link_primitives(doc_value draw, const scenefile_shader shaders[], scene_topology topology);
void scenefile_bind_textures(doc_value draw, const scenefile_shader shaders[], const scene_pass *pass,
                             scene_material *material);
void scenefile_bind_uniforms(doc_value draw, const scenefile_shader shaders[], scene_material *material);

/* opengl.c */

/* Whether the shader uses the camera's projection for nothing but gl_Position, and sets that in no other way,
 * as in `gl_Position = projectionMatrix * p`. Then it cannot tell one range of z from the other. */
bool scenefile_only_projects(doc_value draw, const scenefile_shader *vertex, const scene_material *material);
bool scenefile_reads_flat(const scenefile_shader *fragment);
/* The same shapes, wound the same way. Vulkan's provoking vertex is the first, and OpenGL's the last. A NULL
 * source stands for three bare vertices. */
const scene_mesh *scenefile_put_last_vertex_first(doc_value draw, const scene_mesh *source);

/* camera.c: to follow the passes, whose meshes it may frame. */
void scenefile_read_camera(doc_value value);

/* staging.c */
#define SCENEFILE_STAGING_KEYS "environment background exposure orbit turntable shadows up variant animation "
void scenefile_read_staging(doc_value root, scene_options *options);
