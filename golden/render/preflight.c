/* Loads the scenes without a device, to learn which options they use and which files they read. The check
 * of the options stops as soon as each has been used by some scene. */
#include "golden/render/preflight.h"

#include "golden/render/renderer.h"

bool preflight_check_options(const golden_names *paths, scene_options *options, tw_error *error)
{
    if (!paths->count)
        return true;
    options->may_go_unused = true;
    scene_options left = *options;
    const char *subject = paths->count == 1 ? paths->data[0] : "the scenes";
    for (size_t i = 0; !scene_check_options(&left, subject, error); i++) {
        if (i == paths->count)
            return false;
        scene s;
        bool is_loaded = scene_load(&s, paths->data[i], options, error);
        scene_clear_taken_options(&s, &left);
        scene_free(&s);
        if (!is_loaded)
            return true; /* it might have taken them, and will fail when its turn comes */
    }
    return true;
}

bool preflight_declare_named(overwrite_check *check, const golden_names *paths,
                             const render_settings *options, tw_error *error)
{
    return overwrite_add_inputs(check, paths->data, paths->count, "this is a scene", error) &&
           overwrite_add_inputs(check, options->player.scene.channels, BINDING_CHANNEL_COUNT,
                                "--channel reads this file", error) &&
           overwrite_add_inputs(check, &options->player.scene.staging.environment, 1,
                                "--environment reads this file", error) &&
           device_declare_files(check, options->device, &options->driver, error);
}

bool preflight_declare_parts(overwrite_check *check, const golden_names *paths, const scene_options *options,
                             tw_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        scene s;
        tw_error reported_in_its_turn;
        scene_load(&s, paths->data[i], options, &reported_in_its_turn);
        ok = golden_declare_scene_files(check, &s, error);
        scene_free(&s);
    }
    return ok;
}
