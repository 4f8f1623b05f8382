/* GLSL expressions against the same in C, for seeded operands. Each sheet of them is one shader. */
#include <math.h>

#include "ir/float.h"
#include "tests/spirv/machine.h"

enum {
    MAX_ROWS = 96
};

/* One lane's operands, by the names that the expressions use. */
typedef struct operands {
    float m[4][4]; /* by columns; well away from singular */
    float p[4], q[4];
    float x, y, t; /* t is in (0, 1) */
    int32_t i, j;
    uint32_t u, v;
    uint32_t n; /* the lane */
} operands;

typedef struct sheet {
    struct {
        const char *expression;
        double expected, tolerance; /* relative, or absolute below 1 */
    } rows[MAX_ROWS];
    unsigned count;
    double tolerance; /* for the next rows */
} sheet;

typedef void sheet_filler(sheet *s, const operands *o);

static void row(sheet *s, const char *expression, double expected)
{
    assert_true(s->count < MAX_ROWS);
    s->rows[s->count].expression = expression;
    s->rows[s->count].expected = expected;
    s->rows[s->count++].tolerance = s->tolerance;
}

static operands seeded_operands(uint32_t lane)
{
    uint64_t seed = lane;
    operands o = {.n = lane};
    for (unsigned k = 0; k < 4; k++) {
        for (unsigned r = 0; r < 4; r++)
            o.m[k][r] = test_random_float(&seed, -1, 1) + (k == r ? 4.0f : 0.0f);
        o.p[k] = test_random_float(&seed, -2, 2);
        o.q[k] = test_random_float(&seed, -2, 2);
    }
    o.x = test_random_float(&seed, -4, 4);
    o.y = lane % 4 ? test_random_float(&seed, -4, 4) : o.x;
    o.t = test_random_float(&seed, 0.01f, 0.99f);
    o.i = (int32_t)test_random(&seed) >> lane;
    o.j = ((int32_t)test_random(&seed) >> 24) | 1;
    o.u = (uint32_t)test_random(&seed) >> (lane / 2);
    o.v = (uint32_t)test_random(&seed) | 1;
    return o;
}

static const char *sheet_shader(arena *a, const sheet *s, const char *functions)
{
    const char *text =
        arena_printf(a,
                     "layout(local_size_x = 32) in;\n"
                     "struct Operands { mat4 m; vec4 p, q; float x, y, t; int i, j; uint u, v, n; };\n"
                     "layout(binding = 0) buffer In { Operands lanes[]; };\n"
                     "layout(binding = 1) buffer Out { double results[][32]; };\n%s\n"
                     "void main() {\n"
                     "Operands o = lanes[gl_LocalInvocationIndex];\n"
                     "mat4 m = o.m; vec4 p = o.p, q = o.q; float x = o.x, y = o.y, t = o.t;\n"
                     "int i = o.i, j = o.j; uint u = o.u, v = o.v, n = o.n;\n"
                     "float f; double d; int k; uint w, z;\n",
                     functions);
    for (unsigned i = 0; i < s->count; i++)
        text = arena_printf(a, "%sresults[%u][n] = double(%s);\n", text, i, s->rows[i].expression);
    return arena_printf(a, "%s}\n", text);
}

static void check_sheet(arena *a, sheet_filler *fill, const char *functions)
{
    operands lanes[MACHINE_LANES];
    sheet *sheets = arena_array(a, sheet, MACHINE_LANES);
    for (unsigned lane = 0; lane < MACHINE_LANES; lane++) {
        lanes[lane] = seeded_operands(lane);
        fill(&sheets[lane], &lanes[lane]);
    }
    const char *text = sheet_shader(a, sheets, functions);
    for (unsigned form = 0; form < SHADER_FORMS; form++) {
        double results[MAX_ROWS][MACHINE_LANES] = {0};
        machine_run(&(machine){.buffers = {MACHINE_BUFFER(lanes), MACHINE_BUFFER(results)}},
                    shader_form(a, IR_STAGE_COMPUTE, text, form));
        for (unsigned k = 0; k < sheets->count * MACHINE_LANES; k++) {
            unsigned i = k / MACHINE_LANES, lane = k % MACHINE_LANES;
            double expected = sheets[lane].rows[i].expected, actual = results[i][lane];
            if (!(fabs(actual - expected) <= sheets[lane].rows[i].tolerance * fmax(1, fabs(expected))))
                fail_msg("%s is %.17g, not %.17g, in lane %u of form %u", sheets->rows[i].expression, actual,
                         expected, lane, form);
        }
    }
}

static int highest_bit(uint32_t bits)
{
    return bits ? 31 - __builtin_clz(bits) : -1;
}

static void integer_rows(sheet *s, const operands *o)
{
    int64_t i = o->i, j = o->j;
    uint32_t u = o->u, v = o->v, n = o->n, offset = n % 8, count = n * 24 / 31;
    uint32_t field = (uint32_t)bit_mask(count) << offset;
    row(s, "i + j", (int32_t)(i + j));
    row(s, "i - j", (int32_t)(i - j));
    row(s, "i * j", (int32_t)(i * j));
    row(s, "i / j", (int32_t)(i / j));
    row(s, "i % j", (int32_t)((i % j + j) % j));
    uint32_t quotient = v / (u | 1);
    row(s, "v / (u | 1)", quotient);
    row(s, "v % (u | 1)", v % (u | 1));
    row(s, "-i", (int32_t)-i);
    row(s, "abs(j)", (int32_t)(j < 0 ? -j : j));
    row(s, "sign(i)", (i > 0) - (i < 0));
    row(s, "min(i, j) - max(7, j)", (int32_t)(MIN(i, j) - MAX(7, j)));
    row(s, "min(u, v) ^ max(u, 9u)", MIN(u, v) ^ MAX(u, 9));
    row(s, "clamp(i, -50, 60)", (int32_t)CLAMP(i, -50, 60));
    row(s, "clamp(u, 1u << 20, 1u << 31)", CLAMP(u, 1u << 20, 1u << 31));
    row(s, "(u & v) | ~(u ^ n)", (u & v) | ~(u ^ n));
    row(s, "v << n", v << n);
    row(s, "v >> n", v >> n);
    row(s, "int(v) >> n", (int32_t)v >> n);
    row(s, "bitCount(u)", __builtin_popcount(u));
    row(s, "bitfieldReverse(1u << n)", 0x80000000u >> n);
    row(s, "findLSB(u << n)", __builtin_ffs((int)(u << n)) - 1);
    row(s, "findMSB(u >> n)", highest_bit(u >> n));
    row(s, "findMSB(i)", highest_bit((uint32_t)(i < 0 ? ~i : i)));
    row(s, "bitfieldExtract(v, int(n % 8), int(n * 24 / 31))", (v & field) >> offset);
    row(s, "bitfieldExtract(int(v), int(n % 8), int(n * 24 / 31))",
        count ? (int32_t)sign_extend(v >> offset, count) : 0);
    row(s, "bitfieldExtract(v, 0, 32)", v);
    row(s, "bitfieldInsert(u, v, int(n % 8), int(n * 24 / 31))", (u & ~field) | (v << offset & field));
    row(s, "bitfieldInsert(uvec2(u), uvec2(n, v), 0, 32).y", v);
    row(s, "uaddCarry(u, v, w)", u + v);
    row(s, "w", u + v < u);
    row(s, "usubBorrow(u, v, w)", u - v);
    row(s, "w", u < v);
    row(s, "(umulExtended(u, v, w, z), w)", (uint32_t)((uint64_t)u * v >> 32));
    row(s, "z", u * v);
    row(s, "(imulExtended(i, int(v), k, j), k)", (int32_t)(i * (int32_t)v >> 32));
    row(s, "(j = o.j, int(i < j) + 2 * int(i <= j) + 4 * int(i > j) + 8 * int(i >= j))",
        (i < j) + 2 * (i <= j) + 4 * (i > j) + 8 * (i >= j));
    row(s, "int(u < v) + 2 * int(u <= v) + 4 * int(u > v) + 8 * int(u >= v)",
        (u < v) + 2 * (u <= v) + 4 * (u > v) + 8 * (u >= v));
    row(s, "(i < 0) == (j < 0)", (i < 0) == (j < 0));
    row(s, "(i < 0) ^^ !(n == 3 || n != u)", (i < 0) != !(n == 3 || n != u));
    row(s, "any(lessThan(ivec3(i, j, 1), ivec3(0)))", i < 0 || j < 0);
    row(s, "all(lessThan(ivec2(i, j), ivec2(0)))", i < 0 && j < 0);
}

static void test_integers(void **state)
{
    check_sheet(*state, integer_rows, "");
}

static double smooth(double t)
{
    t = CLAMP(t, 0, 1);
    return t * t * (3 - 2 * t);
}

static void float_rows(sheet *s, const operands *o)
{
    double x = o->x, y = o->y, t = o->t, whole;
    int exponent;
    row(s, "floor(x) + 10 * ceil(x) + 100 * trunc(x)", floor(x) + 10 * ceil(x) + 100 * trunc(x));
    row(s, "roundEven(n * 0.5)", rint(o->n * 0.5));
    row(s, "round(x)", rint(x));
    row(s, "sign(trunc(x)) * abs(y)", ((x >= 1) - (x <= -1)) * fabs(y));
    row(s, "min(1.0, x)", fmin(x, 1));
    row(s, "max(x, y)", fmax(x, y));
    row(s, "clamp(x, -1.0, t)", CLAMP(x, -1, t));
    row(s, "step(x, y)", y >= x);
    row(s, "mix(x * 1e6, y, float(n < 99))", y);
    row(s, "mix(x, y * 1e6, float(n > 99))", x);
    row(s, "mix(p, q, lessThan(p, q)).z", fmaxf(o->p[2], o->q[2]));
    row(s, "fma(x, y, t)", fmaf(o->x, o->y, o->t));
    row(s, "modf(x, f)", modf(x, &whole));
    row(s, "f", whole);
    row(s, "frexp(trunc(x) * y, k)", frexpf(truncf(o->x) * o->y, &exponent));
    row(s, "k", exponent);
    row(s, "frexp(uintBitsToFloat(v >> 10), k)", frexpf(float_from_bits(o->v >> 10), &exponent));
    row(s, "k", exponent);
    row(s, "ldexp(t, int(n) * 4 + 4)", ldexp(t, (int)o->n * 4 + 4));
    row(s, "int(x < y) + 2 * int(x <= y) + 4 * int(x > y) + 8 * int(x >= y) + 16 * int(x != y)",
        (x < y) + 2 * (x <= y) + 4 * (x > y) + 8 * (x >= y) + 16 * (x != y));
    row(s, "isnan(sqrt(x))", x < 0);
    row(s, "isinf(y / trunc(x))", fabs(x) < 1);

    s->tolerance = 1e-5;
    row(s, "-x * y + t / x", -x * y + t / x);
    row(s, "fract(x)", x - floor(x));
    row(s, "mod(x, -t)", x + t * floor(x / -t));
    row(s, "mix(x, y, t)", x + (y - x) * t);
    row(s, "smoothstep(-2.0, 3.0, x)", smooth((x + 2) / 5));
    row(s, "smoothstep(3.0, -2.0, x)", smooth((3 - x) / 5));
    row(s, "smoothstep(t, -1.0, x)", smooth((t - x) / (t + 1)));
    row(s, "radians(x) + degrees(t)", x * M_PI / 180 + t * 180 / M_PI);
    row(s, "sqrt(t) + inversesqrt(t)", sqrt(t) + 1 / sqrt(t));
    row(s, "exp(x)", exp(x));
    row(s, "exp2(x)", exp2(x));
    row(s, "log(t)", log(t));
    row(s, "log2(t)", log2(t));
    row(s, "pow(t, x)", pow(t, x));
    row(s, "sinh(x)", sinh(x));
    row(s, "cosh(x)", cosh(x));
    row(s, "asinh(x * 100)", asinh(x * 100));
    row(s, "acosh(1 + t)", acosh(1 + t));
    row(s, "atanh(t)", atanh(t));

    s->tolerance = 5e-4;
    row(s, "sin(x)", sin(x));
    row(s, "cos(x)", cos(x));
    row(s, "tan(t)", tan(t));
    row(s, "tanh(x)", tanh(x));
    row(s, "asin(t)", asin(t));
    row(s, "acos(-t)", acos(-t));
    row(s, "atan(x)", atan(x));
    row(s, "atan(y, x)", atan2(y, x));
}

static void test_floats(void **state)
{
    check_sheet(*state, float_rows, "");
}

static double to_half(double value)
{
    return ir_float_decode(ir_float_encode(value, 16), 16);
}

static uint32_t normalized(float value, float low, unsigned bits)
{
    float scale = (float)bit_mask(low < 0 ? bits - 1 : bits);
    return (uint32_t)(int32_t)rintf(CLAMP(value, low, 1) * scale) & (uint32_t)bit_mask(bits);
}

static void conversion_rows(sheet *s, const operands *o)
{
    int32_t i = o->i;
    uint32_t u = o->u, v = o->v;
    uint64_t wide = (uint64_t)v << 32 | u;
    double x = o->x, y = o->y, t = o->t;
    int exponent;
    row(s, "int(x * 8)", (int)(x * 8));
    row(s, "uint(t * 4294967296.0)", (uint32_t)(t * 0x1p32));
    row(s, "float(i)", (float)i);
    row(s, "float(v)", (float)v);
    row(s, "floatBitsToUint(x)", float_to_bits(o->x));
    row(s, "int8_t(i) * int8_t(3)", (int8_t)((int8_t)i * 3));
    row(s, "uint8_t(u) >> 2", (uint8_t)u >> 2);
    row(s, "int16_t(v) / int16_t(7)", (int16_t)((int16_t)v / 7));
    row(s, "uint16_t(u) + uint16_t(v)", (uint16_t)(u + v));
    row(s, "int64_t(i) * 1000 - 0x123456789l", (double)((int64_t)i * 1000 - 0x123456789));
    row(s, "pack64(uvec2(u, v)) >> (n + 12)", (double)(wide >> (o->n + 12)));
    row(s, "unpack16(pack64(uvec2(u, v))).z", (uint16_t)v);
    row(s, "unpack8(v).y", (uint8_t)(v >> 8));
    row(s, "pack32(u8vec4(n, 1, 2, u))", o->n | 0x20100 | u << 24);
    row(s, "unpackDouble2x32(double(x)).y", (uint32_t)(ir_float_encode(x, 64) >> 32));
    row(s, "packDouble2x32(uvec2(u, 0x40000000))", 2 + u * 0x1p-51);
    row(s, "float16_t(x)", to_half(x));
    row(s, "packHalf2x16(vec2(x, t))", (uint32_t)(ir_float_encode(x, 16) | ir_float_encode(t, 16) << 16));
    row(s, "unpackHalf2x16(v & 0xbfffbfffu).y", ir_float_decode(v >> 16 & 0xbfff, 16));
    row(s, "packUnorm2x16(p.xy)", normalized(o->p[0], 0, 16) | normalized(o->p[1], 0, 16) << 16);
    row(s, "packSnorm2x16(p.xy)", normalized(o->p[0], -1, 16) | normalized(o->p[1], -1, 16) << 16);
    row(s, "packUnorm4x8(p) >> 16", normalized(o->p[2], 0, 8) | normalized(o->p[3], 0, 8) << 8);
    row(s, "packSnorm4x8(p) & 0xffff", normalized(o->p[0], -1, 8) | normalized(o->p[1], -1, 8) << 8);
    row(s, "frexp(double(x) * 1e100lf, k)", frexp(x * 1e100, &exponent));
    row(s, "k", exponent);
    row(s, "ldexp(double(x), 900)", ldexp(x, 900));

    s->tolerance = 1e-14;
    row(s, "double(x) * y + sqrt(double(t))", x * y + sqrt(t));
    row(s, "inversesqrt(double(t))", 1 / sqrt(t));
    row(s, "normalize(dvec2(x, t)).x", x / hypot(x, t));
    s->tolerance = 2e-7;
    row(s, "unpackUnorm4x8(v).z", (v >> 16 & 255) / 255.0);
    row(s, "unpackSnorm4x8(v).w", fmax((int8_t)(v >> 24) / 127.0, -1));
    row(s, "unpackUnorm2x16(v).y", (v >> 16) / 65535.0);
    row(s, "unpackSnorm2x16(n == 0 ? 0x8000 : v).x", o->n ? (int16_t)v / 32767.0 : -1);
    s->tolerance = 3e-3;
    row(s, "float16_t(x) * float16_t(y)", to_half(x) * to_half(y));
    row(s, "exp(float16_t(x))", exp(to_half(x)));
    row(s, "sin(f16vec2(t, x)).y", sin(to_half(x)));
    row(s, "normalize(f16vec2(x, 1)).x", x / hypot(x, 1));
}

static void test_conversions(void **state)
{
    check_sheet(*state, conversion_rows, "");
}

static double dot(const float *a, const float *b, unsigned count)
{
    double sum = 0;
    for (unsigned i = 0; i < count; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

/* By elimination, which needs no pivoting for these matrices. */
static double determinant(const float columns[4][4], unsigned size)
{
    double m[4][4], product = 1;
    for (unsigned i = 0; i < 16; i++)
        m[i / 4][i % 4] = columns[i / 4][i % 4];
    for (unsigned k = 0; k < size; k++) {
        product *= m[k][k];
        for (unsigned column = k + 1; column < size; column++) {
            for (unsigned r = k + 1; r < size; r++)
                m[column][r] -= m[k][r] * m[column][k] / m[k][k];
        }
    }
    return product;
}

static void vector_rows(sheet *s, const operands *o)
{
    const float *p = o->p, *q = o->q, (*m)[4] = o->m;
    const float second_row[4] = {m[0][1], m[1][1], m[2][1], m[3][1]};
    unsigned n = o->n;
    double cosine = p[1] / sqrt(dot(p, p, 3)), k = 1 - 2.25 * (1 - cosine * cosine);
    row(s, "p.wzyx.y", p[2]);
    row(s, "vec4(p.xy, q.zw).z", q[2]);
    row(s, "p[n]", p[MIN(n, 3)]);
    row(s, "(p * 2)[n % 4]", p[n % 4] * 2);
    row(s, "with(p, n, x).z", n == 2 ? o->x : p[2]);
    row(s, "with(p, n, x).w", n >= 3 ? o->x : p[3]);
    row(s, "m[n % 4][n / 8]", m[n % 4][n / 8]);
    row(s, "transpose(mat4x2(m))[1][3]", m[3][1]);
    row(s, "(x < y ? m : mat4(2))[1][1]", o->x < o->y ? m[1][1] : 2);
    row(s, "faceforward(p, q, m[0]).x", dot(m[0], q, 4) < 0 ? p[0] : -p[0]);

    s->tolerance = 2e-5;
    row(s, "dot(p, q)", dot(p, q, 4));
    row(s, "length(p.xyz) + length(x)", sqrt(dot(p, p, 3)) + fabsf(o->x));
    row(s, "distance(p.xy, q.xy)", hypotf(p[0] - q[0], p[1] - q[1]));
    row(s, "normalize(p).w", p[3] / sqrt(dot(p, p, 4)));
    row(s, "cross(p.xyz, q.xyz).x", p[1] * q[2] - p[2] * q[1]);
    row(s, "cross(p.xyz, q.xyz).z", p[0] * q[1] - p[1] * q[0]);
    row(s, "reflect(p, q).y", p[1] - 2 * dot(p, q, 4) * q[1]);
    row(s, "refract(normalize(p.xyz), vec3(0, 1, 0), 1.5).y", k < 0 ? 0 : -sqrt(k));
    row(s, "(m * p).y", dot(second_row, p, 4));
    row(s, "(mat3x2(m) * p.xyz).y", dot(second_row, p, 3));
    row(s, "(p.xy * mat3x2(m)).z", dot(p, m[2], 2));
    row(s, "(mat3x2(m) * mat4x3(m))[3][1]", dot(second_row, m[3], 3));
    row(s, "(m * x)[2][1]", m[2][1] * o->x);
    row(s, "outerProduct(p.xy, q.xyz)[2][1]", p[1] * q[2]);
    row(s, "determinant(mat2(m))", determinant(m, 2));
    row(s, "determinant(mat3(m))", determinant(m, 3));
    row(s, "determinant(m)", determinant(m, 4));
    row(s, "(inverse(mat2(m)) * (mat2(m) * p.xy))[n % 2]", p[n % 2]);
    row(s, "(inverse(mat3(m)) * (mat3(m) * p.xyz))[n % 3]", p[n % 3]);
    row(s, "(inverse(m) * (m * p))[n % 4]", p[n % 4]);
}

static void test_vectors_and_matrices(void **state)
{
    check_sheet(*state, vector_rows, "vec4 with(vec4 v, uint at, float x) { v[at] = x; return v; }");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shader_test(test_integers),
        shader_test(test_floats),
        shader_test(test_conversions),
        shader_test(test_vectors_and_matrices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
