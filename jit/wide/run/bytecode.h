/* The wide interpreter's bytecode, and the frame that it works on.
 *
 * Every value is made of 32-bit words. A narrower value is extended with zeros, a 64-bit value is two words,
 * and a bool is all zeros or all ones. A uniform word is kept once. A varying word is kept as a row, which
 * has the word of each lane. Both are named by their byte offset in the frame:
 *
 *   | wide_frame | the row of lane numbers | constants | uniform words | rows | local arrays |
 *   '------------- copied in at each run --------------'
 *
 * The code is direct-threaded: each op starts with the address of its handler, and a handler ends by jumping
 * to that of the next op. Arithmetic and jumps have handlers of their own, in handlers_simd.c. Any other op
 * calls a routine, a plain C function that works on the whole wave.
 */
#pragma once

#include "base/thread/watchdog.h"
#include "ir/ir.h"

enum {
    WIDE_WORD_SIZE = sizeof(uint32_t),
    WIDE_ALIGNMENT = 64, /* of a frame, and of each of its areas that holds rows */
    WIDE_MAX_SOURCES = 3,
};

typedef struct wide_frame {
    _Alignas(WIDE_ALIGNMENT) uint64_t work; /* the estimated cycles that are not yet reported */
    uint64_t params, locals;                /* addresses, which the code reads as pairs of uniform words */
    uint32_t width, row_size;
} wide_frame;

/* The opcode of an arithmetic op on words is an ir_op, or one of these. */
enum {
    WIDE_MOVE = IR_OP_COUNT,
    WIDE_AND_NOT,   /* a & ~b */
    WIDE_LESSER,    /* a < b ? a : b, which is `fmin` unless b is NaN */
    WIDE_GREATER,   /* the same for `fmax` */
    WIDE_TO_HALF,   /* f32 to f16 */
    WIDE_FROM_HALF, /* f16 to f32 */
    WIDE_SWIZZLE,   /* lane k of each quad takes a from the quad's lane (b >> 2 * k & 3) */
    WIDE_OPCODE_COUNT
};

/* Where an arithmetic op finds a source. */
typedef enum wide_place {
    WIDE_IN_ACCUMULATOR, /* the CPU registers that hold the latest varying result */
    WIDE_IN_ROW,
    WIDE_IN_UNIFORM,
    WIDE_PLACE_COUNT
} wide_place;

/* How an arithmetic op runs. Only a wave of the machine's full width uses the accumulator. */
typedef enum wide_mode {
    WIDE_ONCE,          /* the result is uniform */
    WIDE_LOOP,          /* a vector at a time, for a wave of any width */
    WIDE_CHAIN,         /* the result goes to the accumulator alone */
    WIDE_CHAIN_AND_ROW, /* the result goes to the accumulator and to its row */
    WIDE_MODE_COUNT
} wide_mode;

/* A handler's real type has SIMD vectors in it, so only handlers_simd.c can name it. */
typedef void wide_handler(void);

typedef struct wide_call wide_call;
typedef void wide_routine(const wide_call *call, wide_frame *frame);

/* A word in a call. Lane i has it at offset + i * stride, so the stride of a uniform word is 0. */
typedef struct wide_operand {
    uint32_t offset, stride;
} wide_operand;

/* The arguments of a routine. routines.h says which of them each routine reads. */
struct wide_call {
    wide_routine *routine;
    ir_op op;
    ir_type type, source_type;
    uint32_t imm[2];
    uint32_t result_count;
    wide_operand *results, *sources;
};

/* What a loop that polls the watchdog tells it. */
typedef struct wide_watched_loop {
    unsigned depth;
    const char *location;
} wide_watched_loop;

typedef struct wide_op {
    wide_handler *handler;
    union {
        struct {
            uint32_t result, sources[WIDE_MAX_SOURCES];
        };
        const wide_call *call;
        struct {
            uint32_t work;    /* the estimated cycles of the ops since the previous jump */
            int32_t distance; /* to the target, in ops; a `leave` that goes forwards ends the run */
            union {
                uint32_t condition;            /* of a forward jump */
                const wide_watched_loop *loop; /* of a backward jump, or NULL */
            };
        } jump;
    };
} wide_op;

/* The handlers of one opcode, by mode and by the place of each source. A source that the op lacks counts as
 * place 0. Where the first two sources commute, the first one's place must not be above the second's. */
typedef struct wide_arithmetic {
    wide_handler *handlers[WIDE_MODE_COUNT][WIDE_PLACE_COUNT][WIDE_PLACE_COUNT][WIDE_PLACE_COUNT];
    unsigned source_count;
    bool commutes;
} wide_arithmetic;

/* The routines that are compiled for each instruction set, by the lanes in its vectors. The sources of the
 * two loads are as in routines.h, and their components must have at least 32 bits. */
typedef struct wide_simd_routines {
    /* A bool, which is already masked. The results have a bit for each lane, from lane 32 * imm[0] on. */
    wide_routine *ballot;
    /* The mask, a word, and the lane to take it from. */
    wide_routine *shuffle;
    wide_routine *gather, *load_per_quad;
} wide_simd_routines;

extern const wide_simd_routines wide_simd_routines_4, wide_simd_routines_8, wide_simd_routines_16;

/* All the handlers for one instruction set. */
typedef struct wide_machine {
    unsigned vector_lanes;
    unsigned full_width; /* the lanes in the accumulator */
    /* By opcode. NULL for an op that has no handlers, and runs a lane at a time in ir_eval_scalar. */
    const wide_arithmetic *arithmetic[WIDE_OPCODE_COUNT];
    wide_handler *call, *jump;
    wide_handler *jump_if_none[WIDE_PLACE_COUNT]; /* it jumps if its condition is false in every lane */
    wide_handler *leave;                          /* for a backward jump, and for the end of the code */
    /* Runs ops from `first` on, and returns the one whose handler is `leave`. */
    const wide_op *(*enter)(const wide_op *first, wide_frame *frame);
    const wide_simd_routines *routines;
} wide_machine;

static inline uint32_t *wide_word_at(wide_frame *frame, uint32_t offset)
{
    return (uint32_t *)((uint8_t *)frame + offset);
}
