/* The type of a value: 1 to 4 components of one kind and size. Types compare with ==. */
#pragma once

#include "base/util.h"

typedef uint16_t ir_type;

enum {
    IR_MAX_COMPONENTS = 4,

    IR_BITS_MASK = 0x7f,
    IR_KIND_BOOL = 0x100,
    IR_KIND_INT = 0x200, /* the op, not the type, says whether it is signed */
    IR_KIND_FLOAT = 0x400,
    IR_COUNT_SHIFT = 12,

    IR_VOID = 0,
    IR_BOOL = IR_KIND_BOOL | 1,
    IR_I8 = IR_KIND_INT | 8,
    IR_I16 = IR_KIND_INT | 16,
    IR_I32 = IR_KIND_INT | 32,
    IR_I64 = IR_KIND_INT | 64,
    IR_F16 = IR_KIND_FLOAT | 16,
    IR_F32 = IR_KIND_FLOAT | 32,
    IR_F64 = IR_KIND_FLOAT | 64,
};

/* The bits of one component. */
static inline unsigned ir_type_bits(ir_type type)
{
    return type & IR_BITS_MASK;
}

/* ir_type_vector of a scalar type, as a constant expression. */
#define IR_VECTOR_OF(scalar, count) ((scalar) | ((count) - 1) << IR_COUNT_SHIFT)

static inline unsigned ir_type_count(ir_type type)
{
    return (type >> IR_COUNT_SHIFT) + 1;
}

/* The bytes that a value takes in memory. */
static inline unsigned ir_type_size(ir_type type)
{
    return ir_type_count(type) * ir_type_bits(type) / 8;
}

static inline ir_type ir_type_scalar(ir_type type)
{
    return type & bit_mask(IR_COUNT_SHIFT);
}

/* `count` components of the kind and size that `type` has. */
static inline ir_type ir_type_vector(ir_type type, unsigned count)
{
    return IR_VECTOR_OF(ir_type_scalar(type), count);
}

/* The integer type with the size and count that `type` has. */
static inline ir_type ir_type_as_int(ir_type type)
{
    return (type & ~IR_KIND_FLOAT) | IR_KIND_INT;
}

static inline bool ir_type_is_bool(ir_type type)
{
    return type & IR_KIND_BOOL;
}

static inline bool ir_type_is_int(ir_type type)
{
    return type & IR_KIND_INT;
}

static inline bool ir_type_is_float(ir_type type)
{
    return type & IR_KIND_FLOAT;
}
