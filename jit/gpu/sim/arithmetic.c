/* Executes SALU and VALU instructions: reads the sources through their modifiers, calls the opcode's function
 * in each lane, and rounds, clamps and writes the results. The scalar unit is a wave of one lane, always
 * active. */
#include <fenv.h>
#include <math.h>

#include "jit/gpu/sim/instruction.h"

/* The NaN of an invalid operation. Hosts disagree on its sign. */
static const rdna_value DEFAULT_NAN = {.u = 0xfff8000000000000u};

typedef struct outcome {
    uint64_t lanes, flags;
    uint64_t bits[RDNA_MAX_LANES];
} outcome;

static inline rdna_value source_value(const rdna_typed_operand *source, uint64_t bits, uint32_t mode)
{
    uint64_t sign = rdna_sign_bit(source->type);
    if (source->operand.high)
        bits >>= 16;
    if (source->operand.absolute)
        bits &= ~sign;
    if (source->operand.negate)
        bits ^= sign;
    return rdna_widen(bits, source->type, mode);
}

/* The lane that a source is read from. An interpolation finds a parameter's three values across its quad,
 * where lds_param_load has put them. Its first step starts from the first of those. */
static unsigned source_lane(const rdna_operation *op, unsigned source, unsigned lane)
{
    if (!(op->opcode->traits & RDNA_INTERPOLATES) || source == 1 || (source == 2 && op->variant != 1))
        return lane;
    return (lane & ~3u) + (source ? 0 : op->variant);
}

/* `shuffled` may be NULL. */
static void read_source(rdna_wave *w, const rdna_operation *op, unsigned index, const uint64_t *shuffled,
                        uint32_t mode, uint64_t lanes, rdna_value *values)
{
    const rdna_typed_operand source = op->sources[index];
    if (source.operand.kind != RDNA_VECTOR && !shuffled) {
        rdna_value value = source_value(&source, rdna_read(w, &source.operand, 0), mode);
        for (unsigned lane = 0; lane < RDNA_MAX_LANES; lane++)
            values[lane] = value;
        return;
    }
    foreach_lane (lane, lanes)
        values[lane] = source_value(
            &source, shuffled ? shuffled[lane] : rdna_read(w, &source.operand, source_lane(op, index, lane)),
            mode);
}

static bool has_nan_source(const rdna_operation *op, const rdna_inputs *x)
{
    for (unsigned i = 0; i < op->source_count; i++) {
        if (op->sources[i].type.kind == 'f' && isnan(x->sources[i].f))
            return true;
    }
    return false;
}

static uint64_t finish_float(const rdna_operation *op, const rdna_inputs *x, rdna_value value, uint32_t mode)
{
    rdna_type type = op->destination.type;
    if (isnan(value.f) && !has_nan_source(op, x))
        value = DEFAULT_NAN;
    /* The output modifier scales the rounded result, and loses the sign of a zero. */
    if (op->factor != 0 && !(mode & RDNA_MODE_IEEE) && !rdna_keeps_denormal_results(type, mode))
        value.f = rdna_widen(rdna_narrow(value, type, mode), type, mode).f * op->factor + 0.0;
    if (op->clamp && (!isnan(value.f) || (mode & RDNA_MODE_CLAMP_NAN)))
        value.f = value.f > 0 ? MIN(value.f, 1) : 0;
    return rdna_narrow(value, type, mode);
}

static uint64_t finish_integer(const rdna_operation *op, rdna_value value)
{
    rdna_type type = op->destination.type;
    if (op->clamp) {
        int64_t high = (int64_t)bit_mask(type.bits - (type.kind == 'i')),
                low = type.kind == 'i' ? -high - 1 : 0;
        value.i = CLAMP(value.i, low, high);
    }
    return value.u & bit_mask(type.bits);
}

static uint32_t effective_mode(const rdna_operation *op, uint32_t mode)
{
    if (op->opcode->traits & RDNA_FLUSHES_F32)
        mode &= ~RDNA_MODE_KEEP_F32_DENORMALS;
    return op->opcode->traits & RDNA_TRUNCATES ? mode | RDNA_MODE_ROUND_TO_ZERO : mode;
}

/* Computes the lanes that `out` names. `shuffled`, if not NULL, replaces the first source. */
static void evaluate(rdna_wave *w, const rdna_operation *op, const uint64_t *shuffled, outcome *out)
{
    unsigned traits = op->opcode->traits, swap = (traits & RDNA_REVERSED) != 0;
    uint32_t mode = effective_mode(op, w->mode);
    uint32_t source_mode = traits & RDNA_KEEPS_DENORMALS ? RDNA_MODE_KEEP_DENORMALS : mode;
    uint64_t flags_in = rdna_read(w, &op->flag_in, 0);
    rdna_inputs x = {.type = op->type, .variant = op->variant, .mode = mode};
    int rounding = rdna_rounding(op->destination.type, mode);
    if (rounding != FE_TONEAREST)
        fesetround(rounding);

    rdna_value sources[COUNT_OF(op->sources)][RDNA_MAX_LANES];
    for (unsigned i = 0; i < op->source_count; i++)
        read_source(w, op, i, i ? NULL : shuffled, source_mode, out->lanes, sources[i]);
    out->flags = 0;
    foreach_lane (lane, out->lanes) {
        for (unsigned i = 0; i < op->source_count; i++)
            x.sources[i ^ swap] = sources[i][lane];
        x.lane = lane;
        x.flag = flags_in >> lane & 1;
        rdna_value value = op->opcode->function(&x);
        if (!(traits & RDNA_ONLY_FLAG))
            value.u = op->destination.type.kind == 'f' ? finish_float(op, &x, value, mode)
                                                       : finish_integer(op, value);
        out->bits[lane] = value.u;
        out->flags |= (uint64_t)(traits & RDNA_FLAGS_NONZERO ? value.u != 0 : x.flag) << lane;
    }
    if (rounding != FE_TONEAREST)
        fesetround(FE_TONEAREST);
}

static void commit(rdna_wave *w, const rdna_operation *op, const outcome *out)
{
    foreach_lane (lane, out->lanes) {
        if (op->destination.type.bits == 16)
            rdna_write_half(w, &op->destination.operand, lane, out->bits[lane]);
        else
            rdna_write(w, &op->destination.operand, lane, out->bits[lane]);
    }
    rdna_write(w, &op->flag_out, 0, out->flags);
}

static bool execute(rdna_wave *w, const rdna_arithmetic *a, uint64_t lanes)
{
    outcome outcomes[COUNT_OF(a->operations)];
    uint64_t shuffled[RDNA_MAX_LANES];
    for (unsigned i = 0; i < a->count; i++) {
        const rdna_operation *op = &a->operations[i];
        /* The second of a pair has the instruction's second source, which DPP leaves alone. */
        bool is_shuffled = a->is_shuffled && !(i == 1 && (op->opcode->traits & RDNA_PAIRS));
        if (is_shuffled)
            lanes = rdna_gather(w, &a->shuffle, &op->sources[0].operand, shuffled);
        outcomes[i].lanes = lanes;
        evaluate(w, op, is_shuffled ? shuffled : NULL, &outcomes[i]);
    }
    for (unsigned i = 0; i < a->count; i++)
        commit(w, &a->operations[i], &outcomes[i]);
    return true;
}

bool rdna_execute_scalar(rdna_wave *w, const rdna_instruction *instruction)
{
    return execute(w, &instruction->arithmetic, 1);
}

bool rdna_execute_vector(rdna_wave *w, const rdna_instruction *instruction)
{
    return execute(w, &instruction->arithmetic, rdna_mask(w, RDNA_EXEC));
}
