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
    IR_ANNOTATION_COUNT
} ir_annotation;
