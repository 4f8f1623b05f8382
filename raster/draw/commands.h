/* What the driver hands to the rasterizer: a render pass, and the draws in it with their fixed-function
 * state. */
#pragma once

#include "ir/shader/interface.h"
#include "raster/kernel/sample_positions.h"
#include "raster/program/handle.h"
#include "raster/resource/descriptor.h"
#include "raster/resource/limits.h"

typedef struct raster_attribute {
    VkFormat format; /* UNDEFINED for an unused location */
    uint32_t buffer, offset;
} raster_attribute;

typedef struct raster_vertex_buffer {
    const uint8_t *address;
    size_t size;
    uint32_t stride;
    bool per_instance;
    uint32_t divisor; /* how many instances share an element; 0 means all */
} raster_vertex_buffer;

typedef struct raster_depth_bias {
    float constant, slope, clamp;
    VkDepthBiasRepresentationEXT unit; /* of `constant` */
} raster_depth_bias;

/* Each bit of the pattern stands for `factor` pixels along a line. A factor of 0 turns stippling off. */
typedef struct raster_stipple {
    uint32_t factor, pattern;
} raster_stipple;

/* Those that VK_EXT_blend_operation_advanced requires. */
static inline bool raster_is_advanced_blend(VkBlendOp op)
{
    return (op >= VK_BLEND_OP_MULTIPLY_EXT && op <= VK_BLEND_OP_EXCLUSION_EXT) ||
           (op >= VK_BLEND_OP_HSL_HUE_EXT && op <= VK_BLEND_OP_HSL_LUMINOSITY_EXT);
}

/* Fixed-function state. Any of it may change from draw to draw. */
typedef struct raster_fixed_state {
    raster_attribute attributes[RASTER_MAX_ATTRIBUTES]; /* by location */
    VkPrimitiveTopology topology; /* patches if, and only if, the program has tessellation shaders */
    bool primitive_restart;
    uint32_t patch_vertices;    /* from 1 to IR_MAX_PATCH_VERTICES, for patches */
    bool has_lower_left_domain; /* the tessellation domain's origin is that of OpenGL */
    uint32_t rasterized_stream;
    bool discard_primitives;
    uint32_t viewport_count; /* the first viewport is used even if this is 0 */
    VkViewport viewports[RASTER_MAX_VIEWPORTS];
    VkRect2D scissors[RASTER_MAX_VIEWPORTS];
    VkCullModeFlags cull_mode;
    VkFrontFace front_face;
    VkPolygonMode polygon_mode;
    float line_width;
    VkLineRasterizationModeEXT line_mode;
    raster_stipple stipple;
    bool last_vertex_provokes;
    bool skips_depth_clip;
    bool has_signed_depth; /* the view volume starts at z = -w */

    bool depth_clamp;            /* to the viewport's range */
    bool has_unrestricted_depth; /* a float depth buffer takes values outside 0 to 1 */
    bool depth_test, depth_write;
    VkCompareOp depth_compare;
    raster_depth_bias depth_bias; /* zero when depth bias is off */
    bool depth_bounds_test, stencil_test;
    float depth_bounds[2];
    VkStencilOpState stencil[2]; /* front, back */

    uint8_t samples_log2;    /* of the samples in a pixel, like the attachments */
    bool shades_samples;     /* sample shading; a shader can turn it on too */
    uint32_t masked_samples; /* a bit for each sample that is not drawn */
    raster_sample_shifts sample_shifts;
    bool alpha_to_coverage, alpha_to_one;

    VkPipelineColorBlendAttachmentState blend[RASTER_MAX_COLOR_TARGETS];
    VkColorBlendAdvancedEXT
        advanced_blends[RASTER_MAX_COLOR_TARGETS]; /* an op other than 0 replaces the equation */
    /* With `remaps_outputs`, the shader's output location for each colour attachment, or
     * VK_ATTACHMENT_UNUSED. */
    bool remaps_outputs;
    uint32_t output_locations[RASTER_MAX_COLOR_TARGETS];
    float blend_constants[4];
    bool uses_logic_op;
    VkLogicOp logic_op;
} raster_fixed_state;

/* In the order of the bits of VkQueryPipelineStatisticFlags. */
typedef enum raster_statistic {
    RASTER_INPUT_VERTICES,
    RASTER_INPUT_PRIMITIVES,
    RASTER_VERTEX_INVOCATIONS,
    RASTER_GEOMETRY_INVOCATIONS,
    RASTER_GEOMETRY_PRIMITIVES,
    RASTER_CLIPPER_INPUTS,
    RASTER_CLIPPER_OUTPUTS,
    RASTER_FRAGMENT_INVOCATIONS,
    RASTER_CONTROL_PATCHES,
    RASTER_EVALUATION_INVOCATIONS,
    RASTER_COMPUTE_INVOCATIONS,
    RASTER_STATISTIC_COUNT
} raster_statistic;

/* The counters of the active queries about primitives. A draw adds to those that are not NULL. */
typedef struct raster_counters {
    _Atomic uint64_t *statistics[RASTER_STATISTIC_COUNT];
    _Atomic uint64_t *generated[IR_MAX_STREAMS]; /* the primitives that a stream has had */
    /* Two for a stream: the primitives that transform feedback has written, and those that it was given. */
    _Atomic uint64_t *feedback[IR_MAX_STREAMS];
} raster_counters;

/* A buffer of transform feedback. Draws write at `offset`, and advance it. */
typedef struct raster_feedback_buffer {
    uint8_t *address; /* NULL if none is bound */
    uint64_t size, offset;
} raster_feedback_buffer;

typedef struct raster_draw {
    raster_program *program;
    const raster_fixed_state *state;
    const raster_descriptor_array *descriptors;
    const uint8_t *push_constants;              /* RASTER_MAX_PUSH_BYTES of them */
    const raster_vertex_buffer *vertex_buffers; /* RASTER_MAX_ATTRIBUTES of them */

    const uint8_t *indices;   /* the first one to draw; NULL when the draw is not indexed */
    uint32_t index_size;      /* 1, 2 or 4 */
    uint32_t count;           /* of vertices or indices */
    uint32_t missing_indices; /* how many at the end lie past the buffer, and read as zero */
    int32_t first_vertex;     /* added to each index */
    uint32_t first_instance, instance_count;
    const char *label;   /* the program's debug label, or NULL; it lasts as long as the pass */
    uint32_t draw_index; /* among those of one indirect command */

    /* An occlusion query's count, or NULL. The samples that pass, in all views, are added to it. */
    _Atomic uint64_t *samples_passed;
    const raster_counters *counters; /* NULL if none is active */
    /* IR_MAX_FEEDBACK_BUFFERS of them, or NULL while transform feedback is off. They are in use until
     * raster_finish_feedback returns. */
    raster_feedback_buffer *feedback;

    /* For the sanitizer: the device has made points of size 1 the default, and has allowed feedback loops. */
    bool has_default_point_size, allows_feedback;

    /* The caller promises that the program, the state and the vertex buffers' input rates are those of the
     * pass's previous draw, if there is one. That saves planning the draw again. */
    bool repeats_state;
} raster_draw;

typedef struct raster_attachment {
    const raster_view *view; /* its first level; NULL for none */
    VkAttachmentLoadOp load;
    bool store;
    bool discards_before, discards_after; /* the contents become undefined, which only the sanitizer heeds */
    VkClearColorValue clear;              /* depth is float32[0], and stencil uint32[0] */

    /* Where the MSAA resolve goes when the pass ends, or NULL. It has the attachment's format. */
    const raster_view *resolve;
    VkResolveModeFlagBits resolve_mode; /* for integers, AVERAGE takes the first sample */
} raster_attachment;

/* A slot numbers an attachment in a pass. A colour attachment's slot is its index. */
enum {
    RASTER_DEPTH_SLOT = RASTER_MAX_COLOR_TARGETS,
    RASTER_STENCIL_SLOT,
    RASTER_SLOT_COUNT
};

/* A bit for each slot. */
typedef uint16_t raster_slots;

typedef struct raster_pass {
    VkRect2D area;
    union {
        struct {
            raster_attachment colors[RASTER_MAX_COLOR_TARGETS];
            raster_attachment depth, stencil;
        };
        raster_attachment slots[RASTER_SLOT_COUNT];
    };
    /* With multiview, each bit of `view_mask` is a layer that gets every draw. Without it, the pass has
     * `layer_count` layers, at least one, and a primitive goes to the one that its shader names. */
    uint32_t view_mask, layer_count;
    /* Only images can reach the attachments' memory, and the caller will call raster_finish_earlier_pass. */
    bool may_end_late;
} raster_pass;
