/* The wide interpreter's handlers. This file is compiled once for each instruction set.
 *
 * Two things make the interpreter fast. One op works on a whole wave, so the cost of reaching its handler is
 * shared by up to 64 lanes. And the latest varying result stays in the CPU's registers, as an accumulator:
 * it is the vector arguments of every handler, and a handler goes to the next one by a tail call. So in
 *
 *   t = x * y;  u = t + 1;  v = sqrt(u)
 *
 * only x and y are loaded, and only v is stored. The price is a handler for each combination of an opcode,
 * a mode and the places of the sources. The macros below write them all from arithmetic.def.
 *
 * A backward jump returns to wide_run instead of calling on. That polls the watchdog, and it bounds the depth
 * of the stack if the C compiler should not turn the calls into jumps.
 */
#include "jit/wide/run/bytecode.h"
#include "jit/wide/run/vector.h"

/* Both x86-64 and AArch64 pass eight vectors in registers. With AVX-512, four already hold a block's 64
 * pixels. */
enum {
    ARGUMENT_VECTORS = 8,
    ACCUMULATOR_VECTORS = WIDE_LANES == 16 ? 4 : ARGUMENT_VECTORS,
};

#define PARAMETERS                                                                                          \
    const wide_op *op, wide_frame *frame, vector v0, vector v1, vector v2, vector v3, vector v4, vector v5, \
        vector v6, vector v7
#define ARGUMENTS v0, v1, v2, v3, v4, v5, v6, v7
#define UNROLLED _Pragma("GCC unroll 8")

typedef const wide_op *handler(PARAMETERS);
typedef vector computation(vector a, vector b, vector c);

#define GO_TO(next, ...) ((handler *)(next)->handler)(next, frame, __VA_ARGS__)

/* The places of the three sources. */
typedef struct places {
    wide_place of[WIDE_MAX_SOURCES];
    unsigned count;
} places;

VECTOR_FUNCTION vector *row_at(wide_frame *frame, uint32_t offset)
{
    return (vector *)wide_word_at(frame, offset);
}

/* One vector of the result. `held` is that vector of the accumulator. */
VECTOR_FUNCTION vector compute_vector(computation *compute, places in, const wide_op *op, wide_frame *frame,
                                      size_t index, vector held)
{
    vector sources[WIDE_MAX_SOURCES] = {held, held, held};
    UNROLLED
    for (unsigned i = 0; i < in.count; i++) {
        if (in.of[i] == WIDE_IN_ROW)
            sources[i] = row_at(frame, op->sources[i])[index];
        else if (in.of[i] == WIDE_IN_UNIFORM)
            sources[i] = vector_splat(*wide_word_at(frame, op->sources[i]));
    }
    return compute(sources[0], sources[1], sources[2]);
}

/* The body of every arithmetic handler. The first three arguments are constants there. */
VECTOR_FUNCTION const wide_op *run_arithmetic(computation *compute, wide_mode mode, places in, PARAMETERS)
{
    vector v[ARGUMENT_VECTORS] = {ARGUMENTS};
    const wide_op own = *op; /* a copy, which the stores below cannot be thought to change */
    if (mode == WIDE_ONCE) {
        *wide_word_at(frame, own.result) = compute_vector(compute, in, &own, frame, 0, v0)[0];
    } else if (mode == WIDE_LOOP) {
        size_t i = 0, count = frame->row_size / sizeof(vector);
        do
            row_at(frame, own.result)[i] = compute_vector(compute, in, &own, frame, i, v0);
        while (++i < count);
    } else {
        UNROLLED
        for (size_t i = 0; i < ACCUMULATOR_VECTORS; i++)
            v[i] = compute_vector(compute, in, &own, frame, i, v[i]);
    }
    if (mode == WIDE_CHAIN_AND_ROW) {
        UNROLLED
        for (size_t i = 0; i < ACCUMULATOR_VECTORS; i++)
            row_at(frame, own.result)[i] = v[i];
    }
    return GO_TO(op + 1, v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]);
}

/* In the lists below, A is the accumulator, R a row, U a uniform word, and N a source that the op lacks. */
enum {
    A = WIDE_IN_ACCUMULATOR,
    R = WIDE_IN_ROW,
    U = WIDE_IN_UNIFORM,
    N = 0,
};

/* Each of these calls X(opcode, count of sources, mode, place, place, place) for the handlers of one
 * combination of places, or of all the combinations that one kind of op has. */
/* clang-format off */
#define ALL_UNIFORM(X, op, n, ...) X(op, n, WIDE_ONCE, __VA_ARGS__)
#define CHAINED(X, op, n, ...)     X(op, n, WIDE_CHAIN, __VA_ARGS__) X(op, n, WIDE_CHAIN_AND_ROW, __VA_ARGS__)
#define IN_FRAME(X, op, n, ...)    X(op, n, WIDE_LOOP, __VA_ARGS__) CHAINED(X, op, n, __VA_ARGS__)

#define UNARY_HANDLERS(X, op) \
    CHAINED(X, op, 1, A, N, N) IN_FRAME(X, op, 1, R, N, N) ALL_UNIFORM(X, op, 1, U, N, N)
#define COMMUTING_HANDLERS(X, op) \
    CHAINED(X, op, 2, A, A, N) CHAINED(X, op, 2, A, R, N) CHAINED(X, op, 2, A, U, N) \
    IN_FRAME(X, op, 2, R, R, N) IN_FRAME(X, op, 2, R, U, N) ALL_UNIFORM(X, op, 2, U, U, N)
#define BINARY_HANDLERS(X, op) \
    COMMUTING_HANDLERS(X, op) CHAINED(X, op, 2, R, A, N) CHAINED(X, op, 2, U, A, N) IN_FRAME(X, op, 2, U, R, N)

#define THIRD_AFTER_CHAINED(X, op, a, b) \
    CHAINED(X, op, 3, a, b, A) CHAINED(X, op, 3, a, b, R) CHAINED(X, op, 3, a, b, U)
#define THIRD_AFTER_IN_FRAME(X, op, a, b) \
    CHAINED(X, op, 3, a, b, A) IN_FRAME(X, op, 3, a, b, R) IN_FRAME(X, op, 3, a, b, U)
#define FUSED_HANDLERS(X, op) \
    THIRD_AFTER_CHAINED(X, op, A, A) THIRD_AFTER_CHAINED(X, op, A, R) THIRD_AFTER_CHAINED(X, op, A, U) \
    THIRD_AFTER_IN_FRAME(X, op, R, R) THIRD_AFTER_IN_FRAME(X, op, R, U) \
    CHAINED(X, op, 3, U, U, A) IN_FRAME(X, op, 3, U, U, R) ALL_UNIFORM(X, op, 3, U, U, U)
#define SELECTING_HANDLERS(X, op) \
    FUSED_HANDLERS(X, op) \
    THIRD_AFTER_CHAINED(X, op, R, A) THIRD_AFTER_CHAINED(X, op, U, A) THIRD_AFTER_IN_FRAME(X, op, U, R)

/* Only a move makes a row out of uniform words alone. */
#define MOVING_HANDLERS(X, op) UNARY_HANDLERS(X, op) IN_FRAME(X, op, 1, U, N, N)

#define DEFINE_HANDLER(opcode, count, mode, a, b, c) \
    static const wide_op *opcode##_##mode##_##a##b##c(PARAMETERS) \
    { \
        const places in = {{(wide_place)a, (wide_place)b, (wide_place)c}, count}; \
        return run_arithmetic(compute_##opcode, mode, in, op, frame, ARGUMENTS); \
    }
#define DEFINE_OPCODE(opcode, result, HANDLERS) \
    VECTOR_FUNCTION vector compute_##opcode(vector a, vector b, vector c) \
    { \
        (void)b, (void)c; \
        return (vector)(result); \
    } \
    HANDLERS(DEFINE_HANDLER, opcode)
#define MOVING(opcode, result)    DEFINE_OPCODE(opcode, result, MOVING_HANDLERS)
#define UNARY(opcode, result)     DEFINE_OPCODE(opcode, result, UNARY_HANDLERS)
#define BINARY(opcode, result)    DEFINE_OPCODE(opcode, result, BINARY_HANDLERS)
#define COMMUTING(opcode, result) DEFINE_OPCODE(opcode, result, COMMUTING_HANDLERS)
#define FUSED(opcode, result)     DEFINE_OPCODE(opcode, result, FUSED_HANDLERS)
#define SELECTING(opcode, result) DEFINE_OPCODE(opcode, result, SELECTING_HANDLERS)
#include "jit/wide/run/arithmetic.def"
/* clang-format on */

/* Nothing is in the accumulator after a routine. Zeros are cheaper to pass on than the old contents, which
 * would have to be saved around the call. */
static const wide_op *enter(const wide_op *op, wide_frame *frame)
{
    const vector zero = {0};
    return GO_TO(op, zero, zero, zero, zero, zero, zero, zero, zero);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters): all handlers have one type. */
static const wide_op *call(PARAMETERS)
{
    op->call->routine(op->call, frame);
    return enter(op + 1, frame);
}

static const wide_op *leave(PARAMETERS)
{
    return op;
}
/* NOLINTEND(misc-unused-parameters) */

/* This has a jump to each of the two successors, so that the CPU predicts a plain branch. */
VECTOR_FUNCTION const wide_op *jump_unless(bool goes_on, PARAMETERS)
{
    frame->work += op->jump.work;
    if (goes_on)
        return GO_TO(op + 1, ARGUMENTS);
    return GO_TO(op + op->jump.distance, ARGUMENTS);
}

static const wide_op *jump(PARAMETERS)
{
    return jump_unless(false, op, frame, ARGUMENTS);
}

static const wide_op *jump_if_none_in_accumulator(PARAMETERS)
{
    vector all = v0 | v1 | v2 | v3;
    if (ACCUMULATOR_VECTORS == ARGUMENT_VECTORS)
        all |= v4 | v5 | v6 | v7;
    return jump_unless(vector_any(all), op, frame, ARGUMENTS);
}

/* A wave may be narrower than a vector, but it is whole quads. */
static const wide_op *jump_if_none_in_row(PARAMETERS)
{
    typedef uint64_t quad __attribute__((vector_size(4 * WIDE_WORD_SIZE), may_alias));
    const quad *next = (const quad *)wide_word_at(frame, op->jump.condition), *end = next + frame->width / 4;
    quad all = *next;
    while (++next < end)
        all |= *next;
    return jump_unless(all[0] | all[1], op, frame, ARGUMENTS);
}

static const wide_op *jump_if_none_in_uniform(PARAMETERS)
{
    return jump_unless(*wide_word_at(frame, op->jump.condition), op, frame, ARGUMENTS);
}

/* clang-format off */
#define LIST_HANDLER(opcode, count, mode, a, b, c) [mode][a][b][c] = (wide_handler *)opcode##_##mode##_##a##b##c,
#define LIST_OPCODE(opcode, count, commutes, ...) [opcode] = &(const wide_arithmetic){{__VA_ARGS__}, count, commutes},
#define MOVING(opcode, result)    LIST_OPCODE(opcode, 1, false, MOVING_HANDLERS(LIST_HANDLER, opcode))
#define UNARY(opcode, result)     LIST_OPCODE(opcode, 1, false, UNARY_HANDLERS(LIST_HANDLER, opcode))
#define BINARY(opcode, result)    LIST_OPCODE(opcode, 2, false, BINARY_HANDLERS(LIST_HANDLER, opcode))
#define COMMUTING(opcode, result) LIST_OPCODE(opcode, 2, true, COMMUTING_HANDLERS(LIST_HANDLER, opcode))
#define FUSED(opcode, result)     LIST_OPCODE(opcode, 3, true, FUSED_HANDLERS(LIST_HANDLER, opcode))
#define SELECTING(opcode, result) LIST_OPCODE(opcode, 3, false, SELECTING_HANDLERS(LIST_HANDLER, opcode))

const wide_machine WIDE_NAME(wide_machine_) = {
    .vector_lanes = WIDE_LANES,
    .full_width = WIDE_LANES * ACCUMULATOR_VECTORS,
    .arithmetic = {
#include "jit/wide/run/arithmetic.def"
    },
    .call = (wide_handler *)call,
    .jump = (wide_handler *)jump,
    .jump_if_none = {(wide_handler *)jump_if_none_in_accumulator, (wide_handler *)jump_if_none_in_row,
                     (wide_handler *)jump_if_none_in_uniform},
    .leave = (wide_handler *)leave,
    .enter = enter,
    .routines = &WIDE_NAME(wide_simd_routines_),
};
/* clang-format on */
