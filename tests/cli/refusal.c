/* Loads a scene that is expected to fail, and returns the loader's message. */
#include "tests/cli/refusal.h"

#include "client/load/load.h"
#include "tests/client/support.h"

void expect_load_error(const char *path, const char *setting, const char *message)
{
    scene s;
    scene_options options = {0};
    tw_error error;
    assert_true(!setting || glsl_settings_add(&options.settings, setting, &error));
    assert_false(scene_load(&s, path, &options, &error));
    scene_free(&s);
    assert_contains(format("^%s", error.text), format("^%s", message));
}
