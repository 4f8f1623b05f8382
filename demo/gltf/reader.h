/* What the parts of the glTF reader share. Any of these functions may end the reading through doc_fail. */
#pragma once

#include "base/hash.h"
#include "demo/scene/document.h"

typedef struct gltf_bytes {
    const uint8_t *data;
    size_t size;
} gltf_bytes;

typedef struct gltf_reader {
    doc_reader file; /* first, so that a value leads here */
    gltf_bytes binary_chunk;
    hash_map cache; /* for gltf_cached */
} gltf_reader;

static inline gltf_reader *gltf_of(doc_reader *r)
{
    return (gltf_reader *)r;
}

/* value.c */

doc_value gltf_extension(doc_value object, const char *name);
/* The item of a top-level list that `index` refers to. */
doc_value gltf_follow(doc_value index, const char *list);
/* Where to keep what has been made from an object, so that it is made once. Starts as NULL; does not move. */
void **gltf_cached(doc_value object, uint64_t variant);

/* container.c: files, buffers and views. The bytes live in the scene's bulk arena. */

/* Reads the scene's file, and sets `root` and `binary_chunk`. */
void gltf_open(doc_reader *r);
gltf_bytes gltf_load_uri(doc_value uri);
gltf_bytes gltf_view_bytes(doc_value view);

/* accessor.c: typed arrays. `index` refers to an accessor. */

uint32_t gltf_accessor_count(doc_value index);
/* At least `count` elements of `width` floats each. With `widen`, a VEC3 may stand for a VEC4 that ends in 1.
 */
float *gltf_read_floats(doc_value index, arena *a, uint32_t count, uint32_t width, bool widen);
uint32_t *gltf_read_integers(doc_value index, arena *a, uint32_t count, uint32_t width);

/* mesh.c and deform.c: geometry. */

/* How a node poses its mesh. */
typedef struct gltf_pose {
    doc_value weights;  /* of the morph targets */
    const mat4 *joints; /* NULL without a skin */
    size_t joint_count;
} gltf_pose;

/* NULL when the primitive has nothing to draw. */
const scene_mesh *gltf_read_primitive(doc_value primitive, const gltf_pose *pose);
void gltf_deform(doc_value primitive, const gltf_pose *pose, float *attributes[], uint32_t vertex_count);
extern const char *const gltf_attribute_names[SCENE_ATTRIBUTE_COUNT];

/* material.c and texture.c. */

const scene_material *gltf_read_material(doc_value primitive, const scene_mesh *mesh);
scene_texture gltf_read_texture(doc_value texture, scene_format format);

/* node.c: adds the draws of the default scene to the pass, and sets the scene's camera. */
void gltf_read_nodes(doc_reader *r, scene_pass *pass);
