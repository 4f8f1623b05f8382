/* A scene as plain data: readers fill one in, and the renderer draws any of them. No Vulkan is involved. */
#pragma once

#include "base/array.h"
#include "demo/glsl/bindings.h"
#include "demo/glsl/glsl.h"
#include "demo/scene/camera.h"

enum {
    SCENE_MAX_CONSTANTS = 16,
    SCENE_FRAME_RATE = 60
};

typedef enum scene_format {
    SCENE_RGBA8,
    SCENE_SRGBA8,
    SCENE_RGBA16F, /* the float formats are for targets only */
    SCENE_RGBA32F
} scene_format;

/* A picture, given as `encoded` or `pixels`, or with neither a target for a pass, which starts as zero. */
typedef struct scene_image {
    uint32_t index;
    const char *name; /* for messages */
    scene_format format;
    const void *encoded; /* PNG or JPEG, decoded only as it is uploaded, so that one at a time takes memory */
    size_t encoded_size;
    const uint8_t *pixels;
    uint32_t width, height; /* of `pixels`, or of a target, where 0 means the size of the frame */
    bool flip;              /* a picture's last row goes at v = 0 */
    bool mipmapped;
} scene_image;

typedef enum scene_wrap {
    SCENE_REPEAT,
    SCENE_CLAMP,
    SCENE_MIRROR
} scene_wrap;

typedef enum scene_filter {
    SCENE_LINEAR,
    SCENE_NEAREST,
    SCENE_NO_MIPMAPS /* for `between_levels` only */
} scene_filter;

/* Zero is trilinear and repeating. */
typedef struct scene_sampler {
    scene_filter magnify, minify, between_levels;
    scene_wrap wrap_u, wrap_v;
} scene_sampler;

typedef struct scene_texture {
    const scene_image *image; /* NULL for white */
    scene_sampler sampler;
    bool previous_frame; /* a target as the frame before left it, which is how a pass can read its own */
} scene_texture;

/* A vertex shader finds each at the location of this number. */
typedef enum scene_attribute {
    SCENE_POSITION,
    SCENE_NORMAL,
    SCENE_TANGENT,
    SCENE_UV0,
    SCENE_UV1,
    SCENE_COLOR,
    SCENE_ATTRIBUTE_COUNT
} scene_attribute;

static inline uint32_t scene_attribute_size(scene_attribute attribute)
{
    static const uint8_t components[SCENE_ATTRIBUTE_COUNT] = {3, 3, 4, 2, 2, 4};
    return components[attribute];
}

typedef enum scene_topology {
    SCENE_TRIANGLES,
    SCENE_LINES,
    SCENE_POINTS
} scene_topology;

/* Meshes may share arrays. */
typedef struct scene_mesh {
    uint32_t index;
    scene_topology topology;
    uint32_t vertex_count, index_count;
    const float *attributes[SCENE_ATTRIBUTE_COUNT]; /* one that is NULL reads as 0, or as white */
    const uint32_t *indices;                        /* NULL takes the vertices in order */
    vec3 centre;                                    /* to sort by */
} scene_mesh;

typedef enum scene_blend {
    SCENE_OPAQUE,
    SCENE_BLEND_OVER, /* by source alpha, not multiplied in */
    SCENE_BLEND_ADD
} scene_blend;

/* All of a material that a pipeline is made from. */
typedef struct scene_program {
    const glsl_spirv *vertex, *fragment;
    uint32_t constants[SCENE_MAX_CONSTANTS]; /* specialization constants, by id */
    scene_blend blend;
    bool cull_back_faces; /* the front is counter-clockwise, unless the draw's transform mirrors */
    bool depth_test, depth_write;
} scene_program;

typedef struct scene_material {
    uint32_t index;
    scene_program program;
    scene_texture textures[BINDING_TEXTURE_COUNT];
    const void *uniforms; /* the block at BINDING_MATERIAL */
    size_t uniform_size;
} scene_material;

/* The vertex shader gets push constants made from the transform: mat4 model_view, mat3 normal_to_view. */
typedef struct scene_draw {
    const scene_mesh *mesh; /* NULL for three vertices with no attributes */
    const scene_material *material;
    mat4 transform;
    bool sorted; /* drawn after the pass's other draws, farthest first */
} scene_draw;

typedef struct scene_pass {
    const scene_image *target;
    float clear_color[4];
    bool has_depth;
    ARRAY(scene_draw) draws; /* iChannelResolution describes the textures of the first */
} scene_pass;

/* The functions that add to a scene rely on `on_failure` of its arenas, which scene_load sets. */
typedef struct scene {
    arena memory;
    arena bulk; /* pictures and vertices, which a renderer needs only while it is being created */
    const char *path;
    ARRAY(scene_image *) images;
    ARRAY(scene_mesh *) meshes;
    ARRAY(scene_material *) materials;
    ARRAY(scene_pass *) passes;
    const scene_image *output; /* an 8-bit target of the frame's size */
    bool bottom_up;            /* the output's first row is the bottom of the picture, as in OpenGL */
    bool has_camera;
    camera camera;
    ARRAY(const char *) files;    /* every file that was read or looked for, even if loading failed */
    ARRAY(const char *) warnings; /* what will not look as the author meant */
} scene;

/* What changes from one frame to the next. */
typedef struct scene_frame {
    double time, time_step;
    int32_t index;
    float mouse[4];
    camera_orbit orbit;
} scene_frame;

/* The frame that shows at that time, had the scene been playing at SCENE_FRAME_RATE. */
scene_frame scene_frame_at(double time);

/* Each returns the scene's own copy, with its index set. */
scene_image *scene_add_image(scene *s, scene_image image);
scene_mesh *scene_add_mesh(scene *s, scene_mesh mesh);
scene_material *scene_add_material(scene *s, scene_material material);
scene_pass *scene_add_pass(scene *s, scene_pass pass);

/* Grows a box to hold the vertices that a mesh draws, transformed. */
void scene_mesh_bounds(const scene_mesh *mesh, const mat4 *transform, box3 *bounds);

/* Adds a draw of one triangle that covers the target, behind all else. It supplies the vertex shader. */
void scene_add_full_screen(scene *s, scene_pass *pass, scene_material material);

void scene_note_file(scene *s, const char *path);
/* Notes the file and reads it into the bulk arena. */
char *scene_read_file(scene *s, const char *path, size_t *size, tw_error *error);

/* Frees the pictures and vertices. No further renderer can be made from the scene. */
void scene_drop_bulk(scene *s);
void scene_free(scene *s);
