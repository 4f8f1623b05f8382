/* The containers and small helpers of base/, and its thread pool. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/hash.h"
#include "base/os/file.h"
#include "base/thread/pool.h"
#include "base/thread/task_graph.h"
#include "base/thread/thread.h"
#include "tests/test.h"

static void arena_reports_its_limit(void **state)
{
    (void)state;
    static arena a = {.limit = 1024};
    assert_non_null(arena_alloc(&a, 1, 1000));
    assert_null(arena_alloc(&a, 1, 1000));
    assert_null(arena_alloc(&a, SIZE_MAX / 2, 4));
    static jmp_buf handler;
    a.on_failure = &handler;
    if (setjmp(handler) == 0) {
        arena_alloc(&a, 1, 1000);
        fail_msg("the allocation returned");
    }
    arena_free(&a);
}

static void arrays_and_maps_keep_their_items_as_they_grow(void **state)
{
    (void)state;
    arena a = {0};
    ARRAY(size_t) numbers = {0};
    hash_map map = {0};
    for (size_t i = 0; i < 1000; i++) {
        assert_true(array_push(&a, &numbers, i * 3));
        *hash_map_slot(&a, &map, &i, sizeof i) = arena_printf(&a, "%zu", i * 3);
    }
    for (size_t i = 0; i < numbers.count; i++)
        assert_int_equal(strtoul(hash_map_get(&map, &i, sizeof i), NULL, 10), numbers.data[i]);
    assert_null(hash_map_get(&map, "absent", 6));
    arena_free(&a);
}

static void writing_through_a_link_replaces_its_target(void **state)
{
    (void)state;
    char folder[] = "/tmp/tilewave-test-XXXXXX";
    assert_non_null(mkdtemp(folder));
    arena a = {0};
    tw_error error;
    const char *target = arena_printf(&a, "%s/target", folder), *link = arena_printf(&a, "%s/link", folder);
    assert_true(file_write(target, "old", 3, &error));
    assert_int_equal(symlink(target, link), 0);
    assert_true(file_write(link, "new", 3, &error));
    assert_string_equal(file_read(&a, target, NULL, &error), "new");

    assert_false(file_write(folder, "x", 1, &error));
    assert_non_null(strstr(error.text, folder));
    unlink(link);
    unlink(target);
    assert_int_equal(rmdir(folder), 0); /* no temporary file is left */
    arena_free(&a);
}

static void count_item(void *context, uint32_t item, unsigned worker)
{
    atomic_fetch_add(&((atomic_uint *)context)[item], worker < 4);
}

static void the_pool_does_each_item_once(void **state)
{
    (void)state;
    static atomic_uint counts[200];
    pool *p = pool_create(4);
    for (uint32_t count = 0; count <= COUNT_OF(counts); count++)
        pool_run(p, count, count_item, counts);
    pool_destroy(p);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_int_equal(counts[i], COUNT_OF(counts) - i);
}

static void a_background_job_outlasts_others(void **state)
{
    (void)state;
    static atomic_uint behind[500], ahead[7];
    pool *p = pool_create(4);
    for (unsigned round = 1; round <= 200; round++) {
        pool_run_in_background(p, COUNT_OF(behind), count_item, behind);
        pool_run(p, COUNT_OF(ahead), count_item, ahead);
        assert_int_equal(ahead[round % COUNT_OF(ahead)], round);
        if (round % 2)
            continue;
        pool_finish_background(p);
        for (size_t i = 0; i < COUNT_OF(behind); i++)
            assert_int_equal(behind[i], round);
    }
    pool_destroy(p);
}

/* In milliseconds, beside which waking a thread is nothing. */
static void a_prediction_follows_the_critical_path(void **state)
{
    (void)state;
    const uint64_t ms = 1000 * 1000;
    task_graph graph = {.cores = 4};
    task_graph_begin(&graph);
    task_graph_add_serial(&graph, 1 * ms);
    for (unsigned i = 0; i < 9; i++)
        task_graph_add_item(&graph, false, 2 * ms);
    task_graph_join(&graph, false);
    assert_int_equal(graph.free_at[0] / ms, 1 + 3 * 2);

    /* Serial work hides behind the background job. */
    for (unsigned i = 0; i < 3; i++)
        task_graph_add_item(&graph, true, 5 * ms);
    task_graph_add_serial(&graph, 4 * ms);
    task_graph_join(&graph, true);
    assert_int_equal(graph.free_at[0] / ms, 7 + 5);
    assert_int_equal(graph.work / ms, 1 + 18 + 15 + 4);
    assert_int_equal((graph.serial + graph.critical_path) / ms, 1 + 2 + 5);
    task_graph_free(&graph);
}

static void the_pool_takes_items_while_it_works(void **state)
{
    (void)state;
    static atomic_uint counts[3 * 1000];
    pool *p = pool_create(4);
    pool_start(p, count_item, counts);
    for (uint32_t given = 0; given < COUNT_OF(counts); given += 3) {
        pool_add(p, 2);
        (given % 300 ? pool_add : pool_finish)(p, 1);
    }
    pool_finish(p, 0);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_int_equal(counts[i], 1);
    pool_destroy(p);
}

static void *report_rounding(void *mode)
{
    *(int *)mode = fegetround();
    return NULL;
}

static void a_thread_ignores_its_creators_float_mode(void **state)
{
    (void)state;
    pthread_t thread;
    int mode = -1;
    fesetround(FE_UPWARD);
    assert_true(thread_start(&thread, report_rounding, &mode));
    pthread_join(thread, NULL);
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    assert_int_equal(mode, FE_TONEAREST);
}

static void a_bad_thread_count_is_named(void **state)
{
    (void)state;
    tw_error error;
    assert_int_equal(thread_default_count(&(tw_config){.threads = "3"}, &error), 3);
    assert_int_equal(thread_default_count(&(tw_config){.threads = "many"}, &error), 0);
    assert_non_null(strstr(error.text, "'many'"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arena_reports_its_limit),
        cmocka_unit_test(arrays_and_maps_keep_their_items_as_they_grow),
        cmocka_unit_test(writing_through_a_link_replaces_its_target),
        cmocka_unit_test(the_pool_does_each_item_once),
        cmocka_unit_test(a_background_job_outlasts_others),
        cmocka_unit_test(a_prediction_follows_the_critical_path),
        cmocka_unit_test(the_pool_takes_items_while_it_works),
        cmocka_unit_test(a_thread_ignores_its_creators_float_mode),
        cmocka_unit_test(a_bad_thread_count_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
