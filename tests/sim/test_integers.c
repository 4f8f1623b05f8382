/* Integer arithmetic of every size, as LLVM compiles it for the vector and the scalar unit, against C. */
#include <inttypes.h>

#include "tests/sim/harness.h"

typedef struct inputs {
    uint64_t a, b, c;
    __int128 signed_a, signed_b, highest; /* wide enough for any signed result */
    unsigned bits, shift;
    uint64_t divisor;
} inputs;

static uint64_t reversed(const inputs *x)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < x->bits; i++)
        result |= (x->a >> i & 1) << (x->bits - 1 - i);
    return result;
}

/* The last bit of `%divisor` is set and the one before is clear, so that it is neither 0 nor -1. */
#define DIVISOR "%odd = or $ %b, 1  %divisor = and $ %odd, -3 "
#define SHIFT "%size = call $ @llvm.ctpop.$($ -1)  %shift = urem $ %b, %size "
#define BINARY(name) "%r = call $ @llvm." name ".$($ %a, $ %b)"
#define SELECT(condition) "%p = icmp " condition " $ %a, %b  %r = select i1 %p, $ %c, $ 5"

#define CASES(X)                                                                                           \
    X(add, "%s = add $ %a, %b  %r = sub $ %s, %c", x->a + x->b - x->c)                                     \
    X(multiply, "%p = mul $ %a, %b  %r = add $ %p, %c", (x->a) * (x->b) + x->c)                            \
    X(logic, "%n = xor $ %a, -1  %m = and $ %n, %b  %r = or $ %m, %c", (~x->a & x->b) | x->c)              \
    X(udiv, DIVISOR "%r = udiv $ %a, %divisor", x->a / x->divisor)                                         \
    X(srem, DIVISOR "%r = srem $ %a, %divisor", x->signed_a % sign_extend(x->divisor, x->bits))            \
    X(sdiv_constant, "%r = sdiv $ %a, 7", x->signed_a / 7)                                                 \
    X(shl, SHIFT "%r = shl $ %a, %shift", x->a << x->shift)                                                \
    X(lshr, SHIFT "%r = lshr $ %a, %shift", x->a >> x->shift)                                              \
    X(ashr, SHIFT "%r = ashr $ %a, %shift", x->signed_a >> x->shift)                                       \
    X(funnel, "%r = call $ @llvm.fshr.$($ %c, $ %a, $ %b)",                                                \
      ((unsigned __int128)x->c << x->bits | x->a) >> x->shift)                                             \
    X(smin, BINARY("smin"), MIN(x->signed_a, x->signed_b))                                                 \
    X(umax, BINARY("umax"), MAX(x->a, x->b))                                                               \
    X(clamp, "%m = call $ @llvm.smax.$($ %a, $ -9)  %r = call $ @llvm.smin.$($ %m, $ 99)",                 \
      CLAMP(x->signed_a, -9, 99))                                                                          \
    X(sadd_sat, BINARY("sadd.sat"), CLAMP(x->signed_a + x->signed_b, -x->highest - 1, x->highest))         \
    X(usub_sat, BINARY("usub.sat"), x->a > x->b ? x->a - x->b : 0)                                         \
    X(slt, SELECT("slt"), x->signed_a < x->signed_b ? x->c : 5)                                            \
    X(uge, SELECT("uge"), x->a >= x->b ? x->c : 5)                                                         \
    X(abs, "%r = call $ @llvm.abs.$($ %a, i1 0)", x->signed_a < 0 ? -x->signed_a : x->signed_a)            \
    X(ctpop, "%r = call $ @llvm.ctpop.$($ %a)", __builtin_popcountll(x->a))                                \
    X(ctlz, "%r = call $ @llvm.ctlz.$($ %a, i1 0)", x->a ? __builtin_clzll(x->a) + x->bits - 64 : x->bits) \
    X(cttz, "%r = call $ @llvm.cttz.$($ %a, i1 0)", x->a ? (unsigned)__builtin_ctzll(x->a) : x->bits)      \
    X(bitreverse, "%r = call $ @llvm.bitreverse.$($ %a)", reversed(x))

#define DEFINE_REFERENCE(name, body, expression)     \
    static uint64_t expected_##name(const inputs *x) \
    {                                                \
        return (uint64_t)(expression);               \
    }
CASES(DEFINE_REFERENCE)

typedef struct integer_case {
    const char *body;
    uint64_t (*expected)(const inputs *x);
} integer_case;

static void check(const integer_case *test, const kernel_source *source, unsigned bits)
{
    kernel_data data;
    kernel_fill(&data, bits);
    kernel_run(source, &data);
    for (unsigned i = 0; i < ITEM_COUNT; i++) {
        uint64_t a = data.in[i][0], b = data.in[i][1];
        inputs x = {
            a,    b,        data.in[i][2],  sign_extend(a, bits), sign_extend(b, bits), bit_mask(bits - 1),
            bits, b % bits, (b | 1) & ~2ull};
        uint64_t expected = test->expected(&x) & bit_mask(bits);
        if (data.out[i] != expected)
            fail_msg("%s of %" PRIx64 ", %" PRIx64 ": %" PRIx64 ", not %" PRIx64, source->type, a, b,
                     data.out[i], expected);
    }
}

static void run_case(void **state)
{
    static const char *const types[] = {"i8", "i16", "i32", "i64"};
    const integer_case *test = *state;
    for (unsigned i = 0; i < COUNT_OF(types); i++) {
        for (unsigned scalar = 0; scalar < 2; scalar++) {
            kernel_source source = {
                .body = test->body, .type = types[i], .scalar = scalar, .wave64 = (i + scalar) % 2};
            check(test, &source, 8 << i);
        }
    }
}

int main(void)
{
#define LIST_CASE(name, body, expression) \
    {#name, run_case, NULL, NULL, &(integer_case){body, expected_##name}},
    const struct CMUnitTest tests[] = {CASES(LIST_CASE)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
