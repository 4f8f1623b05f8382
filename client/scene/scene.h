/* A scene as plain data: readers fill one in, and the renderer draws any of them. No Vulkan is involved. */
#pragma once

#include "base/array.h"
#include "base/os/path.h"
#include "base/picture/picture.h"
#include "client/glsl/bindings.h"
#include "client/glsl/glsl.h"
#include "client/scene/camera.h"

enum {
    SCENE_MAX_CONSTANTS = 16,
    SCENE_FRAME_RATE = 60,
    SCENE_MAX_SIDE = 16384,
    SCENE_PUSH_BYTES = 128,
    SCENE_CUBE_FACES = 6,
    SCENE_MAX_MORE_TARGETS = 2,
    SCENE_KEY_COUNT = 256
};

typedef enum scene_format {
    SCENE_RGBA8,
    SCENE_SRGBA8,
    SCENE_RGBA16F, /* for targets only */
    SCENE_RGBA32F,
    SCENE_RGBA16,
    SCENE_DEPTH /* the target of a pass that has no colour */
} scene_format;

/* A picture, given as `encoded` or `pixels`, or with neither a target for a pass, which starts as zero. */
typedef struct scene_image {
    uint32_t index;
    const char *name;      /* for messages */
    const char *pass_name; /* by which --pass chooses a target; or NULL */
    scene_format format;   /* an `encoded` picture of more than 8 bits gets a deeper one in place of RGBA8 */
    glsl_sampler_kind kind;
    const void
        *encoded; /* a picture file, decoded only as it is uploaded, so that one at a time takes memory */
    size_t encoded_size;
    const uint8_t *pixels;  /* a cube map's faces and a volume's slices follow each other, and so do levels */
    uint32_t width, height; /* of `pixels`, or of a target, where 0 means the size of the frame */
    uint32_t slice_count;   /* of a volume or a cube map */
    uint32_t level_count;   /* in `pixels`, if it brings its own mip levels */
    bool flip;              /* a picture's last row goes at v = 0 */
    bool mipmapped;         /* a target gets its levels after each pass that draws it */
    bool is_from_model;     /* it is rounded to 8 bits, and its Exif orientation is ignored */
    bool is_keyboard;       /* Shadertoy's: rows for the keys that are down, newly down, and toggled */
} scene_image;

static inline scene_format scene_format_of_depth(picture_depth depth)
{
    return depth == PICTURE_FLOATS ? SCENE_RGBA32F : depth ? SCENE_RGBA16 : SCENE_RGBA8;
}

/* The depth of picture that holds an image's values. */
static inline picture_depth scene_depth_of_format(scene_format format)
{
    return format <= SCENE_SRGBA8   ? PICTURE_8_BITS
           : format == SCENE_RGBA16 ? PICTURE_16_BITS
                                    : PICTURE_FLOATS;
}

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
    uint32_t compares;   /* a bool: a depth texture gives 1 where the reference is not beyond it */
    uint32_t anisotropy; /* the most samples to take, where the device has that; 0 for one */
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
    box3 bounds;                                    /* in a model, of the vertices that it draws */
    uint32_t changes;                               /* a bit for each attribute that a pose rewrites */
} scene_mesh;

typedef enum scene_blend {
    SCENE_OPAQUE,
    SCENE_BLEND_OVER, /* by source alpha, not multiplied in */
    SCENE_BLEND_ADD,
    SCENE_BLEND_PREMULTIPLIED,
    SCENE_BLEND_MULTIPLY
} scene_blend;

/* The front is counter-clockwise, unless the draw's transform mirrors. */
typedef enum scene_cull {
    SCENE_CULL_NONE,
    SCENE_CULL_BACK,
    SCENE_CULL_FRONT
} scene_cull;

typedef enum scene_compare {
    SCENE_LESS_EQUAL,
    SCENE_LESS,
    SCENE_EQUAL,
    SCENE_NOT_EQUAL,
    SCENE_GREATER_EQUAL,
    SCENE_GREATER,
    SCENE_ALWAYS,
    SCENE_NEVER
} scene_compare;

/* All of a material that a pipeline is made from. */
typedef struct scene_program {
    const glsl_spirv *vertex, *fragment;
    const glsl_spirv *tess_control, *tess_evaluation, *geometry; /* NULL for none */
    uint32_t patch_vertices;    /* with tessellation; 0 for as many as each of the mesh's primitives has */
    bool has_lower_left_domain; /* the tessellation shaders were written for OpenGL */
    bool last_vertex_provokes;  /* it needs VK_EXT_provoking_vertex */
    uint32_t constants[SCENE_MAX_CONSTANTS]; /* specialization constants, by id */
    bool keeps_constants;                    /* in place of those, as the user's shaders declare them */
    scene_blend blend;
    scene_cull cull;
    scene_compare depth_compare;
    bool depth_test, depth_write;
} scene_program;

typedef enum scene_quantity {
    SCENE_MODEL_MATRIX,
    SCENE_VIEW_MATRIX,
    SCENE_PROJECTION_MATRIX,
    SCENE_MODEL_VIEW_MATRIX,
    SCENE_MODEL_VIEW_PROJECTION_MATRIX,
    SCENE_NORMAL_MATRIX,
    SCENE_CAMERA_POSITION,
    SCENE_RESOLUTION,
    SCENE_TIME,
    SCENE_FRAME_INDEX,
    SCENE_QUANTITY_COUNT
} scene_quantity;

static inline bool scene_is_projection(scene_quantity quantity)
{
    return quantity == SCENE_PROJECTION_MATRIX || quantity == SCENE_MODEL_VIEW_PROJECTION_MATRIX;
}

/* A range of a material's uniforms that is rewritten for each frame. The value may depend on the draw's
 * transform, so only one draw may use such a material. */
typedef struct scene_frame_uniform {
    scene_quantity quantity;
    uint32_t offset, size;
    bool has_opengl_depth; /* a projection takes z to -w..w, not to 0..w */
} scene_frame_uniform;

typedef struct scene_material {
    uint32_t index;
    scene_program program;
    scene_texture textures[BINDING_TEXTURE_COUNT];
    bool has_many_textures; /* its shaders declare some past BINDING_BASIC_TEXTURES */
    const void *uniforms;   /* the block at BINDING_MATERIAL */
    size_t uniform_size;
    uint32_t push_size; /* if not 0, so many of its first bytes are the push constants */
    ARRAY(scene_frame_uniform) frame_uniforms;
} scene_material;

/* The vertex shader gets push constants made from the transform: mat4 model_view, mat3 normal_to_view. */
typedef struct scene_draw {
    const scene_mesh *mesh; /* NULL for three vertices with no attributes */
    const scene_material *material;
    mat4 transform;
    const mat4 *follows; /* a pose copies this to `transform`; or NULL */
    bool sorted;         /* drawn after the pass's other draws, farthest first */
} scene_draw;

typedef struct scene_pass {
    const scene_image *target;
    /* For the fragment shader's outputs from 1 on. They have the target's size, and one sample and level.
     * They are not cleared, so the draws must cover them. */
    const scene_image *more_targets[SCENE_MAX_MORE_TARGETS];
    uint32_t more_target_count;
    uint32_t face; /* of a cube map */
    float clear_color[4], clear_depth;
    bool has_depth;
    ARRAY(scene_draw) draws; /* iChannelResolution describes the textures of the first */
    bool captures; /* transform feedback writes its one draw's vertices to the buffer at BINDING_STORAGE */
} scene_pass;

/* A dispatch at the start of each frame. It has the first material's bindings, and the first pass's inputs.
 */
typedef struct scene_compute {
    const glsl_spirv *shader; /* NULL for none */
    uint32_t groups[3];
    const void *storage; /* what the buffer at BINDING_STORAGE starts as */
    size_t storage_size;
} scene_compute;

/* A light that a model defines, in world space. */
typedef struct scene_light {
    bool is_directional;
    vec3 position, direction;
    vec3 color;                     /* 1 makes a white surface that faces it white, at a distance of 1 */
    double range;                   /* 0 for no limit */
    double cone_scale, cone_offset; /* turn the cosine of the angle from `direction` into 0 to 1 */
} scene_light;

/* What surrounds a model, for the shaders that client/load/gltf/stage.c chooses. All is in world space. */
typedef struct scene_stage {
    double exposure; /* a factor on all light */
    vec3 background;
    vec3 irradiance[9]; /* of the environment: see environment.h */
    vec3 shadow_light;  /* the direction to the light that casts shadows; zero for the studio's key lamp */
    double ground_height;
    double turn_seconds; /* in which the camera goes once round its subject; 0 if it stands still */
} scene_stage;

/* Which image becomes the picture, and how. */
typedef struct scene_readout {
    const scene_image *image; /* NULL for the output */
    picture_depth depth;
    bool keeps_alpha;
    bool is_premultiplied; /* the image's colours have alpha multiplied in */
    bool is_linear;        /* the image holds linear light, which a picture of integers gets as sRGB */
} scene_readout;

typedef struct scene_region {
    uint32_t x, y, width, height;
} scene_region;

/* The settings with which a scene file asks to be rendered and tested. A field that is zero is not set. */
typedef struct scene_test_settings {
    uint32_t width, height, samples;
    double time;
    bool has_time;
    ARRAY(double) times;          /* `tilewave test` draws it at each, */
    ARRAY(const char *) profiles; /* and under each */
    uint32_t tolerated_levels, tolerated_pixels;
    double tolerated_flip;
    bool has_flip_alone; /* its tolerance states neither levels nor pixels */
    ARRAY(scene_region) ignored;
} scene_test_settings;

/* The functions that add to a scene rely on `on_failure` of its arenas, which scene_load sets. */
typedef struct scene {
    arena memory;
    arena bulk; /* pictures and vertices, which a renderer needs only while it is being created */
    const char *path;
    path_boundary boundary; /* around the files that it may name */
    ARRAY(scene_image *) images;
    ARRAY(scene_mesh *) meshes;
    ARRAY(scene_material *) materials;
    ARRAY(scene_pass *) passes;
    scene_compute compute;
    uint32_t min_samples;      /* whatever the options say */
    const scene_image *output; /* a target of the frame's size */
    scene_readout readout;
    bool bottom_up; /* the output's first row is the bottom of the picture, as in OpenGL */
    bool has_camera;
    camera camera;
    ARRAY(scene_light) lights;
    scene_stage stage;
    struct rig *rig;                                     /* NULL but for a model */
    uint64_t file_bytes, draw_count, drawn_vertex_count; /* counted against their limits */
    scene_test_settings test_settings;
    glsl_setting_use settings;
    uint32_t channels_taken;      /* a bit for each: see scene_take_channel */
    ARRAY(const char *) files;    /* every file that was read or looked for, even if loading failed */
    ARRAY(const char *) warnings; /* what will not look as the author meant */
    ARRAY(glsl_source)
    inline_sources;            /* the shaders that have no file of their own, such as a Shadertoy tab */
    glsl_strings webgl_errors; /* as in a glsl_result */
} scene;

/* The state of the user's mouse and keyboard. */
typedef struct scene_input {
    float mouse[4];                  /* as iMouse */
    bool keys_down[SCENE_KEY_COUNT]; /* by JavaScript's key codes */
} scene_input;

/* What changes from one frame to the next. */
typedef struct scene_frame {
    double time, time_step;
    int32_t index;
    scene_input input;
    camera_orbit orbit;
} scene_frame;

/* The frame that shows at that time, had the scene been playing at `rate` frames a second. */
scene_frame scene_frame_at(double time, double rate);

static inline scene_frame scene_frame_after(scene_frame frame, uint32_t count)
{
    frame.time += count * frame.time_step;
    frame.index = (int32_t)MIN((int64_t)frame.index + count, INT32_MAX);
    return frame;
}

/* Whether a frame depends on the one before. */
bool scene_has_feedback(const scene *s);
bool scene_reads_keyboard(const scene *s);
/* Whether time alone never changes its picture. */
bool scene_is_still(const scene *s);
/* The box around all meshes, in the camera's own space. */
box3 scene_bounds_seen_by(const scene *s, const camera *c);
/* Identities for a scene without a camera. */
camera_view scene_look(const scene *s, const scene_frame *frame, double aspect);
/* Writes the material's `frame_uniforms` into a copy of the draw's uniforms, for a target of that size. */
void scene_write_frame_uniforms(const scene *s, const scene_draw *draw, const scene_frame *frame,
                                uint32_t width, uint32_t height, uint8_t *uniforms);

/* Each returns the scene's own copy, with its index set. */
scene_image *scene_add_image(scene *s, scene_image image);
scene_mesh *scene_add_mesh(scene *s, scene_mesh mesh);
scene_material *scene_add_material(scene *s, scene_material material);
scene_pass *scene_add_pass(scene *s, scene_pass pass);

static inline scene_pass *scene_last_pass(const scene *s)
{
    return s->passes.data[s->passes.count - 1];
}

/* The scene's own copy of an image, which a reader may still change. */
static inline scene_image *scene_edit_image(scene *s, const scene_image *image)
{
    return s->images.data[image->index];
}

/* Grows a box to hold the vertices that a mesh draws, transformed. */
void scene_mesh_bounds(const scene_mesh *mesh, const mat4 *transform, box3 *bounds);

/* Adds a draw of one triangle that covers the target, behind all else. It supplies the vertex shader. */
void scene_add_full_screen(scene *s, scene_pass *pass, scene_material material);

/* Adds a warning, unless the scene has it already. */
void scene_warn(scene *s, const char *format, ...) PRINTF_LIKE(2);
void scene_note_file(scene *s, const char *path);
/* Notes the file and reads it into the bulk arena. */
char *scene_read_file(scene *s, const char *path, size_t *size, tw_error *error);

/* Frees the pictures and vertices. No further renderer can be made from the scene. */
void scene_drop_bulk(scene *s);
void scene_free(scene *s);
