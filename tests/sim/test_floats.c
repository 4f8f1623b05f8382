/* Floating-point arithmetic of every size, as LLVM compiles it, against C. Division and square roots are long
 * sequences there, which come out right only if each of their helper instructions does. */
#include <inttypes.h>
#include <math.h>

#include "tests/sim/harness.h"

enum {
    ROUNDS = 40
};

typedef struct format {
    const char *type;
    unsigned bits, fraction_bits;
} format;

static const format FORMATS[] = {{"half", 16, 10}, {"float", 32, 23}, {"double", 64, 52}};

typedef union number {
    uint64_t bits;
    _Float16 f16;
    float f32;
    double f64;
} number;

static double value_of(uint64_t bits, const format *f)
{
    number n = {bits};
    return f->bits == 16 ? (double)n.f16 : f->bits == 32 ? n.f32 : n.f64;
}

static double rounded(double value, const format *f)
{
    return f->bits == 16 ? (double)(_Float16)value : f->bits == 32 ? (float)value : value;
}

/* Half are ordinary, and the rest are at the ends of the range or anywhere in it. NaNs are quiet. */
static uint64_t random_float(uint64_t *seed, const format *f)
{
    uint64_t top = bit_mask(f->bits - 1 - f->fraction_bits), noise = test_random(seed);
    uint64_t ordinary = top / 2 - 3 + noise % 12;
    uint64_t exponents[] = {ordinary, ordinary, ordinary, noise % 3, top - noise % 3, noise % top};
    uint64_t exponent = exponents[test_random(seed) % COUNT_OF(exponents)];
    uint64_t fraction_mask = bit_mask(f->fraction_bits), fraction = test_random(seed) & fraction_mask;
    if (test_random(seed) % 3 == 0)
        fraction &= ~bit_mask(f->fraction_bits - 2);
    if (exponent == top && fraction)
        fraction |= fraction_mask / 2 + 1;
    return ((noise >> 63) * (top + 1) + exponent) * (fraction_mask + 1) + fraction;
}

typedef struct inputs {
    double a, b, c;
    unsigned bits;
} inputs;

static double saturated(double value, double low, double high)
{
    return isnan(value) ? 0 : CLAMP(trunc(value), low, high) + 0.0;
}

#define UNARY(name) "%r = call $ @llvm." name "($ %a)"
#define SELECT(condition) "%p = fcmp " condition " $ %a, %b  %r = select i1 %p, $ %c, $ 2.0"
/* Adding 0 hides the sign of a zero, which these leave open. */
#define EXTREME(name) "%m = call $ @llvm." name "($ %a, $ %b)  %r = fadd $ %m, 0.0"

/* The second column is the smallest size to test: LLVM's f16 division is not the correctly rounded one. */
#define CASES(X)                                                                              \
    X(add, 16, "%n = call $ @llvm.fabs($ %b)  %r = fsub $ %a, %n", x->a - fabs(x->b))         \
    X(multiply, 16, "%r = fmul $ %a, %b", (x->a) * (x->b))                                    \
    X(fma, 16, "%r = call $ @llvm.fma($ %a, $ %b, $ %c)",                                     \
      x->bits == 32 ? fmaf(x->a, x->b, x->c) : fma(x->a, x->b, x->c))                         \
    X(divide, 32, "%r = fdiv $ %a, %b", x->a / x->b)                                          \
    X(sqrt, 16, UNARY("sqrt"), sqrt(x->a))                                                    \
    X(floor, 16, UNARY("floor"), floor(x->a))                                                 \
    X(ceil, 16, UNARY("ceil"), ceil(x->a))                                                    \
    X(roundeven, 16, UNARY("roundeven"), roundeven(x->a))                                     \
    X(round, 16, UNARY("round"), round(x->a))                                                 \
    X(ldexp, 16, "%r = call $ @llvm.ldexp($ %a, i32 -13)", ldexp(x->a, -13))                  \
    X(minimum, 16, EXTREME("minnum"), fmin(x->a, x->b) + 0.0)                                 \
    X(maximum, 16, EXTREME("maxnum"), fmax(x->a, x->b) + 0.0)                                 \
    X(less, 16, SELECT("olt"), x->a < x->b ? x->c : 2)                                        \
    X(not_less, 16, SELECT("uge"), !(x->a < x->b) ? x->c : 2)                                 \
    X(different, 16, SELECT("one"), islessgreater(x->a, x->b) ? x->c : 2)                     \
    X(through_half, 32, "%h = fptrunc $ %a to half  %r = fpext half %h to $", (_Float16)x->a) \
    X(through_i32, 16, "%i = call i32 @llvm.fptosi.sat($ %a)  %r = sitofp i32 %i to $",       \
      saturated(x->a, INT32_MIN, INT32_MAX))                                                  \
    X(through_u64, 32, "%i = call i64 @llvm.fptoui.sat($ %a)  %r = uitofp i64 %i to $",       \
      saturated(x->a, 0, 0x1p64))

#define DEFINE_REFERENCE(name, bits, body, expression) \
    static double expected_##name(const inputs *x)     \
    {                                                  \
        return (double)(expression);                   \
    }
CASES(DEFINE_REFERENCE)

typedef struct float_case {
    unsigned smallest;
    const char *body;
    double (*expected)(const inputs *x);
} float_case;

static void check(const float_case *test, code_object object, const format *f, uint64_t seed)
{
    kernel_data data = {0};
    for (unsigned i = 0; i < ITEM_COUNT * 3; i++)
        data.in[i / 3][i % 3] = random_float(&seed, f);
    tw_error error;
    if (!kernel_try_object(object, false, &data, &error))
        fail_msg("%s", error.text);

    for (unsigned i = 0; i < ITEM_COUNT; i++) {
        const uint64_t *in = data.in[i];
        inputs x = {value_of(in[0], f), value_of(in[1], f), value_of(in[2], f), f->bits};
        number actual = {.f64 = value_of(data.out[i], f)}, expected = {.f64 = rounded(test->expected(&x), f)};
        if (actual.bits != expected.bits && !(isnan(actual.f64) && isnan(expected.f64)))
            fail_msg("%s of %a, %a, %a: %a, not %a", f->type, x.a, x.b, x.c, actual.f64, expected.f64);
    }
}

static void run_case(void **state)
{
    const float_case *test = *state;
    arena memory = {0};
    for (const format *f = FORMATS; f < FORMATS + COUNT_OF(FORMATS); f++) {
        for (unsigned wave64 = 0; wave64 < 2 && f->bits >= test->smallest; wave64++) {
            code_object object =
                kernel_compile(&memory, &(kernel_source){test->body, f->type, .wave64 = wave64});
            for (unsigned round = wave64; round < ROUNDS; round += 2)
                check(test, object, f, round);
        }
    }
    arena_free(&memory);
}

int main(void)
{
#define LIST_CASE(name, bits, body, expression) \
    {#name, run_case, NULL, NULL, &(float_case){bits, body, expected_##name}},
    const struct CMUnitTest tests[] = {CASES(LIST_CASE)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
