/* Annotations for the sanitizer. The SPIR-V reader expands some operations and clamps indices, which would
 * hide what the shader asked for. So on request it emits an `annotate` op that records the original
 * operation. */
#pragma once

/* The first immediate of an `annotate`. The second says whether the operation is mediump. Unless a comment
 * says otherwise, the sources are the operation's result and then its operands. */
typedef enum ir_annotation {
    IR_ANNOTATION_ARITHMETIC, /* with no limits on its operands */
    IR_ANNOTATION_POW,
    IR_ANNOTATION_SQRT,
    IR_ANNOTATION_INVERSE_SQRT,
    IR_ANNOTATION_LOG,
    IR_ANNOTATION_ASIN_ACOS,
    IR_ANNOTATION_ATAN2,
    IR_ANNOTATION_ACOSH,
    IR_ANNOTATION_ATANH,
    IR_ANNOTATION_ANGLE,
    IR_ANNOTATION_TANH,
    IR_ANNOTATION_NORMALIZE,
    IR_ANNOTATION_LENGTH, /* of one operand, or of the difference of two */
    IR_ANNOTATION_SMOOTHSTEP,
    IR_ANNOTATION_FLOAT_CLAMP,
    IR_ANNOTATION_SIGNED_CLAMP,
    IR_ANNOTATION_UNSIGNED_CLAMP,
    IR_ANNOTATION_FLOAT_MODULO,
    IR_ANNOTATION_TO_SIGNED,
    IR_ANNOTATION_TO_UNSIGNED,
    IR_ANNOTATION_INTEGER_DIVISION,
    IR_ANNOTATION_SIGNED_MODULO,
    IR_ANNOTATION_SHIFT,
    IR_ANNOTATION_BIT_FIELD,
    IR_ANNOTATION_MEDIUMP, /* a value alone, as it becomes mediump */
    IR_ANNOTATION_INDEX,   /* a length, and an index before it is clamped */
    /* A pair, with the sources true and false, around stores that leave their slots unwritten. */
    IR_ANNOTATION_UNINITIALISE,
    IR_ANNOTATION_SIGNED_MEDIUMP, /* integer arithmetic, or an integer alone as it becomes mediump */
    IR_ANNOTATION_UNSIGNED_MEDIUMP,
    IR_ANNOTATION_DESCRIPTOR_INDEX, /* an index that is not marked as non-uniform */
    IR_ANNOTATION_NO_RESULT,        /* the variable of a function's result, where it returns without one */
    IR_ANNOTATION_CALL,             /* a pair around each call, with the sources true and false */
    IR_ANNOTATION_SYNC,             /* a constant with the ir_sync bits of a barrier or a fence */
    IR_ANNOTATION_ZEROED_SHARED,    /* true; the shader asks for shared memory that starts as zeros */
    IR_ANNOTATION_TAINTED, /* a bool: the next annotation has an undefined operand. The sanitizer adds it */
} ir_annotation;

typedef enum ir_sync {
    IR_SYNC_RELEASE = 1 << 0,
    IR_SYNC_ACQUIRE = 1 << 1,
    IR_SYNC_BUFFERS = 1 << 2,   /* it orders buffers and images, and not only shared memory */
    IR_SYNC_DEVICE = 1 << 3,    /* for other workgroups too */
    IR_SYNC_SUBGROUP = 1 << 4,  /* it waits for the subgroup */
    IR_SYNC_WORKGROUP = 1 << 5, /* it waits for the workgroup */
} ir_sync;

/* The immediate of a `shadow` that the reader emits, around a value that Vulkan leaves undefined. */
typedef enum ir_undefined {
    IR_UNDEFINED_VALUE, /* OpUndef */
    IR_UNDEFINED_LANE,  /* from an inactive lane */
} ir_undefined;
