#include "base/thread/affinity.h"
#include "base/thread/pool.h"
#include "tests/test.h"

enum {
    MOST_ITEMS = 1000
};

typedef struct job {
    affinity items;
    atomic_uint times_taken[MOST_ITEMS];
} job;

static void a_thread_takes_its_own_items_in_order_and_then_steals_from_the_back(void **state)
{
    (void)state;
    affinity a;
    affinity_deal(&a, 7, 3);
    static const uint32_t expected[] = {2, 3, 6, 5, 4, 1};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(affinity_take(&a, 1), expected[i]);
    assert_int_equal(affinity_take(&a, 0), 0);
}

static void take_one(void *context, uint32_t item, unsigned worker)
{
    (void)item;
    job *j = context;
    j->times_taken[affinity_take(&j->items, worker)]++;
}

static void racing_threads_take_each_item_once(void **state)
{
    (void)state;
    pool *workers = pool_create(5);
    assert_non_null(workers);
    for (uint32_t count = 0; count <= MOST_ITEMS; count += 1 + count / 8) {
        job j = {0};
        affinity_deal(&j.items, count, pool_size(workers));
        pool_run(workers, count, take_one, &j);
        for (uint32_t i = 0; i < MOST_ITEMS; i++)
            assert_int_equal(j.times_taken[i], i < count);
    }
    pool_destroy(workers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_takes_its_own_items_in_order_and_then_steals_from_the_back),
        cmocka_unit_test(racing_threads_take_each_item_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
