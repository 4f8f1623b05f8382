/* The disk cache under the command. An entry that is written again is a new file, so a run that changes no
 * entry's inode has hit every time. */
#include <glob.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/cli/run.h"

typedef struct census {
    size_t entries;
    uint64_t inodes; /* their sum */
} census;

static census count_entries(const char *folder, bool cuts_them)
{
    glob_t found = {0};
    glob(format("%s/*/*", folder), 0, NULL, &found);
    census c = {found.gl_pathc, 0};
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat info;
        assert_int_equal(stat(found.gl_pathv[i], &info), 0);
        c.inodes += info.st_ino;
        if (cuts_them)
            assert_int_equal(truncate(found.gl_pathv[i], info.st_size / 2), 0);
    }
    globfree(&found);
    return c;
}

static int set_up(void **state)
{
    int status = scratch_enter(state);
    write_text("rings.frag",
               "const float weights[3] = float[](0.2, 0.5, 0.3);\n"
               "void mainImage(out vec4 color, vec2 p) {\n"
               "    color = vec4(0);\n"
               "    for (int i = 0; i < int(p.x); i++)\n"
               "        color[i % 3] += weights[int(p.y) % 3] * fract(p.y * 0.37 + p.x * 0.11) * 0.1;\n"
               "}\n");
    return status;
}

static picture render_rings(const char *variable)
{
    return render_with(variable, require_tilewave(), "rings.frag", "32x32", NULL);
}

static void expect_same_picture(const char *variable, const picture *expected)
{
    picture p = render_rings(variable);
    assert_true(share_differing(&p, expected, 0) == 0);
}

static void a_second_run_hits_and_draws_the_same(void **state)
{
    (void)state;
    picture plain = render_rings("TILEWAVE_CACHE=off");
    assert_true(is_lively(&plain));
    assert_int_not_equal(access("off", F_OK), 0);
    expect_same_picture("TILEWAVE_CACHE=warm", &plain);
    census cold = count_entries("warm", false);
    assert_true(cold.entries >= 4); /* two shaders and their kernels */
    expect_same_picture("TILEWAVE_CACHE=warm", &plain);
    assert_int_equal(count_entries("warm", true).inodes, cold.inodes);
    expect_same_picture("TILEWAVE_CACHE=warm", &plain);
    assert_int_not_equal(count_entries("warm", false).inodes, cold.inodes);
    assert_int_equal(count_entries("warm", false).entries, cold.entries);
    expect_same_picture("TILEWAVE_CACHE=/dev/null/cache", &plain);
}

/* Returns the number of entries afterwards. */
static size_t render_by_default(const char *variable)
{
    char here[PATH_MAX];
    assert_non_null(getcwd(here, sizeof here));
    const char *xdg = format("XDG_CACHE_HOME=%s/xdg", here);
    require_tilewave();
    run_expecting(0, WORDS("TILEWAVE_CACHE=", "TILEWAVE_CPU=", "TILEWAVE_PROFILE=", xdg, variable, TILEWAVE,
                           "render", "rings.frag", "--size", "8x8", "-o", "out.png"));
    return count_entries("xdg/tilewave", false).entries;
}

static void what_affects_the_code_is_in_the_key(void **state)
{
    (void)state;
    /* glslang's two entries depend on none of these settings. */
    size_t total = render_by_default("TILEWAVE_THREADS=1"), each = total - 2;
    assert_true(total > 2);
    assert_int_equal(render_by_default("TILEWAVE_THREADS=2"), total);
    assert_int_equal(render_by_default("TILEWAVE_DEBUG=skip=cse"), total);
    assert_int_equal(render_by_default("TILEWAVE_PROFILE=portable,mediump=fp16"), total += each);
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        assert_int_equal(render_by_default("TILEWAVE_CPU=sse4"), total += each);
#endif
    write_text("rings.frag", "void mainImage(out vec4 color, vec2 p) { color = p.xyxy; }\n");
    assert_true(render_by_default("TILEWAVE_THREADS=1") > total);
}

int main(void)
{
    setenv("TILEWAVE_DEBUG", "tier=jit", true); /* or these small pictures would put no code in the cache */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_second_run_hits_and_draws_the_same),
        cmocka_unit_test(what_affects_the_code_is_in_the_key),
    };
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
