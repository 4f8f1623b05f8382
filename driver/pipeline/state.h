/* The fixed-function state of a draw, as a pipeline holds it and as vkCmdSet* commands change it.
 *
 * The state is made of named groups, each of which is either static or dynamic as a whole. A mask of groups
 * says which ones a pipeline makes dynamic, which ones a pipeline library brings, and which ones have changed
 * since the last draw (see cmd/draw_state.h). */
#pragma once

#include "driver/core/device.h"

typedef struct driver_vertex_rate {
    VkVertexInputRate rate;
    uint32_t divisor;
} driver_vertex_rate;

typedef enum driver_depth_clip {
    DRIVER_CLIP_UNLESS_CLAMPED,
    DRIVER_CLIP_ALWAYS,
    DRIVER_CLIP_NEVER,
} driver_depth_clip;

typedef struct driver_stencil_ops {
    VkStencilOp fail, pass, depth_fail;
    VkCompareOp compare;
} driver_stencil_ops;

typedef enum driver_state_group {
#define GROUP(name, type, field, bounds) DRIVER_STATE_##name,
#include "driver/pipeline/state_groups.def"
    DRIVER_STATE_GROUP_COUNT
} driver_state_group;

/* A zeroed one has the values that hold where a feature is not enabled. */
typedef struct driver_graphics_state {
#define GROUP(name, type, field, bounds) type field bounds;
#include "driver/pipeline/state_groups.def"
} driver_graphics_state;

typedef uint64_t driver_state_mask;
_Static_assert(DRIVER_STATE_GROUP_COUNT < 64, "a driver_state_mask has a bit for each group");

#define DRIVER_STATE_BIT(group) ((driver_state_mask)1 << DRIVER_STATE_##group)
/* The groups from `first` up to `end`, which is left out. */
#define DRIVER_STATE_RANGE(first, end) (DRIVER_STATE_BIT(end) - DRIVER_STATE_BIT(first))

#define DRIVER_VERTEX_INPUT_GROUPS DRIVER_STATE_RANGE(VERTEX_ATTRIBUTES, VIEWPORTS)
#define DRIVER_PRE_RASTERIZATION_GROUPS DRIVER_STATE_RANGE(VIEWPORTS, DEPTH_TEST)
#define DRIVER_FRAGMENT_SHADER_GROUPS DRIVER_STATE_RANGE(DEPTH_TEST, BLEND_CONSTANTS)
#define DRIVER_FRAGMENT_OUTPUT_GROUPS DRIVER_STATE_RANGE(BLEND_CONSTANTS, GROUP_COUNT)
#define DRIVER_ALL_STATE_GROUPS DRIVER_STATE_RANGE(VERTEX_ATTRIBUTES, GROUP_COUNT)

typedef struct driver_pipeline_state {
    driver_graphics_state fixed;
    driver_state_mask dynamic; /* the groups that a draw takes from commands and not from `fixed` */
} driver_pipeline_state;

/* Where a group lies in a driver_graphics_state. */
typedef struct driver_state_field {
    uint16_t offset, size;
} driver_state_field;
extern const driver_state_field driver_state_fields[DRIVER_STATE_GROUP_COUNT];

void driver_copy_state(driver_graphics_state *to, const driver_graphics_state *from,
                       driver_state_mask groups);
/* Copies the parts that a pipeline library brings. */
void driver_merge_state(driver_pipeline_state *to, const driver_pipeline_state *library,
                        VkGraphicsPipelineLibraryFlagsEXT parts);
driver_state_mask driver_groups_of(VkGraphicsPipelineLibraryFlagsEXT parts);

/* These return NULL if the rasterizer can do what is asked, or else what is unsupported about it, worded for
 * driver_refuse. */
const char *driver_check_state(const driver_graphics_state *state, driver_state_mask groups);
/* Also puts a supported attribute in `by_location`, where one of 64-bit channels may take two places. */
const char *driver_set_attribute(const driver_offer *offer, raster_attribute *by_location, uint32_t location,
                                 raster_attribute attribute);

raster_sample_shifts driver_sample_shifts(const VkSampleLocationsInfoEXT *info);

/* `chain` may hold a VkDepthBiasRepresentationInfoEXT. */
raster_depth_bias driver_depth_bias(float constant, float slope, float clamp, const void *chain);
