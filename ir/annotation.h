/* What the SPIR-V reader tells the sanitizer, where its own expansions and clamps would hide it. */
#pragma once

/* The first immediate of a `mark`. Its second says whether the operation is mediump. Unless a comment says
 * otherwise, its sources are the operation's result and then its operands. */
typedef enum ir_mark {
    IR_MARK_ARITHMETIC, /* with no limits on its operands */
    IR_MARK_POW,
    IR_MARK_SQRT,
    IR_MARK_INVERSE_SQRT,
    IR_MARK_LOG,
    IR_MARK_ASIN_ACOS,
    IR_MARK_ATAN2,
    IR_MARK_ACOSH,
    IR_MARK_ATANH,
    IR_MARK_ANGLE,
    IR_MARK_TANH,
    IR_MARK_NORMALIZE,
    IR_MARK_LENGTH, /* of one operand, or of the difference of two */
    IR_MARK_SMOOTHSTEP,
    IR_MARK_FLOAT_CLAMP,
    IR_MARK_SIGNED_CLAMP,
    IR_MARK_UNSIGNED_CLAMP,
    IR_MARK_FLOAT_MODULO,
    IR_MARK_TO_SIGNED,
    IR_MARK_TO_UNSIGNED,
    IR_MARK_INTEGER_DIVISION,
    IR_MARK_SIGNED_MODULO,
    IR_MARK_SHIFT,
    IR_MARK_BIT_FIELD,
    IR_MARK_MEDIUMP,    /* a value alone, as it becomes mediump */
    IR_MARK_INDEX,      /* a length, and an index before it is clamped */
    IR_MARK_FORGETTING, /* true, then stores that leave their slots unwritten, then false */
    IR_MARK_COUNT
} ir_mark;
