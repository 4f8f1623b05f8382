/* What the parts of the glTF reader share. Any of these functions may end the reading through gltf_fail. */
#pragma once

#include <jansson.h>

#include "base/hash.h"
#include "demo/scene/scene.h"

typedef struct gltf_bytes {
    const uint8_t *data;
    size_t size;
} gltf_bytes;

typedef struct gltf_reader {
    scene *scene;
    arena scratch;
    json_t *root;
    gltf_bytes binary_chunk;
    hash_map cache; /* for gltf_cached */
    tw_error *error;
    jmp_buf failed;
} gltf_reader;

/* A JSON value that knows where it is, for messages. `json` is NULL when the file leaves it out. */
typedef struct gltf_value {
    gltf_reader *reader;
    json_t *json;
    const char *place; /* such as meshes[2].primitives[0].mode */
} gltf_value;

/* value.c: typed access to the JSON. A value that is absent gives the fallback; one of the wrong type fails.
 */

_Noreturn void gltf_fail(gltf_value at, const char *format, ...) PRINTF_LIKE(2);
gltf_value gltf_root(gltf_reader *r);
gltf_value gltf_member(gltf_value object, const char *key);
gltf_value gltf_required(gltf_value object, const char *key);
gltf_value gltf_extension(gltf_value object, const char *name);
size_t gltf_length(gltf_value array);
gltf_value gltf_item(gltf_value array, size_t index);
/* The item of a top-level list that `index` refers to. */
gltf_value gltf_follow(gltf_value index, const char *list);
uint32_t gltf_unsigned(gltf_value value, uint32_t fallback);
double gltf_number(gltf_value value, double fallback);
/* Leaves `numbers` as they are when the array is absent. */
void gltf_numbers(gltf_value array, double *numbers, size_t count);
bool gltf_flag(gltf_value value);
const char *gltf_text(gltf_value value, const char *fallback);

/* Where to keep what has been made from an object, so that it is made once. Starts as NULL; does not move. */
void **gltf_cached(gltf_value object, uint64_t variant);

/* container.c: files, buffers and views. The bytes live in the scene's bulk arena. */

/* Reads the scene's file, and sets `root` and `binary_chunk`. */
void gltf_open(gltf_reader *r);
gltf_bytes gltf_load_uri(gltf_value uri);
gltf_bytes gltf_view_bytes(gltf_value view);

/* accessor.c: typed arrays. `index` refers to an accessor. */

uint32_t gltf_accessor_count(gltf_value index);
/* At least `count` elements of `width` floats each. With `widen`, a VEC3 may stand for a VEC4 that ends in 1.
 */
float *gltf_read_floats(gltf_value index, arena *a, uint32_t count, uint32_t width, bool widen);
uint32_t *gltf_read_integers(gltf_value index, arena *a, uint32_t count, uint32_t width);

/* mesh.c and deform.c: geometry. */

/* How a node poses its mesh. */
typedef struct gltf_pose {
    gltf_value weights; /* of the morph targets */
    const mat4 *joints; /* NULL without a skin */
    size_t joint_count;
} gltf_pose;

/* NULL when the primitive has nothing to draw. */
const scene_mesh *gltf_read_primitive(gltf_value primitive, const gltf_pose *pose);
void gltf_deform(gltf_value primitive, const gltf_pose *pose, float *attributes[], uint32_t vertex_count);
extern const char *const gltf_attribute_names[SCENE_ATTRIBUTE_COUNT];

/* material.c and texture.c. */

const scene_material *gltf_read_material(gltf_value primitive, const scene_mesh *mesh);
scene_texture gltf_read_texture(gltf_value texture, scene_format format);

/* node.c: adds the draws of the default scene to the pass, and sets the scene's camera. */
void gltf_read_nodes(gltf_reader *r, scene_pass *pass);
