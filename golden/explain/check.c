/* `tilewave check` on scenes. One that cannot be drawn is reported, and the others are still checked. */
#include "base/process/process.h"
#include "golden/explain/explain.h"
#include "golden/render/preflight.h"
#include "golden/run/scenes.h"

/* The findings are copied out, so that the scene's pictures and maps can be freed. */
static bool check_one(arena *a, const render_settings *options, const explain_settings *settings,
                      check_result *result, tw_error *error)
{
    arena scratch = {.on_failure = a->on_failure};
    observation o;
    bool ok = check_scene(&scratch, result->name, options, &settings->check.frames, &o, error) &&
              check_silence(&o, settings->check.silenced, error);
    for (size_t i = 0; ok && i < o.findings.count; i++) {
        finding f = o.findings.data[i];
        f.map = NULL;
        json_t *object = finding_to_json(&f);
        finding_from_json(a, object, &f);
        json_decref(object);
        array_push(a, &result->list, f);
    }
    if (ok && !settings->json)
        check_print(a, result);
    explain_settings with_findings = *settings;
    with_findings.findings = &o.findings;
    ok = ok && (!settings->report ||
                explain_write_scene_page(&scratch, result->name, options, &with_findings, error));
    observation_end(&o);
    arena_free(&scratch);
    return ok;
}

int explain_check_scenes(arena *a, char **operands, const render_settings *options,
                         const explain_settings *settings)
{
    render_settings checked = *options;
    checked.player.scene.settings.asks_webgl = true;
    golden_names paths = {0};
    tw_error error;
    if (!scenes_of_operands(a, operands, &paths, &error) ||
        (paths.count > 1 && !preflight_check_options(&paths, &checked.player.scene, &error)) ||
        (paths.count > 1 && settings->report &&
         !error_set(&error, "--report takes one scene, and there are %zu", paths.count)) ||
        !explain_check_all_outputs(a, &paths, options, settings, &error))
        return process_fail(&error);
    check_result *results = arena_array(a, check_result, paths.count);
    int status = STATUS_DONE;
    for (size_t i = 0; i < paths.count; i++) {
        results[i].name = paths.data[i];
        if (!check_one(a, &checked, settings, &results[i], &error)) {
            results[i].failure = arena_strdup(a, error.text);
            status = process_fail(&error);
        }
        status = MAX(status, results[i].list.count ? STATUS_DIFFERENT : STATUS_DONE);
    }
    bool has_json = settings->json && (paths.count > 1 || status != STATUS_BAD_INPUT);
    return check_write(a, results, paths.count, &settings->check, has_json, &error) ? status
                                                                                    : process_fail(&error);
}
