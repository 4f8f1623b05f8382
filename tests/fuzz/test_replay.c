/* The fuzz targets without a fuzzer. Each insists for itself that what it accepts is valid, and that a
 * refusal has a reason. */
#include <glob.h>

#include "base/os/file.h"
#include "client/shaders/shaders.h"
#include "tests/client/support.h"
#include "tests/fuzz/targets.h"

enum {
    DAMAGED_COPIES = 40
};

/* The input whole, then cut short at many places, and with a byte changed at each. */
static void replay(fuzz_target *run, const void *data, size_t size)
{
    assert_true(size > 0);
    uint8_t *copy = arena_copy(scratch_memory(), data, size);
    run(copy, size);
    for (size_t i = 0; i < DAMAGED_COPIES; i++) {
        size_t at = i * size / DAMAGED_COPIES;
        run(copy, at);
        copy[at] ^= 1u << i % 8;
        run(copy, size);
        copy[at] ^= 1u << i % 8;
    }
}

static size_t replay_files(fuzz_target *run, const char *pattern)
{
    glob_t found = {0};
    glob(format("%s/%s", TEST_SOURCE_DIR, pattern), GLOB_BRACE, NULL, &found);
    size_t count = found.gl_pathc;
    for (size_t i = 0; i < count; i++) {
        tw_error error;
        size_t size;
        const char *data = file_read(scratch_memory(), found.gl_pathv[i], &size, &error);
        assert_non_null(data);
        print_message("%s\n", found.gl_pathv[i]);
        replay(run, data, size);
    }
    globfree(&found);
    return count;
}

static void damaged_files_are_refused_or_read_soundly(void **state)
{
    (void)state;
    replay(fuzz_spirv, shader_model_vert.words, shader_model_vert.word_count * sizeof(uint32_t));
    replay_files(fuzz_spirv, "tests/fuzz/found/spirv/*");
    assert_true(replay_files(fuzz_ir, "tests/{jit/kernels,fuzz/found/ir}/*"));
    assert_true(replay_files(fuzz_gltf, "tests/{client/models/*.gltf,fuzz/found/gltf/*}"));
    assert_true(replay_files(fuzz_scene, "{demo/examples/*/*.scene.json,tests/fuzz/found/scene/*}"));
    assert_true(replay_files(fuzz_profile, "{profiles,tests/fuzz/found/profile}/*"));
    assert_true(replay_files(fuzz_gltf, "tests/cli/scenes/files/{draco.gltf,meshopt.glb}"));
    assert_true(replay_files(fuzz_shader, "tests/{cli/scenes/files/macro_if*,fuzz/found/shader/*}"));
    assert_true(replay_files(fuzz_picture, "tests/{cli/scenes/files/*.png,fuzz/found/picture/*}"));
    assert_true(replay_files(fuzz_model, "tests/{cli/scenes/files/*.{stl,ply,obj},fuzz/found/model/*}"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(damaged_files_are_refused_or_read_soundly)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
