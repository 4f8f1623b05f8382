/* What the parts of the glTF reader share. Any of these functions may end the reading through doc_fail. */
#pragma once

#include "base/hash.h"
#include "client/load/common/document.h"
#include "client/load/common/reader.h"
#include "client/scene/limits.h"
#include "client/scene/rig.h"

typedef struct gltf_bytes {
    const uint8_t *data;
    size_t size;
} gltf_bytes;

typedef struct gltf_node {
    doc_value value;
    rig_node *transform;
    struct gltf_node *root;
    bool in_scene;       /* of a root: whether it is in the default scene */
    bool is_hidden;      /* by KHR_node_visibility, on it or above it */
    uint32_t animated;   /* a bit for each property that has a track */
    deform_pose weights; /* those that a track writes */
} gltf_node;

typedef struct gltf_reader {
    doc_reader file; /* first, so that gltf_of can cast to this struct */
    const scene_options *options;
    bool is_converted; /* from another format */
    gltf_bytes binary_chunk;
    hash_map cache; /* for gltf_cached */
    hash_map files; /* their bytes, by path */
    ARRAY(gltf_node) nodes;
    const json_t *variant;              /* the one that the user has chosen, or NULL */
    uint32_t stage_flags;               /* of client/shaders/model.h, for every material */
    uint64_t array_bytes, deform_steps; /* counted against their limits */
} gltf_reader;

static inline gltf_reader *gltf_of(doc_reader *r)
{
    return (gltf_reader *)r;
}

/* value.c */

doc_value gltf_extension(doc_value object, const char *name);
/* The item of a list that `index` refers to; absent if `index` is. */
doc_value gltf_follow_in(doc_value index, doc_value list, const char *list_name);
/* The same for a top-level list. */
doc_value gltf_follow(doc_value index, const char *list);
/* A memo slot for what is made from a JSON object, so that it is made once. `variant` tells apart
 * different things that are made from one object. The slot starts as NULL, and does not move. */
void **gltf_cached(doc_value object, uint64_t variant);
/* Allocates a zeroed array whose size the file only states. A small file could state a huge size, so these
 * count against a limit. */
void *gltf_allocate(doc_value cause, arena *a, size_t count, size_t size);
/* The item of the owner's list of `noun`s that the user has chosen by index or name. Absent for
 * SCENE_CHOOSE_NONE. */
doc_value gltf_choose(doc_value owner, const char *noun, const char *choice);

/* container.c: files, buffers and views. The bytes live in the scene's bulk arena. */

/* Reads the scene's file, and sets `root` and `binary_chunk`. */
void gltf_open(doc_reader *r);
/* `path` gets that of the file, or NULL for a data URI. A converted model's file may be missing: then there
 * is no data. */
gltf_bytes gltf_load_uri(doc_value uri, const char **path);
gltf_bytes gltf_view_bytes(doc_value view);
/* The bytes that an object's `buffer`, `byteOffset` and `byteLength` name. */
gltf_bytes gltf_range_bytes(doc_value range);

/* meshopt.c: decodes the bytes of a view from its extension object. */
gltf_bytes gltf_decode_meshopt(doc_value compression);

/* draco.c: decodes a primitive that has KHR_draco_mesh_compression, after which its accessors have their
 * data. */
void gltf_decode_draco(doc_value primitive);
/* That data for an accessor, with no gaps between its elements; or NULL. */
const gltf_bytes *gltf_decoded_bytes(doc_value accessor);

/* accessor.c: typed arrays, which all who ask for the same one share. `index` refers to an accessor. */

/* Whether a VEC3 may stand for a VEC4, and what it then ends in. */
typedef enum gltf_padding {
    GLTF_EXACT,
    GLTF_PAD_WITH_ZERO,
    GLTF_PAD_WITH_ONE
} gltf_padding;

/* The size of a component in bytes, and the number of them in an element. */
uint32_t gltf_component_size(doc_value accessor);
uint32_t gltf_component_count(doc_value accessor);
uint32_t gltf_accessor_count(doc_value index);
/* At least `count` elements of `width` numbers each. */
const float *gltf_read_floats(doc_value index, arena *a, uint32_t count, uint32_t width,
                              gltf_padding padding);
const uint32_t *gltf_read_integers(doc_value index, arena *a, uint32_t count, uint32_t width);

/* mesh.c: false when the primitive has nothing to draw. */
bool gltf_read_primitive(doc_value primitive, arena *a, scene_mesh *mesh);
extern const char *const gltf_attribute_names[SCENE_ATTRIBUTE_COUNT];

/* shape.c: adds the primitive's mesh, skinned and morphed by the pose. NULL when it has nothing to draw. */
const scene_mesh *gltf_add_mesh(doc_value primitive, const deform_pose *pose, size_t joint_count);

/* material.c and texture.c. */

const scene_material *gltf_read_material(doc_value primitive, const scene_mesh *mesh);
scene_texture gltf_read_texture(doc_value texture, scene_format format);

/* node.c: the tree. */

void gltf_read_nodes(doc_reader *file);

static inline bool gltf_is_shown(const gltf_node *n)
{
    return n->root->in_scene && !n->is_hidden;
}

gltf_node *gltf_follow_node(doc_value index);

/* animation.c, light.c, draw.c and camera.c read what is attached to the nodes. Call them in this order. */

void gltf_read_animations(doc_reader *r);
void gltf_read_lights(doc_reader *r);
void gltf_read_draws(doc_reader *r, scene_pass *pass);
void gltf_read_camera(doc_reader *file);
/* Dims lights that would wash out the camera's subject. */
void gltf_expose_lights(scene *s);

/* stage.c: the first comes before any material is read, and the second adds to the posed model's pass. */
void gltf_plan_stage(doc_reader *r);
void gltf_build_stage(doc_reader *r);
