/* Propagates affine values (see affine.h) forwards through integer ops, as each op is lowered. They start
 * at lane_id, with base 0 and stride 1, and a uniform value has stride 0. Each op has a transfer function
 * that gives the result's stride, and may add an assumption or shorten the segments. The result's bases
 * are the same op, done in scalar code on the sources' bases.
 *
 * For example, in a wave of 16 lanes, with a uniform g:
 *
 *   op                     segments   bases             stride   assumption
 *   i = g * 16 + lane_id   1 x 16     16g               1
 *   column = i & 7         2 x 8      0, 0              1
 *   row = i >> 3           2 x 8      2g, 2g + 1        0
 *   j = umin i, n          1 x 16     16g               1        16g + 15 <= n
 *   offset = j * 4         1 x 16     64g               4        16g + 15 <= n
 *
 * Sums and products by a constant are exact, even when they wrap. A clamp or a bounds check is assumed to
 * change nothing. A division or remainder is affine only if no segment crosses a multiple of the divisor.
 * That is proved from the known low zero bits of the bases where possible, as above, and is otherwise
 * assumed.
 *
 * A stride is from 0 to MAX_STRIDE, so an index that descends, such as `n - lane_id`, is not affine. Nor is
 * a varying phi, such as a loop counter that starts at lane_id: only componentwise ops are followed.
 *
 * The vector form of each op is emitted too, and LLVM deletes whichever form nothing uses.
 */
#include "jit/lower/affine.h"

enum {
    SHORTEST_SEGMENT = 4,
    MAX_STRIDE = 1 << 20,
    SEGMENTS_IN_LONG_ROW = 8, /* a row of this many segments is long enough that few straddle its end */
    MAX_ZERO_BITS = 32,
    ZERO_BITS_DEPTH = 4,
};

/* One op being propagated: the affine forms of its sources (NULL where there is none), and the fields of
 * the result as they are worked out. */
typedef struct step {
    const jit_lowering *l;
    const ir_instr *instr;
    const jit_affine *x[3];
    unsigned segment_lanes, zero_bits;
    uint32_t stride;
    LLVMValueRef assumption;
    const jit_affine *same_as; /* NULL, or the source whose values the result copies */
} step;

/* Fills in the step's result. Returns false if the result is not affine. */
typedef bool transfer_function(step *s);

static jit_affine *new_affine(const jit_lowering *l, unsigned segment_lanes)
{
    size_t size = sizeof(jit_affine) + l->shape.width / segment_lanes * sizeof(LLVMValueRef);
    jit_affine *affine = arena_alloc(l->source->scratch, 1, size);
    affine->segment_lanes = segment_lanes;
    return affine;
}

static unsigned low_zeros(uint64_t bits)
{
    return (unsigned)__builtin_ctzll(bits | (uint64_t)1 << MAX_ZERO_BITS);
}

static uint64_t constant_bits(const ir_instr *constant)
{
    return constant->constant->bits[0];
}

/* How many low bits of a uniform value are known to be zero. A phi has the fewest of any of its sources.
 *
 * A loop's phi depends on itself. So while its sources are examined, it is passed as `counter`, and counts
 * as all zeros, which leaves the other operands to decide. `i = phi 0, i + 8` thus has 3 zero bits.
 */
static unsigned uniform_zero_bits(const ir_instr *value, const ir_instr *counter, unsigned depth)
{
    if (ir_is_const(value) || value == counter)
        return low_zeros(value == counter ? 0 : constant_bits(value));
    if (depth == ZERO_BITS_DEPTH)
        return 0;
    if (value->op == IR_OP_PHI) {
        unsigned fewest = MAX_ZERO_BITS;
        ir_foreach_edge (edge, value->join) {
            unsigned bits = uniform_zero_bits(ir_phi_source(value, edge), value, depth + 1);
            fewest = MIN(fewest, bits);
        }
        return fewest;
    }
    if (value->op != IR_OP_IADD && value->op != IR_OP_IMUL && value->op != IR_OP_SHL)
        return 0;
    const ir_instr *right = ir_source(value, 1);
    unsigned x = uniform_zero_bits(ir_source(value, 0), counter, depth + 1);
    if (value->op == IR_OP_SHL)
        return x + (ir_is_const(right) ? constant_bits(right) % ir_type_bits(value->type) : 0);
    unsigned y = uniform_zero_bits(right, counter, depth + 1);
    return value->op == IR_OP_IADD ? MIN(x, y) : x + y;
}

const jit_affine *jit_affine_of(const jit_lowering *l, const ir_instr *value)
{
    if (jit_is_vector(l, value))
        return l->values[value->id]->affine;
    jit_affine *affine = new_affine(l, l->shape.width);
    affine->zero_bits = uniform_zero_bits(value, NULL, 0);
    affine->bases[0] = jit_scalar(l, value, 0);
    return affine;
}

LLVMValueRef jit_affine_lane(const jit_lowering *l, const jit_affine *affine, unsigned lane)
{
    LLVMValueRef start = affine->bases[lane / affine->segment_lanes];
    uint64_t distance = (uint64_t)affine->stride * (lane % affine->segment_lanes);
    return distance ? LLVMBuildAdd(l->builder, start, jit_const_int(LLVMTypeOf(start), distance), "") : start;
}

LLVMValueRef jit_and_conditions(const jit_lowering *l, LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef always = LLVMConstAllOnes(jit_int_type(l, 1));
    if (!b || b == always || b == a)
        return a;
    return a ? LLVMBuildAnd(l->builder, a, b, "") : b;
}

LLVMValueRef jit_all_lanes(const jit_lowering *l, const LLVMValueRef *parts)
{
    LLVMValueRef all = parts[0];
    for (unsigned part = 1; part < l->part_count; part++)
        all = LLVMBuildAnd(l->builder, all, parts[part], "");
    LLVMValueRef bits = jit_mask_bits(l, all);
    return LLVMBuildICmp(l->builder, LLVMIntEQ, bits, LLVMConstAllOnes(LLVMTypeOf(bits)), "");
}

void jit_affine_from_lane_id(const jit_lowering *l, const ir_instr *lane_id)
{
    jit_affine *affine = new_affine(l, l->shape.width);
    affine->stride = 1;
    affine->zero_bits = MAX_ZERO_BITS;
    affine->bases[0] = jit_i32(l, 0);
    l->values[lane_id->id]->affine = affine;
}

/* The low zero bits of `x` at the start of each of the step's segments, which may be shorter than those of
 * `x`. */
static unsigned zero_bits_of(const step *s, const jit_affine *x)
{
    return s->segment_lanes == x->segment_lanes
               ? x->zero_bits
               : MIN(x->zero_bits, low_zeros((uint64_t)x->stride * s->segment_lanes));
}

static LLVMValueRef widen(const step *s, LLVMValueRef value, bool is_signed)
{
    return LLVMBuildIntCast2(s->l->builder, value, jit_int_type(s->l, 64), is_signed, "");
}

/* The value in the last lane of the segment that begins with `start`, computed in 64 bits so that it
 * cannot wrap. */
static LLVMValueRef segment_end(const step *s, const jit_affine *x, LLVMValueRef start, bool is_signed)
{
    LLVMValueRef span = jit_const_int(jit_int_type(s->l, 64), (uint64_t)x->stride * (s->segment_lanes - 1));
    return LLVMBuildAdd(s->l->builder, widen(s, start, is_signed), span, "");
}

static void assume(step *s, LLVMIntPredicate predicate, LLVMValueRef a, LLVMValueRef b)
{
    s->assumption =
        jit_and_conditions(s->l, s->assumption, LLVMBuildICmp(s->l->builder, predicate, a, b, ""));
}

/* Assumes that no segment of `x` wraps around the end of the 32-bit type. No test is needed if a segment's
 * whole span fits in the zero bits of its base. */
static void assume_no_wrap(step *s, const jit_affine *x, bool is_signed)
{
    uint64_t span = (uint64_t)x->stride * (s->segment_lanes - 1);
    if (span <= bit_mask(MIN(zero_bits_of(s, x), 31)))
        return;
    LLVMValueRef highest = jit_i32(s->l, (unsigned)((is_signed ? (uint64_t)INT32_MAX : UINT32_MAX) - span));
    for (unsigned lane = 0; lane < s->l->shape.width; lane += s->segment_lanes)
        assume(s, is_signed ? LLVMIntSLE : LLVMIntULE, jit_affine_lane(s->l, x, lane), highest);
}

/* Assumes that the last lane of each segment of `x` compares with `limit`, which has no stride, as
 * `predicate` says. A segment that passes this test does not wrap. */
static void assume_under(step *s, const jit_affine *x, LLVMIntPredicate predicate, const jit_affine *limit,
                         bool is_signed)
{
    for (unsigned lane = 0; lane < s->l->shape.width; lane += s->segment_lanes) {
        LLVMValueRef end = segment_end(s, x, jit_affine_lane(s->l, x, lane), is_signed);
        assume(s, predicate, end, widen(s, jit_affine_lane(s->l, limit, lane), is_signed));
    }
}

static bool copy_source(step *s, const jit_affine *x)
{
    s->same_as = x;
    s->stride = x->stride;
    s->zero_bits = zero_bits_of(s, x);
    return true;
}

static bool follow_sum(step *s)
{
    s->stride = s->x[0]->stride + (s->instr->op == IR_OP_IADD ? s->x[1]->stride : -s->x[1]->stride);
    s->zero_bits = MIN(zero_bits_of(s, s->x[0]), zero_bits_of(s, s->x[1]));
    return true;
}

/* The constant that the op multiplies or divides by, or 0 if there is none. A shift by k counts as 2^k,
 * and so does an `and` with 2^k - 1, which is a remainder. */
static uint64_t constant_factor(const ir_instr *instr)
{
    if (!ir_is_const(ir_source(instr, 1)))
        return 0;
    uint64_t bits = constant_bits(ir_source(instr, 1));
    if (instr->op == IR_OP_SHL || instr->op == IR_OP_USHR || instr->op == IR_OP_ISHR)
        return (uint64_t)1 << bits % ir_type_bits(instr->type);
    if (instr->op == IR_OP_AND)
        return bits & (bits + 1) ? 0 : bits + 1;
    return bits;
}

static bool follow_product(step *s)
{
    uint64_t factor = constant_factor(s->instr);
    s->stride = (uint32_t)(s->x[0]->stride * factor);
    s->zero_bits = zero_bits_of(s, s->x[0]) + (factor ? low_zeros(factor) : 0);
    return factor && (!s->x[0]->stride || factor <= MAX_STRIDE / s->x[0]->stride);
}

static bool follow_widening(step *s)
{
    if (s->instr->type != IR_I64 || ir_source(s->instr, 0)->type != IR_I32)
        return false;
    assume_no_wrap(s, s->x[0], s->instr->op == IR_OP_ICONVERT);
    s->stride = s->x[0]->stride;
    return true;
}

/* A min or max against a limit with no stride is assumed to return the strided operand in every lane. */
static bool follow_clamp(step *s)
{
    ir_op op = s->instr->op;
    bool is_signed = op == IR_OP_IMIN || op == IR_OP_IMAX;
    bool limit_is_first = s->x[0]->stride == 0;
    const jit_affine *x = s->x[limit_is_first ? 1 : 0], *limit = s->x[limit_is_first ? 0 : 1];
    if (limit->stride || s->instr->type != IR_I32)
        return false;
    if (op == IR_OP_IMIN || op == IR_OP_UMIN) {
        assume_under(s, x, LLVMIntSLE, limit, is_signed);
        return copy_source(s, x);
    }
    assume_no_wrap(s, x, is_signed);
    for (unsigned lane = 0; lane < s->l->shape.width; lane += s->segment_lanes)
        assume(s, is_signed ? LLVMIntSGE : LLVMIntUGE, jit_affine_lane(s->l, x, lane),
               jit_affine_lane(s->l, limit, lane));
    return copy_source(s, x);
}

/* Assumes that no segment of the dividend is negative or crosses a multiple of the divisor. `row` is the
 * divisor, or 0 if the divisor is known only at run time. */
static void assume_in_one_row(step *s, uint64_t row)
{
    const jit_lowering *l = s->l;
    ir_instr remainder = {.op = IR_OP_UREM, .type = IR_I32, .source_count = 2};
    for (unsigned lane = 0; lane < l->shape.width; lane += s->segment_lanes) {
        LLVMValueRef start = jit_affine_lane(l, s->x[0], lane);
        LLVMValueRef divisor = row ? jit_i32(l, (unsigned)row) : jit_affine_lane(l, s->x[1], lane);
        LLVMValueRef column = jit_emit_alu(l, &remainder, JIT_SCALAR, (LLVMValueRef[3]){start, divisor});
        assume(s, LLVMIntSLT, segment_end(s, s->x[0], column, /*is_signed=*/false),
               widen(s, divisor, /*is_signed=*/true));
        assume(s, LLVMIntSLE, segment_end(s, s->x[0], start, /*is_signed=*/false),
               widen(s, jit_i32(l, INT32_MAX), /*is_signed=*/true));
    }
}

/* A division or remainder, which typically splits a linear index into a row and a column. A segment that
 * stays within one row has a single quotient (stride 0), and remainders with the dividend's stride.
 *
 * We first try shorter segments, down to SHORTEST_SEGMENT, to see whether alignment proves that each stays
 * within a row. If it does not, the segments get their length back, and it is assumed instead. Where rows
 * are so short that the assumption would often fail, the result is not affine.
 */
static bool follow_division(step *s)
{
    ir_op op = s->instr->op;
    /* A mask or a shift counts as a division only if its second operand is a constant. */
    bool allows_runtime_divisor = op != IR_OP_AND && op != IR_OP_USHR && op != IR_OP_ISHR;
    uint64_t row = constant_factor(s->instr), stride = s->x[0]->stride;
    if (s->instr->type != IR_I32 || s->x[1]->stride || row > INT32_MAX || (!row && !allows_runtime_divisor))
        return false;
    unsigned whole_segment = s->segment_lanes, row_bits = low_zeros(row);
    while (row && s->segment_lanes > SHORTEST_SEGMENT && stride * s->segment_lanes > (uint64_t)1 << row_bits)
        s->segment_lanes /= 2;
    unsigned aligned_bits = MIN(row_bits, zero_bits_of(s, s->x[0]));
    bool is_aligned = row && stride * (s->segment_lanes - 1) <= bit_mask(aligned_bits);
    if (!is_aligned) {
        s->segment_lanes = whole_segment;
        if (row && row < SEGMENTS_IN_LONG_ROW * stride * s->segment_lanes)
            return false;
        assume_in_one_row(s, row);
    } else if (op == IR_OP_IDIV || op == IR_OP_IREM) {
        for (unsigned lane = 0; lane < s->l->shape.width; lane += s->segment_lanes)
            assume(s, LLVMIntSGE, jit_affine_lane(s->l, s->x[0], lane), jit_i32(s->l, 0));
    }
    if (op == IR_OP_AND || op == IR_OP_UREM || op == IR_OP_IREM) {
        s->stride = (uint32_t)stride;
        bool bases_are_zero = row == (uint64_t)1 << aligned_bits; /* each segment starts a row */
        if (is_aligned)
            s->zero_bits = bases_are_zero ? MAX_ZERO_BITS : aligned_bits;
    }
    return true;
}

static bool is_index_test(const jit_lowering *l, const ir_instr *condition)
{
    if (condition->op != IR_OP_ULT || ir_source(condition, 0)->type != IR_I32)
        return false;
    return jit_affine_of(l, ir_source(condition, 0)) && !jit_is_vector(l, ir_source(condition, 1));
}

/* Any select of the form `condition ? affine : uniform` is taken to be a bounds check, such as `in_range ?
 * address : fallback`, and the condition is assumed to hold in every lane. If the select is something
 * else, the result is still right: the assumption fails at run time, and the access takes its slow path. */
static bool follow_bounds_check(step *s)
{
    const jit_lowering *l = s->l;
    const ir_instr *condition = ir_source(s->instr, 0);
    if (!s->x[1] || jit_is_vector(l, ir_source(s->instr, 2)) || !jit_is_vector(l, ir_source(s->instr, 1)))
        return false;
    if (is_index_test(l, condition)) {
        const jit_affine *index = jit_affine_of(l, ir_source(condition, 0));
        s->segment_lanes = MIN(s->segment_lanes, index->segment_lanes);
        s->assumption = jit_and_conditions(l, s->assumption, index->assumption);
        assume_under(s, index, LLVMIntSLT, jit_affine_of(l, ir_source(condition, 1)), /*is_signed=*/false);
    } else {
        LLVMValueRef assumption = jit_is_vector(l, condition)
                                      ? jit_all_lanes(l, l->values[condition->id]->parts)
                                      : jit_scalar(l, condition, 0);
        s->assumption = jit_and_conditions(l, s->assumption, assumption);
    }
    return copy_source(s, s->x[1]);
}

/* The SPIR-V reader expands a signed modulo to `needs_correction ? remainder + divisor : remainder`. An
 * index is seldom negative, so this assumes that no lane needs the correction. */
static bool follow_modulo_correction(step *s)
{
    const jit_lowering *l = s->l;
    const ir_instr *corrected = ir_source(s->instr, 1);
    if (!s->x[2] || ir_source(s->instr, 2)->op != IR_OP_IREM || corrected->op != IR_OP_IADD ||
        ir_source(corrected, 0) != ir_source(s->instr, 2))
        return false;
    jit_mask is_right = {0};
    for (unsigned part = 0; part < l->part_count; part++)
        is_right.parts[part] =
            LLVMBuildNot(l->builder, jit_part(l, ir_source(s->instr, 0), 0, part, JIT_VECTOR), "");
    s->assumption = jit_and_conditions(l, s->assumption, jit_all_lanes(l, is_right.parts));
    return copy_source(s, s->x[2]);
}

static transfer_function *const rules[IR_OP_COUNT] = {
    [IR_OP_IADD] = follow_sum,      [IR_OP_ISUB] = follow_sum,          [IR_OP_IMUL] = follow_product,
    [IR_OP_SHL] = follow_product,   [IR_OP_ICONVERT] = follow_widening, [IR_OP_UCONVERT] = follow_widening,
    [IR_OP_IMIN] = follow_clamp,    [IR_OP_UMIN] = follow_clamp,        [IR_OP_IMAX] = follow_clamp,
    [IR_OP_UMAX] = follow_clamp,    [IR_OP_AND] = follow_division,      [IR_OP_USHR] = follow_division,
    [IR_OP_ISHR] = follow_division, [IR_OP_UDIV] = follow_division,     [IR_OP_IDIV] = follow_division,
    [IR_OP_UREM] = follow_division, [IR_OP_IREM] = follow_division,
};

static bool is_index_type(ir_type type)
{
    return type == IR_I32 || type == IR_I64 || type == IR_BOOL;
}

/* Fills in the step from its op's sources, and returns whether the result is affine. If no source has a
 * stride, any op gives a result that is constant within each segment. */
static bool find_affine(step *s)
{
    const ir_instr *instr = s->instr;
    bool is_complete = true, has_stride = false;
    for (unsigned i = 0; i < instr->source_count; i++) {
        const ir_instr *source = ir_source(instr, i);
        const jit_affine *x = s->x[i] = is_index_type(source->type) ? jit_affine_of(s->l, source) : NULL;
        is_complete = is_complete && x;
        if (x) {
            has_stride |= x->stride != 0;
            s->segment_lanes = MIN(s->segment_lanes, x->segment_lanes);
            s->assumption = jit_and_conditions(s->l, s->assumption, x->assumption);
        }
    }
    transfer_function *rule = rules[instr->op];
    if (is_complete && !has_stride) {
        if (rule == follow_sum || rule == follow_product)
            rule(s); /* for the zero bits */
        return true;
    }
    if (instr->op == IR_OP_SELECT)
        return follow_bounds_check(s) || follow_modulo_correction(s);
    return is_complete && rule && rule(s) && s->stride <= MAX_STRIDE;
}

/* The result in the first lane of a segment. A base that is known to be zero is emitted as a constant, so
 * that LLVM sees which segments have the same address, and loads from it once. */
static LLVMValueRef emit_base(const step *s, unsigned lane)
{
    if (s->instr->type == IR_I32 && s->zero_bits >= MAX_ZERO_BITS)
        return jit_i32(s->l, 0);
    if (s->same_as)
        return jit_affine_lane(s->l, s->same_as, lane);
    LLVMValueRef operands[3] = {0};
    for (unsigned i = 0; i < s->instr->source_count; i++)
        operands[i] = jit_affine_lane(s->l, s->x[i], lane);
    return jit_emit_alu(s->l, s->instr, JIT_SCALAR, operands);
}

void jit_propagate_affine(const jit_lowering *l, const ir_instr *instr)
{
    bool has_source = false;
    for (unsigned i = 0; i < instr->source_count; i++)
        has_source |= jit_is_vector(l, ir_source(instr, i)) && jit_affine_of(l, ir_source(instr, i));
    step s = {.l = l, .instr = instr, .segment_lanes = l->shape.width};
    if (!has_source || !is_index_type(instr->type) || !find_affine(&s))
        return;
    jit_affine *affine = new_affine(l, s.segment_lanes);
    affine->stride = s.stride;
    affine->zero_bits = MIN(s.zero_bits, MAX_ZERO_BITS);
    affine->assumption = s.assumption;
    for (unsigned lane = 0; lane < l->shape.width; lane += s.segment_lanes)
        affine->bases[lane / s.segment_lanes] = emit_base(&s, lane);
    l->values[instr->id]->affine = affine;
}
