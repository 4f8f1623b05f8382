/* The fixed-function state of a draw, as a pipeline holds it and as vkCmdSet* commands change it.
 *
 * The state has the four parts of VK_EXT_graphics_pipeline_library: vertex input, pre-rasterization, fragment
 * shader and fragment output. Within a part, the fields that one VkDynamicState makes dynamic form a named
 * group. A mask of groups serves twice. A pipeline uses one to say which groups are dynamic, and a running
 * command buffer uses one as dirty bits (see cmd/draw_state.h). Fields that are in no group always come from
 * the pipeline. */
#pragma once

#include "driver/core/device.h"

/* In the order of the parts, so that each part is a range of bits. */
typedef enum driver_state_group {
    DRIVER_STATE_VERTEX_ATTRIBUTES,
    DRIVER_STATE_VERTEX_STRIDES,
    DRIVER_STATE_VERTEX_RATES,
    DRIVER_STATE_TOPOLOGY,
    DRIVER_STATE_PRIMITIVE_RESTART,

    DRIVER_STATE_VIEWPORT,
    DRIVER_STATE_SCISSOR,
    DRIVER_STATE_RASTERIZER_DISCARD,
    DRIVER_STATE_CULL_MODE,
    DRIVER_STATE_FRONT_FACE,
    DRIVER_STATE_LINE_WIDTH,
    DRIVER_STATE_DEPTH_BIAS_ENABLE,
    DRIVER_STATE_DEPTH_BIAS,

    DRIVER_STATE_DEPTH_TEST,
    DRIVER_STATE_DEPTH_WRITE,
    DRIVER_STATE_DEPTH_COMPARE,
    DRIVER_STATE_DEPTH_BOUNDS_TEST,
    DRIVER_STATE_DEPTH_BOUNDS,
    DRIVER_STATE_STENCIL_TEST,
    DRIVER_STATE_STENCIL_OPS,
    DRIVER_STATE_STENCIL_COMPARE_MASK,
    DRIVER_STATE_STENCIL_WRITE_MASK,
    DRIVER_STATE_STENCIL_REFERENCE,

    DRIVER_STATE_BLEND_CONSTANTS,
    DRIVER_STATE_LOGIC_OP,
    DRIVER_STATE_COLOR_WRITE_ENABLE,

    DRIVER_STATE_GROUP_COUNT
} driver_state_group;

typedef uint64_t driver_state_mask;
_Static_assert(DRIVER_STATE_GROUP_COUNT < 64, "a driver_state_mask has a bit for each group");

#define DRIVER_STATE_BIT(group) ((driver_state_mask)1 << DRIVER_STATE_##group)
/* The groups from `first` up to `end`, which is left out. */
#define DRIVER_STATE_RANGE(first, end) (DRIVER_STATE_BIT(end) - DRIVER_STATE_BIT(first))

#define DRIVER_VERTEX_INPUT_GROUPS DRIVER_STATE_RANGE(VERTEX_ATTRIBUTES, VIEWPORT)
#define DRIVER_PRE_RASTERIZATION_GROUPS DRIVER_STATE_RANGE(VIEWPORT, DEPTH_TEST)
#define DRIVER_FRAGMENT_SHADER_GROUPS DRIVER_STATE_RANGE(DEPTH_TEST, BLEND_CONSTANTS)
#define DRIVER_FRAGMENT_OUTPUT_GROUPS DRIVER_STATE_RANGE(BLEND_CONSTANTS, GROUP_COUNT)
#define DRIVER_ALL_STATE_GROUPS DRIVER_STATE_RANGE(VERTEX_ATTRIBUTES, GROUP_COUNT)

typedef struct driver_vertex_rate {
    VkVertexInputRate rate;
    uint32_t divisor;
} driver_vertex_rate;

typedef struct driver_vertex_input_state {
    raster_attribute attributes[RASTER_MAX_ATTRIBUTES]; /* by location */
    uint32_t strides[RASTER_MAX_ATTRIBUTES];            /* by vertex binding */
    driver_vertex_rate rates[RASTER_MAX_ATTRIBUTES];    /* by vertex binding */
    VkPrimitiveTopology topology;
    bool primitive_restart;
} driver_vertex_input_state;

typedef struct driver_depth_bias {
    float constant, slope, clamp;
} driver_depth_bias;

typedef struct driver_pre_rasterization_state {
    VkViewport viewport;
    VkRect2D scissor;
    bool rasterizer_discard;
    VkCullModeFlags cull_mode;
    VkFrontFace front_face;
    float line_width;
    bool depth_bias_enable;
    driver_depth_bias depth_bias;

    /* In no group. These mean the same as in raster_state. */
    VkPolygonMode polygon_mode;
    VkLineRasterizationModeEXT line_mode;
    bool last_vertex_provokes, skips_depth_clip, has_signed_depth, depth_clamp, has_unrestricted_depth;
} driver_pre_rasterization_state;

typedef struct driver_depth_bounds {
    float min, max;
} driver_depth_bounds;

typedef struct driver_stencil_ops {
    VkStencilOp fail, pass, depth_fail;
    VkCompareOp compare;
} driver_stencil_ops;

typedef struct driver_stencil_face {
    driver_stencil_ops ops;
    uint32_t compare_mask, write_mask, reference;
} driver_stencil_face;

enum {
    DRIVER_FRONT_FACE,
    DRIVER_BACK_FACE,
    DRIVER_FACE_COUNT
};

typedef struct driver_fragment_shader_state {
    bool depth_test, depth_write;
    VkCompareOp depth_compare;
    bool depth_bounds_test;
    driver_depth_bounds depth_bounds;
    bool stencil_test;
    driver_stencil_face stencil[DRIVER_FACE_COUNT]; /* a stencil group covers both faces */

    bool shades_samples; /* in no group */
} driver_fragment_shader_state;

typedef struct driver_fragment_output_state {
    float blend_constants[4];
    VkLogicOp logic_op;
    uint32_t disabled_targets; /* a bit for each colour attachment whose writes are disabled */

    /* In no group. These mean the same as in raster_state. */
    VkPipelineColorBlendAttachmentState blend[RASTER_MAX_COLOR_TARGETS];
    uint32_t masked_samples;
    bool uses_logic_op, is_multisampled, alpha_to_coverage, alpha_to_one;
} driver_fragment_output_state;

typedef struct driver_graphics_state {
    driver_vertex_input_state vertex_input;
    driver_pre_rasterization_state pre_rasterization;
    driver_fragment_shader_state fragment_shader;
    driver_fragment_output_state fragment_output;
} driver_graphics_state;

typedef struct driver_pipeline_state {
    driver_graphics_state fixed;
    driver_state_mask dynamic; /* the groups that a draw takes from commands and not from `fixed` */
} driver_pipeline_state;

/* Fills in a zeroed `state`. Returns NULL, or the first unsupported thing, worded for driver_refuse. */
const char *driver_read_pipeline_state(const driver_offer *offer, driver_pipeline_state *state,
                                       const VkGraphicsPipelineCreateInfo *info);

/* Returns NULL if the rasterizer can fetch the attribute, or else what is unsupported about it. */
const char *driver_check_attribute(const driver_offer *offer, uint32_t location, raster_attribute attribute);
