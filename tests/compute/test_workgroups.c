/* Shared memory, barriers and atomics, against values worked out here. */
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

WORKGROUP_TEST(atomics, 150)
{
    for (size_t i = 0; i < count; i++) {
        out[x[i] % 16]++;
        out[16]++;
        out[17] = (int32_t)x[i] < 0 ? MAX(out[17], -x[i]) : out[17];
        out[19] ^= x[i];
        out[20] = MAX(out[20], x[i]);
        out[32 + group * count + i] = MIN(x[i] & 0xffff, 40000);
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
        cmocka_unit_test(tree_sum),     cmocka_unit_test(prefix_sum), cmocka_unit_test(matrix_multiply),
        cmocka_unit_test(atomics),      cmocka_unit_test(odd_size),   cmocka_unit_test(nested_barriers),
        cmocka_unit_test(early_return),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
