#include "cli/survey.h"

#include "cli/shot.h"

bool survey_options(const golden_names *paths, scene_options *options, tw_error *error)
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

bool survey_guard_named(file_guard *g, const golden_names *paths, const render_options *options,
                        tw_error *error)
{
    return guard_inputs(g, paths->data, paths->count, "this is a scene", error) &&
           guard_inputs(g, options->stage.scene.channels, BINDING_CHANNEL_COUNT, "--channel reads this file",
                        error) &&
           driver_guard_files(g, options->device, &options->driver, error);
}

bool survey_guard_parts(file_guard *g, const golden_names *paths, const scene_options *options,
                        tw_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        scene s;
        tw_error reported_in_its_turn;
        scene_load(&s, paths->data[i], options, &reported_in_its_turn);
        ok = shot_guard_scene(g, &s, error);
        scene_free(&s);
    }
    return ok;
}
