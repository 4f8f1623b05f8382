/* Selects the scenes of a suite by filter and shard, and judges each against its golden. A golden whose
 * scene is gone is called an orphan, and fails unless --prune deletes it. */
#include "golden/run/test.h"

#include <stdio.h>

#include "base/os/process.h"
#include "golden/render/preflight.h"
#include "golden/render/renderer.h"
#include "golden/run/ahead.h"
#include "golden/run/run.h"
#include "golden/run/scenes.h"

typedef struct tester {
    golden_test_settings settings;

    golden_renderer renderer;
    golden_ahead ahead;
    overwrite_check overwrites;
    arena *memory;
    scene_listing suite;
    golden_names picked; /* this run's scenes, then its orphans */
    size_t scene_count;  /* among those */
} tester;

static const char *golden_of(const tester *t, const char *scene_path)
{
    const player_settings *settings = &t->settings.options.player;
    const char *found = settings->depth_is_set ? NULL : scenes_find_golden(t->memory, scene_path);
    bool has_floats = settings->scene.picture.depth == PICTURE_FLOATS;
    return found
               ?: arena_printf(t->memory, "%s%s", scene_path,
                               has_floats ? GOLDEN_FLOAT_SUFFIX : GOLDEN_SUFFIX);
}

static const char *path_of(const tester *t, size_t index)
{
    return scenes_join(t->memory, t->suite.folder, t->picked.data[index]);
}

/* It changes no file, since a worker may run it too. */
static void judge_scene(void *context, size_t index, arena *scratch, golden_verdict *v)
{
    tester *t = context;
    const char *path = path_of(t, index), *golden = golden_of(t, path);
    player_settings settings = t->settings.options.player;
    tw_error reported_by_the_judge;
    picture recorded;
    if (picture_read(scratch, golden, PICTURE_FILE_DEPTH, &recorded, &reported_by_the_judge)) {
        golden_adopt_settings(&recorded, &settings);
        golden_adopt_contents(&recorded, &settings);
        if (picture_convert(scratch, &recorded, settings.scene.picture.depth, &reported_by_the_judge))
            v->expected = recorded;
    }
    golden_tolerance tolerance;
    v->status = GOLDEN_BROKEN;
    if (golden_render_scene(&t->renderer, path, &settings, scratch, &v->actual, &tolerance, &v->message))
        golden_judge_file(scratch, v, &tolerance, golden);
}

static void judge(void *context, size_t index, arena *scratch, golden_verdict *v)
{
    tester *t = context;
    if (index >= t->scene_count) {
        golden_judge_orphan(v, path_of(t, index), t->settings.prune);
        return;
    }
    if (!golden_ahead_take(&t->ahead, scratch, v))
        judge_scene(t, index, scratch, v);
    if (t->settings.update && v->actual.pixels)
        golden_update_file(v, golden_of(t, path_of(t, index)));
}

/* An orphan is filtered by the name that its scene had. All orphans go to the first shard. If they were
 * dealt out in turn, one shard's pruning would change the list that the next shard sees, and some would be
 * missed. */
static size_t pick_orphans(tester *t)
{
    size_t count = 0;
    array_foreach (orphan, &t->suite.orphans) {
        if (!golden_passes_filters(scenes_name_of_golden(t->memory, *orphan), &t->settings.selection.filters))
            continue;
        count++;
        if (t->settings.selection.shard <= 1)
            array_push(t->memory, &t->picked, *orphan);
    }
    return count;
}

static bool pick(tester *t, tw_error *error)
{
    if (!scenes_list(t->memory, t->settings.operand, &t->suite, error))
        return false;
    t->settings.selection.filters =
        (golden_names){t->settings.filters.items, t->settings.filters.count, t->settings.filters.count};
    array_foreach (name, &t->suite.scenes)
        array_push(t->memory, &t->picked, *name);
    size_t matches = golden_select(&t->picked, &t->settings.selection);
    t->scene_count = t->picked.count;
    return matches + pick_orphans(t) ||
           error_set(error, "%s: no scene matches the filter", t->settings.operand);
}

/* --junit and --report may not overwrite any file of the suite, even one that this run has not selected. */
static bool declare_suite(tester *t, const golden_names *scene_paths, tw_error *error)
{
    overwrite_check *check = &t->overwrites;
    golden_names models = scenes_join_all(t->memory, t->suite.folder, &t->suite.unlisted_models);
    golden_names goldens = scenes_join_all(t->memory, t->suite.folder, &t->suite.orphans);
    array_foreach (path, scene_paths)
        array_push(t->memory, &goldens, golden_of(t, *path));
    return golden_declare_outputs(t->memory, check, &t->settings.outputs, error) &&
           preflight_declare_named(check, scene_paths, &t->settings.options, error) &&
           overwrite_add_inputs(check, models.data, models.count, "this is a scene", error) &&
           overwrite_add_inputs(check, goldens.data, goldens.count, "this is a golden", error);
}

/* --update and --prune write to goldens, which declare_suite has declared as inputs. So a second overwrite
 * check, in which they are outputs, makes sure that no scene reads them. */
static bool check_goldens(tester *t, const golden_names *scene_paths, tw_error *error)
{
    golden_names paths = scenes_join_all(t->memory, t->suite.folder, &t->picked);
    overwrite_check check = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++) {
        bool is_scene = i < t->scene_count;
        if (is_scene ? t->settings.update : t->settings.prune)
            ok = overwrite_add_output(&check, is_scene ? golden_of(t, paths.data[i]) : paths.data[i], error);
    }
    paths.count = t->scene_count;
    bool can_lose_files = check.has_existing_output;
    ok = ok && golden_declare_outputs(t->memory, &check, &t->settings.outputs, error) &&
         preflight_declare_named(&check, scene_paths, &t->settings.options, error) &&
         (!can_lose_files ||
          preflight_declare_parts(&check, &paths, &t->settings.options.player.scene, error));
    overwrite_free(&check);
    return ok;
}

static bool open_devices(tester *t, tw_error *error)
{
    t->ahead = (golden_ahead){.judge = judge_scene,
                              .context = t,
                              .renderer = &t->renderer,
                              .options = &t->settings.options,
                              .scene_count = t->scene_count};
    golden_ahead_start(&t->ahead);
    if (!golden_renderer_open_sole(&t->renderer, &t->settings.options, error))
        return false;
    /* The workers' limits on time and memory would not hold another driver. */
    if (!golden_renderer_is_tilewave(&t->renderer))
        golden_ahead_stop(&t->ahead);
    return true;
}

static int test_all(void *context, arena *a)
{
    tester *t = context;
    t->memory = a;
    tw_error error;
    if (!pick(t, &error))
        return process_fail(&error);
    if (t->settings.list) {
        for (size_t i = 0; i < t->scene_count; i++)
            puts(t->picked.data[i]);
        return STATUS_DONE;
    }
    golden_names scene_paths = scenes_join_all(a, t->suite.folder, &t->suite.scenes);
    if (!preflight_check_options(&scene_paths, &t->settings.options.player.scene, &error) ||
        !declare_suite(t, &scene_paths, &error) || !check_goldens(t, &scene_paths, &error) ||
        !open_devices(t, &error))
        return process_fail(&error);
    golden_run r = {.outputs = t->settings.outputs,
                    .results = {.title = t->settings.operand,
                                .labels = {"expected", "actual", "difference"},
                                .legend = GOLDEN_HEAT_LEGEND},
                    .overwrites = &t->overwrites,
                    .judge = judge,
                    .context = t,
                    .broken_status = STATUS_DIFFERENT};
    return golden_run_all(&r, &t->picked);
}

int golden_test(const golden_test_settings *settings)
{
    tester t = {.settings = *settings};
    t.renderer.overwrites = &t.overwrites;
    int status = process_run_with_arena(test_all, &t);
    golden_ahead_stop(&t.ahead);
    golden_renderer_close(&t.renderer);
    overwrite_free(&t.overwrites);
    return status;
}
