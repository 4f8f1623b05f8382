/* The installed tree, which the archive holds too, and the Debian package, used from outside the checkout. */
#include <stdio.h>
#include <unistd.h>

#include "tests/cli/run.h"

static const char *succeed(const char *const *words)
{
    return run_expecting(0, words).out;
}

static int install(void **state)
{
    return scratch_enter(state) ||
           run(WORDS(TEST_CMAKE, "--install", TEST_BUILD_DIR, "--prefix", "first")).status ||
           rename("first", "moved pr\xc3\xa9"
                           "fix") ||
           symlink("moved pr\xc3\xa9"
                   "fix",
                   "prefix");
}

static void expect_working_tree(const char *prefix)
{
    const char *command = format("%s/bin/tilewave", prefix);
    write_text("red.frag", "void mainImage(out vec4 c, vec2 p) { c = vec4(1, 0, 0, 1); }");
    succeed(WORDS(command, "render", "red.frag", "--size", "8x8", "-o", "red.png"));
    assert_memory_equal(read_picture("red.png").pixels, "\xff\0\0\xff", 4);
    assert_contains(succeed(WORDS(command, "compile", "red.frag")), "store_output");

    const char *manifest = succeed(WORDS(command, "exec", "--", "printenv", "VK_DRIVER_FILES"));
    assert_contains(manifest, "/share/tilewave/");
    assert_contains(read_text(format("%s/share/tilewave/tilewave_icd.json", prefix)), "\"../");
    /* There the loader would find it by itself, and programs could pick it over a GPU. */
    assert_int_not_equal(access(format("%s/share/vulkan", prefix), F_OK), 0);
}

static void a_moved_prefix_works(void **state)
{
    (void)state;
    expect_working_tree("prefix");
}

static void it_needs_only_glibc_and_the_loader(void **state)
{
    (void)state;
    char *rest = format(
        "%s", succeed(WORDS("sh", "-c",
                            "readelf -d prefix/bin/* prefix/lib*/*.so prefix/libexec/*/* | grep NEEDED")));
    assert_contains(rest, "[libvulkan.so.1]");
    if (strstr(rest, "libLLVM") || strstr(rest, "san.so"))
        skip();
    for (const char *line; *(line = strsep(&rest, "\n"));) {
        if (!strstr(line, "[libc.so") && !strstr(line, "[libm.so") && !strstr(line, "[ld-linux") &&
            !strstr(line, "[libvulkan.so"))
            fail_msg("%s", line);
    }
}

static void the_package_works(void **state)
{
    (void)state;
    if (run(WORDS("dpkg-shlibdeps", "--version")).status || run(WORDS("file", "--version")).status)
        skip();
    succeed(WORDS(TEST_CPACK, "-G", "DEB", "--config", (TEST_BUILD_DIR "/CPackConfig.cmake"), "-B",
                  format("%s/out", getcwd((char[4096]){0}, 4096)), "-D",
                  "CPACK_DEBIAN_FILE_NAME=tilewave.deb", "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=zstd"));
    const char *needs = succeed(WORDS("dpkg-deb", "--field", "out/tilewave.deb", "Depends"));
    assert_contains(needs, "libvulkan1");
    assert_null(strstr(needs, "libjpeg")); /* which has no name that both Debian and Ubuntu know */
    succeed(WORDS("dpkg-deb", "--extract", "out/tilewave.deb", "root"));
    expect_working_tree("root/usr");
}

static void the_man_page_has_every_command_and_its_options(void **state)
{
    (void)state;
    const char *page = read_text("prefix/share/man/man1/tilewave.1");
    assert_contains(page, ".SS \"tilewave compile SHADER");
    assert_contains(page, ".SS \"tilewave profiles");
    assert_contains(page, ".TP\n\\fB\\-o, \\-\\-output\\fI FILE\\fR\n");
}

/* What Bash offers for the last of the words. */
static const char *complete(const char *words)
{
    return succeed(WORDS("bash", "-c",
                         format(". prefix/share/bash-completion/completions/tilewave; "
                                "COMP_WORDS=(prefix/bin/tilewave %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
                                "_tilewave; echo \"${COMPREPLY[*]}\"",
                                words)));
}

static void bash_completes_commands_options_and_profiles(void **state)
{
    (void)state;
    assert_string_equal(complete("comp"), "compare compile\n");
    assert_string_equal(complete("render --f"), "--frames --fps\n");
    assert_string_equal(complete("render --profile amd"), "amd-gcn amd-rdna amd-rdna1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moved_prefix_works),
        cmocka_unit_test(it_needs_only_glibc_and_the_loader),
        cmocka_unit_test(the_package_works),
        cmocka_unit_test(the_man_page_has_every_command_and_its_options),
        cmocka_unit_test(bash_completes_commands_options_and_profiles),
    };
    return cmocka_run_group_tests(tests, install, scratch_leave);
}
