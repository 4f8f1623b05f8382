/* What a test program's exit status tells CTest. This program runs itself as the sample. */
#include "tests/cli/run.h"

static const char own_path[] = TEST_BUILD_DIR "/tests/harness/test_harness_exit_status";

static void sample_passes(void **state)
{
    (void)state;
}

static void sample_skips(void **state)
{
    (void)state;
    skip();
}

static void sample_fails(void **state)
{
    (void)state;
    fail();
}

/* Runs a case for each letter. */
static int run_sample(const char *letters)
{
    int failures = 0;
    for (; *letters; letters++) {
        CMUnitTestFunction sample = *letters == 's'   ? sample_skips
                                    : *letters == 'f' ? sample_fails
                                                      : sample_passes;
        const struct CMUnitTest group[] = {cmocka_unit_test(sample)};
        failures += cmocka_run_group_tests(group, NULL, NULL);
    }
    return failures;
}

static void a_skip_shows_unless_a_case_fails(void **state)
{
    (void)state;
    run_expecting(EXIT_SUCCESS, WORDS(own_path, "pp"));
    run_expecting(TEST_SKIPPED, WORDS(own_path, "psp"));
    run_expecting(EXIT_FAILURE, WORDS(own_path, "sfs"));
}

static void no_number_of_failures_passes_for_a_skip(void **state)
{
    (void)state;
    char letters[TEST_SKIPPED + 1] = {0};
    run_expecting(EXIT_FAILURE, WORDS(own_path, memset(letters, 'f', TEST_SKIPPED)));
}

int main(int count, char **arguments)
{
    if (count > 1)
        return run_sample(arguments[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skip_shows_unless_a_case_fails),
        cmocka_unit_test(no_number_of_failures_passes_for_a_skip),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
