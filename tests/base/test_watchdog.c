/* The levels of the watchdog's alarm, as the work sees them. */
#include <stdlib.h>
#include <unistd.h>

#include "base/thread/watchdog.h"
#include "tests/test.h"

/* Sleeping stands for a worker that a busy machine does not run. However long that lasts, the worker has yet
 * to be asked where it is. */
static void work_is_stopped_only_after_it_has_run_while_being_sampled(void **state)
{
    (void)state;
    tw_error error;
    watchdog_alarm alarm = {0};
    watchdog *w = watchdog_create(&(tw_config){.timeout = "0.05"}, &alarm, &error);
    assert_non_null(w);
    watchdog_begin(w);
    while (alarm.level == WATCHDOG_RUNNING)
        usleep(10 * 1000);
    usleep(500 * 1000);
    assert_int_equal(alarm.level, WATCHDOG_SAMPLING);

    while (!watchdog_says_stop(&alarm))
        alarm.loop_locations[0] = "outer: ";
    assert_false(watchdog_end(w, &error));
    assert_non_null(strstr(error.text, "outer: this loop"));
    watchdog_destroy(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_is_stopped_only_after_it_has_run_while_being_sampled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
