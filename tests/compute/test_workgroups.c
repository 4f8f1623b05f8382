/* Shared memory, barriers and atomics, against values worked out here. */
#include <stdlib.h>

#include "tests/compute/kernels.h"

/* Defines the test `name`, and begins the function that models one workgroup of that kernel. `x` holds its
 * invocations' words. */
#define WORKGROUP_TEST(name, invocations)                                                   \
    static void name##_group(size_t group, size_t count, const uint32_t *x, uint32_t *out); \
    static void name##_model(const uint32_t *source, unsigned size, uint32_t *result)       \
    {                                                                                       \
        (void)size;                                                                         \
        for (size_t group = 0; group < KERNELS_GROUPS; group++)                             \
            name##_group(group, invocations, &source[group * (invocations)], result);       \
    }                                                                                       \
    static void name(void **state)                                                          \
    {                                                                                       \
        (void)state;                                                                        \
        kernels_check(#name, name##_model);                                                 \
    }                                                                                       \
    static void name##_group(size_t group, size_t count, const uint32_t *x, uint32_t *out)

WORKGROUP_TEST(tree_sum, 128)
{
    for (size_t i = 0; i < count; i++)
        out[group] += x[i];
}

WORKGROUP_TEST(prefix_sum, 150)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++)
        out[group * count + i] = sum += x[i];
}

WORKGROUP_TEST(matrix_multiply, 64)
{
    const uint32_t *source = x - group * count;
    for (size_t i = 0; i < count; i++) {
        size_t row = i / 8, column = group * 8 + i % 8;
        for (size_t k = 0; k < 24; k++)
            out[row * 24 + column] += source[row * 24 + k] % 100 * (source[(24 + k) * 24 + column] % 100);
    }
}

WORKGROUP_TEST(blocked_multiply, 1024)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < 32; k++)
            out[group * count + i] += x[i / 32 * 32 + k] * x[count + k * 32 + i % 32];
    }
}

static uint32_t word_or_zero(const uint32_t *source, int index)
{
    return index >= 0 && index < KERNELS_WORDS ? source[index] : 0;
}

static uint32_t sum_of_indexed(const uint32_t *source, const uint32_t *tile, int own, int id)
{
    const int row = KERNELS_GROUPS * 23;
    uint32_t sum = 0;
    for (int k = -2; k <= 2; k++)
        sum = sum * 3 + source[MIN(MAX(id + k, 1), 170)] + tile[own + 2 + k];
    for (int k = 0; k < 40; k++)
        sum = sum * 3 + tile[MIN(k * 5 + own % 16, 199)] + tile[k + own / 16];
    sum = sum * 3 + source[(id - 70) / row + 1] + source[id % row] + source[(id + 3) & 255];
    sum = sum * 3 + source[(id + 4) / 8] + source[(uint32_t)(id - 9) % 1000];
    sum = sum * 3 + source[(own / 16 * row + own % 16) & 15];
    sum = sum * 3 + word_or_zero(source, 8100 + id) + word_or_zero(source, id - 5) +
          word_or_zero(source, 8001 + 2 * id);
    sum = sum * 3 + source[source[id] & 31 ? id : 7];
    for (int k = 0; k < 4; k++)
        sum = sum * 3 + tile[(own & 31) * 4 + k];
    sum = sum * 3 + tile[own % 16] + tile[(own + 4) % 16] + tile[own % 4];
    sum = sum * 3 + tile[(own + 32) % 48] + tile[own * 2 % 32] + tile[(own + 16) % 32];
    return sum;
}

WORKGROUP_TEST(indices, 64)
{
    const uint32_t *source = x - group * count;
    uint32_t tile[200];
    for (size_t i = 0; i < COUNT_OF(tile); i++)
        tile[i] = source[i / 20 * 32 + i % 20];
    for (size_t own = 1; own < count; own += 3)
        tile[own + 5] = group * count + own;
    for (size_t own = 0, id = group * count; own < count; own++, id++) {
        out[id] = sum_of_indexed(source, tile, (int)own, (int)id);
        if (8100 + id < KERNELS_WORDS)
            out[8100 + id] = id;
    }
}

/* A part of 16 lanes holds several runs, and its masks are bits. */
static void indices_as_avx512(void **state)
{
    (void)state;
    setenv("TILEWAVE_DEBUG", "validate,as_avx512,tier=jit", true);
    kernels_check("indices", indices_model);
    unsetenv("TILEWAVE_DEBUG");
}

WORKGROUP_TEST(atomics, 150)
{
    for (size_t i = 0; i < count; i++) {
        out[x[i] % 16]++;
        out[16]++;
        out[17] = (int32_t)x[i] < 0 ? MAX(out[17], -x[i]) : out[17];
        out[19] ^= x[i];
        out[20] = MAX(out[20], x[i]);
        out[32 + group * count + i] = MIN(x[i] & 0xffff, 40000);
        if (x[i] % 3) {
            out[1000 + out[25] / 2] = out[26] = out[27] = 1;
            out[25] += 2;
            out[28]++;
        }
    }
    out[18]++;
    memcpy(&out[21], (uint32_t[]){1, 7, 1, 9}, 4 * sizeof *out);
}

WORKGROUP_TEST(odd_size, 105)
{
    (void)x;
    for (size_t i = 0; i < count; i++) {
        uint32_t other = count - 1 - i;
        const uint32_t row[] = {group * 5 + other % 5, other / 5 % 3, other / 15, other * 2 + other % 2};
        memcpy(&out[(group * count + i) * 4], row, sizeof row);
    }
}

typedef struct ring_member {
    uint32_t x, y, kept[5];
} ring_member;

static void pass_round(ring_member *ring, size_t count, size_t turn)
{
    ring_member first = ring[0];
    for (size_t i = 0; i < count; i++) {
        ring_member next = i + 1 < count ? ring[i + 1] : first;
        ring[i].y = ring[i].x;
        ring[i].x = turn % 2 ? next.x * 3 : next.y + 1;
    }
}

WORKGROUP_TEST(nested_barriers, 70)
{
    ring_member ring[70];
    for (size_t i = 0; i < count; i++)
        ring[i] = (ring_member){x[i], 1, {1, 2, 3, 4, 5}};
    for (size_t turn = 0; turn < 2 + group; turn++) {
        for (size_t step = 0; step <= turn + 1; step++) {
            for (ring_member *m = ring; m < ring + count; m++)
                m->kept[m->x % 5] += m->y;
            if (step <= turn && step != 1)
                pass_round(ring, count, turn);
        }
    }
    for (size_t i = 0; i < count; i++)
        out[group * count + i] =
            ring[i].x + 7 * ring[i].y + ring[i].kept[ring[i].y % 5] + (x[i] % 2 ? x[i] : 0);
}

WORKGROUP_TEST(early_return, 150)
{
    uint32_t left = 0;
    for (size_t i = 40; i < count; i++)
        left += x[i] % 3 != 0;
    for (size_t i = 40; i < count; i++)
        out[group * count + i] = x[i] % 3 ? x[i] + left : 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tree_sum),         cmocka_unit_test(prefix_sum), cmocka_unit_test(matrix_multiply),
        cmocka_unit_test(blocked_multiply), cmocka_unit_test(indices),    cmocka_unit_test(indices_as_avx512),
        cmocka_unit_test(atomics),          cmocka_unit_test(odd_size),   cmocka_unit_test(nested_barriers),
        cmocka_unit_test(early_return),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
