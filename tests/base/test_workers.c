/* Worker processes: results and messages come in order, and an item that goes wrong is left to the parent. */
#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process/workers.h"
#include "tests/test.h"

enum {
    ITEMS = 200, /* more than the reorder buffer holds */
    DECLINED = 70,
    FATAL = 130
};

static void finish_nothing(void *context)
{
    (void)context;
}

static void expect_item(workers *w, size_t item)
{
    size_t size, found;
    char *result = workers_take(w, &size);
    assert_non_null(result);
    assert_int_equal(size, sizeof found);
    memcpy(&found, result, sizeof found);
    free(result);
    assert_int_equal(found, item);
}

static void stop_and_expect_no_child(workers *w)
{
    workers_stop(w);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    assert_int_equal(errno, ECHILD);
}

/* Item 0 cannot end before item 2 has begun, so the worker that has item 1 must finish first. */
static bool run_out_of_order(void *context, size_t item, FILE *out)
{
    const int *gate = context;
    char byte = 0;
    if ((item == 0 && read(gate[0], &byte, 1) != 1) || (item == 2 && write(gate[1], &byte, 1) != 1))
        return false;
    fprintf(stderr, "%zu ", item);
    return fwrite(&item, sizeof item, 1, out) == 1 && item != 3;
}

static void items_run_side_by_side_and_are_taken_in_order(void **state)
{
    (void)state;
    int gate[2] = {0}, log[2] = {0}, saved = dup(STDERR_FILENO);
    assert_true(pipe(gate) == 0 && pipe(log) == 0);
    workers *w = workers_start(2, (workers_job){5, run_out_of_order, finish_nothing, gate});
    dup2(log[1], STDERR_FILENO);
    size_t size;
    for (size_t item = 0; item < 5; item++) {
        if (item == 3)
            assert_null(workers_take(w, &size));
        else
            expect_item(w, item);
    }
    dup2(saved, STDERR_FILENO);
    char printed[32] = "";
    assert_true(read(log[0], printed, sizeof printed - 1) > 0);
    assert_string_equal(printed, "0 1 2 4 ");
    stop_and_expect_no_child(w);
}

static bool run_with_trouble(void *context, size_t item, FILE *out)
{
    (void)context;
    if (item == FATAL)
        raise(SIGKILL);
    return fwrite(&item, sizeof item, 1, out) == 1 && item != DECLINED;
}

static void a_declined_or_fatal_item_is_left_to_the_parent(void **state)
{
    (void)state;
    for (unsigned count = 1; count <= 3; count += 2) {
        workers *w = workers_start(count, (workers_job){ITEMS, run_with_trouble, finish_nothing, NULL});
        size_t size;
        for (size_t item = 0; item < ITEMS; item++) {
            bool has_no_worker = count == 1 && item > FATAL;
            if (item == DECLINED || item == FATAL || has_no_worker)
                assert_null(workers_take(w, &size));
            else
                expect_item(w, item);
        }
        stop_and_expect_no_child(w);
    }
}

static bool run_for_ever_after_the_first(void *context, size_t item, FILE *out)
{
    (void)context;
    if (item)
        pause();
    return fwrite(&item, sizeof item, 1, out) == 1;
}

static void stopping_ends_a_busy_worker(void **state)
{
    (void)state;
    workers *w = workers_start(3, (workers_job){ITEMS, run_for_ever_after_the_first, finish_nothing, NULL});
    expect_item(w, 0);
    stop_and_expect_no_child(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(items_run_side_by_side_and_are_taken_in_order),
        cmocka_unit_test(a_declined_or_fatal_item_is_left_to_the_parent),
        cmocka_unit_test(stopping_ends_a_busy_worker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
