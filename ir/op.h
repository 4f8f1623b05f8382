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
    IR_PINNED = 1 << 7, /* each execution makes something new: it can be removed, not merged or moved out */
    IR_CONSTRUCT = 1 << 8,
    IR_JUMP = 1 << 9,
} ir_trait;

typedef struct ir_op_info {
    const char *name;
    const char *signature;
    unsigned immediates;
    unsigned traits;
} ir_op_info;

extern const ir_op_info ir_ops[IR_OP_COUNT];

typedef enum ir_interpolation {
    IR_SMOOTH,
    IR_FLAT,
    IR_NO_PERSPECTIVE,
} ir_interpolation;

typedef enum ir_builtin {
    IR_BUILTIN_POSITION,        /* f32x4 */
    IR_BUILTIN_POINT_SIZE,      /* f32 */
    IR_BUILTIN_VERTEX_INDEX,    /* i32 */
    IR_BUILTIN_INSTANCE_INDEX,  /* i32 */
    IR_BUILTIN_FRAG_COORD,      /* f32x4 */
    IR_BUILTIN_FRONT_FACING,    /* bool */
    IR_BUILTIN_POINT_COORD,     /* f32x2 */
    IR_BUILTIN_FRAG_DEPTH,      /* f32 */
    IR_BUILTIN_WORKGROUP_ID,    /* i32x3 */
    IR_BUILTIN_WORKGROUP_COUNT, /* i32x3 */
    IR_BUILTIN_LOCAL_INDEX,     /* i32; the other invocation ids are computed from these */
    IR_BUILTIN_COUNT
} ir_builtin;

typedef enum ir_image_shape {
    IR_IMAGE_1D,
    IR_IMAGE_2D,
    IR_IMAGE_3D,
    IR_IMAGE_CUBE,
    IR_IMAGE_ARRAYED = 4, /* added to one of the above */
} ir_image_shape;
