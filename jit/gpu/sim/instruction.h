/* A decoded instruction, and the families of opcodes that decode and execute one. */
#pragma once

#include "jit/gpu/sim/opcode.h"
#include "jit/gpu/sim/wave.h"

/* Which lane each lane reads its first source from, as DPP and the permutes set it up. */
typedef struct rdna_shuffle {
    int8_t sources[RDNA_MAX_LANES]; /* negative for none */
    uint64_t enabled;               /* the lanes that may be written */
    bool reads_inactive;            /* else an inactive lane counts as none */
    bool zero_for_none;             /* else the lane is not written */
} rdna_shuffle;

typedef struct rdna_typed_operand {
    rdna_operand operand;
    rdna_type type;
} rdna_typed_operand;

/* The top bits of the register numbers in a VOP1, VOP2 or VOPC encoding. */
enum {
    RDNA_FIRST_SOURCE_TOP = 1 << 7,
    RDNA_SECOND_SOURCE_TOP = 1 << 16,
    RDNA_DESTINATION_TOP = 1 << 24,
};

/* One function applied in every lane. */
typedef struct rdna_operation {
    const rdna_opcode *opcode;
    rdna_type type;
    unsigned variant;
    rdna_typed_operand destination, sources[3];
    unsigned source_count;
    rdna_operand flag_in, flag_out;
    bool clamp;
    double factor; /* the output modifier; 0 for none */
} rdna_operation;

/* Dual issue, packed maths and the saving of EXEC are each two operations, which read before either writes.
 */
typedef struct rdna_arithmetic {
    rdna_operation operations[2];
    unsigned count;
    bool is_shuffled;
    rdna_shuffle shuffle;
} rdna_arithmetic;

typedef enum rdna_space {
    RDNA_CONSTANT_SPACE, /* global memory through the scalar unit */
    RDNA_GLOBAL_SPACE,
    RDNA_FLAT_SPACE,
    RDNA_SCRATCH_SPACE,
    RDNA_SHARED_SPACE,
    RDNA_BUFFER_SPACE, /* global memory through a descriptor */
} rdna_space;

/* One access a lane, or two for the LDS's 2addr forms. */
typedef struct rdna_access {
    rdna_space space;
    rdna_type type;
    bool half; /* the register's side of the transfer is 16 bits */
    unsigned count;
    rdna_operand address, base, destination, data[2];
    int64_t offsets[2];
    const rdna_opcode *atomic;
    rdna_operand descriptor, index; /* of a buffer, in which `address` is an offset */
    bool is_scalar;                 /* the scalar unit does it, once for the wave */
} rdna_access;

/* The rows of an rdna_image_request are numbered in the order in which an instruction's registers hold them.
 */
enum {
    RDNA_OFFSET_ROW,
    RDNA_BIAS_ROW,
    RDNA_REFERENCE_ROW,
    RDNA_GRADIENT_ROWS,
    RDNA_COORDINATE_ROWS = RDNA_GRADIENT_ROWS + 6,
    RDNA_LEVEL_ROW = RDNA_COORDINATE_ROWS + 4,
    RDNA_MIN_LOD_ROW,
    RDNA_IMAGE_ROW_COUNT
};

typedef struct rdna_image_access {
    rdna_image_op op;
    rdna_image_shape shape;
    unsigned channels, rows; /* a bit for each that the instruction has */
    uint8_t registers[RDNA_IMAGE_ROW_COUNT];
    bool is_level_zero, returns;
    char atomic[16];
    rdna_operand data, image, sampler;
} rdna_image_access;

/* For the opcodes whose functions read the operands as they stand. */
typedef struct rdna_plain {
    rdna_operand operands[4];
    unsigned variant;
    int64_t modifier;
} rdna_plain;

typedef struct rdna_instruction rdna_instruction;

/* False, with the group's error set, on a fault. The wave's pc is already past the instruction. */
typedef bool rdna_execute(rdna_wave *w, const rdna_instruction *instruction);

struct rdna_instruction {
    rdna_execute *execute;
    const char *text;
    unsigned size;
    uint32_t encoding;    /* its first word */
    uint32_t hidden_bits; /* those that were cleared in it for the disassembler */
    rdna_timing timing;
    union {
        rdna_arithmetic arithmetic;
        rdna_access access;
        rdna_image_access image;
        rdna_plain plain;
    };
};

/* The immediate of a scalar instruction, or the offset of an LDS instruction. */
static inline uint16_t rdna_immediate(const rdna_instruction *instruction)
{
    return (uint16_t)instruction->encoding;
}

/* Each is false, and takes nothing from the syntax, if the opcode is not of its family. The caller sets the
 * instruction's text, size and encoding first. Arithmetic is called once for each half of a dual issue. */
bool rdna_decode_arithmetic(rdna_syntax *s, unsigned lanes, rdna_instruction *instruction);
bool rdna_decode_memory(rdna_syntax *s, rdna_instruction *instruction);
bool rdna_decode_control(rdna_syntax *s, rdna_instruction *instruction);
bool rdna_decode_lanes(rdna_syntax *s, rdna_instruction *instruction);
bool rdna_decode_image(rdna_syntax *s, rdna_instruction *instruction);
bool rdna_decode_graphics(rdna_syntax *s, rdna_instruction *instruction);

rdna_execute rdna_execute_scalar, rdna_execute_vector;

/* The next operand, with any constant in the form that the type gives it. */
rdna_typed_operand rdna_take_typed_operand(rdna_syntax *s, rdna_type type);
/* False if the instruction has no DPP modifiers. */
bool rdna_take_dpp(rdna_syntax *s, rdna_shuffle *shuffle);
/* Reads an operand through a shuffle. Returns the active lanes that are to be written, which have a value. */
uint64_t rdna_gather(rdna_wave *w, const rdna_shuffle *shuffle, const rdna_operand *operand,
                     uint64_t *values);
