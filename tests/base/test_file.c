/* Writing files where others write too, and under `ulimit -f`. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/os/file.h"
#include "tests/test.h"

static char folder[] = "/tmp/tilewave-file-XXXXXX";

static int enter(void **state)
{
    (void)state;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

/* It fails if a test has left a file behind. */
static int leave(void **state)
{
    (void)state;
    return rmdir(folder);
}

static void one_thread_never_gets_the_same_temporary_name_twice(void **state)
{
    (void)state;
    char names[2][64];
    for (int i = 0; i < 2; i++) {
        assert_int_equal(close(file_create_unique(AT_FDCWD, "stem-", 0600, names[i], sizeof names[i])), 0);
        assert_int_equal(unlink(names[i]), 0);
    }
    assert_string_not_equal(names[0], names[1]);
    assert_int_equal(file_create_unique(AT_FDCWD, "stem-", 0600, names[0], 8), -1);
}

/* SIGXFSZ keeps its default action here, as in a program that has loaded the driver. */
static void a_write_past_the_size_limit_fails_without_a_signal(void **state)
{
    (void)state;
    struct rlimit before;
    tw_error error;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max}), 0);
    bool fits = file_write("kept", "abc", 3, &error) && file_append("kept", "d", 1, &error);
    bool overflows = file_write("kept", "vwxyz", 5, &error) || file_append("kept", "e", 1, &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    assert_true(fits && !overflows);
    assert_string_equal(error.text, "kept: cannot write: File too large");
    arena memory = {0};
    assert_string_equal(file_read(&memory, "kept", NULL, &error), "abcd");
    arena_free(&memory);
    assert_int_equal(unlink("kept"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_thread_never_gets_the_same_temporary_name_twice),
        cmocka_unit_test(a_write_past_the_size_limit_fails_without_a_signal),
    };
    return cmocka_run_group_tests(tests, enter, leave);
}
