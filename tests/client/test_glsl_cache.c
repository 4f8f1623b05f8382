/* The disk cache spares glslang's runs, and never changes what a shader compiles to. */
#include <glob.h>
#include <pthread.h>
#include <unistd.h>

#include "client/glsl/glsl.h"
#include "tests/client/support.h"

#define WEB "void mainImage(out vec4 c, vec2 p) { c = vec4(LEVEL); }\n"
#define VULKAN "layout(binding = 0) buffer B { float x; };\nvoid main() { x = LEVEL; }\n"

/* glslang runs in a child process, so a compilation that does not fork has hit every time. */
static int forks;

static void count_fork(void)
{
    forks++;
}

static int set_up(void **state)
{
    return pthread_atfork(count_fork, NULL, NULL) || scratch_enter(state);
}

static glsl_result compile(const char *cache, const glsl_request *request)
{
    setenv("TILEWAVE_CACHE", cache, true);
    glsl_result result;
    tw_error error;
    forks = 0;
    if (!glsl_compile(scratch_memory(), request, &result, &error))
        fail_msg("%s", error.text);
    return result;
}

static bool is_same(glsl_spirv a, glsl_spirv b)
{
    return a.word_count == b.word_count && memcmp(a.words, b.words, a.word_count * sizeof *a.words) == 0;
}

/* The request must compile to something new, with the cache as without it. Returns the forks of a warm run.
 */
static int expect_new(glsl_request request)
{
    static glsl_spirv last;
    glsl_result plain = compile("off", &request);
    assert_false(is_same(plain.spirv, last));
    last = plain.spirv;
    for (int run = 0; run < 2; run++) {
        glsl_result cached = compile("cache", &request);
        assert_true(is_same(cached.spirv, plain.spirv));
        assert_int_equal(cached.files.count, plain.files.count);
        assert_int_equal(cached.warnings.count, plain.warnings.count);
    }
    return forks;
}

static void the_text_the_name_and_the_options_are_in_the_key(void **state)
{
    (void)state;
    assert_int_equal(expect_new((glsl_request){.shader = {"a.frag", "#define LEVEL 1.\n" WEB}}), 0);
    assert_int_equal(expect_new((glsl_request){.shader = {"a.frag", "#define LEVEL 2.\n" WEB}}), 0);
    assert_int_equal(expect_new((glsl_request){.shader = {"b.frag", "#define LEVEL 2.\n" WEB}}), 0);

    glsl_request request = {.shader = {"a.frag", "uniform float LEVEL;\n" WEB}, .purpose = GLSL_FOR_PICTURE};
    expect_new(request);
    request.settings = &(glsl_settings){.items = {"LEVEL=3"}, .count = 1};
    expect_new(request);

    request = (glsl_request){.shader = {"a.glsl", "#version 450\n#define LEVEL 1.\n" VULKAN}};
    const glsl_stage stages[] = {GLSL_VERTEX, GLSL_FRAGMENT, GLSL_COMPUTE};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        request.stage = stages[i];
        assert_int_equal(expect_new(request), 0);
    }
}

static void a_changed_include_is_noticed(void **state)
{
    (void)state;
    write_text("outer.glsl", "#include \"inner.glsl\"\n");
    write_text("c.frag", "#include \"outer.glsl\"\n" WEB);
    write_text("c.comp", "#version 450\n#include \"outer.glsl\"\n" VULKAN);
    static const char *const paths[] = {"c.frag", "c.comp"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        for (int level = 0; level < 2; level++) {
            write_text("inner.glsl", format("#define LEVEL %d.\n", level));
            assert_int_equal(expect_new((glsl_request){.shader.path = paths[i]}), 1); /* the preprocessor */
        }
        assert_int_equal(unlink("inner.glsl"), 0);
        tw_error error;
        assert_false(glsl_compile_file(scratch_memory(), paths[i], &(glsl_spirv){0}, &error));
        assert_contains(error.text, "inner.glsl");
    }
}

static void the_switches_hold_and_damage_is_a_miss(void **state)
{
    (void)state;
    glsl_request request = {.shader = {"d.frag", "#define LEVEL 1.\n" WEB}};
    setenv("TILEWAVE_DEBUG", "time", true);
    glsl_spirv plain = compile("switches", &request).spirv;
    unsetenv("TILEWAVE_DEBUG");
    compile("off", &request);
    assert_true(access("switches", F_OK) != 0 && access("off", F_OK) != 0);

    compile("switches", &request);
    glob_t entries;
    assert_int_equal(glob("switches/*/*", 0, NULL, &entries), 0);
    for (char **path = entries.gl_pathv; *path; path++)
        assert_int_equal(truncate(*path, 80), 0);
    globfree(&entries);
    assert_true(is_same(compile("switches", &request).spirv, plain));
    assert_int_equal(forks, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_text_the_name_and_the_options_are_in_the_key),
        cmocka_unit_test(a_changed_include_is_noticed),
        cmocka_unit_test(the_switches_hold_and_damage_is_a_miss),
    };
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
