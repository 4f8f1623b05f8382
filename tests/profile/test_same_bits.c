/* Under each profile, a demo scene's picture depends on neither the threads nor the instruction set. */
#include <glob.h>

#include "tests/cli/run.h"
#include "tests/profile/profiles.h"

#ifdef __aarch64__
static const char *const lesser_sets[] = {"TILEWAVE_CPU=neon"};
#else
static const char *const lesser_sets[] = {"TILEWAVE_CPU=avx2", "TILEWAVE_CPU=sse4"};
#endif

/* Four tiles, so that the threads have work to share. */
static picture render_under(const char *profile, const char *scene, const char *set, size_t threads)
{
    return render_with(set, "tilewave", scene, "80x66",
                       WORDS("--profile", profile, "--threads", format("%zu", threads)));
}

/* These add no kind of arithmetic to that of the other built-ins. */
static bool is_variant(const char *name)
{
    static const char *const variants[] = {"amd-rdna1", "mali-bifrost", "powervr", "raspberry-pi"};
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        if (strcmp(name, variants[i]) == 0)
            return true;
    }
    return false;
}

/* tests/cli has `portable`. A variant gets one scene. So does each profile under the sanitizers, which look
 * for faults that any scene would show. */
static bool is_wanted(size_t scene, size_t scene_count, size_t profile)
{
#ifdef __SANITIZE_ADDRESS__
    const bool is_sanitized = true;
#else
    const bool is_sanitized = false;
#endif
    bool gets_one = is_sanitized || is_variant(ir_profile_builtin_name(profile));
    return profile > 0 && (!gets_one || profile % scene_count == scene);
}

/* Compiling takes most of the time, so the lesser instruction sets take turns. Each meets every scene and
 * every profile. */
static void every_scene_under_every_profile(void **state)
{
    (void)state;
    require_tilewave();
    glob_t scenes;
    assert_int_equal(glob(DEMO_SCENES "*.{frag,glb,scene.json}", GLOB_BRACE, NULL, &scenes), 0);
    for (size_t i = 0; i < scenes.gl_pathc; i++) {
        foreach_builtin (name) {
            if (!is_wanted(i, scenes.gl_pathc, name_index))
                continue;
            const char *scene = scenes.gl_pathv[i],
                       *set = lesser_sets[(i + name_index) % COUNT_OF(lesser_sets)];
            picture first = render_under(name, scene, NULL, 1),
                    other = render_under(name, scene, set, 2 + name_index);
            if (share_differing(&first, &other, 0) > 0)
                fail_msg("%s under %s differs with %zu threads and %s", scene, name, 2 + name_index, set);
            assert_true(is_lively(&first));
        }
    }
    globfree(&scenes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_scene_under_every_profile)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
