/* Which packages ./dev installs. Every program that it calls for that is a stand-in, so nothing is changed.
 */
#include "tests/packaging/stand_in.h"

/* What `./dev test` asks of apt-get, on a distribution without the `absent` packages. */
static const char *apt_commands(const char *absent, bool has_the_others)
{
    const char *is_absent = format("is_absent() { case $1 in %s) true ;; *) false ;; esac; }\n", absent);
    write_stand_in("apt-cache",
                   format("%sis_absent \"$2\" || echo \" $2 | 1 | somewhere Packages\"", is_absent));
    write_stand_in("dpkg-query", format("%s%s && ! is_absent \"$4\" && echo install ok installed", is_absent,
                                        has_the_others ? "true" : "false"));
    write_stand_in("apt-get", "echo \"$* \" >>\"$(dirname \"$0\")/../apt.log\"");
    write_stand_in("sudo", "exec \"$@\"");
    write_stand_in("cmake", "");
    write_stand_in("ctest", "");
    write_text("apt.log", "");
    run_expecting(0, WORDS(stand_in_path(), (TEST_SOURCE_DIR "/dev"), "test"));
    return read_text("apt.log");
}

static void a_package_that_ubuntu_lacks_is_not_asked_for(void **state)
{
    (void)state;
    const char *commands = apt_commands("chromium*|libjpeg62*", false);
    assert_contains(commands, " libjpeg-dev ");
    assert_contains(commands, " libassimp-dev ");
    assert_null(strstr(commands, "chromium"));
    assert_null(strstr(commands, "libjpeg62"));
    assert_string_equal(apt_commands("chromium*|libjpeg62*", true), "");
}

static void it_is_installed_where_it_exists(void **state)
{
    (void)state;
    assert_contains(apt_commands("none", false), " chromium ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_package_that_ubuntu_lacks_is_not_asked_for),
        cmocka_unit_test(it_is_installed_where_it_exists),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
