/* Which inputs, outputs and built-ins each shader stage has. */
#pragma once

#include "base/error.h"
#include "ir/ir.h"

/* Clip and cull distances pass from stage to stage in locations of their own, after the shader's. */
enum {
    IR_MAX_LOCATIONS = 32,
    IR_MAX_DISTANCES = 8, /* of each kind */
    IR_CLIP_DISTANCES = IR_MAX_LOCATIONS,
    IR_CULL_DISTANCES = IR_CLIP_DISTANCES + IR_MAX_DISTANCES / 4,
    IR_LOCATION_COUNT = IR_CULL_DISTANCES + IR_MAX_DISTANCES / 4,
};

/* In memory between two stages, built-ins have locations too. A "word" is 4 * location + component. */
enum {
    IR_POSITION_LOCATION = IR_LOCATION_COUNT,
    IR_SCALARS_LOCATION,
    IR_IO_LOCATION_COUNT,

    IR_POSITION_WORD = 4 * IR_POSITION_LOCATION,
    IR_POINT_SIZE_WORD = 4 * IR_SCALARS_LOCATION,
    IR_LAYER_WORD,
    IR_VIEWPORT_WORD,
    IR_PRIMITIVE_ID_WORD,

    /* Among a patch's variables. */
    IR_OUTER_LEVELS_WORD = IR_POSITION_WORD,
    IR_INNER_LEVELS_WORD = IR_POINT_SIZE_WORD,
};

enum {
    IR_MAX_PATCH_VERTICES = 32,
    IR_MAX_GEOMETRY_INVOCATIONS = 32,
    IR_MAX_GEOMETRY_VERTICES = 1024,
    IR_MAX_STREAMS = 4,
    IR_MAX_FEEDBACK_BUFFERS = 4,
    IR_MAX_FEEDBACK_STRIDE = 2048,
};

/* The values of the tessellation modes. They start at 1, as 0 means that the other shader states the mode. */
typedef enum ir_domain {
    IR_DOMAIN_UNSTATED,
    IR_DOMAIN_TRIANGLES,
    IR_DOMAIN_QUADS,
    IR_DOMAIN_ISOLINES
} ir_domain;
typedef enum ir_spacing {
    IR_SPACING_UNSTATED,
    IR_SPACING_EQUAL,
    IR_SPACING_FRACTIONAL_EVEN,
    IR_SPACING_FRACTIONAL_ODD
} ir_spacing;
typedef enum ir_winding {
    IR_WINDING_CLOCKWISE = 1,
    IR_WINDING_COUNTER_CLOCKWISE
} ir_winding;

/* One word of a vertex that transform feedback writes to a buffer. */
typedef struct ir_capture {
    uint16_t word;
    uint16_t offset, stride; /* in the buffer, in bytes */
    uint8_t buffer, stream;
} ir_capture;

/* `access` is `load_builtin` or `store_builtin`. */
bool ir_has_builtin(ir_stage stage, ir_builtin builtin, ir_op access);
/* The word of an output built-in of a pre-rasterization stage. 0 for any other built-in. */
uint32_t ir_builtin_word(ir_builtin builtin);

/* Fails if one of the shader's modes or captures is past its limit. */
bool ir_check_modes(const ir_module *module, tw_error *error);
/* What transform feedback captures of a shader whose modes have been checked. */
const ir_capture *ir_captures(const ir_module *module, size_t *count);

/* Whether a shader of that stage may contain the instruction. The caller adds the source location to the
 * message. */
bool ir_check_interface(ir_stage stage, const ir_instr *instr, tw_error *error);
