/* What the parts of the renderer share. Its arrays run parallel to those of the scene. */
#pragma once

#include "base/hash.h"
#include "client/glsl/reflect.h"
#include "client/render/renderer.h"
#include "client/render/resources.h"

/* A target that is read as it was in the previous frame has two copies, which are drawn to in turn
 * (ping-pong buffering). The descriptor sets and framebuffers then have two copies as well, indexed by the
 * frame's parity. */
enum {
    PARITIES = 2
};

/* The rows of the keyboard's texture. */
enum {
    KEYS_DOWN,
    KEYS_PRESSED,
    KEYS_TOGGLED,
    KEY_ROWS
};

typedef struct render_image {
    device_image copies[PARITIES];
    bool has_history;
} render_image;

/* Places in the renderer's `geometry`. */
typedef struct render_mesh {
    VkDeviceSize attributes[SCENE_ATTRIBUTE_COUNT], indices;
    uint32_t present; /* a bit for each attribute that the mesh has */
} render_mesh;

typedef struct render_material {
    VkDeviceSize uniforms;
    VkDescriptorSet sets[PARITIES];
} render_material;

typedef struct render_draw {
    const scene_draw *source;
    VkPipeline pipeline;
    bool mirrors;  /* whether the transform did when the pipeline was found */
    double view_z; /* of a sorted draw, in this frame */
} render_draw;

typedef struct render_pass {
    const scene_pass *source;
    VkSampleCountFlagBits samples;
    VkRenderPass handle;
    device_image multisampled, depth;
    VkImageView targets[PARITIES];
    VkFramebuffer framebuffers[PARITIES];
    VkDeviceSize inputs;
    render_draw *draws; /* the unsorted ones first */
    size_t unsorted_count;
} render_pass;

static inline bool render_pass_has_color(const render_pass *pass)
{
    return pass->source->target->format != SCENE_DEPTH;
}

/* See client/shaders/camera.glsl. */
typedef struct light_block {
    float position[3], inverse_range_squared;
    float direction[3], cone_scale;
    float color[3], cone_offset;
} light_block;

/* The block at BINDING_CAMERA. */
typedef struct camera_block {
    float view[4][4], projection[4][4];
    light_block lights[BINDING_CAMERA_LIGHTS];
    float to_shadow[4][4];
    float shadow_light[3], shadow_radius;
    float ground[4];
    float background[3], exposure;
    float irradiance[9][4];
} camera_block;

/* The push constants. */
typedef struct draw_block {
    float model_view[4][4], normal_to_view[3][4];
} draw_block;

struct renderer {
    device *device;
    scene *scene;
    arena memory;
    frame_size size;
    double shaders_started_at;
    uint32_t parity_count, parity; /* `parity` is that of the last frame */

    render_image *images;
    render_mesh *meshes;
    render_material *materials;
    render_pass *passes;

    device_buffer uniforms;    /* which the host rewrites for each frame */
    device_buffer geometry;    /* vertices, indices and the storage buffer */
    ARRAY(buffer_write) posed; /* the arrays in `geometry` that a pose rewrites */
    VkDeviceSize camera;
    VkPipeline compute;
    device_image white;
    uint8_t keyboard[KEY_ROWS][SCENE_KEY_COUNT][4];
    bool has_many_textures; /* some material does */
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout pipeline_layout;
    VkDescriptorPool descriptor_pool;

    hash_map made; /* the samplers, shader modules and pipelines below, by what they were made from */
    ARRAY(VkSampler) samplers;
    ARRAY(VkShaderModule) modules;
    ARRAY(VkPipeline) pipelines;
};

/* Finds or makes room for an object in `made`, and for one more in `list`. NULL when memory runs out. */
#define renderer_slot(r, list, key)                                                                      \
    (array_reserve(&(r)->memory, list, 1) ? hash_map_slot(&(r)->memory, &(r)->made, &(key), sizeof(key)) \
                                          : NULL)

/* Makes the error start with the scene's path, and its line if the driver has named one. Returns false. */
bool renderer_blame_scene(const renderer *r, tw_error *error);

/* support.c */
bool renderer_check_scene(const renderer *r, tw_error *error);
bool renderer_check_shader(const device *d, const glsl_module *module, VkShaderStageFlagBits stage,
                           tw_error *error);

/* images.c */
VkFormat renderer_format(const device *d, scene_format format);
bool renderer_upload_pictures(renderer *r, tw_error *error);
bool renderer_create_targets(renderer *r, tw_error *error);
bool renderer_update_keyboard(renderer *r, const scene_input *input, tw_error *error);
/* Which copy of an image a frame of that parity draws to or, through a texture, reads. */
const device_image *renderer_image(const renderer *r, const scene_image *image, uint32_t parity);
const device_image *renderer_texture_image(const renderer *r, const scene_texture *texture, uint32_t parity);

/* camera_block.c: returns the view matrix. */
mat4 renderer_write_camera(const renderer *r, const scene_frame *frame);

/* geometry.c */
bool renderer_fill_buffers(renderer *r, tw_error *error);

/* descriptors.c */
bool renderer_create_descriptors(renderer *r, tw_error *error);
bool renderer_write_descriptors(renderer *r, tw_error *error);

/* pass.c */
bool renderer_create_pass(renderer *r, render_pass *pass, tw_error *error);
bool renderer_create_framebuffers(renderer *r, render_pass *pass, tw_error *error);
void renderer_destroy_framebuffers(renderer *r, render_pass *pass);

/* compute.c: both do nothing for a scene without a compute shader. */
bool renderer_create_compute_pipeline(device *d, VkShaderModule module, VkPipelineLayout layout,
                                      VkPipeline *pipeline, tw_error *error);
bool renderer_create_compute(renderer *r, tw_error *error);
void renderer_record_compute(const renderer *r);

/* pipeline.c */
bool renderer_create_module(device *d, glsl_spirv spirv, VkShaderStageFlagBits stage, VkShaderModule *module,
                            tw_error *error);
bool renderer_find_module(renderer *r, const glsl_spirv *spirv, VkShaderStageFlagBits stage,
                          VkShaderModule *module, tw_error *error);
bool renderer_find_pipeline(renderer *r, const render_pass *pass, render_draw *draw, tw_error *error);

/* feedback.c: the first two go around the draw of a pass that captures, and the last after that pass. */
void renderer_begin_capture(const renderer *r);
void renderer_end_capture(const renderer *r);
void renderer_wait_for_capture(const renderer *r);
