/* Makes a test program's exit status tell CTest about its skipped cases. cmocka's own counts only failures.
 *
 * The linker's --wrap puts each function here in front of the one that it is named for. A program that has a
 * failure exits with 1. One that has none, but has skipped a case, exits with TEST_SKIPPED.
 */
#include <stdbool.h>

#include "tests/test.h"

typedef int program_entry(int count, char **arguments);
program_entry real_main __asm__("__real_main"), wrapped_main __asm__("__wrap_main");
__typeof__(_skip) real_skip __asm__("__real__skip"), wrapped_skip __asm__("__wrap__skip");
__typeof__(_cmocka_run_group_tests) real_run_group __asm__("__real__cmocka_run_group_tests"),
    wrapped_run_group __asm__("__wrap__cmocka_run_group_tests");

static bool has_skipped, has_failed;

void wrapped_skip(const char *const file, const int line)
{
    has_skipped = true;
    real_skip(file, line);
}

int wrapped_run_group(const char *name, const struct CMUnitTest *const tests, const size_t count,
                      CMFixtureFunction set_up, CMFixtureFunction tear_down)
{
    int failures = real_run_group(name, tests, count, set_up, tear_down);
    has_failed |= failures != 0;
    return failures;
}

int wrapped_main(int count, char **arguments)
{
    int status = real_main(count, arguments);
    if (has_failed)
        return EXIT_FAILURE;
    return status == EXIT_SUCCESS && has_skipped ? TEST_SKIPPED : status;
}
