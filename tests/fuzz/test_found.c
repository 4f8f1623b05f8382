/* Replays every input in found/TARGET. Each once broke its parser. */
#include <glob.h>

#include "base/file.h"
#include "tests/demo/support.h"
#include "tests/fuzz/targets.h"

static void no_input_breaks_its_parser_again(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        fuzz_target *run;
    } targets[] = {{"spirv", fuzz_spirv},
                   {"ir", fuzz_ir},
                   {"gltf", fuzz_gltf},
                   {"scene", fuzz_scene},
                   {"profile", fuzz_profile}};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        glob_t found = {0};
        glob(format(TEST_SOURCE_DIR "/tests/fuzz/found/%s/*", targets[i].name), 0, NULL, &found);
        for (size_t k = 0; k < found.gl_pathc; k++, count++) {
            tw_error error;
            size_t size;
            const char *data = file_read(scratch_memory(), found.gl_pathv[k], &size, &error);
            assert_non_null(data);
            print_message("%s\n", found.gl_pathv[k]);
            targets[i].run((const uint8_t *)data, size);
        }
        globfree(&found);
    }
    assert_true(count > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_input_breaks_its_parser_again)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
