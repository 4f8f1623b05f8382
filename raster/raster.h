/* The rasterizer, as the driver sees it. It shares Vulkan's enums and plain structs, and knows none of its
 * objects. */
#pragma once

#include "base/os/watchdog.h"
#include "ir/spirv/spirv.h"
#include "raster/resource/descriptor.h"
#include "raster/resource/image.h"
#include "raster/resource/sampler.h"

enum {
    RASTER_MAX_COLOR_TARGETS = 8,
    RASTER_MAX_ATTRIBUTES = 32, /* and vertex buffers */
    RASTER_MAX_VARYINGS = 32,   /* locations */
    RASTER_MAX_PUSH_BYTES = 256,
    RASTER_MAX_INVOCATIONS = 1024, /* in a workgroup */
    RASTER_MAX_POINT_SIZE = 256,
    RASTER_MAX_LINE_WIDTH = RASTER_MAX_POINT_SIZE,
    RASTER_SUBPIXEL_BITS = 8,
    RASTER_MAX_VIEWS = 16,
};

/* The worker threads and the JIT. TILEWAVE_PROFILE, TILEWAVE_THREADS and TILEWAVE_CPU are read when it is
 * created. */
typedef struct raster_device raster_device;

raster_device *raster_device_create(tw_error *error);
/* Its programs must have been destroyed. */
void raster_device_destroy(raster_device *device);
/* For a watchdog. Once it says to stop, all rendering and dispatches end early. */
watchdog_alarm *raster_device_alarm(const raster_device *device);

/* A compute shader, or a vertex and a fragment shader, linked, with the kernels that have been generated from
 * them. */
typedef struct raster_program raster_program;

/* `first` is the vertex or compute shader, and `fragment` may be NULL. NULL, with the reason, for shaders
 * that cannot be run. Any thread may call it. */
raster_program *raster_program_create(raster_device *device, const ir_spirv_source *first,
                                      const ir_spirv_source *fragment, tw_error *error);
/* The same for a compute shader that has been through pass_prepare. Its profile must outlive the program. */
raster_program *raster_program_from_module(raster_device *device, const ir_module *compute, tw_error *error);
void raster_program_destroy(raster_program *program);
/* False for a workgroup size that no program may have. */
bool raster_check_compute_shader(const ir_module *module, tw_error *error);

/* The bindings that the program uses. A draw brings an array of descriptors for each, in this order. */
const ir_binding *raster_program_bindings(const raster_program *program, uint32_t *count);

typedef struct raster_attribute {
    VkFormat format; /* UNDEFINED for an unused location */
    uint32_t buffer, offset;
} raster_attribute;

typedef struct raster_vertex_buffer {
    const uint8_t *address;
    size_t size;
    uint32_t stride;
    bool per_instance;
    uint32_t divisor; /* the instances that share an element; 0 for all */
} raster_vertex_buffer;

/* Fixed-function state. Any of it may change from draw to draw. */
typedef struct raster_state {
    raster_attribute attributes[RASTER_MAX_ATTRIBUTES]; /* by location */
    VkPrimitiveTopology topology;                       /* any but patches */
    bool primitive_restart;
    bool discard_primitives;
    VkViewport viewport;
    VkRect2D scissor;
    VkCullModeFlags cull_mode;
    VkFrontFace front_face;
    VkPolygonMode polygon_mode;
    float line_width;
    VkLineRasterizationModeEXT line_mode; /* any but smooth */
    bool last_vertex_provokes;
    bool skips_depth_clip;
    bool has_signed_depth; /* the view volume starts at z = -w */

    bool depth_clamp;            /* to the viewport's range */
    bool has_unrestricted_depth; /* a float depth buffer takes values outside 0 to 1 */
    bool depth_test, depth_write;
    VkCompareOp depth_compare;
    float depth_bias_constant, depth_bias_slope, depth_bias_clamp; /* zero when depth bias is off */
    bool depth_bounds_test, stencil_test;
    float depth_bounds[2];
    VkStencilOpState stencil[2]; /* front, back */

    bool is_multisampled;    /* with RASTER_MAX_SAMPLES, as the attachments are */
    bool shades_samples;     /* the pipeline asks for it; a shader can too */
    uint32_t masked_samples; /* a bit for each sample that is not drawn */
    bool alpha_to_coverage, alpha_to_one;

    VkPipelineColorBlendAttachmentState blend[RASTER_MAX_COLOR_TARGETS];
    float blend_constants[4];
    bool uses_logic_op;
    VkLogicOp logic_op;
} raster_state;

typedef struct raster_draw {
    raster_program *program;
    const raster_state *state;
    const raster_descriptor_array *descriptors;
    const uint8_t *push_constants;              /* RASTER_MAX_PUSH_BYTES of them */
    const raster_vertex_buffer *vertex_buffers; /* RASTER_MAX_ATTRIBUTES of them */

    const uint8_t *indices;   /* the first one to draw; NULL when the draw is not indexed */
    uint32_t index_size;      /* 1, 2 or 4 */
    uint32_t count;           /* of vertices or indices */
    uint32_t missing_indices; /* that many at the end lie past their buffer, and are taken to be zero */
    int32_t first_vertex;     /* added to each index */
    uint32_t first_instance, instance_count;
    uint32_t draw_index; /* among those of one indirect command */

    /* An occlusion query's count, or NULL. The samples that pass, in all views, are added to it. */
    _Atomic uint64_t *samples_passed;

    /* A promise that makes the draw cheaper: its program, its state and its vertex buffers' rates are those
     * of the pass's previous draw, if there is one. */
    bool repeats_state;
} raster_draw;

typedef struct raster_attachment {
    const raster_view *view; /* its first level; NULL for none */
    VkAttachmentLoadOp load;
    bool store;
    VkClearColorValue clear; /* depth is float32[0], and stencil uint32[0] */

    /* Takes the samples' resolved value when the pass ends, or is NULL. It has the same format. */
    const raster_view *resolve;
    VkResolveModeFlagBits resolve_mode; /* the average of integers is their first sample */
} raster_attachment;

/* An attachment's place in a pass. A colour attachment's slot is its location. */
enum {
    RASTER_DEPTH_SLOT = RASTER_MAX_COLOR_TARGETS,
    RASTER_STENCIL_SLOT,
    RASTER_SLOT_COUNT
};

typedef struct raster_pass {
    VkRect2D area;
    union {
        struct {
            raster_attachment colors[RASTER_MAX_COLOR_TARGETS];
            raster_attachment depth, stencil;
        };
        raster_attachment slots[RASTER_SLOT_COUNT];
    };
    /* The layers of the pass, each of which gets every draw. Without any, the pass has `layer_count` layers,
     * at least one, and draws go to the first. */
    uint32_t view_mask, layer_count;
} raster_pass;

/* Rendering. One thread at a time may call these, and it must have come from thread_start.
 *
 * The structs are copied, but the memory, descriptors, views, samplers and programs that they point to are in
 * use until raster_end_pass returns; only then is the work sure to be done. After a failure (memory, or a
 * kernel that cannot be compiled) the attachments hold anything, and the rest of the pass does nothing. */
bool raster_begin_pass(raster_device *device, const raster_pass *pass, tw_error *error);
bool raster_add_draw(raster_device *device, const raster_draw *draw, tw_error *error);
/* Clears part of an attachment, in order with the draws. With a view mask it clears every view. */
bool raster_add_clear(raster_device *device, unsigned slot, VkClearColorValue value, VkClearRect where,
                      tw_error *error);
/* Does all the work so far. The pass goes on. */
bool raster_run_waiting_draws(raster_device *device, tw_error *error);
/* The same, and brings all of the attachments' memory up to date. */
bool raster_flush_pass(raster_device *device, tw_error *error);
bool raster_end_pass(raster_device *device, tw_error *error);
/* Gives up the pass, as a failure does. Work begins before a pass ends, so one that will not end needs this.
 */
void raster_abandon_pass(raster_device *device);

typedef struct raster_dispatch {
    raster_program *program;
    const raster_descriptor_array *descriptors;
    const uint8_t *push_constants; /* RASTER_MAX_PUSH_BYTES of them */
    uint32_t base[3], counts[3];   /* of workgroups */
} raster_dispatch;

/* Runs a compute program to its end. The rule for threads is that of rendering, and no pass may be open. */
bool raster_run_dispatch(raster_device *device, const raster_dispatch *work, tw_error *error);
