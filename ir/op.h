/* The ops of ops.def, and the meanings of their immediates. */
#pragma once

#include "base/util.h"

typedef enum ir_op {
#define OP(op, name, signature, immediates, traits) IR_OP_##op,
#include "ir/ops.def"
    IR_OP_COUNT
} ir_op;

typedef enum ir_trait {
    IR_COMPONENTWISE = 1 << 0,
    IR_COMMUTES = 1 << 1,   /* in its first two sources */
    IR_COSTLY = 1 << 2,     /* worth several plain ops */
    IR_MATH = 1 << 3,       /* defined in math.c */
    IR_READS = 1 << 4,      /* its result depends on earlier writes */
    IR_WRITES = 1 << 5,     /* has an effect */
    IR_CONVERGENT = 1 << 6, /* its result depends on which lanes are active */
    IR_PINNED = 1 << 7,     /* each execution is distinct: it can be removed, but not merged or hoisted */
    IR_CONSTRUCT = 1 << 8,
    IR_JUMP = 1 << 9,
    IR_WAVE = 1 << 10,     /* its result can reveal the wave's width, or which lanes share a wave */
    IR_IMAGE = 1 << 11,    /* its first source is an image */
    IR_SAMPLER = 1 << 12,  /* its second source is a sampler */
    IR_COMPARES = 1 << 13, /* it compares two numbers, and gives a bool for each component */
} ir_trait;

typedef struct ir_op_info {
    const char *name;
    const char *signature;
    unsigned immediates;
    unsigned traits;
} ir_op_info;

extern const ir_op_info ir_ops[IR_OP_COUNT];

/* How many of an op's first sources are descriptors. */
static inline unsigned ir_descriptor_count(ir_op op)
{
    if (ir_ops[op].traits & IR_IMAGE)
        return ir_ops[op].traits & IR_SAMPLER ? 2 : 1;
    return op >= IR_OP_LOAD_BUFFER && op <= IR_OP_BUFFER_SIZE;
}

#define IR_UNKNOWN_LENGTH UINT32_MAX /* of an array of descriptors */

/* How `reduce`, `scan` and the atomics join two values. */
typedef enum ir_combiner {
    IR_COMBINE_IADD,
    IR_COMBINE_IMIN,
    IR_COMBINE_IMAX,
    IR_COMBINE_UMIN,
    IR_COMBINE_UMAX,
    IR_COMBINE_AND,
    IR_COMBINE_OR,
    IR_COMBINE_XOR,
    IR_COMBINE_IMUL, /* these five are not for atomics */
    IR_COMBINE_FADD,
    IR_COMBINE_FMUL,
    IR_COMBINE_FMIN,
    IR_COMBINE_FMAX,
    IR_COMBINE_EXCHANGE, /* these two are for atomics alone */
    IR_COMBINE_COMPARE_EXCHANGE,
    IR_COMBINER_COUNT
} ir_combiner;

static inline bool ir_combines_floats(ir_combiner combiner)
{
    return combiner >= IR_COMBINE_FADD && combiner <= IR_COMBINE_FMAX;
}

typedef enum ir_scope {
    IR_SCOPE_WAVE,
    IR_SCOPE_WORKGROUP,
    IR_SCOPE_DEVICE,
} ir_scope;

typedef enum ir_interpolation {
    IR_SMOOTH,
    IR_FLAT,
    IR_NO_PERSPECTIVE,
    IR_SMOOTH_CENTROID,
    IR_NO_PERSPECTIVE_CENTROID,
    IR_INTERPOLATION_COUNT
} ir_interpolation;

static inline bool ir_lacks_perspective(ir_interpolation how)
{
    return how == IR_NO_PERSPECTIVE || how == IR_NO_PERSPECTIVE_CENTROID;
}

static inline bool ir_is_at_centroid(ir_interpolation how)
{
    return how == IR_SMOOTH_CENTROID || how == IR_NO_PERSPECTIVE_CENTROID;
}

enum {
    IR_SECOND_SOURCE = 8 /* the location of the fragment shader's output that dual-source blending takes */
};

typedef enum ir_builtin {
    IR_BUILTIN_POSITION,        /* f32x4 */
    IR_BUILTIN_POINT_SIZE,      /* f32 */
    IR_BUILTIN_VERTEX_INDEX,    /* i32 */
    IR_BUILTIN_INSTANCE_INDEX,  /* i32 */
    IR_BUILTIN_BASE_VERTEX,     /* i32 */
    IR_BUILTIN_BASE_INSTANCE,   /* i32 */
    IR_BUILTIN_DRAW_INDEX,      /* i32 */
    IR_BUILTIN_VIEW_INDEX,      /* i32 */
    IR_BUILTIN_FRAG_COORD,      /* f32x4 */
    IR_BUILTIN_FRONT_FACING,    /* bool */
    IR_BUILTIN_POINT_COORD,     /* f32x2 */
    IR_BUILTIN_FRAG_DEPTH,      /* f32 */
    IR_BUILTIN_FRAG_STENCIL,    /* i32 */
    IR_BUILTIN_SAMPLE_INDEX,    /* i32 */
    IR_BUILTIN_SAMPLE_POSITION, /* f32x2 */
    IR_BUILTIN_SAMPLE_MASK,     /* i32 */
    IR_BUILTIN_WORKGROUP_ID,    /* i32x3 */
    IR_BUILTIN_WORKGROUP_COUNT, /* i32x3 */
    IR_BUILTIN_LOCAL_INDEX,     /* i32; the other invocation ids are computed from these */
    IR_BUILTIN_PRIMITIVE_ID,    /* i32 */
    IR_BUILTIN_LAYER,           /* i32 */
    IR_BUILTIN_VIEWPORT_INDEX,  /* i32 */
    IR_BUILTIN_INVOCATION_ID,   /* i32 */
    IR_BUILTIN_PATCH_VERTICES,  /* i32 */
    IR_BUILTIN_TESS_COORD,      /* f32x3 */
    IR_BUILTIN_COUNT
} ir_builtin;

/* What `load_io` and `store_io` access. */
typedef enum ir_io {
    IR_IO_INPUT,  /* a vertex of the input primitive or patch */
    IR_IO_OUTPUT, /* a vertex of a tessellation control shader's output patch */
    IR_IO_PATCH,  /* the per-patch variables, for which the vertex is ignored */
    IR_IO_COUNT
} ir_io;

typedef enum ir_image_shape {
    IR_IMAGE_1D,
    IR_IMAGE_2D,
    IR_IMAGE_3D,
    IR_IMAGE_CUBE,
    IR_IMAGE_ARRAYED = 4, /* added to one of the above */
} ir_image_shape;
