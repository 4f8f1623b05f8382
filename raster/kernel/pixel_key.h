/* The state that shapes the early-Z and fragment kernels; see kernel.h for the rules of a key. Fields that
 * name an operation or a format are Vulkan enums. */
#pragma once

#include "base/util.h"
#include "raster/kernel/sample_positions.h"
#include "raster/resource/limits.h"

typedef struct raster_stencil_key {
    uint8_t compare, on_fail, on_depth_fail, on_pass;
} raster_stencil_key;

/* The per-sample tests, which apply in this order: depth bounds, stencil, depth. A zeroed key has no
 * tests. */
typedef struct raster_depth_key {
    uint32_t format; /* UNDEFINED where the depth buffer plays no part */
    uint8_t compare, writes, clamps, tests_bounds;
    uint8_t is_unrestricted; /* a float depth is not clamped from 0 to 1 */
    uint8_t tests_stencil;
    uint8_t counts_samples; /* the samples that pass are counted, for an occlusion query */
    uint8_t samples_log2;
    raster_sample_shifts sample_shifts;
    raster_stencil_key stencil[2]; /* front, back */
} raster_depth_key;

static inline bool raster_has_tests(const raster_depth_key *key)
{
    return key->format || key->tests_stencil || key->counts_samples;
}

/* Whether a sample that fails a test can change the stencil buffer. VK_STENCIL_OP_KEEP is zero. */
static inline bool raster_writes_stencil_on_fail(const raster_depth_key *key)
{
    const raster_stencil_key *faces = key->stencil;
    return faces[0].on_fail || faces[0].on_depth_fail || faces[1].on_fail || faces[1].on_depth_fail;
}

static inline bool raster_writes_stencil(const raster_depth_key *key)
{
    return raster_writes_stencil_on_fail(key) || key->stencil[0].on_pass || key->stencil[1].on_pass;
}

enum {
    RASTER_FIRST_ADVANCED_OP = 16 /* stands for VK_BLEND_OP_MULTIPLY_EXT, which needs more than a byte */
};

/* Two VkBlendFactors and a VkBlendOp. An advanced op has no factors, and they say instead whether that colour
 * is premultiplied. */
typedef struct raster_blend_equation {
    uint8_t source, destination, op;
} raster_blend_equation;

typedef struct raster_target_key {
    uint32_t format;                      /* UNDEFINED where nothing is written */
    uint8_t write_mask : 4, location : 4; /* the location is that of the shader's output */
    uint8_t blends : 1, uses_logic_op : 1, logic_op : 6;
    raster_blend_equation equations[2]; /* for colour, and for alpha */
} raster_target_key;

typedef struct raster_fragment_key {
    raster_depth_key depth; /* the late-Z tests; there are none if the early-Z kernel does the testing */
    raster_target_key targets[RASTER_MAX_COLOR_TARGETS];
    uint8_t samples_log2, shades_samples, alpha_to_coverage, alpha_to_one;
    raster_sample_shifts sample_shifts;
    uint32_t smooths_lines;
} raster_fragment_key;
