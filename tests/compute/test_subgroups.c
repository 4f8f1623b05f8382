/* Every subgroup operation, under divergence and at every size, against values worked out here. */
#include <math.h>

#include "tests/compute/kernels.h"

enum {
    INVOCATIONS = 150, /* in a workgroup of each of these kernels */
    ROW = 16,          /* words of result for each */
};

/* One invocation's view of its subgroup. */
typedef struct view {
    unsigned size, count; /* the last subgroup has fewer lanes than its size */
    unsigned id, lane;
    const uint32_t *x; /* by lane */
    uint32_t first_word;
} view;

typedef void invocation_model(const view *v, uint32_t *out);

static void model_each(const uint32_t *source, unsigned size, uint32_t *result, invocation_model *model)
{
    for (size_t i = 0; i < (size_t)KERNELS_GROUPS * INVOCATIONS; i++) {
        unsigned local = i % INVOCATIONS, lane = local % size;
        view v = {size,     MIN(size, INVOCATIONS - (local - lane)), local / size, lane, &source[i - lane],
                  source[0]};
        model(&v, &result[i * ROW]);
    }
}

/* Defines the test `name`, and begins the function that models one invocation of that kernel. */
#define SUBGROUP_TEST(name)                                                           \
    static invocation_model name##_invocation;                                        \
    static void name##_model(const uint32_t *source, unsigned size, uint32_t *result) \
    {                                                                                 \
        model_each(source, size, result, name##_invocation);                          \
    }                                                                                 \
    static void name(void **state)                                                    \
    {                                                                                 \
        (void)state;                                                                  \
        kernels_check(#name, name##_model);                                           \
    }                                                                                 \
    static void name##_invocation(const view *v, uint32_t *out)

/* The lanes that get past the kernels' early return. */
static bool is_active(const view *v, unsigned lane)
{
    return lane < v->count && v->x[lane] % 3 != 0;
}

static unsigned first_active(const view *v)
{
    unsigned lane = 0;
    while (!is_active(v, lane))
        lane++;
    return lane;
}

static uint32_t folded_range(unsigned first, unsigned end)
{
    uint32_t sum = 0;
    for (unsigned lane = first; lane < end; lane++)
        sum += (1u << lane % 32) * (lane / 32 * 2 + 1);
    return sum;
}

SUBGROUP_TEST(basic)
{
    unsigned lane = v->lane;
    const uint32_t row[] = {v->size,
                            lane,
                            v->id,
                            divide_up(INVOCATIONS, v->size),
                            folded_range(lane, lane + 1),
                            folded_range(0, lane),
                            folded_range(0, lane + 1),
                            folded_range(lane + 1, v->size),
                            folded_range(lane, v->size),
                            folded_range(0, v->count)};
    memcpy(out, row, sizeof row);
}

static bool votes(const view *v, unsigned lane)
{
    return is_active(v, lane) && (v->x[lane] & 16);
}

SUBGROUP_TEST(ballot)
{
    if (!is_active(v, v->lane))
        return;
    unsigned active = 0, rare = 0;
    out[13] = out[14] = UINT32_MAX;
    for (unsigned lane = 0; lane < v->count; lane++) {
        active += is_active(v, lane);
        rare += is_active(v, lane) && v->x[lane] % 29 == 0;
        if (!votes(v, lane))
            continue;
        out[lane / 32] |= 1u << lane % 32;
        out[10]++;
        out[11] += lane <= v->lane;
        out[12] += lane < v->lane;
        out[13] = MIN(out[13], lane);
        out[14] = lane;
    }
    out[4] = first_active(v) == v->lane;
    out[5] = rare == 0;
    out[6] = rare != 0;
    out[7] = rare == 0 || rare == active;
    out[8] = votes(v, v->lane);
    out[9] = votes(v, v->x[v->lane] % v->size);
}

SUBGROUP_TEST(shuffle)
{
    unsigned lane = v->lane;
    if (!is_active(v, lane))
        return;
    const unsigned from[] = {first_active(v), 2,
                             v->x[lane] >> 8, lane ^ (v->size / 2 + 1),
                             lane - 3,        lane + v->first_word % 4,
                             lane | 3,        lane ^ 1,
                             lane ^ 2,        lane ^ 3,
                             lane ^ 1,        lane ^ 2};
    for (size_t i = 0; i < COUNT_OF(from); i++)
        out[i] = is_active(v, from[i] % v->size) ? v->x[from[i] % v->size] : 0;
    out[10] = out[10] >> 4 & 1;
}

/* The active lanes from `first` up to `end`, one after another, as `total` and `x` in an expression. */
#define FOLD(first, end, start, ...)                                 \
    __extension__({                                                  \
        uint32_t total = (start);                                    \
        for (unsigned i = (first); i < (end) && i < v->count; i++) { \
            uint32_t x = v->x[i];                                    \
            total = is_active(v, i) ? (__VA_ARGS__) : total;         \
        }                                                            \
        total;                                                       \
    })

/* NOLINTNEXTLINE(readability-function-cognitive-complexity): it is a list, each of whose rows is a loop. */
SUBGROUP_TEST(arithmetic_int)
{
    unsigned lane = v->lane;
    if (!is_active(v, lane))
        return;
    const uint32_t row[] = {
        FOLD(0, v->size, 0, total + x),
        FOLD(0, lane + 1, 0, total + x),
        FOLD(0, lane, 0, total + x),
        FOLD(lane & ~3u, (lane | 3) + 1, 0, total + x),
        FOLD(0, lane, 1, total * (x | 1)),
        FOLD(0, lane, UINT32_MAX, MIN(total, x)),
        FOLD(lane & ~1u, (lane | 1) + 1, 0, MAX(total, x)),
        FOLD(0, lane, INT32_MAX, (int32_t)x < (int32_t)total ? x : total),
        FOLD(0, lane, 1u << 31, (int32_t)x > (int32_t)total ? x : total),
        FOLD(0, lane, UINT32_MAX, total & x),
        FOLD(0, lane + 1, 0, total | x),
        FOLD(lane & ~31u, (lane | 31) + 1, 0, total ^ x),
        FOLD(0, lane, 1, total & (x % 29 != 0)),
        FOLD(0, v->size, 0, total ^ (x >> 4 & 1)),
    };
    memcpy(out, row, sizeof row);
}

typedef struct float_op {
    float (*join)(float, float);
    float identity;
} float_op;

static float add(float x, float y)
{
    return x + y;
}

static float multiply(float x, float y)
{
    return x * y;
}

static float subtree(const view *v, float_op op, unsigned first, unsigned count)
{
    if (count > 1)
        return op.join(subtree(v, op, first, count / 2), subtree(v, op, first + count / 2, count / 2));
    return is_active(v, first) ? float_from_bits(0x3f000000 | (v->x[first] & 0x80ffffff)) : op.identity;
}

static float scan(const view *v, float_op op, bool is_exclusive)
{
    float total = is_exclusive ? op.identity : subtree(v, op, v->lane, 1);
    for (unsigned end = v->lane; end; end &= end - 1)
        total = op.join(subtree(v, op, end & (end - 1), end & -end), total);
    return total;
}

SUBGROUP_TEST(arithmetic_float)
{
    if (!is_active(v, v->lane))
        return;
    const float_op sum = {add, 0};
    const float row[] = {subtree(v, sum, 0, v->size),
                         scan(v, sum, false),
                         scan(v, sum, true),
                         subtree(v, sum, v->lane & ~3u, 4),
                         scan(v, (float_op){multiply, 1}, true),
                         scan(v, (float_op){fminf, INFINITY}, true),
                         subtree(v, (float_op){fmaxf, -INFINITY}, 0, v->size)};
    memcpy(out, row, sizeof row);
    out[7] = FOLD(0, v->size, 0, total + (x >> 8));
}

/* Whether an invocation gets to the subgroupAdd that fills that word. */
static bool reaches(uint32_t x, unsigned word)
{
    if (word < 4)
        return word < x % 5 && !(x >> (8 + word) & 1);
    return word == 4 || (word == 5 ? x % 3 == 0 : x % 3 != 1);
}

SUBGROUP_TEST(reconverge)
{
    for (unsigned word = 0; word < 7; word++) {
        for (unsigned lane = 0; lane < v->count; lane++)
            out[word] += reaches(v->x[v->lane], word) && reaches(v->x[lane], word);
    }
}

SUBGROUP_TEST(narrow_types)
{
    if (!is_active(v, v->lane))
        return;
    uint32_t sum = 0, product = 1;
    int least = INT8_MAX, most = INT16_MIN;
    for (unsigned lane = 0; lane < v->lane; lane++) {
        uint32_t x = v->x[lane];
        if (!is_active(v, lane))
            continue;
        sum += x;
        product *= x | 1;
        least = MIN(least, (int8_t)x);
        most = MAX(most, (int16_t)x);
        out[4] += x & 7;
    }
    out[0] = (uint32_t)(int8_t)sum;
    out[1] = (uint16_t)product;
    out[2] = least;
    out[3] = most;
    out[5] = v->x[first_active(v)] & 255;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(basic),          cmocka_unit_test(ballot),           cmocka_unit_test(shuffle),
        cmocka_unit_test(arithmetic_int), cmocka_unit_test(arithmetic_float), cmocka_unit_test(reconverge),
        cmocka_unit_test(narrow_types),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
